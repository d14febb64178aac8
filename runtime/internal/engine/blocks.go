package engine

import (
	"math"
	"math/bits"

	"github.com/btgen/btgen/runtime/internal/state"
)

// blocks is how far a chunk has got that ticks a block at a time, and what it needs to move an agent quickly.
type blocks struct {
	pending uint64   // the agents of the block that come after those in Word
	group   int      // of those in Word
	row     []uint64 // the block's words in the index
	rested  uint64   // those in Word that have been resumed, and are not in left

	byPlace, groups []uint16
	controls        []state.Control
}

// tickBlocks ticks a block at a time, straight from the index. It finishes each before the next,
// so that the user's columns are read nearly in order.
func (c *Chunk) tickBlocks() {
	b := c.batch
	if c.blocks = (blocks{byPlace: b.Layout.ByPlace, groups: b.Index.Of.Items, controls: b.Controls.Items}); c.sparse() {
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
	c.Word &^= later
	c.endLoop()
	return later
}

// tickRestOfBlocks ticks the agents in c.pending, and then the rest of the chunk's share.
func tickRestOfBlocks(c *Chunk) {
	x, routes := &c.batch.Index, c.routes
	for ; c.pending != 0 || c.share.lo < c.share.hi; c.pending = 0 {
		if c.pending == 0 {
			block, pending := c.block(c.share.lo)
			c.Base, c.pending = block*state.Block, pending
			c.visited += bits.OnesCount64(pending &^ x.Words[block*x.Width+len(routes)])
			if c.share.lo++; c.prefetches && pending == math.MaxUint64 {
				c.prefetchBlock()
			}
		}
		row := x.Words[uint(c.Base)/state.Block*uint(x.Width):][:len(routes)]
		c.row = row
		for group := range row {
			word := row[group] & c.pending
			if word == 0 {
				continue
			}
			c.pending &^= word // an agent that moves to a later group has had its tick
			c.Word, c.group, c.left, c.rested = word, group, c.left[:0], 0
			if routes[group].Loop(c); c.tally != nil || c.unsure != nil && (c.rested != 0 || routes[group].Changes) {
				c.endLoop()
			}
		}
	}
}

// endLoop counts the agents in c.Word that have stayed on their route, and notes who may now be asleep.
func (c *Chunk) endLoop() {
	if c.tally != nil {
		c.tally.addRunning(c.routes[c.group].Running, bits.OnesCount64(c.Word&^c.rested)-len(c.left))
	}
	if c.routes[c.group].Changes {
		c.rested = c.Word
	}
	if c.rested != 0 && c.unsure != nil {
		for _, group := range c.program.sleepGroups {
			c.unsure[uint(c.Base)/state.Block] |= c.rested & c.row[group]
		}
	}
}

// Enter returns the position of the first agent that has a bit in word, and notes that it is being ticked.
func (c *Chunk) Enter(word uint64) int {
	i := c.Base + bits.TrailingZeros64(word)
	c.Position = i
	return i
}

// tickWord is the loop of a group that has no route.
func tickWord(c *Chunk) {
	resume := c.program.plan.Resume
	for word := c.Word; word != 0; word &= word - 1 {
		resume(c, c.Enter(word), 0, 0)
	}
}

// Rest is Done for an agent that now rests at a place and has no branch out, in a plan without Lists.
func (c *Chunk) Rest(i, place int) {
	group, bit := c.byPlace[place], uint64(1)<<(uint(i)%state.Block)
	c.row[c.group] &^= bit
	c.row[group] |= bit
	c.groups[i], c.controls[i] = group, 0
	c.rested |= bit
}
