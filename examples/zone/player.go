package main

import (
	"cmp"
	"time"
)

const (
	shotsPerStun = 3
	stunLength   = 1500 * time.Millisecond
)

// A player stands in for a person with a bow. It has no tree.
type player struct {
	*Unit
	readyAt time.Duration
	shots   int
}

// play shoots at the nearest foe, or else walks on. It reports whether the player is still in the zone.
func (p *player) play(z *Zone) bool {
	if p.Health <= 0 {
		return false
	}
	if z.now < p.readyAt {
		return true
	}
	if foe, found := z.nearestFoe(p.Unit); found {
		p.shoot(z, z.Units[foe])
		return true
	}
	if len(p.Route) == 0 {
		z.report(p.Unit, "leaves with %d health", p.Health)
		return false
	}
	p.At.X += cmp.Compare(p.Route[0].X, p.At.X)
	p.At.Y += cmp.Compare(p.Route[0].Y, p.At.Y)
	if p.At == p.Route[0] {
		p.Route = p.Route[1:]
	}
	p.rest(z, p.Stride)
	return true
}

func (p *player) shoot(z *Zone, foe *Unit) {
	z.hit(p.Unit, foe)
	if p.shots++; p.shots%shotsPerStun == 0 && foe.Health > 0 {
		z.stun(p.Unit, foe, stunLength)
	}
	p.rest(z, p.Swing)
}

func (p *player) rest(z *Zone, seconds float64) {
	p.readyAt = z.now + time.Duration(seconds*float64(time.Second))
}
