package soak

import (
	"context"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

func (c *Colony) chance(_ int, p float64) bool { return c.roll(p) }

func (c *Colony) often(ants []int, out []bool) error {
	for k := range ants {
		out[k] = c.roll(0.8)
	}
	return c.mishap()
}

// pause is a length, and now and then a negative one.
func (c *Colony) pause(int) time.Duration {
	return time.Duration(c.dice.IntN(100)-1) * 10 * time.Millisecond
}

// risk may kill an ant in the middle of a tick.
func (c *Colony) risk(i int) {
	if c.roll(0.2) {
		c.ants[i].dead = true
		c.cancel(c, i)
	}
}

func (c *Colony) dig(ants []int, tasks []bt.Task, out []bt.Status) error {
	err := c.mishap()
	for k, i := range ants {
		if tasks[k].First() {
			c.begin(i, digging)
		}
		if out[k] = c.status(); out[k] != bt.Running || err != nil {
			c.end(i, ticket{digging, c.ants[i].id}, 0)
		}
	}
	return err
}

func (c *Colony) abandon(ants []int) {
	for _, i := range ants {
		c.end(i, ticket{digging, c.ants[i].id}, bt.Canceled)
	}
}

// entry enters the struct that embeds it in the books.
type entry struct{ ticket }

func (e *entry) start(c *Colony, i, run int) error {
	err := c.mishap()
	if err == nil {
		e.ticket = c.begin(i, run)
	}
	return err
}

// End closes the run.
func (e *entry) End(c *Colony, i int, outcome bt.Outcome) { c.end(i, e.ticket, outcome) }

// Step is a task.
type Step struct {
	Run int
	entry
}

// Start opens the run.
func (s *Step) Start(c *Colony, i int) error { return s.start(c, i, s.Run) }

// Tick ends by chance.
func (s *Step) Tick(c *Colony, i int) (bt.Status, error) {
	c.use(i, s.ticket)
	return c.status(), c.mishap()
}

// Span is a state.
type Span struct {
	Run   int
	entry entry
}

// Enter opens the run.
func (s *Span) Enter(c *Colony, i int) error { return s.entry.start(c, i, s.Run) }

// Exit closes it. A state is not told how it ended.
func (s *Span) Exit(c *Colony, i int) { s.entry.End(c, i, bt.Canceled) }

// Relay is a custom node.
type Relay struct {
	Run int
	entry
}

// Start opens the run.
func (r *Relay) Start(c *Colony, i int) error { return r.start(c, i, r.Run) }

// Tick ticks the child, and at times ends while that still runs.
func (r *Relay) Tick(c *Colony, i int, children bt.Children) bt.Status {
	c.use(i, r.ticket)
	if status := children.Tick(0); !c.roll(0.05) {
		return status
	}
	return bt.Success
}

// Haul is a job.
type Haul struct {
	bt.Job
	entry
}

// Start opens the run.
func (h *Haul) Start(c *Colony, i int) error { return h.start(c, i, hauling) }

// Scout is blocking work that lasts until it is canceled.
type Scout struct {
	bt.Work[int]
	entry
}

// Start opens the run, and sends the goroutine off even if it then fails.
func (s *Scout) Start(c *Colony, i int) error {
	c.scouts.Add(1)
	s.Go(func(ctx context.Context) (int, error) {
		defer c.scouts.Done()
		<-ctx.Done()
		return 0, ctx.Err()
	}, nil)
	return s.start(c, i, scouting)
}

// Tick waits for the work.
func (s *Scout) Tick(c *Colony, i int) (bt.Status, error) {
	c.use(i, s.ticket)
	_, status, err := s.Poll()
	return status, err
}
