package engine

import (
	"slices"

	"github.com/btgen/btgen/runtime/internal/state"
)

// A chunk that needs lists sorts a stretch of blocks by group, and finishes it before the next, so that its agents stay in cache.
const minStretch, maxStretch, blocksPerGroup = 16, 1024, 1

// Where few may be awake, or lists wait for batch leaves and so leave the cache anyway, it pays to have fewer and longer ones.
const longStretch = 64

// With no more agents than this for each group, sorting them costs more than it saves.
const fewPerGroup = 2

// tickLists is tickBlocks for a tree whose loops take lists.
func (c *Chunk) tickLists() {
	stretch, gathers := min(maxStretch, max(minStretch, blocksPerGroup*len(c.routes))), c.program.gathers()
	if gathers || c.program.Sleeps() {
		stretch = max(stretch, longStretch)
	}
	// A batch leaf is called once, for the lists of all stretches, so those cannot share their room.
	held, s := c.share.hi-c.share.lo, &c.sorter
	if !gathers {
		held = min(held, stretch)
	}
	if room := held * state.Block; len(s.all) < room {
		s.all = make([]int, room+room/8)
	}
	c.followers = c.followers[:0]
	for lo := c.share.lo; lo < c.share.hi; lo += stretch {
		hi := min(lo+stretch, c.share.hi)
		if c.skipAsleep(lo) >= hi {
			continue
		}
		if s.lists, s.positions = s.lists[:0], s.all; gathers {
			s.positions = s.all[(lo-c.share.lo)*state.Block:]
		} else {
			c.followers = c.followers[:0]
		}
		if c.prefetches && !gathers {
			c.prefetchStretch(lo, hi)
		}
		if c.batch.listens() {
			c.routes = c.routesFor(lo, hi)
		}
		switch {
		case c.batch.Index.Width > 0:
			c.listFromIndex(lo, hi)
		case !c.program.hasLegs && (hi-lo)*state.Block <= fewPerGroup*len(c.routes):
			c.eachRun(lo, hi, c.tickInOrder)
		default:
			c.listByCounting(lo, hi)
		}
		for _, list := range s.lists {
			c.visit(&c.routes[list.group], list.positions)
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

// visit notes that some agents are about to take a route.
func (c *Chunk) visit(route *Route, positions []int) {
	if c.visited += len(positions); route.Changes {
		for _, i := range positions {
			c.changed(i)
		}
	}
}

// tickInOrder ticks the agents from first up to end without sorting them, each as a list of one.
func (c *Chunk) tickInOrder(first, end int) {
	for c.sorter.next, c.sorter.end = first, end; !c.try(tickRestInOrder); {
		c.sorter.next = c.Position + 1
	}
}

func tickRestInOrder(c *Chunk) {
	c.List, c.left = c.sorter.positions[:1], c.left[:0]
	one, groups := &c.List[0], c.batch.Index.Of.Items[:c.sorter.end]
	for i := c.sorter.next; i < len(groups); i++ {
		if int(groups[i]) >= len(c.routes) {
			continue
		}
		route := &c.routes[groups[i]]
		*one = i
		c.visit(route, c.List)
		if route.Loop(c); c.tally != nil {
			c.tally.addRunning(route.Running, 1-len(c.left))
			c.left = c.left[:0]
		}
	}
}

// tickRestOfLists ticks the lists that have not been, of a tree whose routes are one loop each.
func tickRestOfLists(c *Chunk) {
	for s := &c.sorter; s.ticked < len(s.lists); s.ticked++ {
		list := &s.lists[s.ticked]
		c.List, c.left = list.positions, c.left[:0]
		if c.routes[list.group].Loop(c); c.tally != nil {
			c.countListed()
		}
	}
}

// countListed counts the agents in c.List that have stayed on their route.
func (c *Chunk) countListed() {
	if c.tally != nil {
		c.tally.addRunning(c.routes[c.sorter.lists[c.sorter.ticked].group].Running, len(c.List)-len(c.left))
	}
}

// tickList is the loop of a group that has no route.
func tickList(c *Chunk) {
	resume := c.program.plan.Resume
	for _, c.Position = range c.List {
		resume(c, 0, 0)
	}
}
