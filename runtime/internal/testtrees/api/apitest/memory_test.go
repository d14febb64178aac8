package apitest_test

import (
	"runtime"
	"testing"
	"weak"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
	"github.com/btgen/btgen/runtime/internal/testtrees/api/apitest"
)

func heap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // which empties every sync.Pool
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// sizers make a batch, and return a function that ticks it with so many agents.
func sizers(t *testing.T, most int) map[string]func() func(n int) {
	handles, ids, one := make([]apitest.ID, most), make([]uint64, most), new(actor)
	w := &apitest.World{Actors: make([]*actor, most)}
	for i := range most {
		handles[i], ids[i], w.Actors[i] = apitest.ID{Index: i}, uint64(i), one
	}
	leaves := dyn.Registry[*apitest.World, apitest.ID]{"all": func(*apitest.World, []apitest.ID, []bool) {}}
	gathering := must(leaves.Load("t.bt", []byte("tree T(*World, ID) { Select => { when(all) => Socket(Tool), Wait(1h) } }")))
	forget := func() { *one, w.Calls = actor{}, nil }
	return map[string]func() func(int){
		"by value": func() func(int) {
			var b apitest.EntityBatch
			return func(n int) { check(t, b.Tick(w, handles[:n], 0)); b.Statuses(); forget() }
		},
		"by id, with a batch leaf": func() func(int) {
			var b apitest.ParadeBatch
			return func(n int) { check(t, b.Sync(ids[:n])); check(t, b.Tick(w, n, 0)); forget() }
		},
		"by position, with jobs": func() func(int) {
			var b apitest.SweeperBatch
			return func(n int) {
				for b.Spawn(max(0, n-b.Len())); b.Len() > n; {
					b.Remove(w, 0)
				}
				check(t, b.Tick(w, n, 0))
			}
		},
		"loaded, with a batch leaf and workers": func() func(int) {
			b, some := dyn.NewAgentBatch(gathering), []int{0}
			b.Observe(true)
			b.SetWorkers(2)
			return func(n int) { check(t, b.Tick(w, handles[:n], 0)); check(t, b.TickSome(w, handles[:n], some, 0)) }
		},
	}
}

func TestMemoryFollowsThePopulation(t *testing.T) {
	const most, limit = 200_000, 64 << 10
	for name, start := range sizers(t, most) {
		start()(1) // whatever is made once for each tree
		before, resize := heap(), start()
		resize(most)
		full := heap() - before
		resize(100)
		kept := heap() - before
		if t.Logf("%s: %d bytes for all, and %d for 100", name, full, kept); kept > limit {
			t.Errorf("%s: it keeps more than %d bytes", name, limit)
		}
		runtime.KeepAlive(resize)
	}
}

func TestAPopulationThatHoversAllocatesNothing(t *testing.T) {
	all := sizers(t, 3000)
	for _, name := range []string{"by position, with jobs", "loaded, with a batch leaf and workers"} {
		resize := all[name]()
		hover := func() { resize(3000); resize(1500) }
		if hover(); !raceDetector {
			equal(t, "the number of allocations "+name, testing.AllocsPerRun(20, hover), 0)
		}
	}
}

func TestAnAgentThatHasLeftCanBeCollected(t *testing.T) {
	marching := load(t, "tree March(*Actor) { task(march) }")
	for name, b := range map[string]crowd{"generated": new(apitest.MirrorBatch), "batch leaf": batchOf(marching), "socket": batchOf(load(t, "Socket(Tool)"))} {
		actors := cast(200)
		check(t, b.TickSome(actors, nil, 0))
		var gone []weak.Pointer[actor]
		for i, a := range actors {
			b.Plug(i, "Tool", marching.Behavior())
			gone = append(gone, weak.Make(a))
		}
		check(t, b.Tick(actors, 0))
		check(t, b.TickSome([]*actor{actors[0]}, nil, 0))
		heap()
		for _, a := range gone[1:] {
			if a.Value() != nil {
				t.Errorf("%s: %v is still reachable", name, a.Value())
			}
		}
		runtime.KeepAlive(b)
	}
}

// Hoard is a task, a State and, in a Keeper, a custom node that points to other memory.
type Hoard struct{ loot *[64]byte }

var hoarded weak.Pointer[[64]byte]

func (h *Hoard) Start(*actor)          { h.loot = new([64]byte); hoarded = weak.Make(h.loot) }
func (h *Hoard) Enter(a *actor)        { h.Start(a) }
func (*Hoard) Exit(*actor)             {}
func (*Hoard) Tick(a *actor) bt.Status { return a.Result["hoard"] }

type Keeper struct{ Hoard }

func (*Keeper) Tick(_ *actor, c bt.Children) bt.Status { return c.Tick(0) }

func TestWhatAnEndedStructPointedToCanBeCollected(t *testing.T) {
	more := names{"Hoard": dyn.Struct(Hoard{}), "Keeper": dyn.Struct(Keeper{}), "busy": new(Hoard).Tick}
	for _, text := range []string{"task(Hoard)", "State(Hoard) => { task(busy) }", "Custom(Keeper) => { task(busy) }"} {
		for _, end := range []func(r *rig){
			func(r *rig) { r.Cancel(r.actor) },
			func(r *rig) { r.Finish("hoard", bt.Success); r.tick(bt.Success, "") },
			func(r *rig) { r.now += 1e12; r.tick(bt.Failure, "") },
		} {
			bothLoaded(t, load(t, "Timeout(5s) => { "+text+" }", more), func(r *rig) {
				r.Finish("hoard", bt.Running)
				r.tick(bt.Running, "")
				end(r)
				runtime.GC()
				equal(r.T, "what "+text+" points to", hoarded.Value(), nil)
				runtime.KeepAlive(r)
			})
		}
	}
}
