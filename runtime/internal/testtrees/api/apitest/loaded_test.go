package apitest_test

import (
	"maps"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
	"github.com/btgen/btgen/runtime/internal/testtrees/api/apitest"
)

type (
	names   = dyn.Registry[bt.NoWorld, *actor]
	program = dyn.Program[bt.NoWorld, *actor]
)

var none bt.NoWorld

// Lamp is a State.
type Lamp struct{ Name string }

func (l *Lamp) Enter(a *actor) { a.Note(l.Name, "enter") }
func (l *Lamp) Exit(a *actor)  { a.Note(l.Name, "exit") }

func step(a *actor) bt.Status {
	a.Steps++
	if a.Note("step", "tick"); a.OnStep != nil {
		a.OnStep()
	}
	return bt.Running
}

// load returns a tree of actors named T, unless its text begins with a header.
func load(t *testing.T, text string, more ...names) *program {
	t.Helper()
	all := names{
		"Use": dyn.Struct(apitest.Use{}), "Lamp": dyn.Struct(Lamp{}), "Through": dyn.Struct(apitest.Through{}), "Sweep": dyn.Struct(apitest.Sweep{}),
		"step": step, "halt": func(a *actor) { a.Note("step", "halt") }, "alarmed": func(a *actor) bool { return a.Alarm },
		"march": func(actors []*actor, out []bt.Status) {
			for k, a := range actors {
				out[k] = step(a)
			}
		},
	}
	for _, m := range more {
		maps.Copy(all, m)
	}
	if text[:4] != "tree" {
		text = "tree T(*Actor) {\n" + text + "\n}"
	}
	p, err := all.Load("t.bt", []byte(text))
	check(t, err)
	return p
}

// loadedTree and loadedBatch have the methods of generated ones without a world.
type (
	loadedTree  struct{ dyn.Tree[bt.NoWorld, *actor] }
	loadedBatch struct {
		*dyn.AgentBatch[bt.NoWorld, *actor]
	}
)

func treeOf(p *program) *loadedTree  { return &loadedTree{dyn.NewTree(p)} }
func batchOf(p *program) loadedBatch { return loadedBatch{dyn.NewAgentBatch(p)} }

func (l *loadedTree) Cancel(a *actor)  { l.Tree.Cancel(none, a) }
func (l *loadedTree) Restart(a *actor) { l.Tree.Restart(none, a) }
func (l *loadedTree) Tick(a *actor, now time.Duration) (bt.Status, error) {
	return l.Tree.Tick(none, a, now)
}

func (l loadedBatch) Cancel(i int)  { l.AgentBatch.Cancel(none, i) }
func (l loadedBatch) Restart(i int) { l.AgentBatch.Restart(none, i) }
func (l loadedBatch) Tick(actors []*actor, now time.Duration) error {
	return l.AgentBatch.Tick(none, actors, now)
}
func (l loadedBatch) TickSome(actors []*actor, positions []int, now time.Duration) error {
	return l.AgentBatch.TickSome(none, actors, positions, now)
}

// bothLoaded is bothWays for text.
func bothLoaded(t *testing.T, p *program, scenario func(r *rig)) {
	t.Helper()
	bothWays(t, treeOf(p), batchOf(p), scenario)
}

// crowd is all that the tests of whole populations need of a batch.
type crowd interface {
	batch
	bt.Population[*actor]
	Broken(i int) bool
	Stopped() []int
	SetWorkers(n int)
	Sync(ids []uint64) error
	Plug(i int, key string, b behavior)
	MarshalBinary() ([]byte, error)
	MarshalAgent(i int) ([]byte, error)
	Restore(data []byte, options bt.RestoreOptions) (bt.Migration, error)
	RestoreAgent(i int, data []byte, options bt.RestoreOptions) (bt.Migration, error)
	Admit(a *actor, data []byte, options bt.RestoreOptions) (bt.Migration, error)
	RebindInOrder(actors []*actor) error
}

// bothBackEnds runs a test on new generated batches of type B, and on loaded ones of the same text.
func bothBackEnds[B any](t *testing.T, text string, test func(t *testing.T, fresh func() crowd)) {
	t.Helper()
	p := load(t, text)
	t.Run("generated", func(t *testing.T) { test(t, func() crowd { return any(new(B)).(crowd) }) })
	t.Run("loaded", func(t *testing.T) { test(t, func() crowd { return batchOf(p) }) })
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (r *rig) save() []byte {
	if m, ok := r.tree.(*member); ok {
		return must(m.batch.(crowd).MarshalAgent(1))
	}
	return must(r.tree.(interface{ MarshalBinary() ([]byte, error) }).MarshalBinary())
}

// moveTo restores the actor into a tree or a batch, whichever it is in, of another program.
func (r *rig) moveTo(p *program, options bt.RestoreOptions) bt.Migration {
	data := r.save()
	if _, inBatch := r.tree.(*member); inBatch {
		b := batchOf(p)
		r.tree = newMember(r.T, b, r.actor)
		return must(b.RestoreAgent(1, data, options))
	}
	next := treeOf(p)
	r.tree = next
	return must(next.Restore(data, options))
}

func (r *rig) reload(p *program, options ...dyn.ReloadOption) {
	r.Helper()
	if m, ok := r.tree.(*member); ok {
		check(r.T, m.batch.(loadedBatch).Reload(p, none, options...))
	} else {
		check(r.T, r.tree.(*loadedTree).Reload(p, none, r.actor, options...))
	}
}
