package interp

import (
	"github.com/btgen/btgen/internal/flow"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/internal/engine"
)

// entry is where a tick can be taken up.
type entry[W, A any] struct {
	op   *op[W, A]                         // finishes the function that the entry is in, and then each of its callers
	call func(*frame[W, A], *engine.Chunk) // of the batch leaf before it, if any
}

func (c *compiler[W, A]) compileEntries() {
	p := c.program
	p.entries = make([]entry[W, A], 1+len(c.Entries))
	p.entries[0].op = p.tick
	for _, e := range c.Entries {
		if c.entry(e); e.Batch != nil {
			p.entries[e.Number].call = c.batchLeafForAll(e.Batch)
			p.plan.Calls = []engine.Calls{{Last: e.Number, Call: p.callLeaf}}
		}
	}
}

// entry returns the rest of a tick from an entry.
func (c *compiler[W, A]) entry(e *flow.Entry) *op[W, A] {
	entries := c.program.entries
	compiled := &entries[e.Number]
	switch {
	case compiled.op != nil:
	case e.Func == c.Tick:
		compiled.op = c.blocks[e.Block]
	case e.Func.After != nil:
		compiled.op = c.invokeWaiting(c.blocks[e.Block], c.entry(e.Func.After))
	default:
		back := c.local(e.Func.Back)
		compiled.op = c.invokeWaiting(c.blocks[e.Block], do(func(f *frame[W, A]) { f.exec(entries[*f.local(back)].op) }, c.end))
	}
	return compiled.op
}

// invokeWaiting runs a function, and goes on unless that has left the agent waiting for a batch leaf.
func (c *compiler[W, A]) invokeWaiting(start, next *op[W, A]) *op[W, A] {
	return &op[W, A]{kind: invokeOp, other: start, next: &op[W, A]{kind: ifStatus, status: shape.Waiting, next: c.end, other: next}}
}

// exit returns the rest of the tick of an agent that leaves its route.
func (c *compiler[W, A]) exit(s *flow.Exit) *op[W, A] {
	next := c.entry(s.To)
	if s.Status != nil {
		next = c.set(ir.Set{Dst: c.Status, X: s.Status}, next)
	}
	for _, set := range s.Locals {
		next = c.set(set, next)
	}
	return next
}
