package soak

import (
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

var ticks = flag.Int("ticks", 1_000_000, "how long the generated colony lives; the loaded one lives a tenth of that")

type behavior = bt.Behavior[*Colony, int]

// batch is a generated batch or a loaded one.
type batch interface {
	bt.Population[int]
	Tick(c *Colony, n int, now time.Duration) error
	Spawn(k int)
	Remove(c *Colony, i int)
	Sync(ids []uint64) error
	Cancel(c *Colony, i int)
	Restart(c *Colony, i int)
	Pause(i int)
	Resume(i int)
	Plug(i int, key string, tool behavior)
	Observe(on bool)
	Finished() []int
}

// Neither may run in parallel with anything, since they weigh the heap.

func TestGeneratedByPosition(t *testing.T) {
	(&keeper{batch: new(AntBatch), tools: []behavior{PickBehavior(), SpadeBehavior(), nil}}).soak(t, *ticks)
}

func TestLoadedByID(t *testing.T) {
	programs, err := dyn.Registry[*Colony, int]{
		"chance": dyn.WithArg((*Colony).chance), "often": (*Colony).often, "pause": (*Colony).pause,
		"risk": (*Colony).risk, "dig": (*Colony).dig, "abandon": (*Colony).abandon,
		"Step": dyn.Struct(Step{}), "Span": dyn.Struct(Span{}), "Relay": dyn.Struct(Relay{}),
		"Haul": dyn.Struct(Haul{}), "Scout": dyn.Struct(Scout{}),
	}.LoadFS(os.DirFS("."), "ant.bt")
	if err != nil {
		t.Fatal(err)
	}
	tools := []behavior{programs["Pick"].Behavior(), SpadeBehavior(), nil}
	(&keeper{batch: dyn.NewBatch(programs["Ant"]), tools: tools, byID: true}).soak(t, *ticks/10)
}

// keeper does to a colony all that a program may between ticks.
type keeper struct {
	Colony
	batch batch
	tools []behavior
	byID  bool // it follows its ants with Sync rather than with Spawn and Remove

	ids          []uint64
	born, errors int
}

const (
	crowded = 8        // no ant is born into a colony of this size
	slack   = 64 << 10 // bytes that the heap may grow by: less than one for each tick
)

func (k *keeper) soak(t *testing.T, ticks int) {
	// In a bubble, waiting for a scout that was never canceled is a failure rather than a hang.
	synctest.Test(t, func(t *testing.T) {
		k.dice, k.cancel = rand.New(rand.NewPCG(1, 2)), k.batch.Cancel
		var warm int64
		for tick := range ticks {
			if err := k.live(time.Duration(tick) * 100 * time.Millisecond); err != nil {
				t.Fatalf("tick %d: %v", tick, err)
			}
			if tick == ticks/10 {
				warm = heap()
			}
		}
		grown := heap() - warm
		if grown > slack {
			t.Errorf("the heap grew by %d bytes", grown)
		}
		for len(k.ants) > 0 {
			k.bury(0)
			k.sync()
		}
		k.scouts.Wait()
		if k.fault != nil {
			t.Error(k.fault)
		}
		t.Logf("%d births, %d ticks with errors, starts %v, cancels %v; the heap grew by %d bytes", k.born, k.errors, k.starts, k.cancels, grown)
		if min(k.born, k.errors, slices.Min(k.cancels[:])) < ticks/1000 {
			t.Error("something hardly ever happened")
		}
	})
}

func heap() int64 {
	synctest.Wait()
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // what pools hold outlasts one collection
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// live is one tick, and what happens around it.
func (k *keeper) live(now time.Duration) error {
	if len(k.ants) > 0 {
		k.meddle(k.dice.IntN(len(k.ants)))
	}
	if len(k.ants) < crowded && k.roll(0.1) {
		k.bear()
	}
	k.sync()
	switch err := k.batch.Tick(&k.Colony, len(k.ants), now); {
	case errors.Is(err, errMishap), errors.Is(err, bt.ErrStatus), errors.Is(err, bt.ErrNegative):
		k.errors++
	case err != nil:
		return err
	}
	for i, job := range bt.Jobs[Haul](k.batch) {
		if k.use(i, job.ticket); k.roll(0.3) {
			job.Succeed()
		}
	}
	for _, i := range k.batch.Finished() {
		if k.expectIdle(i); k.ants[i].dead {
			k.bury(i)
		}
	}
	if slices.ContainsFunc(k.ants, func(a ant) bool { return a.dead }) {
		return errors.New("an ant that died is not among the finished")
	}
	k.sync()
	return k.fault
}

func (k *keeper) meddle(i int) {
	switch n := k.dice.IntN(100); {
	case n < 2:
		k.bury(i)
	case n < 5:
		k.batch.Restart(&k.Colony, i)
		k.expectIdle(i)
	case n < 8:
		k.batch.Pause(i)
	case n < 30:
		k.batch.Resume(i)
	case n < 50:
		k.batch.Plug(i, "Tool", k.tools[n%len(k.tools)])
	case n < 52:
		k.batch.Observe(n%2 == 0)
	case n < 60 && k.byID:
		k.ants[0], k.ants[i] = k.ants[i], k.ants[0]
	}
}

func (k *keeper) bear() {
	k.born++
	k.ants = append(k.ants, ant{id: uint64(k.born)})
	if !k.byID {
		k.batch.Spawn(1)
	}
}

// bury ends an ant's runs, and moves the last ant into its place.
func (k *keeper) bury(i int) {
	if k.byID {
		k.batch.Cancel(&k.Colony, i) // Sync drops an agent without hooks
	} else {
		k.batch.Remove(&k.Colony, i)
	}
	k.expectIdle(i)
	last := len(k.ants) - 1
	k.ants[i] = k.ants[last]
	k.ants = k.ants[:last]
}

func (k *keeper) sync() {
	if !k.byID {
		return
	}
	k.ids = k.ids[:0]
	for _, a := range k.ants {
		k.ids = append(k.ids, a.id)
	}
	k.fault = errors.Join(k.fault, k.batch.Sync(k.ids))
}

func (k *keeper) expectIdle(i int) {
	for run, open := range k.ants[i].open {
		k.expect(!open, i, run, "never ended")
	}
}
