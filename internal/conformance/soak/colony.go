// Package soak has a colony whose leaves keep books on every start and end, for a test that ticks it a million times.
package soak

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"

	"github.com/btgen/btgen/runtime/bt"
)

//go:generate go tool btgen gen

// The runs that an ant can have open at once. Those below digging are numbered in ant.bt.
const (
	digging = 8 + iota
	hauling
	scouting
	runs
)

var errMishap = errors.New("mishap")

// Colony is the world.
type Colony struct {
	dice   *rand.Rand
	ants   []ant
	cancel func(c *Colony, i int) // the Cancel of the batch that ticks it
	scouts sync.WaitGroup

	starts, cancels [runs]int
	fault           error // the first entry in the books that did not add up
}

type ant struct {
	id   uint64
	open [runs]bool
	dead bool
}

// ticket is a run's proof of whom it was started for.
type ticket struct {
	run   int
	owner uint64
}

func (c *Colony) begin(i, run int) ticket {
	c.expect(!c.ants[i].open[run], i, run, "started twice")
	c.ants[i].open[run] = true
	c.starts[run]++
	return ticket{run, c.ants[i].id}
}

func (c *Colony) use(i int, t ticket) {
	c.expect(t.owner == c.ants[i].id, i, t.run, "is another ant's")
	c.expect(c.ants[i].open[t.run], i, t.run, "has not started, or has ended already")
}

func (c *Colony) end(i int, t ticket, outcome bt.Outcome) {
	c.use(i, t)
	c.ants[i].open[t.run] = false
	if outcome == bt.Canceled {
		c.cancels[t.run]++
	}
}

func (c *Colony) expect(ok bool, i, run int, otherwise string) {
	if !ok && c.fault == nil {
		c.fault = fmt.Errorf("run %d of ant %d %s", run, c.ants[i].id, otherwise)
	}
}

func (c *Colony) roll(p float64) bool { return c.dice.Float64() < p }

func (c *Colony) mishap() error {
	if c.roll(0.005) {
		return errMishap
	}
	return nil
}

// status is mostly running, and now and then no status at all.
func (c *Colony) status() bt.Status {
	switch n := c.dice.IntN(200); {
	case n == 0:
		return 0
	case n < 15:
		return bt.Failure
	case n < 50:
		return bt.Success
	}
	return bt.Running
}
