// Package peers runs the guard workload on other behaviour tree libraries, each
// with the few nodes of its own that it needs to behave as guard.bt does.
package peers

import (
	"time"

	"github.com/btgen/btgen/bench/guard"
	"github.com/btgen/btgen/bench/internal/measure"
	"github.com/btgen/btgen/runtime/bt"
)

// The names of the cases.
const (
	Interpreter  = "interface interpreter"
	SharedTree   = "go-behaviortree (shared tree)"
	TreePerAgent = "go-behaviortree (tree per agent)"
	GoBehave     = "go-behave"
	Behavior3    = "behavior3go"
)

// behavior3Limit keeps the slowest peer from taking minutes to warm up.
const behavior3Limit = 10_000

// Cases returns the peers for n guards.
func Cases(n int) []measure.Case {
	var cases []measure.Case
	add := func(name string, build func(c *cursor, n int) func() error) {
		cases = append(cases, guard.Workload(n).Case(name, func(w *guard.World) measure.Steps {
			c := &cursor{world: w}
			tick := build(c, n)
			return measure.Steps{Timed: func(now time.Duration) error { c.now = now; return tick() }}
		}))
	}
	add(Interpreter, interpreter)
	add(SharedTree, sharedTree)
	add(TreePerAgent, treePerAgent)
	add(GoBehave, goBehave)
	if n <= behavior3Limit {
		add(Behavior3, behavior3)
	}
	return cases
}

// A cursor tells leaves whom they act for, so that none holds an agent of its own.
type cursor struct {
	world *guard.World
	agent int
	now   time.Duration
}

// A leaf is a condition or an action of the guard.
type leaf func(*cursor) bt.Status

func hurt(c *cursor) bt.Status      { return bt.StatusOf(c.world.Hurt(c.agent)) }
func sees(c *cursor) bt.Status      { return bt.StatusOf(c.world.Sees(c.agent)) }
func remembers(c *cursor) bt.Status { return bt.StatusOf(c.world.Remembers(c.agent)) }
func flee(c *cursor) bt.Status      { return c.world.Flee(c.agent) }
func chase(c *cursor) bt.Status     { return c.world.Chase(c.agent) }
func shoot(c *cursor) bt.Status     { c.world.Shoot(c.agent); return bt.Success }
func search(c *cursor) bt.Status    { return c.world.Search(c.agent) }
func patrol(c *cursor) bt.Status    { return c.world.Patrol(c.agent) }

// A timer is the state of a wait for guard.Recoil on the game's clock.
type timer struct{ until time.Duration }

func (t *timer) start(c *cursor) { t.until = c.now + guard.Recoil }

func (t *timer) status(c *cursor) bt.Status {
	if c.now < t.until {
		return bt.Running
	}
	return bt.Success
}

// Tick starts the timer if need be, for libraries that have no hook for a start.
func (t *timer) Tick(c *cursor) bt.Status {
	if t.until == 0 {
		t.start(c)
	}
	status := t.status(c)
	if status != bt.Running {
		t.Reset()
	}
	return status
}

func (t *timer) Reset() { t.until = 0 }
