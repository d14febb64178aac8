package engine

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/state"
)

// blocks is how far a chunk has got that ticks a block at a time, and what it needs to move an agent quickly.
type blocks struct {
	due     uint64 // the agents of the block that are being ticked
	pending uint64 // those that come after the ones in Word
	rested  uint64 // those that have been resumed, and are not in left
	group   int    // of those in Word

	// These are the first elements of slices, since checking their bounds would take a third of Rest.
	row      state.Pointer // the block's words in the index
	byPlace  state.Pointer // Layout.ByPlace
	groups   state.Pointer // Index.Of
	controls state.Pointer
	restarts bool
}

func baseOf[T any](items []T) state.Pointer { return state.Pointer(unsafe.SliceData(items)) }

// tickBlocks ticks a block at a time, straight from the index. It finishes each before the next,
// so that the user's columns are read nearly in order.
func (c *Chunk) tickBlocks() {
	b := c.batch
	c.blocks = blocks{byPlace: baseOf(b.Layout.ByPlace), groups: baseOf(b.Index.Of.Items), controls: baseOf(b.Controls.Items), restarts: b.Layout.Shape.Restarts}
	if c.sparse() {
		c.tickAwake()
	} else {
		for !c.try(tickRestOfBlocks) {
			c.pending |= c.cutLoop()
		}
	}
	c.blocks = blocks{}
}

// cutLoop ends a loop that a panic has cut short, and returns the agents that it has not reached.
func (c *Chunk) cutLoop() uint64 {
	later := c.Word & (math.MaxUint64 << (c.Position - c.Base + 1))
	if c.Word &^= later; c.tally != nil {
		c.countWord()
	}
	if c.unsure != nil {
		c.noteUnsure()
	}
	return later
}

// tickRestOfBlocks ticks the agents in c.pending, and then the rest of the chunk's share.
func tickRestOfBlocks(c *Chunk) {
	x, routes := &c.batch.Index, c.routes
	for ; c.pending != 0 || c.share.lo < c.share.hi; c.pending = 0 {
		if c.pending == 0 {
			block, due := c.block(c.share.lo)
			c.Base, c.due, c.pending = block*state.Block, due, due
			c.visited += bits.OnesCount64(due &^ x.Words[block*x.Width+len(routes)])
			if c.share.lo++; c.prefetches && due == math.MaxUint64 {
				c.prefetchBlock()
			}
		}
		row := x.Words[uint(c.Base)/state.Block*uint(x.Width):][:len(routes)]
		c.row, c.left, c.rested = baseOf(row), c.left[:0], 0
		for group := range row {
			word := row[group] & c.pending
			if word == 0 {
				continue
			}
			c.pending ^= word // an agent that moves to a later group has had its tick
			c.Word, c.group = word, group
			if routes[group].Loop(c); c.tally != nil {
				c.countWord()
			}
		}
		if c.unsure != nil {
			c.noteUnsure()
		}
	}
}

// countWord counts the agents in c.Word that have stayed on their route.
func (c *Chunk) countWord() {
	c.tally.addRunning(c.routes[c.group].Running, bits.OnesCount64(c.Word&^c.rested)-len(c.left))
	c.left = c.left[:0]
}

// noteUnsure notes which of the block's agents may now be asleep.
func (c *Chunk) noteUnsure() {
	var unsure uint64
	for _, group := range c.program.sleepGroups {
		changed := c.rested
		if c.routes[group].Changes {
			changed = c.due
		}
		unsure |= changed & *(*uint64)(unsafe.Add(c.row, 8*group))
	}
	c.unsure[uint(c.Base)/state.Block] |= unsure
}

// Enter makes the first agent that has a bit in word the one that is being ticked, and reports whether there is one.
func (c *Chunk) Enter(word uint64) bool {
	if word == 0 {
		return false
	}
	c.Position = c.Base + bits.TrailingZeros64(word)
	return true
}

// tickWord is the loop of a group that has no route.
func tickWord(c *Chunk) {
	resume := c.program.plan.Resume
	for word := c.Word; c.Enter(word); word &= word - 1 {
		resume(c, 0, 0)
	}
}

// Rest is Done for an agent that now rests at a place and has no branch out, in a plan without Lists.
func (c *Chunk) Rest(place int) {
	i, group := c.Position, *(*uint16)(unsafe.Add(c.byPlace, 2*place))
	bit := uint64(1) << (i & (state.Block - 1))
	*(*uint64)(unsafe.Add(c.row, 8*c.group)) &^= bit
	*(*uint64)(unsafe.Add(c.row, 8*int(group))) |= bit
	*(*uint16)(unsafe.Add(c.groups, 2*i)) = group
	*(*state.Control)(unsafe.Add(c.controls, i)) = 0
	c.rested |= bit
}

// Leave is Done for any other agent, in such a plan.
func (c *Chunk) Leave(status bt.Status) {
	if status == bt.Running || !c.restarts {
		c.Done(status)
		return
	}
	c.Rest(0)
	*(*state.Control)(unsafe.Add(c.controls, c.Position)) = state.Finished | state.Control(status)
	c.finished = append(c.finished, c.Position)
}
