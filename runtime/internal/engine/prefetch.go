package engine

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/btgen/btgen/runtime/internal/state"
)

// A large batch does not fit in the cache, and its loops jump about in a way that the processor cannot foresee.
// So it first reads what they will need. Those reads do not depend on one another, and wait for memory together.
const (
	prefetchFrom      = 200_000 // agents
	prefetchFromBytes = 2 << 20 // of states
	prefetchAgents    = 32
	cacheLine         = 64
)

// prefetchStretch reads the states of those among some of the tick's blocks that are ticked whole, as far as they fit in the cache.
func (c *Chunk) prefetchStretch(lo, hi int) {
	for k := lo; k < hi && uintptr((k-lo)*state.Block)*c.batch.States.Size < prefetchFromBytes; k++ {
		if block, pending := c.block(k); pending == math.MaxUint64 {
			c.Base = block * state.Block
			c.prefetchBlock()
		}
	}
}

// prefetchBlock reads the states of the current block, which must be a whole one.
func (c *Chunk) prefetchBlock() {
	states, sum := unsafe.Slice((*byte)(c.batch.States.At(c.Base)), state.Block*c.batch.States.Size), byte(0)
	for k := 0; k < len(states); k += cacheLine {
		sum += states[k]
	}
	c.prefetched = sum
}

// prefetchEach reads the states of some agents that are about to be resumed, and the agents themselves.
func (c *Chunk) prefetchEach(slots []int32) {
	states, size, sum := &c.batch.States, c.gatherer.AgentSize(), byte(0)
	for _, slot := range slots {
		i := int(c.slots[slot].position)
		if sum += *(*byte)(states.At(i)); c.Agents != nil {
			sum += *(*byte)(unsafe.Add(c.Agents, uintptr(i)*size))
		}
	}
	c.prefetched = sum
}

// prefetchGroups reads what the end of their ticks will change.
func (c *Chunk) prefetchGroups(slots []int32) {
	x, controls, sum := &c.batch.Index, c.batch.Controls.Items, byte(0)
	for _, slot := range slots {
		i := int(c.slots[slot].position)
		sum += controls[i] + byte(x.Of.Items[i])
		if row := i / state.Block * x.Width; row < len(x.Words) {
			sum += byte(x.Words[row] + x.Words[row+x.Width-1])
		}
	}
	c.prefetched = sum
}

// prefetchList reads a list of positions.
func (c *Chunk) prefetchList(positions []int) {
	sum := 0
	for k := 0; k < len(positions); k += cacheLine / int(unsafe.Sizeof(sum)) {
		sum += positions[k]
	}
	c.prefetched = byte(sum)
}

// prefetchTurns reads the state of the first agent of each turn.
func (c *Chunk) prefetchTurns() {
	states, sum := &c.batch.States, byte(0)
	for _, t := range c.turns {
		sum += *(*byte)(states.At(int(t.block)*state.Block + bits.TrailingZeros64(t.word)))
	}
	c.prefetched = sum
}
