package engine

import (
	"math/bits"
	"slices"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/state"
)

// An agent that is explained keeps its group and its turn, so the order of a tick stays the same. While a batch has
// any, its chunks take other routes. Their loops stop before each such agent, listen to it alone, and go on.

// Note is an answer of one of a node's shape.Parts that all agents on a Leg give.
type Note struct {
	Node, Part int
	Yes        bool
}

// listens reports whether a tick of the batch has to listen to any agent.
func (b *Batch) listens() bool { return len(b.explained) > 0 || covering() }

// listeningRoutes returns the routes that stand for others while it does.
func (b *Batch) listeningRoutes(plain []Route) []Route {
	if len(b.plainRoutes) > 0 && &b.plainRoutes[0] == &plain[0] {
		return b.explainedRoutes
	}
	routes := slices.Clone(plain)
	for group := range routes {
		// A route that is one loop does what the whole tick does, and so needs no notes of its own.
		route := &routes[group]
		if b.program.plan.Lists {
			route.Loop = aroundInList(route.Loop, tickList)
		} else {
			route.Loop = aroundInWord(route.Loop)
		}
		route.Legs = slices.Clone(route.Legs)
		for k, leg := range route.Legs {
			route.Legs[k].Loop = aroundInList(leg.Loop, leg.hear)
		}
		running := route.Running
		route.Legs = append(route.Legs, Leg{Loop: aroundInList(nil, func(c *Chunk) { c.Run.hearCount(running, 0, bt.Running) })})
		linkLegs(route.Legs)
	}
	b.plainRoutes, b.explainedRoutes = plain, routes
	return routes
}

// hear does a leg for an agent that the chunk listens to.
func (leg Leg) hear(c *Chunk) {
	for _, note := range leg.Notes {
		c.Run.Asked(note.Node, note.Part, note.Yes)
	}
	for _, count := range leg.Counts {
		c.Run.hearCount(count.From, count.To, count.Status)
	}
	switch {
	case leg.Explained != nil:
		leg.Explained(c)
	case leg.Loop != nil:
		leg.Loop(c)
	}
}

// nextHeard returns the first position from i on to which the tick listens, or a number past the last.
func (b *Batch) nextHeard(i int) int {
	if covering() {
		return i
	}
	if k, _ := b.explainedFrom(i); k < len(b.explained) {
		return b.explained[k].position
	}
	return b.Len()
}

// listen makes the chunk listen to the agent at position i. If a leaf panics, fail stops that.
func (c *Chunk) listen(i int) {
	b := c.batch
	var rec *recorder
	if k, found := b.explainedFrom(i); found {
		e := &b.explained[k]
		if e.recorder == nil {
			e.recorder = newRecorder(b.Layout, b.States.At(i), b.Controls.Items[i], c.Now, e.explanation)
		}
		rec = e.recorder
	}
	c.Position = i
	c.Run.listen(c.program, rec)
}

// eachHeard listens in turn to those of some agents that it has to.
func (c *Chunk) eachHeard(positions []int, hear func()) {
	if !c.batch.listens() {
		return
	}
	position := c.Position
	for _, i := range positions {
		if c.batch.nextHeard(i) == i {
			c.listen(i)
			hear()
			c.Run.stopListening()
		}
	}
	c.Position = position
}

func aroundInWord(loop func(*Chunk)) func(*Chunk) {
	return func(c *Chunk) {
		whole := c.Word
		defer func() { c.Word = whole }() // also for whoever recovers a panic
		for rest := whole; rest != 0; {
			first := c.Base + bits.TrailingZeros64(rest)
			heard := c.batch.nextHeard(first)
			if c.Word = rest & (1<<(heard-c.Base) - 1); heard > first {
				loop(c)
			} else {
				c.Word = rest & -rest
				c.listen(first)
				tickWord(c)
				c.Run.stopListening()
			}
			rest &^= c.Word
		}
	}
}

// aroundInList runs hear for each agent of a list that the tick listens to, and loop, unless it is nil, for the others.
func aroundInList(loop, hear func(*Chunk)) func(*Chunk) {
	return func(c *Chunk) {
		whole := c.List
		defer func() { c.List = whole }()
		for rest := whole; len(rest) > 0; {
			n := c.batch.unheard(rest)
			if c.List = rest[:max(n, 1)]; n == 0 {
				c.listen(rest[0])
				hear(c)
				c.Run.stopListening()
			} else if loop != nil {
				loop(c)
			}
			rest = rest[max(n, 1):]
		}
	}
}

// unheard returns a number of leading positions to which the tick does not listen. It is 0 only if it listens to the first.
func (b *Batch) unheard(positions []int) (n int) {
	for heard := b.nextHeard(positions[0]); n < len(positions) && positions[0] <= positions[n] && positions[n] < heard; {
		n++
	}
	return n
}

// routesFor returns the routes for the tick's blocks from lo up to hi, which are the plain ones if it listens to none of their agents.
func (c *Chunk) routesFor(lo, hi int) []Route {
	first, _ := c.block(lo)
	last, _ := c.block(hi - 1)
	if c.batch.nextHeard(first*state.Block) < min((last+1)*state.Block, c.batch.Len()) {
		return c.batch.explainedRoutes
	}
	return c.batch.plainRoutes
}

// resumeListening is Plan.Resume for a tick that listens to some agents.
func resumeListening(c *Chunk, entry int, status bt.Status) {
	if c.batch.nextHeard(c.Position) != c.Position {
		c.program.plan.Resume(c, entry, status)
		return
	}
	c.listen(c.Position)
	c.program.plan.Resume(c, entry, status)
	c.Run.stopListening()
}

// tickBlocksListening is tickBlocks, with the plain routes for each block that has no agent to listen to.
func (c *Chunk) tickBlocksListening() {
	b, plain, listening := c.batch, c.batch.plainRoutes, c.routes
	for k, end := c.share.lo, c.share.hi; k < end; {
		block, _ := c.block(k)
		heard := b.nextHeard(block * state.Block)
		next := heard / state.Block
		if heard >= b.Len() {
			next = end
		} else if c.share.some {
			next, _ = slices.BinarySearch(b.chosen.blocks, next)
		}
		if c.routes = plain; next == k {
			c.routes, next = listening, k+1
		}
		c.share.lo, c.share.hi = k, min(next, end)
		c.tickBlocks()
		k = next
	}
}
