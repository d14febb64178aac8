package bttest

import (
	"maps"
	"reflect"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/btimpl"
	"github.com/btgen/btgen/runtime/dyn"
	"github.com/btgen/btgen/runtime/internal/resolve"
)

// Tree has the methods that a [Run] shares with a generated tree.
type Tree[W, A any] interface {
	bt.Single // so that [bt.TreeJobs] takes a Run

	Signal(s bt.Signal)
	SetAudit(on bool)
	Due() (time.Duration, bool)

	Plug(key string, behavior bt.Behavior[W, A])
	Unplug(key string)
	Pause()
	Resume()

	Outcome() bt.Outcome
	Outline() bt.Outline
	Why() bt.Why

	MarshalBinary() ([]byte, error)
	Restore(data []byte, options bt.RestoreOptions) (bt.Migration, error)
}

// tree is a generated or a loaded tree, but for its Tick, whose parameters vary.
type tree[W, A any] interface {
	Tree[W, A]
	Explain(on bool)
	Reset()
}

// Run is one agent's tree in one test. Make it with [New], and use it on the test's goroutine.
type Run[W, A any] struct {
	Tree[W, A]

	t      testing.TB
	world  W
	agent  A
	now    time.Duration
	status bt.Status // of the last tick
	shown  bool      // its Why has been printed

	*leaves
	checked int     // how many of the calls WantCalls has seen
	record  *record // nil outside Agree
}

// New loads the tree of a generated registry, such as BossRegistry(), for one agent. For a tree without a world,
// pass bt.NoWorld{}. Its clock is at zero, nothing is stubbed, and the audit for missed signals is on.
//
// When the test ends, the tree's blocking work is canceled. Its hooks are not called.
func New[W, A any](t testing.TB, names dyn.Registry[W, A], world W, agent A) *Run[W, A] {
	t.Helper()
	generated, ok := names[resolve.GeneratedKey].(*resolve.Generated)
	if !ok {
		t.Fatal("bttest: New takes a generated registry: write loadable after the tree's header, and run btgen gen")
	}
	names = maps.Clone(names)
	r := &Run[W, A]{t: t, world: world, agent: agent, leaves: intercept(names, generated.Home()), record: recordOf(t)}
	programs, err := names.LoadFS(generated.Files, "*")
	if err != nil {
		t.Fatalf("bttest: %v", err)
	}
	var running tree[W, A] = new(dyn.NewTree(programs[generated.Tree]))
	second := r.record.onSecondRun()
	if second {
		running = reflect.New(reflect.TypeOf(generated.Value).Elem()).Interface().(tree[W, A])
	}
	running.Explain(true)
	running.SetAudit(true)
	r.Tree = running
	t.Cleanup(func() {
		current := second == r.record.onSecondRun() // or else the failure came after this run
		if t.Helper(); t.Failed() && current && !r.shown && r.status != 0 {
			t.Log(r.lastTick())
		}
		running.Reset()
	})
	return r
}

// Now returns the time on the test's clock.
func (r *Run[W, A]) Now() time.Duration { return r.now }

// Tick ticks the tree at the time that the clock shows. An error ends the test.
func (r *Run[W, A]) Tick() bt.Status {
	r.t.Helper()
	status, err := r.Try()
	if err != nil {
		r.t.Fatal(r.explained("the tick returned an error: %v", err))
	}
	return status
}

// Try is Tick for a test that expects an error.
func (r *Run[W, A]) Try() (_ bt.Status, err error) {
	r.t.Helper()
	r.shown = false
	r.answerJobs()
	switch tree := r.Tree.(type) {
	case interface {
		Tick(W, A, time.Duration) (bt.Status, error)
	}:
		r.status, err = tree.Tick(r.world, r.agent, r.now)
	case interface {
		Tick(A, time.Duration) (bt.Status, error)
	}:
		r.status, err = tree.Tick(r.agent, r.now)
	}
	r.compare("Tick", err)
	return r.status, err
}

// Advance moves the clock on, and ticks once.
func (r *Run[W, A]) Advance(length time.Duration) bt.Status {
	r.t.Helper()
	r.now += length
	return r.Tick()
}

// Play moves the clock on in steps, and ticks after each. The last step is shorter if need be.
func (r *Run[W, A]) Play(length, step time.Duration) bt.Status {
	r.t.Helper()
	if length <= 0 || step <= 0 {
		r.t.Fatalf("bttest: Play(%v, %v) needs a length and a step that are more than zero", length, step)
	}
	for ; length > 0; length -= step {
		r.Advance(min(step, length))
	}
	return r.status
}

// Cancel cancels what runs, with its hooks.
func (r *Run[W, A]) Cancel() {
	r.t.Helper()
	btimpl.CancelTree(r.Btgen(), r.world, r.agent)
	r.compare("Cancel", nil)
}

// Restart cancels what runs, and has the next tick start at the top.
func (r *Run[W, A]) Restart() {
	r.t.Helper()
	btimpl.RestartTree(r.Btgen(), r.world, r.agent)
	r.compare("Restart", nil)
}
