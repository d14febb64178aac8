package engine

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/follow"
	"github.com/btgen/btgen/runtime/internal/state"
)

// Gatherer is a worker's room for the agents of a batch leaf.
type Gatherer interface {
	// Gather returns the first of a list of the agents at these positions.
	Gather(agents state.Pointer, positions []int) state.Pointer
	// AgentSize returns the size of one agent.
	AgentSize() uintptr
	// Intact reports whether the last list still has them, in that order.
	Intact(agents state.Pointer, positions []int) bool
	// Release lets go of the agents in its list, and of the one in a Run's One.
	Release(one state.Pointer)
}

// leafCall is the current call of a batch leaf, and room for its arguments.
type leafCall struct {
	current  int // the entry
	raised   bool
	raisedAt int // the node

	called   []int // the followers, and then the agents that have slots
	onRoutes int   // how many are followers
	// answers has those of the called, and then again those of the followers who leave their routes.
	answers []uint8
	// resuming has the slots of the agents that are to be resumed. Their answers are those from onRoutes on.
	resuming []int32
	resumed  int // how many have been

	numbers  []uint64
	tasks    []bt.Task
	gatherer Gatherer
	copied   []int // under the race detector, what int agents' leaves are given
}

// prepare makes room for calls with so many agents.
func (l *leafCall) prepare(agents int) {
	if room := agents + agents/8; cap(l.called) < agents {
		l.called, l.resuming, l.answers = make([]int, 0, room), make([]int32, 0, room), make([]uint8, 2*room+8)
	}
}

// callLeaves calls the first batch leaf that has agents waiting, until none has.
func (c *Chunk) callLeaves() {
	for k := 0; k < len(c.nonEmpty); k++ {
		if word := c.nonEmpty[k]; word != 0 {
			c.nonEmpty[k] &= word - 1
			c.callLeaf(k*64 + bits.TrailingZeros64(word))
			k = -1
		}
	}
}

func (c *Chunk) callLeaf(entry int) {
	q := &c.byEntry[entry]
	lists := c.takeQueue(q)
	c.current, c.resumed, c.List = entry, 0, c.called
	if clear(c.answers[:len(c.called)]); c.tryCall(q.call) {
		c.followAfterLeaf(lists)
		for c.resumed < len(c.resuming) && !c.try(resumeRest) {
			c.resumed = slices.Index(c.resuming, int32(c.Slot)) + 1
		}
	}
	c.called = c.called[:0]
}

// takeQueue moves the agents of a queue to c.called, and returns the first of its followers.
func (c *Chunk) takeQueue(q *queue) (lists *followers) {
	called := c.called[:cap(c.called)]
	lists, c.onRoutes = q.dequeueLists(called)
	n := q.dequeue(c.slots, c.resuming[:cap(c.resuming)], called[c.onRoutes:])
	c.called = c.called[:c.onRoutes+n]
	c.resuming = c.resuming[:n]
	return lists
}

// tryCall calls the current batch leaf, and reports whether it returned. If not, it has cost all its agents.
func (c *Chunk) tryCall(call func(*Chunk, int)) (returned bool) {
	defer func() {
		if !returned {
			c.fail(recover(), c.called...)
		}
	}()
	if call(c, c.current); raceDetector {
		c.checkOrder()
	}
	return true
}

// resumeRest resumes the agents of the current call that have slots, each with its answer.
func resumeRest(c *Chunk) {
	resume := c.program.plan.Resume
	if c.raised {
		resume = resumeRaised
	} else if c.batch.listens() {
		resume = resumeListening
	}
	c.left = c.left[:0]
	slots := c.resuming[c.resumed:]
	answers := c.answers[c.onRoutes+c.resumed:]
	for len(slots) > 0 {
		n := len(slots)
		if c.prefetches {
			n = min(n, prefetchAgents)
			if c.prefetchEach(slots[:n]); len(c.left) > 0 { // where ticks have just ended, more will
				c.prefetchGroups(slots[:n])
			}
			c.left = c.left[:0]
		}
		c.resumeEach(resume, slots[:n], answers)
		slots, answers = slots[n:], answers[n:]
	}
}

func (c *Chunk) resumeEach(resume func(c *Chunk, entry int, status bt.Status), slots []int32, answers []uint8) {
	answers = answers[:len(slots)]
	for k, slot := range slots {
		answer := bt.Status(answers[k])
		if answer >= shape.Raised {
			answer = 0 // no status either, but not taken for one of ours
		}
		c.Position, c.Slot = int(c.slots[slot].position), int(slot)
		resume(c, c.current, answer)
	}
}

// resumeRaised is Plan.Resume after a batch leaf that has returned an error.
func resumeRaised(c *Chunk, entry int, _ bt.Status) {
	c.eachHeard([]int{c.Position}, func() { c.Run.Stop(c.raisedAt) })
	c.Run.Stop(c.raisedAt)
	resumeListening(c, entry, shape.Raised)
}

// abandon takes out the agents that were waiting when a leaf ended the goroutine, since they are halfway through a tick.
func (c *Chunk) abandon() {
	halfway := slices.Clone(c.called)
	for k := range c.byEntry {
		c.takeQueue(&c.byEntry[k])
		halfway = append(halfway, c.called[c.onRoutes:]...)
	}
	slices.Sort(halfway)
	c.fail(nil, slices.DeleteFunc(slices.Compact(halfway), func(i int) bool { return c.batch.Controls.Items[i]&state.Finished != 0 })...)
	c.queues, c.leafCall = queues{}, leafCall{gatherer: c.gatherer}
}

// Called returns the first of the agents that the current batch leaf, which is a node's, is called for.
func (c *Chunk) Called(node int) state.Pointer {
	c.Node, c.raised = node, false
	switch {
	case c.Agents != nil:
		return c.gatherer.Gather(c.Agents, c.List)
	case raceDetector:
		c.copied = append(c.copied[:0], c.List...)
		return state.Pointer(&c.copied[0])
	}
	return state.Pointer(&c.List[0])
}

// Answers returns a cleared byte for the answer of each of those agents.
func (c *Chunk) Answers() []uint8 { return c.answers[:len(c.List):len(c.List)] }

// Numbers returns the first of eight cleared bytes for each.
func (c *Chunk) Numbers() state.Pointer {
	c.numbers = follow.Resized(c.numbers, max(len(c.numbers), cap(c.called)))
	clear(c.numbers[:len(c.List)])
	return state.Pointer(&c.numbers[0])
}

// Tasks returns room for a task for each.
func (c *Chunk) Tasks() []bt.Task {
	c.tasks = follow.Resized(c.tasks, max(len(c.tasks), cap(c.called)))
	return c.tasks[:len(c.List):len(c.List)]
}

// Answer gives all of them one answer.
func (c *Chunk) Answer(status bt.Status) {
	for n, answers := 0, c.answers; n < len(c.List); n += 8 {
		binary.LittleEndian.PutUint64(answers[n:n+8], uint64(status)*eachByte)
	}
}

// Raised reports whether the current batch leaf has returned an error, and records it.
func (c *Chunk) Raised(err error) bool {
	if c.raised, c.raisedAt = err != nil, c.Node; !c.raised {
		return false
	}
	c.eachHeard(c.List, func() { c.Run.HearError(c.Node, err) })
	if c.Answer(shape.Raised); !c.Run.Full() {
		c.Run.Record(c.Node, c.batch.Host.Agent(c.List[0]), len(c.List)-1, err)
	}
	return true
}

// checkOrder reports a leaf that has changed its list of agents, whose answers would go to the wrong ones.
func (c *Chunk) checkOrder() {
	if c.Agents != nil && !c.gatherer.Intact(c.Agents, c.List) || c.Agents == nil && !slices.Equal(c.copied, c.List) {
		panic("bt: a batch leaf has changed its slice of agents: sort or filter a copy of it")
	}
}
