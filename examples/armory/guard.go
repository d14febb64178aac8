package main

import "github.com/btgen/btgen/runtime/bt"

//go:generate go tool btgen gen

type guard struct {
	name   string
	x      int
	ranged weapon // what it gets at the rack
	holds  weapon // zero until then
	asked  bool   // it has been to the rack
	rounds int    // of patrol, so far
}

func (k *keep) seesOgre(*guard) bool { return k.ogre.present() }

func (k *keep) say(g *guard, what string) { k.report(g.name + " " + what) }

func (k *keep) setOut(g *guard, route string) { k.say(g, "patrols "+route) }

func (*keep) askForArms(g *guard) { g.asked = true }

func (k *keep) hit(g *guard, how string, damage int) {
	k.ogre.health = max(0, k.ogre.health-damage)
	k.say(g, how)
	if k.ogre.health == 0 {
		k.report("the ogre falls")
	}
}

// alternate is a custom node that runs one child, and another the next time.
// A node's value lasts for one run, so the count is kept in the guard.
type alternate struct{}

func (alternate) Tick(_ *keep, g *guard, c bt.Children) bt.Status {
	return c.Tick(g.rounds % c.Len())
}

func (alternate) End(_ *keep, g *guard, _ bt.Outcome) { g.rounds++ }
