package camp

import (
	"math"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

type (
	program  = *dyn.Program[*Camp, int]
	behavior = bt.Behavior[*Camp, int]
)

// crew is a batch, or single trees behind the methods of one.
type crew interface {
	Tick(c *Camp, n int, now time.Duration) error
	Signal(i int, s bt.Signal)
	Broadcast(s bt.Signal)
	Due() (time.Duration, bool)
	SetAudit(on bool)
	Cancel(c *Camp, i int)
	Restart(c *Camp, i int)
	Reset(i int)
	Pause(i int)
	Resume(i int)
	Plug(i int, key string, b behavior)
	Outcome(i int) bt.Outcome
	Trace(i int) string
	MarshalAgent(i int) ([]byte, error)
	RestoreAgent(i int, data []byte, options bt.RestoreOptions) (bt.Migration, error)
}

type batch interface {
	crew
	bt.Population[int]
	Spawn(k int)
	Remove(c *Camp, i int)
	Sync(ids []uint64) error
	FindID(id uint64) (int, bool)
	TickSome(c *Camp, n int, positions []int, now time.Duration) error
	Awake() int
	Finished() []int
	Statuses() []bt.Status
	SetWorkers(k int)
	Observe(on bool)
	Counts() []bt.Count
	MarshalBinary() ([]byte, error)
	Restore(data []byte, options bt.RestoreOptions) (bt.Migration, error)
}

// maker makes the generated forms of one tree.
type maker struct {
	tree  func() tree
	batch func() batch
}

func makerOf[T, B any]() maker {
	return maker{func() tree { return any(new(T)).(tree) }, func() batch { return any(new(B)).(batch) }}
}

var generated = map[string]maker{
	"Guard": makerOf[GuardTree, GuardBatch](), "Lookout": makerOf[LookoutTree, LookoutBatch](),
	"Cooling": makerOf[CoolingTree, CoolingBatch](), "Three": makerOf[ThreeTree, ThreeBatch](),
	"Rhythm": makerOf[RhythmTree, RhythmBatch](), "Beat": makerOf[BeatTree, BeatBatch](),
	"Reactive": makerOf[ReactiveTree, ReactiveBatch](), "Host": makerOf[HostTree, HostBatch](),
	"Sentry": makerOf[SentryTree, SentryBatch](), "Wrapper": makerOf[WrapperTree, WrapperBatch](),
	"Dozer": makerOf[DozerTree, DozerBatch](), "Fidget": makerOf[FidgetTree, FidgetBatch](),
	"Hauler": makerOf[HaulerTree, HaulerBatch](), "Digger": makerOf[DiggerTree, DiggerBatch](),
	"Crier": makerOf[CrierTree, CrierBatch](), "Napper": makerOf[NapperTree, NapperBatch](),
	"Sensing": makerOf[SensingTree, SensingBatch](), "Careful": makerOf[CarefulTree, CarefulBatch](),
	"Chooser": makerOf[ChooserTree, ChooserBatch](),
}

var names = dyn.Registry[*Camp, int]{
	"Hit": Hit, "Alarm": Alarm, "hurt": (*Camp).hurt, "say": (*Camp).say, "work": (*Camp).work, "nap": (*Camp).nap, "meddle": (*Camp).meddle,
	"sees": (*Camp).sees, "Doze": dyn.Struct(Doze{}), "Haul": dyn.Struct(Haul{}), "Dig": dyn.Struct(Dig{}), "SentryBehavior": SentryBehavior,
	"Next": Next, "pick": (*Camp).pick,
}

// sources has the text of each tree, by name.
var sources = sync.OnceValues(func() (map[string]string, error) {
	text, err := os.ReadFile("camp.bt")
	byName := map[string]string{}
	for declaration := range strings.SplitSeq(strings.ReplaceAll(string(text), "\r", ""), "\n\n") {
		name, _, _ := strings.Cut(strings.TrimPrefix(declaration, "tree "), "(")
		byName[name] = declaration
	}
	return byName, err
})

// load loads a tree, after replacing old texts with new ones.
func load(t *testing.T, name string, oldNew ...string) program {
	t.Helper()
	texts, err := sources()
	check(t, err)
	p, err := names.Load("camp.bt", []byte(strings.NewReplacer(oldNew...).Replace(texts[name])))
	check(t, err)
	return p
}

func loaded(p program) maker {
	return maker{func() tree { return new(dyn.NewTree(p)) }, func() batch { return dyn.NewBatch(p) }}
}

// rig is a crew in its camp.
type rig struct {
	*testing.T
	crew
	maker maker
	batch batch // nil for single trees
	camp  *Camp
	now   time.Duration
}

func newRig(t *testing.T, m maker, batched bool, n int) *rig {
	r := &rig{T: t, maker: m, camp: new(Camp)}
	var trees singles
	for range n {
		r.camp.People = append(r.camp.People, &Person{Nap: 30 * time.Second})
		trees = append(trees, m.tree())
	}
	if r.crew = trees; batched {
		r.batch = m.batch()
		r.batch.Spawn(n)
		r.crew = r.batch
	}
	return r
}

// inBatches runs a test on n agents in a generated batch, and in a loaded one.
func inBatches(t *testing.T, name string, n int, test func(*rig)) {
	t.Run("generated batch", func(t *testing.T) { test(newRig(t, generated[name], true, n)) })
	t.Run("loaded batch", func(t *testing.T) { test(newRig(t, loaded(load(t, name)), true, n)) })
}

// everyWay runs it on single trees too.
func everyWay(t *testing.T, name string, n int, test func(*rig)) {
	t.Run("generated trees", func(t *testing.T) { test(newRig(t, generated[name], false, n)) })
	t.Run("loaded trees", func(t *testing.T) { test(newRig(t, loaded(load(t, name)), false, n)) })
	inBatches(t, name, n, test)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

// tickAt ticks everyone, and leaves their logs.
func (r *rig) tickAt(now time.Duration) error {
	r.now = now
	return r.Tick(r.camp, len(r.camp.People), now)
}

// tick ticks at a time in seconds, and checks the calls.
func (r *rig) tick(at float64, want ...string) {
	r.Helper()
	check(r.T, r.tickAt(seconds(at)))
	r.did(want...)
}

// did checks and clears the calls of the first agents. The others must have made none.
func (r *rig) did(want ...string) {
	r.Helper()
	for i, p := range r.camp.People {
		expected := ""
		if i < len(want) {
			expected = want[i]
		}
		if got := strings.Join(p.Log, " "); got != expected {
			r.Fatalf("at %v, agent %d did %q, want %q", r.now, i, got, expected)
		}
	}
	r.forgetCalls()
}

// warm ticks, whatever calls that makes.
func (r *rig) warm(at float64) {
	r.Helper()
	check(r.T, r.tickAt(seconds(at)))
	r.forgetCalls()
}

// surviving runs f, and reports whether a leaf panicked in it.
func (r *rig) surviving(f func()) (panicked bool) {
	defer func() {
		value := recover()
		if _, panicked = value.(*bt.Panic); value != nil && !panicked {
			panic(value)
		}
	}()
	f()
	return false
}

func (r *rig) forgetCalls() {
	for _, p := range r.camp.People {
		p.Log = nil
	}
}

// What due takes beside a time in seconds.
var atOnce, never = math.Inf(-1), math.Inf(1)

func (r *rig) due(want float64) {
	r.Helper()
	at, ok := r.Due()
	if ok != (want != never) || want == atOnce && at > r.now || !math.IsInf(want, 0) && at != seconds(want) {
		r.Fatalf("after the tick at %v, Due is %v, %v, want %v s", r.now, at, ok, want)
	}
}

func (r *rig) awake(want int) {
	r.Helper()
	if r.batch != nil && r.batch.Awake() != want {
		r.Fatalf("at %v, %d agents were awake, want %d", r.now, r.batch.Awake(), want)
	}
}

func (r *rig) saved(i int) []byte {
	r.Helper()
	data, err := r.MarshalAgent(i)
	check(r.T, err)
	return data
}

// movedTo returns a rig in the same camp, with new trees or a new batch that has been restored from r.
func (r *rig) movedTo(m maker, options bt.RestoreOptions) *rig {
	r.Helper()
	next := newRig(r.T, m, r.batch != nil, len(r.camp.People))
	next.camp, next.now = r.camp, r.now+options.Shift
	if r.batch != nil {
		data, err := r.batch.MarshalBinary()
		check(r.T, err)
		_, err = next.batch.Restore(data, options)
		check(r.T, err)
		return next
	}
	for i := range r.camp.People {
		_, err := next.RestoreAgent(i, r.saved(i), options)
		check(r.T, err)
	}
	return next
}
