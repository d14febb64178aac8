package engine

import (
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/snapshot"
	"github.com/btgen/btgen/runtime/internal/state"
)

// reload moves agents from one loaded program to another.
type reload struct {
	from, to *Program
	mover    *snapshot.Mover // nil unless agents are to go on
}

func newReload(from, to *Program, migrate bool) reload {
	r := reload{from: from, to: to}
	if migrate {
		r.mover = snapshot.NewMover(from.Described(), to.Described())
	}
	return r
}

// agent fills dst with what an agent keeps, and ends all else with the old program's hooks.
// cancel reports whether all hooks returned. Each runs only once, so calling it again makes headway.
func (r reload) agent(dst, src state.Pointer, control state.Control, cancel func() bool) {
	cancelAll := func() {
		for done := false; !done; {
			done = cancel()
		}
	}
	if r.mover == nil || control&state.Interrupted != 0 {
		cancelAll()
	}
	if r.mover != nil && !r.mover.Move(dst, src) {
		cancelAll()
		r.to.layout.Clear(dst)
		r.mover.Move(dst, src) // with the cooldowns that the cancel has started
	}
}

// finish carries over what is plugged in, which hooks may have changed, and returns the agent's new control.
func (r reload) finish(dst, src state.Pointer, control state.Control) state.Control {
	*state.Field[state.Plugs](r.to.layout.Plugs, 0, dst) = *state.Field[state.Plugs](r.from.layout.Plugs, 0, src)
	r.to.layout.KeepPending(dst, r.from.layout, src)
	r.to.layout.Forget(dst)
	if control&state.Interrupted != 0 {
		return r.from.after(Restart, control, false)
	}
	if r.from.layout.Shape.Restarts && (r.mover == nil || !r.to.layout.Shape.Restarts) {
		return goingOn(control)
	}
	return control
}

// Reload replaces the program, which must have a place for plugs as the old one has.
func (b *Batch) Reload(next *Program, migrate bool) error {
	if b.Unbound {
		b.Host.Release()
		return bt.ErrUnbound
	}
	r, states := newReload(b.program, next, migrate), state.NewColumn(next.layout.Type)
	states.Resize(b.Len())
	b.call(func() {
		b.drop()
		b.wakeAll()
		// Hooks may look at any agent, so none changes its program until all have run.
		for i, control := range b.Controls.Items {
			r.agent(states.At(i), b.States.At(i), control, func() bool { return b.cancel(i, false) })
			b.Controls.Items[i] = control
		}
		for i, control := range b.Controls.Items {
			b.Controls.Items[i] = r.finish(states.At(i), b.States.At(i), control)
		}
		b.setProgram(next, states)
		b.regroup()
		b.serve(false)
	}).raiseAll(next)
	return nil
}

// Reload is Batch.Reload for one agent. replace gives the tree its new state.
func (t Single) Reload(h Hooks, next state.Behavior, migrate bool, replace func(s state.Pointer)) error {
	if err := t.Ready(); err != nil {
		return err
	}
	var log *errorLog
	r, s, control := newReload(t.program(), ProgramOf(next), migrate), next.Layout().New(), t.Control
	t.Wake()
	t.Control |= state.Busy
	r.agent(s, t.State, control, func() bool { return t.cancel(h, &log, false) })
	t.Control = r.finish(s, t.State, control) | state.Busy
	replace(s)
	t.Behavior, t.State = next, s
	return t.serve(h, log, false)
}
