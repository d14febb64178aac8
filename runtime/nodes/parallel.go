package nodes

import (
	"fmt"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/nodes/internal/custom"
)

// Quorum runs its children side by side. It succeeds as soon as Need of them have, and fails as soon as too few
// are left. Those that still run are then canceled. It is BehaviorTree.CPP's Parallel with thresholds.
type Quorum struct {
	Need int

	succeeded, failed int
}

// Tick ticks the children that have not ended, until the result is known.
func (q *Quorum) Tick(c bt.Children) (bt.Status, error) {
	switch {
	case q.Need < 0:
		return bt.Failure, fmt.Errorf("nodes.Quorum needs %d children: %w", q.Need, bt.ErrNegative)
	case q.Need > c.Len():
		return bt.Failure, fmt.Errorf("nodes.Quorum needs at least %d children, and has %d", q.Need, c.Len())
	case q.Need == 0:
		return bt.Success, nil
	}
	for k := range c.Len() {
		if !c.First() && !c.Running(k) {
			continue
		}
		switch c.Tick(k) {
		case bt.Success:
			if q.succeeded++; q.succeeded == q.Need {
				return bt.Success, nil
			}
		case bt.Failure:
			if q.failed++; c.Len()-q.failed < q.Need {
				return bt.Failure, nil
			}
		}
	}
	c.Sleep(custom.Never)
	return bt.Running, nil
}

// Join runs its children side by side until all have ended, and fails if any did.
// It is BehaviorTree.CPP's ParallelAll.
type Join struct {
	failed bool
}

// Tick ticks the children that have not ended.
func (j *Join) Tick(c bt.Children) bt.Status {
	running := false
	for k := range c.Len() {
		if c.First() || c.Running(k) {
			status := c.Tick(k)
			running, j.failed = running || status == bt.Running, j.failed || status == bt.Failure
		}
	}
	if !running {
		return bt.StatusOf(!j.failed)
	}
	c.Sleep(custom.Never)
	return bt.Running
}
