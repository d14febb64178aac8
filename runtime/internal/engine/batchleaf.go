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
	// Intact reports whether the last list still has them, in that order.
	Intact(agents state.Pointer, positions []int) bool
	// Release lets go of the agents in its list, and of the one in a Run's One.
	Release(one state.Pointer)
}

// waiting holds the agents that wait for batch leaves, and the arguments of the current call.
type waiting struct {
	queues   []queue  // by entry
	nonEmpty []uint64 // a bit for each of them
	// links holds the lists of the queues, and one of the links that are free. They are used from
	// the start, so that they stay in cache. The first is not used: 0 ends a list.
	links []link
	free  int32

	current  int // the entry
	raised   bool
	raisedAt int // the node
	taken    []followers
	called   []int
	leaving  []int   // those of them whom their answer takes off a route
	toResume []uint8 // the answers of the agents in List, while they are resumed
	answers  []uint8
	numbers  []uint64
	tasks    []bt.Task
	gatherer Gatherer
	copied   []int // under the race detector, what int agents' leaves are given
}

type link struct{ position, next int32 }

// queue is the agents that wait for one batch leaf: those on routes, and a linked list of the others.
type queue struct {
	followers   []followers
	first, tail int32
}

func (w *waiting) prepare(p *Program, agents int) {
	if cap(w.links) <= agents {
		w.links = make([]link, 1, agents+agents/8+1)
	}
	if w.links, w.free = w.links[:1], 0; w.queues == nil {
		entries := p.plan.Calls[len(p.plan.Calls)-1].Last + 1
		w.queues, w.nonEmpty = make([]queue, entries), make([]uint64, (entries+63)/64)
	}
}

func (w *waiting) queueAt(entry int) *queue {
	w.nonEmpty[uint(entry)/64] |= 1 << (uint(entry) % 64)
	return &w.queues[entry]
}

func (w *waiting) enqueue(i, entry int) {
	q, at := &w.queues[entry], w.free
	if at == 0 {
		at, w.links = int32(len(w.links)), w.links[:len(w.links)+1]
	} else {
		w.free = w.links[at].next
	}
	if w.links[at] = (link{position: int32(i)}); q.first == 0 {
		w.queueAt(entry).first = at
	} else {
		w.links[q.tail].next = at
	}
	q.tail = at
}

// dequeue appends the agents of a queue's linked list, and frees its links.
func (w *waiting) dequeue(positions []int, q *queue) []int {
	for at := q.first; at != 0; at = w.links[at].next {
		positions = append(positions, int(w.links[at].position))
	}
	if q.first != 0 {
		w.links[q.tail].next, w.free = w.free, q.first
	}
	return positions
}

func (w *waiting) enqueueAll(f followers, entry int) {
	q := w.queueAt(entry)
	q.followers = append(q.followers, f)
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
	q := &c.queues[entry]
	if n := c.batch.Len(); len(c.answers) < n {
		c.called, c.answers = make([]int, 0, n+n/8), make([]uint8, n+n/8)
	}
	c.current, c.taken, c.called = entry, append(c.taken[:0], q.followers...), c.called[:0]
	for _, f := range c.taken {
		c.called = append(c.called, f.positions...)
	}
	onRoutes := len(c.called)
	c.called = c.dequeue(c.called, q)
	*q = queue{followers: q.followers[:0]}
	clear(c.answers[:len(c.called)])
	if c.List = c.called; !c.tryCall() {
		c.called = c.called[:0]
		return
	}
	answers := c.answers
	for _, f := range c.taken {
		n := len(f.positions)
		f.positions = c.split(f, answers[:n])
		f.leg, answers = f.leg+1, answers[n:]
		c.follow(f)
	}
	c.resumeAfterLeaf(c.called[onRoutes:], answers)
	c.called = c.called[:0]
}

// tryCall calls the current batch leaf, and reports whether it returned. If not, it has cost all its agents.
func (c *Chunk) tryCall() (returned bool) {
	defer func() {
		if !returned {
			c.fail(recover(), c.called...)
		}
	}()
	calls := c.program.plan.Calls
	k, _ := slices.BinarySearchFunc(calls, c.current, func(calls Calls, entry int) int { return calls.Last - entry })
	if calls[k].Call(c, c.current); raceDetector {
		c.checkOrder()
	}
	return true
}

// split resumes the followers whose answer is not the one that their route needs, and returns the others.
func (c *Chunk) split(f followers, answers []uint8) []int {
	leg, list, kept := &f.route.Legs[f.leg], f.positions, 0
	c.leaving = c.leaving[:0]
	for k := 0; ; k++ {
		n := leading(answers[k:], uint8(leg.Want))
		if kept < k {
			copy(list[kept:], list[k:k+n])
		}
		if kept, k = kept+n, k+n; k == len(list) {
			break
		}
		answers[len(c.leaving)], c.leaving = answers[k], append(c.leaving, list[k])
	}
	if leg.Locals != nil && len(c.leaving) > 0 {
		c.batch.pool.locals.Fill(c.leaving, leg.locals)
	}
	c.resumeAfterLeaf(c.leaving, answers)
	return list[:kept]
}

// leading returns how many answers, from the first on, are want.
func leading(answers []uint8, want uint8) (n int) {
	for eight := uint64(want) * 0x0101010101010101; n+8 <= len(answers); n += 8 {
		if differs := binary.LittleEndian.Uint64(answers[n:]) ^ eight; differs != 0 {
			return n + bits.TrailingZeros64(differs)/8
		}
	}
	for n < len(answers) && answers[n] == want {
		n++
	}
	return n
}

// resumeAfterLeaf resumes agents, each with its answer from the current batch leaf.
func (c *Chunk) resumeAfterLeaf(positions []int, answers []uint8) {
	for c.List, c.toResume, c.left = positions, answers, c.left[:0]; len(c.List) > 0 && !c.try(resumeList); {
		k := slices.Index(c.List, c.Position) + 1
		c.List, c.toResume = c.List[k:], c.toResume[k:]
	}
}

func resumeList(c *Chunk) {
	resume, entry, answers := c.program.plan.Resume, c.current, c.toResume[:len(c.List)]
	if c.batch.listens() {
		resume = resumeListening
	}
	for k, i := range c.List {
		if c.prefetches && k%prefetchAgents == 0 {
			c.prefetchEach(c.List[k:min(k+prefetchAgents, len(c.List))])
		}
		answer := bt.Status(answers[k])
		if answer >= shape.Raised && !c.raised {
			answer = 0 // no status either, but not taken for one of ours
		}
		if c.Position = i; c.raised {
			c.eachHeard(c.List[k:k+1], func() { c.Run.Stop(c.raisedAt) })
			c.Run.Stop(c.raisedAt)
		}
		resume(c, i, entry, answer)
	}
}

// abandon takes out the agents that were waiting when a leaf ended the goroutine, since they are halfway through a tick.
func (c *Chunk) abandon() {
	halfway := slices.Clone(c.called)
	for k := range c.queues {
		halfway = c.dequeue(halfway, &c.queues[k])
	}
	slices.Sort(halfway)
	c.fail(nil, slices.DeleteFunc(slices.Compact(halfway), func(i int) bool { return c.batch.Controls.Items[i]&state.Finished != 0 })...)
	c.waiting = waiting{gatherer: c.gatherer}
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
	c.numbers = follow.Resized(c.numbers, max(len(c.numbers), len(c.answers)))
	clear(c.numbers[:len(c.List)])
	return state.Pointer(&c.numbers[0])
}

// Tasks returns room for a task for each.
func (c *Chunk) Tasks() []bt.Task {
	c.tasks = follow.Resized(c.tasks, max(len(c.tasks), len(c.answers)))
	return c.tasks[:len(c.List):len(c.List)]
}

// Answer gives all of them one answer.
func (c *Chunk) Answer(status bt.Status) {
	answers := c.Answers()
	answers[0] = uint8(status)
	for n := 1; n < len(answers); n *= 2 {
		copy(answers[n:], answers[:n])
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
