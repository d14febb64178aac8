package engine

import (
	"time"

	"github.com/btgen/btgen/runtime/internal/follow"
	"github.com/btgen/btgen/runtime/internal/state"
)

// clock knows the time of each agent's last tick. Most often that is the same for all, and takes no room.
type clock struct {
	latest state.Time
	each   follow.Slice[state.Time] // by position; empty while every agent has latest
}

func (c *clock) of(i int) *state.Time {
	if len(c.each.Items) == 0 {
		return &c.latest
	}
	return &c.each.Items[i]
}

// separate gives each of n agents a time of its own.
func (c *clock) separate(n int) {
	if len(c.each.Items) == 0 {
		c.each.Resize(n)
		for i := range c.each.Items {
			c.each.Items[i] = c.latest
		}
	}
}

// set sets the time of one of n agents.
func (c *clock) set(i, n int, t state.Time) {
	if *c.of(i) == t {
		return
	}
	c.separate(n)
	if c.each.Items[i] = t; t.Get() > c.latest.Get() {
		c.latest = t
	}
}

// checkClock refuses a time before the last tick of an agent to whom that matters.
func (b *Batch) checkClock(n int, now time.Duration) error {
	if now >= b.clock.latest.Get() || !b.Layout.UsesTime {
		return nil
	}
	stays := b.staying(n)
	for i := range b.Len() {
		if last := b.clock.of(i).Get(); now < last && b.Layout.HoldsTime(b.States.At(i)) && stays(i) {
			return clockError(now, last)
		}
	}
	return nil
}

// staying returns a test of whether the agent at a position is among the n of a tick that has yet to follow them.
func (b *Batch) staying(n int) func(i int) bool {
	if b.identity != byValue {
		return func(int) bool { return true }
	}
	given := make(map[any]bool, n)
	for k := range n {
		given[b.Host.Given(k)] = true
	}
	return func(i int) bool { return given[b.Host.Agent(i)] }
}

// advanceClock notes a tick of some agents, or of all.
func (b *Batch) advanceClock(now time.Duration, some bool, positions []int) {
	c := &b.clock
	switch {
	case some && len(positions) == 0:
		return
	case some && len(positions) < b.Len() && b.Layout.UsesTime:
		c.separate(b.Len())
		for _, i := range positions {
			c.each.Items[i].Set(now)
		}
	default:
		c.each.Resize(0)
	}
	c.latest.Set(now)
}
