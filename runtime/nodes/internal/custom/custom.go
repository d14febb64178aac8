// Package custom has what the ready-made nodes share. Like them, it uses only the public API.
package custom

import (
	"fmt"
	"math"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

// Never is the deadline of a node that waits only for its children.
const Never time.Duration = math.MaxInt64

// Count returns an error unless the node has exactly want children.
func Count(node string, c bt.Children, want int) error {
	if c.Len() == want {
		return nil
	}
	children := "children"
	if want == 1 {
		children = "child"
	}
	return fmt.Errorf("%s needs %d %s, and has %d", node, want, children, c.Len())
}

// Follow ticks child k for a node that has nothing to do until that child ends.
func Follow(c bt.Children, k int) bt.Status {
	status := c.Tick(k)
	if status == bt.Running {
		SleepWith(c, k, Never)
	}
	return status
}

// SleepWith lets the node sleep if child k runs. While the node is asked to stop, a child gives
// bt.Running without having started, and the node must then stay awake to start it.
func SleepWith(c bt.Children, k int, until time.Duration) {
	if c.Running(k) {
		c.Sleep(until)
	}
}

// After returns start plus length, or Never if that would overflow.
func After(start, length time.Duration) time.Duration {
	if length > 0 && start > Never-length {
		return Never
	}
	return start + length
}
