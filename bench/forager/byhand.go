package forager

import (
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

// byHand is forager.bt as a state machine, one for each forager.
type byHand []machine

type machine struct {
	// until is when a walk is given up or, between walks, when the next may begin.
	until   time.Duration
	walking bool
}

func (h byHand) tick(m *meadow, now time.Duration) {
	for i := range h {
		s := &h[i]
		switch {
		case m.threatened(i):
			s.stop(now)
			m.flee(i)
		case !m.hungry(i):
			s.stop(now)
			m.wander(i)
		case !s.forage(m, i, now):
			m.wander(i)
		}
	}
}

func (s *machine) stop(now time.Duration) {
	if s.walking {
		*s = machine{until: now + digestion}
	}
}

// forage reports whether it has used the tick.
func (s *machine) forage(m *meadow, i int, now time.Duration) bool {
	if !s.walking {
		if now < s.until {
			return false
		}
		if !m.findFood(i) {
			s.until = now + digestion
			return false
		}
		*s = machine{until: now + patience, walking: true}
	}
	if now >= s.until {
		s.stop(now)
		return false
	}
	if m.walk(i) == bt.Success {
		m.eat(i)
		s.stop(now)
	}
	return true
}
