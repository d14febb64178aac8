package engine

import (
	"math"
	"math/bits"
	"slices"

	"github.com/btgen/btgen/runtime/internal/state"
)

// A chunk that needs lists sorts a stretch of blocks by group, and finishes it before the next, so that its agents stay in cache.
const minStretch, maxStretch, blocksPerGroup = 16, 1024, 2

// With no more agents than this for each group, sorting them costs more than it saves.
const fewPerGroup = 2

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

// tickLists is tickBlocks for a tree whose loops take lists.
func (c *Chunk) tickLists() {
	stretch := min(maxStretch, max(minStretch, blocksPerGroup*len(c.program.routes)))
	// A batch leaf is called once, for the lists of all stretches, so those cannot share their room.
	blocks, gathers, s := c.share.hi-c.share.lo, c.program.gathers(), &c.sorter
	if !gathers {
		blocks = min(blocks, stretch)
	}
	if room := blocks * state.Block; len(s.all) < room {
		s.all = make([]int, room+room/8)
	}
	for lo := c.share.lo; lo < c.share.hi; lo += stretch {
		hi := min(lo+stretch, c.share.hi)
		if s.lists, s.positions = s.lists[:0], s.all; gathers {
			s.positions = s.all[(lo-c.share.lo)*state.Block:]
		}
		switch {
		case c.batch.Index.Width > 0:
			c.listFromIndex(lo, hi)
		case !c.program.hasLegs && (hi-lo)*state.Block <= fewPerGroup*len(c.program.routes):
			c.eachRun(lo, hi, c.tickInOrder)
		default:
			c.listByCounting(lo, hi)
		}
		if c.program.hasLegs {
			c.followLists()
			continue
		}
		for s.ticked = 0; !c.try(tickRestOfLists); {
			k, _ := slices.BinarySearch(c.List, c.Position)
			c.List, s.lists[s.ticked].positions = c.List[:k+1], c.List[k+1:]
			c.countListed()
		}
	}
	c.callLeaves()
}

// tickInOrder ticks the agents from first up to end without sorting them, each as a list of one.
func (c *Chunk) tickInOrder(first, end int) {
	for c.sorter.next, c.sorter.end = first, end; c.sorter.next < end; {
		c.try(tickRestInOrder)
	}
}

func tickRestInOrder(c *Chunk) {
	s, routes, groups := &c.sorter, c.program.routes, c.batch.Index.Of.Items
	for c.List = s.positions[:1]; s.next < s.end; {
		i := s.next
		if s.next++; int(groups[i]) < len(routes) {
			route := &routes[groups[i]]
			c.List[0], c.left = i, c.left[:0]
			if route.Loop(c); c.tally != nil {
				c.tally.addRunning(route.Running, 1-len(c.left))
			}
		}
	}
}

// tickRestOfLists ticks the lists that have not been, of a tree whose routes are one loop each.
func tickRestOfLists(c *Chunk) {
	for s := &c.sorter; s.ticked < len(s.lists); s.ticked++ {
		list := &s.lists[s.ticked]
		c.List, c.left = list.positions, c.left[:0]
		if c.program.routes[list.group].Loop(c); c.tally != nil {
			c.countListed()
		}
	}
}

// countListed counts the agents in c.List that have stayed on their route.
func (c *Chunk) countListed() {
	if c.tally != nil {
		c.tally.addRunning(c.program.routes[c.sorter.lists[c.sorter.ticked].group].Running, len(c.List)-len(c.left))
	}
}

func (c *Chunk) followLists() {
	for _, list := range c.sorter.lists {
		if route := &c.program.routes[list.group]; route.Place != 0 {
			c.follow(followers{route: route, positions: list.positions})
		} else {
			c.loop(tickList, list.positions)
		}
	}
}

func (c *Chunk) listFromIndex(lo, hi int) {
	x, s := &c.batch.Index, &c.sorter
	room := s.positions
	for group := range c.program.routes {
		n := 0
		for k := lo; k < hi; k++ {
			block, todo := c.block(k)
			n = appendBits(room, n, x.Words[block*x.Width+group]&todo, block*state.Block)
		}
		if n > 0 {
			s.lists, room = append(s.lists, groupList{group, room[:n:n]}), room[n:]
		}
	}
}

func appendBits(list []int, n int, word uint64, base int) int {
	for ; word != 0; word &= word - 1 {
		list[n] = base + bits.TrailingZeros64(word)
		n++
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
	if !c.share.some {
		visit(lo*state.Block, min(hi*state.Block, c.batch.Len()))
		return
	}
	for k := lo; k < hi; k++ {
		for block, todo := c.block(k); todo != 0; {
			first := bits.TrailingZeros64(todo)
			end := first + bits.TrailingZeros64(^(todo >> first))
			visit(block*state.Block+first, block*state.Block+end)
			todo &= math.MaxUint64 << end
		}
	}
}

// loop runs a loop for each of a list, which is in order. Those that it resumes are then in c.left.
func (c *Chunk) loop(loop func(*Chunk), positions []int) {
	for c.List, c.left = positions, c.left[:0]; !c.try(loop); {
		k, _ := slices.BinarySearch(c.List, c.Position)
		c.List = c.List[k+1:]
	}
}

// followers are agents that have all come along a route as far as a leg.
type followers struct {
	route     *Route
	leg       int
	positions []int // in order
}

// follow takes agents along their route, to its end or to the next batch leaf.
func (c *Chunk) follow(f followers) {
	for legs := f.route.Legs; f.leg < len(legs) && len(f.positions) > 0; f.leg++ {
		leg := &legs[f.leg]
		if c.tally != nil {
			c.tally.addAll(leg.Counts, f.positions)
		}
		if leg.Loop != nil {
			if c.loop(leg.Loop, f.positions); leg.Wait == 0 && f.leg == len(legs)-1 {
				f.positions = f.positions[len(c.left):] // only their number is still needed
			} else {
				f.positions = without(f.positions, c.left)
			}
		}
		if leg.Wait != 0 && len(f.positions) > 0 {
			c.enqueueAll(f, leg.Wait)
			return
		}
	}
	if c.tally != nil {
		c.tally.addRunning(f.route.Running, len(f.positions))
	}
}

// without removes some positions from a list. Both are in order.
func without(list, gone []int) []int {
	kept, rest := 0, list
	for _, i := range gone {
		k, _ := slices.BinarySearch(rest, i)
		kept += copy(list[kept:], rest[:k])
		rest = rest[k+1:]
	}
	if kept+len(rest) == len(list) {
		return list
	}
	return list[:kept+copy(list[kept:], rest)]
}

// tickList is the loop of a group that has no route.
func tickList(c *Chunk) {
	resume := c.program.plan.Resume
	for _, i := range c.List {
		c.Position = i
		resume(c, i, 0, 0)
	}
}
