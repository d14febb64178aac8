package nodes

import (
	"fmt"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/nodes/internal/custom"
)

// Recovery has two children. After the first fails, and while retries are left, it runs the second and
// then the first again, in the same tick. It succeeds when the first does, and fails if the second does.
// It is Nav2's RecoveryNode.
type Recovery struct {
	Retries int

	retried    int
	recovering bool
}

// Tick runs the two children in turn, until one is running or the result is known.
func (r *Recovery) Tick(c bt.Children) (bt.Status, error) {
	if err := custom.Count("nodes.Recovery", c, 2); err != nil {
		return bt.Failure, err
	}
	if r.Retries < 0 {
		return bt.Failure, fmt.Errorf("nodes.Recovery has %d retries: %w", r.Retries, bt.ErrNegative)
	}
	for {
		if !r.recovering {
			if status := custom.Follow(c, 0); status != bt.Failure || r.retried == r.Retries {
				return status, nil
			}
			r.recovering = true
		}
		if status := custom.Follow(c, 1); status != bt.Success {
			return status, nil
		}
		r.recovering = false
		r.retried++
	}
}

// RoundRobin is a Fallback that starts after the child that last ended, and goes round once.
// Its place outlasts a run, and a cancel puts it back at the first child. It is Nav2's RoundRobin.
type RoundRobin struct {
	// NoWrap makes the node fail when its last child ends, whatever the result. Its next run starts at the first.
	NoWrap bool

	next   int `bt:"keep"`
	failed int
}

// Tick tries the children in turn, until one does not fail.
func (r *RoundRobin) Tick(c bt.Children) bt.Status {
	for ; r.failed < c.Len(); r.failed++ {
		k := r.next % c.Len() // a place that was saved may be from a tree with more children
		status := custom.Follow(c, k)
		if status == bt.Running {
			return status
		}
		if r.next = (k + 1) % c.Len(); r.next == 0 && r.NoWrap {
			break
		}
		if status == bt.Success {
			return status
		}
	}
	return bt.Failure
}

// End forgets the place after a cancel.
func (r *RoundRobin) End(outcome bt.Outcome) {
	if outcome == bt.Canceled {
		r.next = 0
	}
}

// Resume is a Sequence that keeps its place after a failure or a cancel, until it has succeeded.
// It is BehaviorTree.CPP's SequenceWithMemory.
type Resume struct {
	next int `bt:"keep"`
}

// Tick runs the children in turn, from the first that has not succeeded.
func (r *Resume) Tick(c bt.Children) bt.Status {
	if r.next >= c.Len() { // a place that was saved may be from a tree with more children
		r.next = 0
	}
	for ; r.next < c.Len(); r.next++ {
		if status := custom.Follow(c, r.next); status != bt.Success {
			return status
		}
	}
	r.next = 0
	return bt.Success
}
