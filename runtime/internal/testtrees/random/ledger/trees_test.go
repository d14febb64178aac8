package ledger

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

// edits are later versions of roam.bt, in which nodes have moved, come and gone.
var edits = []string{
	`restarts { Select => {
		when(hungry) => Custom(Pair{}) => { task(Haul{}), Socket(Tool) },
		when(scared, cooldown(3s)) => State(Stay{}) => { task(Use{}, halt: halt), Wait(1s), task(march) },
		Timeout(4s) => { task(Use{}, Graceful) },
	} }`,
	`restarts { Select => {
		when(signal: Call) => Race => { task(Haul{}), Wait(4s) },
		when(hungry, on: Call, on: Fright) => Socket(Tool),
		Sequence => { Wait(2s), task(Use{}, Graceful, every: 2s), WaitUntil(signal: Fright) },
	} }`,
	`restarts { All => { State(Stay{}) => { task(Use{}) }, task(Use{}, halt: halt), Socket(Tool), Retry(2) => { task(march) } } }`,
	`restarts { All => { task(Haul{}), State(Stay{}) => { task(Use{}) }, Socket(Tool) } }`,
	`{ Repeat(3) => { Fallback => { State(Stay{}) => { Socket(Tool), task(Use{}) }, task(Use{}), Commit => { task(Haul{}) } } } }`,
}

var tools = []string{
	`Axe(*World, *Agent) { Commit => { task(Use{}) }, task(march), Wait(1s) }`,
	`Bow(*World, *Agent) { Select => { when(hungry, cooldown(2s)) => State(Stay{}) => { task(Haul{}) }, Race => { task(Use{}), Wait(3s) } } }`,
	`Horn(*World, *Agent) { RepeatWhile(hungry, on: Fright) => { WaitUntil(signal: Call), task(Use{}, every: 1s), Raise(Call) } }`,
}

// kit has the programs for one type of agent. The first version is roam.bt.
type kit[A comparable] struct {
	versions  []*dyn.Program[*World, A]
	tools     []bt.Behavior[*World, A]
	behaviors []bt.AnyBehavior
}

func newKit[A comparable](t *testing.T, agentType string) *kit[A] {
	t.Helper()
	names := dyn.Registry[*World, A]{
		"scared": func(w *World, a A) bool { return scared(w, agentOf(w, a)) },
		"hungry": func(w *World, a A) bool { return hungry(w, agentOf(w, a)) },
		"halt":   func(w *World, a A) { halt(w, agentOf(w, a)) },
		"march": func(w *World, agents []A, out []bt.Status) {
			for k, a := range agents {
				march(w, []*Agent{agentOf(w, a)}, out[k:])
			}
		},
		"Fright": Fright, "Call": Call,
		"Use": dyn.Struct(use[A]{}), "Haul": dyn.Struct(haul[A]{}), "Stay": dyn.Struct(stay[A]{}), "Pair": dyn.Struct(pair[A]{}),
	}
	load := func(text string) *dyn.Program[*World, A] {
		p, err := names.Load("roam.bt", []byte(strings.Replace(text, "*Agent", agentType, 1)))
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	original, err := os.ReadFile("roam.bt")
	if err != nil {
		t.Fatal(err)
	}
	k := &kit[A]{versions: []*dyn.Program[*World, A]{load(string(original))}}
	for _, edit := range edits {
		k.versions = append(k.versions, load("tree Roam(*World, *Agent) "+edit))
	}
	for _, tool := range tools {
		b := load("tree " + tool).Behavior()
		k.tools, k.behaviors = append(k.tools, b), append(k.behaviors, b)
	}
	return k
}

// tree is what generated and loaded trees have in common.
type tree[A any] interface {
	bt.Single
	Tick(*World, A, time.Duration) (bt.Status, error)
	Cancel(*World, A)
	Restart(*World, A)
	Reset()
	Pause()
	Resume()
	Signal(bt.Signal)
	SetAudit(bool)
	Due() (time.Duration, bool)
	Plug(string, bt.Behavior[*World, A])
	Outcome() bt.Outcome
	Finished() bool
	Broken() bool
	String() string
	MarshalBinary() ([]byte, error)
	Restore([]byte, bt.RestoreOptions) (bt.Migration, error)
}

// batch is what all batches have in common.
type batch[A any] interface {
	bt.Population[A]
	Cancel(*World, int)
	Restart(*World, int)
	Reset(int)
	Pause(int)
	Resume(int)
	Signal(int, bt.Signal)
	Broadcast(bt.Signal)
	SetAudit(bool)
	Due() (time.Duration, bool)
	Awake() int
	FindID(uint64) (int, bool)
	Plug(int, string, bt.Behavior[*World, A])
	Outcome(int) bt.Outcome
	Broken(int) bool
	Finished() []int
	Stopped() []int
	Trace(int) string
	Sync([]uint64) error
	SetWorkers(int)
	Observe(bool)
	MarshalBinary() ([]byte, error)
	MarshalWithIDs(func(A) uint64) ([]byte, error)
	MarshalAgent(int) ([]byte, error)
	Restore([]byte, bt.RestoreOptions) (bt.Migration, error)
	RestoreAgent(int, []byte, bt.RestoreOptions) (bt.Migration, error)
	Admit(A, []byte, bt.RestoreOptions) (bt.Migration, error)
	Rebind([]A, func(A) uint64) ([]uint64, error)
	RebindInOrder([]A) error
}

// generated is the version that stands for the generated tree.
const generated = -1

func (k *kit[A]) newTree(version int) tree[A] {
	if version == generated {
		return any(new(RoamTree)).(tree[A])
	}
	return new(dyn.NewTree(k.versions[version]))
}

func (k *kit[A]) newBatch(version int) batch[A] {
	if version == generated {
		return any(new(RoamBatch)).(batch[A])
	}
	if p, ok := any(k.versions[version]).(*dyn.Program[*World, int]); ok {
		return any(dyn.NewBatch(p)).(batch[A])
	}
	return dyn.NewAgentBatch(k.versions[version])
}

func copyBatch(to, from any) error {
	switch to := to.(type) {
	case *RoamBatch:
		return to.CopyFrom(from.(*RoamBatch))
	case *dyn.Batch[*World]:
		return to.CopyFrom(from.(*dyn.Batch[*World]))
	}
	return to.(*dyn.AgentBatch[*World, *Agent]).CopyFrom(from.(*dyn.AgentBatch[*World, *Agent]))
}

// tickBatch ticks the agents of ByPosition or, unless some is nil, those at these positions.
func tickBatch(b any, w *World, some []int, now time.Duration) error {
	if b, ok := b.(*dyn.Batch[*World]); ok {
		if some == nil {
			return b.Tick(w, len(w.ByPosition), now)
		}
		return b.TickSome(w, len(w.ByPosition), some, now)
	}
	followed := b.(interface {
		Tick(*World, []*Agent, time.Duration) error
		TickSome(*World, []*Agent, []int, time.Duration) error
	})
	if some == nil {
		return followed.Tick(w, w.ByPosition, now)
	}
	return followed.TickSome(w, w.ByPosition, some, now)
}
