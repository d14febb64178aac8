package nodes

import (
	"fmt"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/nodes/internal/custom"
)

// Pipeline ticks its children from the first on every tick, and cancels none while it runs. It stops for the
// tick at a running child that is as far as any that it has stopped at, and passes over an earlier one that runs.
// It fails when any child does, and succeeds when it gets past the last. It is Nav2's PipelineSequence.
type Pipeline struct {
	furthest int
}

// Tick ticks the children up to the furthest that runs.
func (p *Pipeline) Tick(c bt.Children) bt.Status {
	allRun := true // otherwise the next tick has a child to start
	for k := range c.Len() {
		status := c.Tick(k)
		allRun = allRun && c.Running(k)
		if status == bt.Failure {
			return status
		}
		if status == bt.Running && k >= p.furthest {
			if p.furthest = k; allRun {
				c.Sleep(custom.Never)
			}
			return status
		}
	}
	return bt.Success
}

// Rate ticks its child on its first tick in its parent's run, while the child runs, and once Period has passed
// since the child last succeeded. It then gives the child's result, and is otherwise running. Until the child has
// succeeded, the period counts from that first tick. It is Nav2's RateController, and belongs in a [Pipeline].
type Rate struct {
	Period time.Duration

	begun bool          `bt:"keep=parent"`
	since time.Duration `bt:"keep=parent,time"`
}

// Tick ticks the child if it runs or is due.
func (r *Rate) Tick(c bt.Children) (bt.Status, error) {
	if err := custom.Count("nodes.Rate", c, 1); err != nil {
		return bt.Failure, err
	}
	if r.Period < 0 {
		return bt.Failure, fmt.Errorf("nodes.Rate has a period of %v: %w", r.Period, bt.ErrNegative)
	}
	if !r.begun {
		r.begun, r.since = true, c.Now()
	} else if due := custom.After(r.since, r.Period); c.Now() < due && !c.Running(0) {
		c.Sleep(due)
		return bt.Running, nil
	}
	status := custom.Follow(c, 0)
	if status == bt.Success {
		r.since = c.Now()
	}
	return status, nil
}
