package engine

import (
	"math"
	"math/bits"
	"slices"

	"github.com/btgen/btgen/runtime/internal/state"
)

// sorter sorts agents by group.
type sorter struct {
	all       []int
	positions []int // the part of all that is for this stretch
	lists     []groupList
	next, end int     // the agents that tickInOrder has yet to tick
	ticked    int     // how many of the lists
	counts    []int32 // by group; zero between sorts
}

// groupList is the agents of one group, in order.
type groupList struct {
	group     int
	positions []int
}

func (c *Chunk) listFromIndex(lo, hi int) {
	x, s := &c.batch.Index, &c.sorter
	room, turns := s.positions, slices.Grow(c.turns[:0], hi-lo)
	for k := lo; k < hi; k++ {
		if block, pending := c.block(k); pending != 0 {
			turns = append(turns, turn{word: pending, block: int32(block)})
		}
	}
	c.turns = turns
	for group := range c.routes {
		n := listWords(room, turns, x.Words[group:], x.Width)
		if n > 0 {
			s.lists, room = append(s.lists, groupList{group, room[:n:n]}), room[n:]
		}
	}
}

// listWords lists the agents of some turns that have a bit in their block's word. Inlined, its loop would run out of registers.
//
//go:noinline
func listWords(list []int, turns []turn, words []uint64, width int) (n int) {
	for _, t := range turns {
		base := int(t.block) * state.Block
		for word := words[int(t.block)*width] & t.word; word != 0; word &= word - 1 {
			list[n] = base + bits.TrailingZeros64(word)
			n++
		}
	}
	return n
}

// listByCounting lists the groups in the order of their first agents, so it takes no time for those that have none.
func (c *Chunk) listByCounting(lo, hi int) {
	s, groups, idle := &c.sorter, c.batch.Index.Of.Items, c.batch.Layout.Idle
	if s.counts == nil {
		s.counts = make([]int32, idle+1)
	}
	counts, positions := s.counts, s.positions
	c.eachRun(lo, hi, func(first, end int) {
		for _, group := range groups[first:end] {
			if counts[group]++; counts[group] == 1 {
				s.lists = append(s.lists, groupList{group: int(group)})
			}
		}
	})
	if c.program.Sleeps() { // or the order of a tick would depend on who sleeps
		slices.SortFunc(s.lists, func(a, b groupList) int { return a.group - b.group })
	}
	start := int32(0)
	for k := range s.lists {
		list := &s.lists[k]
		end := start + counts[list.group]
		list.positions, counts[list.group], start = positions[start:end:end], start, end
	}
	c.eachRun(lo, hi, func(first, end int) {
		for k, group := range groups[first:end] {
			at := counts[group]
			positions[at], counts[group] = first+k, at+1
		}
	})
	anyIdle := counts[idle] != 0
	for k := range s.lists {
		counts[s.lists[k].group] = 0
	}
	if anyIdle {
		s.lists = slices.DeleteFunc(s.lists, func(list groupList) bool { return list.group == idle })
	}
}

// eachRun visits the agents of some blocks, as runs of neighbors.
func (c *Chunk) eachRun(lo, hi int, visit func(first, end int)) {
	if !c.share.some && !c.share.awake {
		visit(lo*state.Block, min(hi*state.Block, c.batch.Len()))
		return
	}
	for k := lo; k < hi; k++ {
		for block, pending := c.block(k); pending != 0; {
			first := bits.TrailingZeros64(pending)
			end := first + bits.TrailingZeros64(^(pending >> first))
			visit(block*state.Block+first, block*state.Block+end)
			pending &= math.MaxUint64 << end
		}
	}
}
