package interp

import (
	"slices"

	"github.com/btgen/btgen/internal/flow"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/state"
)

// This file has the routes of an agent that is ticked by itself: as a single tree, or in a socket.

// start returns where the tick of a state begins, if nobody counts, explains or audits it.
func (p *Program[W, A]) start(s state.Pointer) *op[W, A] { return p.starts[*field[uint32](s, p.at)] }

func (c *compiler[W, A]) compileStarts() {
	p := c.program
	p.at, p.starts = c.offset(c.At), slices.Repeat([]*op[W, A]{p.tick}, len(c.Shape.Nodes))
	offsets := map[string]uintptr{}
	for _, slot := range c.Slots {
		offsets[slot.Name] = c.offset(slot)
	}
	for _, route := range c.Routes {
		start := c.route(route)
		for _, out := range c.Shape.BranchFields(route.Place) { // a route is for agents with no branch out
			start = &op[W, A]{kind: ifBits, offset: offsets[out], mask: allBits, next: p.tick, other: start}
		}
		p.starts[route.Place] = start
	}
}

// route compiles a whole route, without its counts and notes.
func (c *compiler[W, A]) route(route *flow.Route) *op[W, A] {
	next := c.stay
	for _, leg := range slices.Backward(route.Legs) {
		if leg.Wait != nil {
			answered := &op[W, A]{kind: ifStatus, status: bt.Status(leg.Want), next: next, other: c.exit(leg.Wait)}
			next = c.batchLeafForOne(leg.Wait.To.Batch, answered)
		}
		for _, s := range slices.Backward(leg.WithoutNotes().Stmts) {
			switch s := s.(type) {
			case flow.Count:
			case *flow.Exit:
				next = c.branch(s.If, c.exit(s), next)
			default:
				next = c.stmt(s, next)
			}
		}
	}
	return next
}
