package btimpl

import (
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/engine"
	"github.com/btgen/btgen/runtime/internal/state"
)

// This file has the calls on one agent's tree that take its world and agent. A generated Tick is
//
//	if !gate.Runs() { return TickTree(tree, w, agent, now) }
//	gate.Enter()
//	defer func() { if gate.Busy() { Fail(tree, &r, w, agent, recover()) } }()
//	status := ...
//	if r.Unsettled(gate) { return Settle(tree, &r, w, agent, status) }
//	return r.Leave(gate, status), nil
//
// so that a tick in which nothing unusual happens makes no call into the runtime.

// cancel is the cancel of a tree, for one world and agent.
func cancel[W, A any](w W, agent A) engine.Canceler {
	return func(r *Run, b Behavior, s State, now time.Duration) {
		b.(*behavior[W, A]).code.Cancel(r, s, w, agent, now)
	}
}

func boxed[A any](agent A) func() any { return func() any { return agent } }

// TickTree ticks any tree, in any state.
//
//go:noinline
func TickTree[W, A any](t state.Single, w W, agent A, now time.Duration) (status bt.Status, err error) {
	if t.Skips(now) {
		return bt.Running, nil
	}
	if t.Behavior != nil && t.Runs() && !t.Later(now) && !t.Slept() {
		t.EnterAt(now)
	} else {
		var begun bool
		if begun, status, err = (engine.Single{Single: t}).Begin(now); !begun {
			return status, err
		}
	}
	b := t.Behavior.(*behavior[W, A])
	r := b.Borrow()
	if r.Audit = t.Audit; t.Heard() {
		defer engine.Single{Single: t}.Listen(r, now).End()
	}
	defer func() {
		if t.Busy() {
			Fail(t, r, w, agent, recover())
		}
	}()
	if t.Control&state.Ending != 0 {
		b.code.Cancel(r, t.State, w, agent, now)
	}
	status = b.code.Tick(r, t.State, w, agent, now)
	if (engine.Single{Single: t}).TakeRaised(r); r.Unsettled(t.Gate) {
		status, err = Settle(t, r, w, agent, status)
	} else if r.Leave(t.Gate, status) == bt.Running && b.Sleeps() {
		engine.Single{Single: t}.Sleep(r, now)
	}
	b.Return(r)
	return status, err
}

// Settle ends a tick that is unsettled.
//
//go:noinline
func Settle[W, A any](t state.Single, r *Run, w W, agent A, status bt.Status) (bt.Status, error) {
	return engine.Single{Single: t}.Settle(engine.Hooks{Cancel: cancel(w, agent), Agent: boxed(agent)}, r, status)
}

// Fail ends a tick that a panic with this value has cut short, and panics with a *bt.Panic.
//
//go:noinline
func Fail[W, A any](t state.Single, r *Run, w W, agent A, value any) {
	engine.Single{Single: t}.Fail(engine.Hooks{Cancel: cancel(w, agent), Agent: boxed(agent)}, r, value)
}

// CancelTree is the Cancel of an XTree.
//
//go:noinline
func CancelTree[W, A any](t state.Single, w W, agent A) {
	engine.Single{Single: t}.Ask(engine.Hooks{Cancel: cancel(w, agent), Agent: boxed(agent)}, engine.Cancel)
}

// RestartTree is the Restart of an XTree.
//
//go:noinline
func RestartTree[W, A any](t state.Single, w W, agent A) {
	engine.Single{Single: t}.Ask(engine.Hooks{Cancel: cancel(w, agent), Agent: boxed(agent)}, engine.Restart)
}

// ReloadTree gives a loaded tree another behavior. It is for package dyn.
func ReloadTree[W, A any](t state.Single, loaded *Loaded, next Behavior, migrate bool, w W, agent A) error {
	hooks := engine.Hooks{Cancel: cancel(w, agent), Agent: boxed(agent)}
	return engine.Single{Single: t}.Reload(hooks, next, migrate, func(s State) { *loaded = Loaded{Behavior: next, State: s} })
}
