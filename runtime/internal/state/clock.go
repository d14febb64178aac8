package state

import "github.com/btgen/btgen/runtime/internal/follow"

// Clocks knows the time of each agent's last tick. Most often that is the same for all, and takes no room.
type Clocks struct {
	Latest Time
	Each   follow.Slice[Time] // by position; empty while every agent has Latest
}

// Of returns the time of the agent at position i.
func (c *Clocks) Of(i int) *Time {
	if len(c.Each.Items) == 0 {
		return &c.Latest
	}
	return &c.Each.Items[i]
}

// Separate gives each of n agents a time of its own.
func (c *Clocks) Separate(n int) {
	if len(c.Each.Items) == 0 {
		c.Each.Resize(n)
		for i := range c.Each.Items {
			c.Each.Items[i] = c.Latest
		}
	}
}

// Set sets the time of one of n agents.
func (c *Clocks) Set(i, n int, t Time) {
	if *c.Of(i) == t {
		return
	}
	c.Separate(n)
	if c.Each.Items[i] = t; t.Get() > c.Latest.Get() {
		c.Latest = t
	}
}
