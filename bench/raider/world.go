// Package raider is the workload with variables and a library. A when binds a target,
// a ForEach walks a route, and death cuts through a committed cast.
package raider

import (
	"time"

	"github.com/btgen/btgen/bench/internal/noise"
	"github.com/btgen/btgen/runtime/bt"
)

const (
	respawnTime = time.Second
	castTime    = 400 * time.Millisecond
	pause       = 500 * time.Millisecond
	cost        = 3
	fullHealth  = 3
)

// A foe is known by where it stands. Zero is none.
type foe int32

type raider struct {
	at, health, mana, burnt int32
	seen                    foe
}

type camp struct {
	raiders []raider
	routes  [8][]int32
}

func newCamp(n int) *camp {
	c := &camp{raiders: make([]raider, n)}
	for k := range c.routes {
		for stop := range 2 + k%3 {
			c.routes[k] = append(c.routes[k], int32(noise.Mix(uint64(8*stop+k))&31))
		}
	}
	for i := range n {
		c.raiders[i].health = fullHealth
	}
	return c
}

func (c *camp) Stir(tick int) {
	for i, bits := range noise.Events(tick, len(c.raiders)) {
		r := &c.raiders[i]
		r.seen = foe(bits & 31)
		r.mana += int32(bits >> 8 & 7)
		r.health -= int32(bits >> 16 & 1)
	}
}

func (c *camp) Checksum() (h uint64) {
	for _, r := range c.raiders {
		h = noise.Fold(h, r.at, r.health, r.mana, r.burnt, int32(r.seen))
	}
	return h
}

func (c *camp) Respawn(i int)                   { c.raiders[i].health = fullHealth }
func (c *camp) target(i int) (foe, bool)        { return c.raiders[i].seen, c.raiders[i].seen != 0 }
func (c *camp) route(i int) []int32             { return c.routes[i&7] }
func (c *camp) approach(i int, f foe) bt.Status { return c.walkTo(i, int32(f)) }

func (c *camp) walkTo(i int, goal int32) bt.Status {
	r := &c.raiders[i]
	if r.at == goal {
		return bt.Success
	}
	r.at += max(-1, min(goal-r.at, 1))
	return bt.Running
}

func (c *camp) burn(i int, f foe) {
	r := &c.raiders[i]
	r.mana, r.burnt = r.mana-cost, r.burnt+int32(f)
	if r.seen == f {
		r.seen = 0
	}
}
