package boxer

import "github.com/btgen/btgen/runtime/bt"

type stage uint8

const (
	ready stage = iota
	windingUp
	punching
	stumbling
	steppingBack
	feinting
	steppingIn
)

// byHand is boxer.bt as a state machine, one for each boxer.
type byHand []stage

func (h byHand) tick(r *ring) {
	for i, s := range h {
		switch {
		case r.dazed(i):
			r.cover(i)
			h[i] = ready
		case r.inReach(i):
			h[i] = attack(r, i, s)
		default:
			h[i] = approach(r, i, s)
		}
	}
}

func attack(r *ring, i int, s stage) stage {
	switch s {
	default:
		if r.windUp(i) == bt.Running {
			return windingUp
		}
		fallthrough
	case punching:
		if status := r.punch(i); status == bt.Running {
			return punching
		} else if status == bt.Success {
			break
		}
		fallthrough
	case stumbling:
		if r.stumble(i) == bt.Running {
			return stumbling
		}
	case steppingBack:
	}
	if r.stepBack(i) == bt.Running {
		return steppingBack
	}
	return ready
}

func approach(r *ring, i int, s stage) stage {
	if s != steppingIn && r.feint(i) == bt.Running {
		return feinting
	}
	if r.stepIn(i) == bt.Running {
		return steppingIn
	}
	return ready
}
