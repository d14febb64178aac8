package engine

import (
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/state"
)

// Request is a set of calls that change whether an agent runs. A leaf's wait for the end of the tick.
type Request = uint8

// The requests.
const (
	Cancel Request = 1 << iota
	Restart
	Pause
	Resume
	signaled // a single tree has signals in its inbox
)

// then adds a later request, which overrules its opposite.
func then(q, later Request) Request {
	for _, pair := range [...]Request{Cancel | Restart, Pause | Resume} {
		if later&pair != 0 {
			q &^= pair
		}
	}
	return q | later
}

// cancels reports whether what runs must be canceled first.
func cancels(q Request) bool { return q&(Cancel|Restart) != 0 }

// after returns an agent's control after a request. inTick says that a leaf made it.
func (p *Program) after(q Request, control state.Control, inTick bool) state.Control {
	switch {
	case q&Restart != 0:
		control &^= state.Outcome | state.Interrupted
	case q&Cancel != 0:
		if inTick && !state.Stopped(control, p.layout.Shape.Restarts) {
			control |= state.Finished
		}
		control = control&^state.Interrupted | state.Canceled
	}
	switch {
	case q&Pause != 0:
		control |= state.Paused
	case q&Resume != 0:
		control &^= state.Paused
	}
	return control
}

// forgetOn makes a state forget its answers, if a request has restarted it.
func (p *Program) forgetOn(q Request, s state.Pointer) {
	if q&Restart != 0 {
		p.layout.Forget(s)
	}
}

// broken returns the control of an agent whose leaf or hook has panicked.
func broken(control state.Control, inTick bool) state.Control {
	if inTick {
		control |= state.Finished
	}
	return control&(state.Paused|state.Finished|state.Busy) | state.Broken | state.Failed
}

// Status returns the status of an agent's root.
func Status(control state.Control) bt.Status {
	return [...]bt.Status{bt.Running, bt.Success, bt.Failure, bt.Failure}[control&state.Outcome]
}

// refuse panics if a leaf makes a call that would pull the state from under its own tick.
func refuse(busy bool, call, instead string) {
	if busy {
		panic("bt: " + call + " was called from a leaf: " + instead)
	}
}

const insteadOfReset = "call Restart or Cancel, which wait for the end of the tick"
