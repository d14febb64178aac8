package engine

import (
	"math"
	"time"

	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/state"
)

// Chunk is one goroutine's part in the tick of a batch. A tree's code gets its agents from it.
//
// A state machine spends most of its time on mispredicted branches, since each agent takes another
// path than the one before. So a chunk ticks together the agents that rest in one place.
type Chunk struct {
	Run Run
	Scratch
	Now time.Duration

	// A loop is to tick the agents in List or, unless the plan asks for lists, a block: those from Base on that have a bit in Word.
	Word uint64
	Base int
	List []int

	World, Agents, States state.Pointer
	// Locals holds the kept locals of each slot, LocalsSize bytes apart. Without batch leaves that is 0, and all share one.
	Locals     state.Pointer
	LocalsSize uintptr
	// Slot is that of the agent being ticked or, if it has not yet had to wait, the next free one.
	Slot int

	batch    *Batch
	program  *Program
	routes   []Route
	share    share
	visited  int
	tally    *tally
	left     []int // the agents that the current loop has resumed, in order
	finished []int
	sorter   sorter
	turns    []turn
	next     int // among them
	blocks
	queues
	leafCall
	followers []followers
	locals    state.Column

	prefetches bool
	prefetched byte // the sum of what was read, so that the reads are not optimized away

	start    func()
	returned bool
}

// share is a part of a tick's blocks: from lo to hi or, if some, that part of the chosen ones.
type share struct {
	lo, hi int
	some   bool
	awake  bool // only those who are
}

func newChunk(b *Batch) *Chunk {
	c := &Chunk{batch: b, program: b.program}
	c.Run, c.gatherer = Run{One: b.program.types.NewOne(), Scratch: &c.Scratch}, b.Host.NewGatherer()
	return c
}

func (c *Chunk) prepare(part share, now time.Duration, counting bool) {
	b := c.batch
	c.share, c.Now, c.returned, c.visited = part, now, false, 0
	if c.routes, c.unsure, c.Run.Audit = c.program.routes, b.Sleepers.Unsure, b.audit; b.audit {
		c.routes = c.program.noRoutes
	}
	if b.listens() {
		c.routes = b.listeningRoutes(c.routes)
	}
	if !c.program.Sleeps() {
		c.unsure = nil
	}
	c.prefetches = b.Len() > prefetchFrom || b.States.Size*uintptr(b.Len()) > prefetchFromBytes
	c.World, c.Agents, c.States = b.Host.World(), b.Agents, b.States.Base
	if c.program.gathers() {
		agents := min(b.Len(), (part.hi-part.lo)*state.Block)
		c.queues.prepare(c.program, agents)
		c.leafCall.prepare(agents)
	}
	c.prepareLocals()
	switch {
	case !counting:
		c.tally = nil
	case c.tally == nil:
		c.tally = newTally(b.Layout, c.program.plan.Lists, false)
	default:
		c.tally.reset()
	}
	c.resetRun()
}

func (c *Chunk) resetRun() {
	c.Run.strict, c.top, c.Run.stopping, c.Run.muted = c.program.layout.Shape.Strict, c.program, false, false
	if c.Run.tally, c.Run.Alone, c.Run.Counting = c.tally, 0, 0; c.tally != nil {
		c.Run.Counting = bt.Running
	}
	if c.program.gathers() {
		c.Run.Alone = -1
	}
}

func (c *Chunk) trim() {
	c.left, c.finished, c.List, c.sorter, c.Locals, c.locals = nil, nil, nil, sorter{}, nil, state.Column{}
	c.followers, c.queues, c.leafCall = nil, queues{}, leafCall{gatherer: c.batch.Host.NewGatherer()}
	c.Frames, c.raises = nil, nil
	c.tally.trim()
}

// block returns the kth block of the tick, and a bit for each of its agents that may be ticked.
func (c *Chunk) block(k int) (block int, agents uint64) {
	if block = k; c.share.some {
		block = c.batch.chosen.blocks[k]
		agents = c.batch.chosen.words[block]
	} else {
		agents = math.MaxUint64 >> max(0, (k+1)*state.Block-c.batch.Len())
	}
	if c.share.awake {
		agents &^= c.batch.Sleepers.Asleep[block]
	}
	return block, agents
}

// skipAsleep returns the first of the tick's blocks from the kth on that may have anyone to tick, or a number past the last.
func (c *Chunk) skipAsleep(k int) int {
	if c.share.awake && !c.share.some {
		return c.batch.Sleepers.NextStirring(k)
	}
	return k
}

func (c *Chunk) tick() {
	switch {
	case c.program.plan.Lists:
		c.tickLists()
	case c.batch.listens():
		c.tickBlocksListening()
	default:
		c.tickBlocks()
	}
	c.returned = true
}

// Done notes what the tick of the agent at c.Position has returned.
func (c *Chunk) Done(status bt.Status) {
	if status != shape.Waiting {
		c.settle(status)
		return
	}
	c.Run.StopIfStrict()
	slot := c.Slot
	if slot == len(c.slots) { // it comes from a loop
		c.takeSlot(c.Position)
		c.left, c.Slot = append(c.left, c.Position), slot+1
	}
	c.enqueue(int32(slot), c.entry)
}

// settle is Done for an agent whose tick is over.
func (c *Chunk) settle(status bt.Status) {
	b, i := c.batch, c.Position
	if c.left = append(c.left, i); status != bt.Running {
		c.end(i, state.Finished|state.Control(status))
		return
	}
	b.Controls.Items[i] = 0
	group := b.Layout.Resting(b.States.At(i))
	if b.Index.Move(i, group); c.unsure != nil && c.program.maySleep[group] {
		c.changed(i)
	}
}

// changed notes that the agent at position i may be asleep after this tick.
func (c *Chunk) changed(i int) {
	if c.unsure != nil {
		c.unsure[uint(i)/state.Block] |= 1 << (uint(i) % state.Block)
	}
}

func (c *Chunk) end(i int, control state.Control) {
	b, group := c.batch, state.General
	if state.Stopped(control, b.Layout.Shape.Restarts) {
		group = b.Layout.Idle
		c.changed(i)
	}
	b.Controls.Items[i], c.finished = control, append(c.finished, i)
	b.Index.Move(i, group)
}

// try runs a loop, and reports whether it returned. If not, the agent at c.Position has panicked.
func (c *Chunk) try(loop func(*Chunk)) (returned bool) {
	defer func() {
		if !returned {
			c.fail(recover(), c.Position)
		}
	}()
	loop(c)
	return true
}

// fail takes agents out of this and later ticks. A nil value stands for runtime.Goexit.
func (c *Chunk) fail(value any, positions ...int) {
	_, stopped := value.(cutShort)
	if value != nil && !stopped {
		c.eachHeard(positions, func() { c.Run.hearPanic(value) })
		c.Run.recordPanic(c.program, value, c.batch.Host.Agent(positions[0]), len(positions)-1)
	}
	c.nesting, c.listener, c.Frames, c.Frame = nesting{}, listener{}, nil, 0
	if c.resetRun(); stopped {
		c.try(stopAgent)
		return
	}
	for _, i := range positions {
		c.left = append(c.left, i)
		c.end(i, broken(0, true))
	}
}
