package engine

import (
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/state"
)

// Single is one agent's tree.
type Single struct{ state.Single }

// Hooks is what a call needs to run hooks with its world and agent.
type Hooks struct {
	Cancel Canceler
	Agent  func() any
}

// Canceler runs a tree's cancel.
type Canceler func(r *Run, b state.Behavior, s state.Pointer, now time.Duration)

func (t Single) program() *Program { return ProgramOf(t.Behavior) }

// Ready returns the reason why the tree cannot be entered, if there is one.
func (t Single) Ready() error {
	switch {
	case t.Behavior == nil:
		return ErrNoProgram
	case t.Busy():
		return bt.ErrTicking
	}
	return nil
}

// Begin begins any tick. If there is nothing to tick, it returns false and the tick's result.
// If it returns true and the control has Ending, the caller must cancel the tree first.
func (t Single) Begin(now time.Duration) (begun bool, status bt.Status, err error) {
	if err := t.Ready(); err != nil {
		return false, bt.Failure, err
	}
	l := t.Behavior.Layout()
	if last := t.Clock.Get(); now < last && l.HoldsTime(t.State) {
		return false, bt.Failure, clockError(now, last)
	}
	t.Wake()
	t.Clock.Set(now)
	switch t.Control &^= state.Finished; {
	case t.Control&state.Broken != 0:
		return false, bt.Failure, bt.ErrBroken
	case t.Control&state.Paused != 0 || state.Stopped(t.Control, l.Shape.Restarts):
		return false, Status(t.Control), nil
	}
	t.Control = t.Control&state.Ending | state.Busy
	return true, 0, nil
}

// Unsettled reports whether a tick has left errors, or calls that its leaves have made.
func (r *Run) Unsettled(g *state.Gate) bool { return g.Pending != 0 || r.errors != nil }

// Leave ends a tick that has not, and returns its status.
func (*Run) Leave(g *state.Gate, status bt.Status) bt.Status {
	if g.Control = 0; status != bt.Running {
		g.Control = state.Finished | state.Control(status)
	}
	return status
}

// Settle ends a tick that is unsettled.
func (t Single) Settle(h Hooks, r *Run, status bt.Status) (bt.Status, error) {
	if t.Control = state.Busy; status != bt.Running {
		t.Control |= state.Finished | state.Control(status)
	}
	err := t.serve(h, r.errors, true)
	return Status(t.Control), err
}

// Fail ends a tick that a panic has cut short, and panics again. A nil value stands for runtime.Goexit.
func (t Single) Fail(h Hooks, r *Run, value any) {
	t.TakeRaised(r)
	if t.Control = broken(t.Control, true); value == nil {
		t.exit()
		return
	}
	r.hearPanic(value)
	r.recordPanic(t.program(), value, h.Agent(), 0)
	_ = t.serve(h, r.errors, true) // it panics
}

// exit ends a call whose goroutine is ending.
func (t Single) exit() {
	t.deliver()
	t.Control, t.Pending = t.Control&^state.Busy, 0
}

// Ask carries out a request, or from a leaf leaves it for the end of the tick.
func (t Single) Ask(h Hooks, q Request) {
	if t.Behavior == nil {
		panic(ErrNoProgram)
	}
	if t.Pending = then(t.Pending, q); !t.Busy() {
		t.Wake()
		t.Control |= state.Busy
		_ = t.serve(h, nil, false) // hooks return no errors
	}
}

// serve carries out pending requests, and those that their hooks make, and ends the call.
func (t Single) serve(h Hooks, log *errorLog, inTick bool) error {
	p := t.program()
	for t.Pending != 0 {
		q := t.Pending
		if t.Pending = 0; q&signaled != 0 {
			t.deliver()
		}
		if cancels(q) && !t.cancel(h, &log, inTick) {
			q &^= Cancel | Restart
		}
		t.Control = p.after(q, t.Control, inTick)
		p.forgetOn(q, t.State)
	}
	t.Control &^= state.Busy
	err := log.join(p)
	log.raise(err)
	return err
}

// cancel runs the hooks that are due, and reports whether all of them returned.
func (t Single) cancel(h Hooks, log **errorLog, inTick bool) (done bool) {
	p := t.program()
	r := p.Borrow()
	defer func() {
		if done {
			p.Return(r)
			return
		}
		t.Control = broken(t.Control, inTick)
		if value := recover(); value != nil {
			r.recordPanic(p, value, h.Agent(), 0)
			*log = (*log).merge(r.errors)
		} else {
			t.exit()
		}
	}()
	h.Cancel(r, t.Behavior, t.State, t.Clock.Get())
	return true
}

// Reset gives the tree the state of a new one. It calls no hooks, but cancels blocking work.
func (t Single) Reset() {
	refuse(t.Busy(), "Reset", insteadOfReset)
	if t.Behavior != nil {
		t.Behavior.Layout().Discard(t.State)
		t.Behavior.Layout().Clear(t.State)
	}
	*t.Gate = state.Gate{Audit: t.Audit}
	t.forgetExplained()
}

// Plug plugs a behavior in, or unplugs with nil.
func (t Single) Plug(key string, behavior bt.AnyBehavior) {
	if t.Behavior == nil {
		panic(ErrNoProgram)
	}
	t.Wake()
	plugged, _ := behavior.(state.Behavior)
	t.Behavior.Layout().Plug(t.State, key, plugged)
}

// SetAudit turns the audit on or off.
func (t Single) SetAudit(on bool) {
	t.Wake()
	t.Audit = on
}

// Outline returns what the tree is doing.
func (t Single) Outline() bt.Outline {
	if t.Behavior == nil {
		return nil
	}
	return trace(t.Behavior.Layout(), t.State, t.Control, t.Clock.Get()).lines
}

// Append appends a snapshot of the tree.
func (t Single) Append(dst []byte) ([]byte, error) {
	if err := t.Ready(); err != nil {
		return dst, err
	}
	t.CatchUp()
	return t.program().appendAgent(dst, t.State, t.Control, t.Clock)
}

// Restore replaces the tree's state with a snapshot of one agent.
func (t Single) Restore(data []byte, options bt.RestoreOptions) (bt.Migration, error) {
	if err := t.Ready(); err != nil {
		return bt.Migration{}, err
	}
	saved, err := t.program().readAgent(data, options, 0)
	if err != nil {
		return bt.Migration{}, err
	}
	t.Reset()
	t.Behavior.Layout().Assign(t.State, saved.states.At(0))
	t.Control, t.Clock = saved.controls[0], saved.clock(0)
	return saved.Migration, nil
}
