// Package behavior3 has the nodes of behavior3go that btgen's own do not match. The trees that
// btgen import writes use them, each as the argument of a Custom.
package behavior3

import (
	"cmp"
	"errors"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/nodes/internal/custom"
)

// Error is a leaf that fails with an error. In a strict tree that ends the tick, as the status ERROR does.
type Error struct{ Reason string }

// Tick returns the error.
func (e *Error) Tick(c bt.Children) (bt.Status, error) {
	if err := custom.Count("behavior3.Error", c, 0); err != nil {
		return bt.Failure, err
	}
	return bt.Failure, errors.New(cmp.Or(e.Reason, "an Error node was reached"))
}

// Limiter gives its child's result until the child has ended MaxLoop times, and from then on fails.
// The count lasts as a cooldown does, and a run that is canceled does not add to it.
type Limiter struct {
	MaxLoop int

	ended int `bt:"keep"`
}

// Tick ticks the child, if it has runs left.
func (l *Limiter) Tick(c bt.Children) (bt.Status, error) {
	if err := custom.Count("behavior3.Limiter", c, 1); err != nil || l.ended >= l.MaxLoop {
		return bt.Failure, err
	}
	status := custom.Follow(c, 0)
	if status != bt.Running {
		l.ended++
	}
	return status, nil
}

// MaxTime ticks its child, and then fails if more than Limit has passed, in whole milliseconds.
// So unlike a Timeout it gives the child a last tick, whose result does not count.
type MaxTime struct{ Limit time.Duration }

// Tick ticks the child, and then looks at the time.
func (m *MaxTime) Tick(c bt.Children) (bt.Status, error) {
	if err := custom.Count("behavior3.MaxTime", c, 1); err != nil {
		return bt.Failure, err
	}
	status := c.Tick(0)
	limit := custom.After(m.Limit.Truncate(time.Millisecond), time.Millisecond)
	if c.Elapsed() >= limit {
		return bt.Failure, nil
	}
	custom.SleepWith(c, 0, custom.After(c.Now()-c.Elapsed(), limit))
	return status, nil
}

// Repeater runs its child MaxLoop times, whatever the results, and gives the last. Several runs may
// fall in one tick. With no run to make, it succeeds.
type Repeater struct {
	MaxLoop int

	ended int
}

// Tick runs the child until it is running, or no run is left.
func (r *Repeater) Tick(c bt.Children) (bt.Status, error) {
	if err := custom.Count("behavior3.Repeater", c, 1); err != nil {
		return bt.Failure, err
	}
	status := bt.Success
	for ; r.ended < r.MaxLoop; r.ended++ {
		if status = custom.Follow(c, 0); status == bt.Running {
			break
		}
	}
	return status, nil
}
