package engine

import (
	"math"
	"math/bits"

	"github.com/btgen/btgen/runtime/internal/state"
)

// Where most agents sleep, those who are awake lie far apart, and each would wait for memory in turn. So a chunk first lists
// the turns in many blocks, which takes hardly a branch, and then takes them. Their order is that of tickRestOfBlocks.

// turn is some agents of one block.
type turn struct {
	word         uint64
	block, group int32
}

// sparse guesses from the last tick whether that is the quicker way.
func (c *Chunk) sparse() bool {
	return c.share.awake && !c.share.some && c.batch.awake <= c.batch.Len()/4
}

func (c *Chunk) tickAwake() {
	stirring, lo, hi := c.batch.Sleepers.Stirring, c.share.lo, c.share.hi
	if room := min(hi-lo, state.Block) * len(c.routes); cap(c.turns) < room {
		c.turns = make([]turn, room)
	}
	for first := lo &^ (state.Block - 1); first < hi; first += state.Block {
		blocks := stirring[first/state.Block] & (math.MaxUint64 << max(0, lo-first)) & (math.MaxUint64 >> max(0, first+state.Block-hi))
		if blocks == 0 {
			continue
		}
		for c.listTurns(first, blocks); !c.try(takeRestOfTurns); {
			c.turns[c.next].word = c.cutLoop()
		}
	}
}

// listTurns lists the turns in some of the blocks from first on.
func (c *Chunk) listTurns(first int, blocks uint64) {
	asleep, words, width := c.batch.Sleepers.Asleep, c.batch.Index.Words, c.batch.Index.Width
	groups, turns, visited := c.batch.Index.Of.Items, c.turns[:0], 0
	for ; blocks != 0; blocks &= blocks - 1 {
		block := first + bits.TrailingZeros64(blocks)
		awake, row := ^asleep[block], words[block*width:][:width-1]
		if at := block*state.Block + bits.TrailingZeros64(awake); at < len(groups) {
			if group := int(groups[at]); group < len(row) && awake&^row[group] == 0 {
				turns, visited = append(turns, turn{awake, int32(block), int32(group)}), visited+bits.OnesCount64(awake)
				continue
			}
		}
		for group, word := range row {
			if word &= awake; word != 0 {
				turns, visited = append(turns, turn{word, int32(block), int32(group)}), visited+bits.OnesCount64(word)
			}
		}
	}
	if c.turns, c.next, c.left = turns, 0, c.left[:0]; c.prefetches {
		c.prefetchTurns()
	}
	c.visited += visited
}

func takeRestOfTurns(c *Chunk) {
	words, width := c.batch.Index.Words, c.batch.Index.Width
	for ; c.next < len(c.turns); c.next++ {
		t := &c.turns[c.next]
		route := &c.routes[t.group]
		c.Word, c.due, c.rested = t.word, t.word, 0
		c.Base, c.group, c.row = int(t.block)*state.Block, int(t.group), state.Pointer(&words[int(t.block)*width])
		if route.Loop(c); c.rested != 0 || route.Changes {
			c.noteUnsure()
		}
	}
}
