package bt

import (
	"fmt"
	"time"

	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/internal/state"
)

// Children is a custom node's view of its run and its children, good for one call of its Tick.
// Its field Task is the node's own.
type Children state.Children[Task, Status]

// call must stay small enough to be inlined into the methods, and those into the user's Tick.
func (c Children) call(call shape.ChildCall, k int) Status {
	server := state.Children[Task, Status](c).Server()
	if server == nil {
		panic(noSuchChild{0, k})
	}
	if uint(k) >= uint(server.Count) {
		panic(noSuchChild{server.Count, k})
	}
	return serve(server.Call, call, k)
}

// serve exists because Go's inliner charges far less for calling a parameter than a field.
func serve(server func(shape.ChildCall, int64) Status, call shape.ChildCall, k int) Status {
	return server(call, int64(k))
}

type noSuchChild struct{ count, k int }

func (e noSuchChild) Error() string {
	return fmt.Sprintf("bt: a custom node with %d children asked for child %d", e.count, e.k)
}

// Len returns the number of children.
func (c Children) Len() int {
	if server := state.Children[Task, Status](c).Server(); server != nil {
		return server.Count
	}
	return 0
}

// Tick ticks child k, starting it if it is not running. While the node is asked to stop,
// the child is asked too, and one that is not running does not start: Tick returns Running.
func (c Children) Tick(k int) Status { return c.call(shape.TickChild, k) }

// Stop stops child k as a Select would: it cancels one that does not hold, and ticks one that
// does, asking it to stop. It returns Running while the child holds, the child's result if that
// tick ended it, and otherwise Failure.
func (c Children) Stop(k int) Status { return c.call(shape.StopChild, k) }

// Cancel cancels child k if it is running, whether or not it holds.
func (c Children) Cancel(k int) { c.call(shape.CancelChild, k) }

// Running reports whether child k has started and not ended.
func (c Children) Running(k int) bool { return c.call(shape.ChildRunning, k) == Success }

// Holds reports whether child k holds.
func (c Children) Holds(k int) bool { return c.call(shape.ChildHolds, k) == Success }

// Sleep promises that, before until, this node's Tick would do nothing but tick the children that are running.
// While those sleep too, it may then not be called. Each call of Tick withdraws the last promise.
// For no deadline, pass math.MaxInt64.
func (c Children) Sleep(until time.Duration) {
	if server := state.Children[Task, Status](c).Server(); server != nil {
		server.Call(shape.SleepUntil, int64(until))
	}
}

// Now returns the time of this tick.
func (c Children) Now() time.Duration { return c.Task.Now() }

// Elapsed returns the time since the node's first tick.
func (c Children) Elapsed() time.Duration { return c.Task.Elapsed() }

// First reports whether this is the first tick of the node's run.
func (c Children) First() bool { return c.Task.First() }

// Interrupted reports whether the node is being asked to stop on this tick.
func (c Children) Interrupted() bool { return c.Task.Interrupted() }
