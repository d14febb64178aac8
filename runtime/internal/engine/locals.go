package engine

import "github.com/btgen/btgen/runtime/internal/state"

// Locals are kept by slot and not by position. Few agents leave their routes, so theirs lie close together and stay in cache.

// prepareLocals makes room for the locals of every slot, and of the free one after them.
func (c *Chunk) prepareLocals() {
	if c.program.locals == nil || c.locals.Len() > cap(c.slots) {
		return
	}
	c.locals = state.NewColumn(c.program.locals)
	c.locals.Resize(cap(c.slots) + 1)
	if c.Locals = c.locals.Base; c.program.gathers() {
		c.LocalsSize = c.locals.Size
	}
}

// clearLocals lets go of the values of variables, which a tick keeps among its locals.
func (c *Chunk) clearLocals() {
	if c.locals.HasPointers() {
		c.locals.Clear(0, len(c.slots)+1)
	}
}

// CalledSlot returns the slot of the current batch leaf's kth agent. Those on routes have no locals, and get the unused slot.
func (c *Chunk) CalledSlot(k int) int {
	if k < c.onRoutes {
		return 0
	}
	return int(c.resuming[k-c.onRoutes])
}
