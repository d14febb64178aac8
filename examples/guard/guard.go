package main

import (
	"cmp"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

//go:generate go tool btgen gen

const (
	sight    = 12
	gunRange = 6
	magazine = 3
	aimTime  = 750 * time.Millisecond
	loadTime = time.Second // for one round
)

// A guard's methods are the leaves of guard.bt.
type guard struct {
	tree GuardTree

	intruder   *intruder
	x, heading int
	from, to   int // the ends of the beat
	ammo       int
	alert      bool
	lastSeen   int
	doing      string
}

func (g *guard) seesIntruder() bool { return g.intruder.visible() && g.distance() <= sight }
func (g *guard) loaded() bool       { return g.ammo > 0 }
func (g *guard) lowOnAmmo() bool    { return g.ammo < magazine }
func (g *guard) suspicious() bool   { return g.alert }

func (g *guard) patrol() bt.Status {
	g.doing = "patrols"
	if g.x <= g.from {
		g.heading = 1
	} else if g.x >= g.to {
		g.heading = -1
	}
	g.x += g.heading
	return bt.Running
}

func (g *guard) chase() bt.Status {
	g.doing = "gives chase"
	g.alert, g.lastSeen = true, g.intruder.x
	if g.distance() <= gunRange {
		return bt.Success
	}
	g.stepTo(g.intruder.x)
	return bt.Running
}

func (g *guard) aim(t bt.Task) bt.Status {
	g.doing = "takes aim"
	if t.Elapsed() < aimTime {
		return bt.Running
	}
	return bt.Success
}

func (g *guard) shoot() {
	g.ammo--
	g.doing = "fires, and misses"
	if g.seesIntruder() {
		g.doing = "fires, and hits"
		g.intruder.health--
	}
}

// reload is a task with state of its own. It loads one round after another.
// When it is asked to stop, it first loads the round that is in hand.
type reload struct{ rounds int }

func (r *reload) Tick(g *guard, t bt.Task) bt.Status {
	g.doing = "reloads"
	if t.Interrupted() {
		g.doing = "hurries to finish the round"
	}
	if t.Elapsed() < time.Duration(r.rounds+1)*loadTime {
		return bt.Running
	}
	r.rounds++
	g.ammo++
	if g.ammo == magazine || t.Interrupted() {
		return bt.Success
	}
	return bt.Running
}

func (g *guard) search() bt.Status {
	g.doing = "searches"
	if g.x == g.lastSeen {
		g.doing = "looks around"
		return bt.Success
	}
	g.stepTo(g.lastSeen)
	return bt.Running
}

func (g *guard) giveUp() {
	g.doing = "gives up"
	g.alert = false
}

func (g *guard) distance() int { return max(g.x-g.intruder.x, g.intruder.x-g.x) }

func (g *guard) stepTo(x int) {
	g.heading = cmp.Compare(x, g.x)
	g.x += g.heading
}
