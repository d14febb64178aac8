package main

import (
	"cmp"

	"github.com/btgen/btgen/runtime/bt"
)

// The trees start these jobs, and the systems below carry them out.
type (
	walk struct {
		bt.Job
		to int
	}
	charge struct{ bt.Job }
	wind   struct {
		bt.Job
		turns int
	}
)

// move takes each guard that is on its way one pace further.
func (k *keep) move() {
	for g, job := range bt.Jobs[walk](&k.minds) {
		if g.approach(job.to) {
			job.Succeed()
		}
	}
	for g, job := range bt.Jobs[charge](&k.minds) {
		if g.approach(k.ogre.x - 1) {
			job.Succeed()
		}
	}
}

func (g *guard) approach(x int) (there bool) {
	g.x += cmp.Compare(x, g.x)
	return g.x == x
}

// crank winds the crossbows. One that is half wound cannot just be dropped, so the job is
// Graceful: a swap waits until the string has been eased off.
func (k *keep) crank() {
	for g, job := range bt.Jobs[wind](&k.minds) {
		if job.Interrupted() {
			k.say(g, "eases the string off")
			job.Fail()
		} else if job.turns--; job.turns == 0 {
			job.Succeed()
		}
	}
}

// arm gives each guard that has asked the right weapon for the ogre's distance.
func (k *keep) arm() {
	for i, g := range k.guards {
		best := g.ranged
		if k.ogre.x-g.x <= tooClose {
			best = sword
		}
		if g.asked && k.ogre.present() && best != g.holds {
			g.holds = best
			k.minds.Plug(i, "Weapon", best)
			k.say(g, "is handed a "+best.Name())
		}
	}
}
