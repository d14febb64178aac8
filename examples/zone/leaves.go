package main

import (
	"time"

	"github.com/btgen/btgen/examples/zone/ailib"
	"github.com/btgen/btgen/runtime/bt"
)

// The zone's own signals.
const (
	Help  bt.Signal = "help"  // an ally within earshot is in a fight, at the unit's Alarm
	Spent bt.Signal = "spent" // the unit has used mana
)

const (
	glance  = 500 * time.Millisecond // between two looks for foes
	earshot = 10                     // in steps
)

// choose returns, of the living units of a side that u can see, the one with the least rank.
func (z *Zone) choose(u *Unit, heroes bool, rank func(*Unit) int) (best ID, found bool) {
	for id, other := range z.Units {
		if other.Hero == heroes && other.Health > 0 && u.DistanceTo(other.At) <= u.Sight &&
			(!found || rank(other) < rank(z.Units[best])) {
			best, found = ID(id), true
		}
	}
	return best, found
}

func percentLeft(u *Unit) int { return 100 * u.Health / u.Life }

func (z *Zone) weakestFoe(u *Unit) (ID, bool)  { return z.choose(u, !u.Hero, percentLeft) }
func (z *Zone) weakestAlly(u *Unit) (ID, bool) { return z.choose(u, u.Hero, percentLeft) }

func (z *Zone) nearestFoe(u *Unit) (ID, bool) {
	return z.choose(u, !u.Hero, func(foe *Unit) int { return u.DistanceTo(foe.At) })
}

func (z *Zone) roll(*Unit) float64        { return z.dice.Float64() }
func (z *Zone) say(u *Unit, words string) { z.report(u, "says %q", words) }

func (z *Zone) callForHelp(u *Unit) {
	z.report(u, "calls for help")
	for _, ally := range z.Units {
		if ally != u && ally.Hero == u.Hero && ally.Health > 0 && u.DistanceTo(ally.At) <= earshot {
			ally.Alarm = u.At
			z.signal(ally, Help)
		}
	}
}

func (z *Zone) drink(u *Unit) {
	u.Mana += 2 * u.Spell.Cost
	z.report(u, "drinks a potion")
}

func (z *Zone) hit(u, foe *Unit) { z.affect(u, foe, -u.Damage) }

func (z *Zone) announce(u, target *Unit) { z.report(u, "begins %s on %s", u.Spell.Name, target.Name) }

func (z *Zone) release(u, target *Unit) {
	u.Mana -= u.Spell.Cost
	z.signal(u, Spent)
	z.report(u, "casts %s on %s", u.Spell.Name, target.Name)
	z.affect(u, target, u.Spell.Effect)
}

// affect changes the health of a target, unless that has died in the meantime.
func (z *Zone) affect(u, target *Unit, change int) {
	if target.Health <= 0 {
		return
	}
	z.signal(target, ailib.Hit)
	if target.Health = min(target.Health+change, target.Life); target.Health <= 0 {
		z.report(u, "kills %s", target.Name)
	}
}

func (z *Zone) stun(u, target *Unit, length time.Duration) {
	target.Stun = length
	z.signal(target, ailib.Hit)
	z.report(u, "stuns %s", target.Name)
}

// Respawn is what ailib.Mortal needs.
func (z *Zone) Respawn(u *Unit) {
	u.Health = u.Life
	z.signal(u, ailib.Hit)
	z.report(u, "rises again")
}

// DistanceTo is what ailib.Near needs.
func (u *Unit) DistanceTo(goal ailib.Tile) int { return u.At.Distance(goal) }

// PathTo gives ailib.Travel its search.
func (*Unit) PathTo(goal ailib.Tile) FindPath { return FindPath{To: goal} }

// StepTo is how ailib.Travel moves a unit.
func (z *Zone) StepTo(u *Unit, t bt.Task, next ailib.Tile) bt.Status {
	if t.Elapsed().Seconds() < u.Stride {
		return bt.Running
	}
	u.At = next
	return bt.Success
}
