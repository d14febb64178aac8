package bt

// An agent's control byte is what the runtime knows of it, beside its nodes' state.
// It is zero for an agent that simply runs, so that eight can be checked at once.
const (
	outcomeBits = 3 // an Outcome
	paused      = 1 << 2
	finished    = 1 << 3 // it ended on the last tick
)

func statusOf(control byte) Status {
	return [...]Status{Running, Success, Failure, Failure}[control&outcomeBits]
}

// wake returns the control bytes, up to eight, with which a tick begins: zero for each agent that is to be ticked.
func wake(controls uint64, restarts bool) uint64 {
	const lowBits = 0x0101010101010101
	controls &^= finished * lowBits
	if restarts {
		pausedOrCanceled := (controls/paused | controls&(controls>>1)) & lowBits
		controls &= pausedOrCanceled * 0xff
	}
	return controls
}

// request is a set of calls that wait for the end of a tick.
type request uint8

const (
	cancelRequest request = 1 << iota
	restartRequest
	pauseRequest
	resumeRequest
)

// then adds a later request, which overrules its opposite.
func (q request) then(later request) request {
	for _, pair := range [...]request{cancelRequest | restartRequest, pauseRequest | resumeRequest} {
		if later&pair != 0 {
			q &^= pair
		}
	}
	return q | later
}

// cancels reports whether what runs must be canceled first.
func (q request) cancels() bool { return q&(cancelRequest|restartRequest) != 0 }

// apply returns the control byte after the request. inTick says that a leaf made it.
func (q request) apply(control byte, inTick bool) byte {
	switch {
	case q&restartRequest != 0:
		control &^= outcomeBits
	case q&cancelRequest != 0:
		if inTick && control&outcomeBits == 0 {
			control |= finished
		}
		control |= byte(Canceled)
	}
	switch {
	case q&pauseRequest != 0:
		control |= paused
	case q&resumeRequest != 0:
		control &^= paused
	}
	return control
}

// phase says whether a tree or a batch may be entered.
type phase uint8

const (
	idle phase = iota
	ticking
	broken
)

// leave is deferred by whoever calls leaves: if the phase is still ticking, one panicked.
func (p *phase) leave() {
	if *p == ticking {
		*p = broken
	}
}

func (p phase) err() error { return [...]error{nil, ErrTicking, ErrBroken}[p] }

// refuse panics if a leaf makes a call that would pull the state from under its own tick.
func (p phase) refuse(call, instead string) {
	if p == ticking {
		panic("bt: " + call + " was called from a leaf: " + instead)
	}
}
