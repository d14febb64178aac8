package raider

import (
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

type stage uint8

const (
	ready stage = iota // or approaching a foe
	dead
	casting
	walking
	pausing
)

// byHand is raider.bt as a state machine, one for each raider.
type byHand []machine

type machine struct {
	until time.Duration
	foe   foe
	stage stage
	stop  uint8
}

func (h byHand) tick(c *camp, now time.Duration) {
	for i := range h {
		s, r := &h[i], &c.raiders[i]
		if r.health <= 0 {
			if s.stage != dead {
				s.stage, s.until = dead, now+respawnTime
			} else if now >= s.until {
				c.Respawn(i)
				s.stage = ready
			}
			continue
		}
		f, found := c.target(i)
		fights := found && r.mana >= cost
		if s.stage == casting {
			if now < s.until {
				continue
			}
			c.burn(i, s.foe)
			s.stage = ready
			if fights && f == s.foe {
				continue
			}
			fights = fights && r.mana >= cost
		}
		switch {
		case !fights:
			s.patrol(c, i, now)
		case c.approach(i, f) == bt.Success:
			s.stage, s.foe, s.until = casting, f, now+castTime
		default:
			s.stage = ready
		}
	}
}

func (s *machine) patrol(c *camp, i int, now time.Duration) {
	switch s.stage {
	case pausing:
		if now < s.until {
			return
		}
		if s.stop++; int(s.stop) == len(c.route(i)) {
			s.stage = ready
			return
		}
		s.stage = walking
	case ready:
		s.stage, s.stop = walking, 0
	}
	if c.walkTo(i, c.route(i)[s.stop]) == bt.Success {
		s.stage, s.until = pausing, now+pause
	}
}
