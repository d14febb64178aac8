package bt

import "fmt"

// Children is a custom node's view of its run and its children, good for one call of its Tick.
// Interrupted reports whether the node is being asked to stop.
type Children struct {
	Task
	count int
	do    func(op ChildOp, child int) Status
}

// ChildOp is a method of Children, as a number. It is for generated code.
type ChildOp = uint8

// The operations.
const (
	TickChild ChildOp = iota
	StopChild
	CancelChild
	ChildRunning
	ChildHolds
)

// NewChildren is for generated code.
func NewChildren(task Task, count int, do func(op ChildOp, child int) Status) Children {
	return Children{task, count, do}
}

// Len returns the number of children.
func (c Children) Len() int { return c.count }

// Tick ticks child k, starting it if it is not running. While the node is asked to stop,
// the child is asked too, and one that is not running does not start: Tick returns Running.
func (c Children) Tick(k int) Status { return c.call(TickChild, k) }

// Stop stops child k as a Select would: it cancels one that does not hold, and ticks one that
// does, asking it to stop. It returns Running while the child holds, the child's result if that
// tick ended it, and otherwise Failure.
func (c Children) Stop(k int) Status { return c.call(StopChild, k) }

// Cancel cancels child k if it is running, whether or not it holds.
func (c Children) Cancel(k int) { c.call(CancelChild, k) }

// Running reports whether child k has started and not ended.
func (c Children) Running(k int) bool { return c.call(ChildRunning, k) == Success }

// Holds reports whether child k holds.
func (c Children) Holds(k int) bool { return c.call(ChildHolds, k) == Success }

func (c Children) call(op ChildOp, k int) Status {
	if k < 0 || k >= c.count {
		panic(fmt.Sprintf("bt: a custom node with %d children asked for child %d", c.count, k))
	}
	return c.do(op, k)
}
