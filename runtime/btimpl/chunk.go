package btimpl

import (
	"unsafe"

	"github.com/btgen/btgen/runtime/bt"
)

// This file gives types to what a Chunk holds. Positions come from the engine, and need no check.

// World returns the world of a batch's tick.
func World[W any](c *Chunk) W { return *(*W)(c.World) }

// AgentAt returns the agent at position i, of a batch whose agents are not ints.
func AgentAt[A any](c *Chunk, i int) (agent A) {
	return *(*A)(unsafe.Add(c.Agents, uintptr(i)*unsafe.Sizeof(agent)))
}

// StateAt returns the state of the agent at position i.
func StateAt[S any](c *Chunk, i int) (s *S) {
	return (*S)(unsafe.Add(c.States, uintptr(i)*unsafe.Sizeof(*s)))
}

// Locals returns the kept locals of the agent that is being ticked.
func Locals[L any](c *Chunk) *L { return (*L)(unsafe.Add(c.Locals, uintptr(c.Slot)*c.LocalsSize)) }

// CalledLocals returns those of the current batch leaf's kth agent.
func CalledLocals[L any](c *Chunk, k int) *L {
	return (*L)(unsafe.Add(c.Locals, uintptr(c.CalledSlot(k))*c.LocalsSize))
}

// Called returns the agents for whom a node's batch leaf is to be called.
func Called[A any](c *Chunk, node int) []A { return unsafe.Slice((*A)(c.Called(node)), len(c.List)) }

// Answers returns the out slice of a batch leaf that gives statuses or booleans.
func Answers[T ~bool | ~uint8](c *Chunk) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(c.Answers()))), len(c.List))
}

// Numbers returns the out slice of a batch leaf that gives numbers.
func Numbers[T any](c *Chunk) []T { return unsafe.Slice((*T)(c.Numbers()), len(c.List)) }

// One holds the slices that a batch leaf is given when it is called for one agent.
// On the stack, a leaf that passes them on would make them allocations.
type One[A any] struct {
	oneResults
	agent [1]A
}

// OneAgent returns a slice of one agent.
func OneAgent[A any](r *Run, agent A) []A {
	one := (*One[A])(r.One)
	one.agent[0] = agent
	return one.agent[:]
}

// OneTask returns a slice of one task.
func OneTask(r *Run, task bt.Task) []bt.Task {
	one := (*oneResults)(r.One)
	one.task[0] = task
	return one.task[:]
}

// OneOut returns a cleared out slice for one agent. T is a boolean or a number.
func OneOut[T any](r *Run) []T {
	*(*uint64)(r.One) = 0
	return (*[1]T)(r.One)[:]
}

// OneResult returns what a leaf has left in that slice.
func OneResult[T any](r *Run) T { return *(*T)(r.One) }

// Answer returns Yes or No.
func Answer[B ~bool](passes B) bt.Status {
	if passes {
		return Yes
	}
	return No
}

// NotErred returns a task's result, or no status in place of one that could be taken for Erred.
func NotErred(status bt.Status) bt.Status {
	if status >= Erred {
		return 0
	}
	return status
}

// oneResults is the start of every One.
type oneResults struct {
	_       uint64 // the out slice
	task    [1]bt.Task
	columns *[]anyColumn // see Each
}

// release lets go of all that is the user's.
func (one *One[A]) release() {
	if *one = (One[A]{oneResults: oneResults{columns: one.columns}}); one.columns != nil {
		for _, c := range *one.columns {
			c.release()
		}
	}
}
