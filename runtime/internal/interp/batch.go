package interp

import (
	"reflect"
	"unsafe"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/flow"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/btimpl"
	"github.com/btgen/btgen/runtime/internal/engine"
	"github.com/btgen/btgen/runtime/internal/state"
)

// enterChunk returns a frame for the agents of a chunk.
func enterChunk[W, A any](chunk *engine.Chunk) *frame[W, A] {
	f := enter[W, A](&chunk.Run)
	f.chunk, f.world, f.now = chunk, btimpl.World[W](chunk), chunk.Now
	return f
}

// setAgent makes the agent at position i the frame's. size is that of a state.
func (f *frame[W, A]) setAgent(chunk *engine.Chunk, i int, size uintptr) {
	f.agent, f.state = state.AgentAt[A](chunk.Agents, i), unsafe.Add(chunk.States, uintptr(i)*size)
	f.locals = unsafe.Add(chunk.Locals, uintptr(i)*chunk.LocalsSize)
}

func (c *compiler[W, A]) compileEntries() {
	p := c.program
	p.entries = append(p.entries, entry[W, A]{op: p.tick, inTick: true})
	for _, e := range c.Entries {
		compiled := entry[W, A]{op: c.blocks[e.Block], inTick: e.Func == c.Tick}
		if e.Func.After != nil {
			compiled.after = e.Func.After.Number
		} else if e.Func.Back != nil {
			compiled.back = c.local(e.Func.Back)
		}
		if e.Batch != nil {
			compiled.call = c.batchLeafForAll(e.Batch)
			p.plan.Calls = []engine.Calls{{Last: e.Number, Call: p.callLeaf}}
		}
		p.entries = append(p.entries, compiled)
	}
}

func (p *program[W, A]) callLeaf(chunk *engine.Chunk, entry int) {
	f := enterChunk[W, A](chunk)
	p.entries[entry].call(f, chunk)
	f.leave()
}

// resume finishes the tick of the frame's agent, which is at position i.
func (p *program[W, A]) resume(f *frame[W, A], chunk *engine.Chunk, i, from int) {
	if f.scratch.Steps = 0; p.entries[from].call != nil {
		f.scratch.Steps = int(*f.local(stepsLocal))
	}
	if p.mayRunLong {
		p.withinLimit(f, func() { p.unwind(f, from) })
	} else {
		p.unwind(f, from)
	}
	*f.local(stepsLocal) = Word(f.scratch.Steps)
	if p.data != nil && f.status != shape.Waiting {
		p.release(f.locals)
	}
	chunk.Done(i, f.status)
}

// unwind finishes the function that an entry is in, and then each of its callers.
func (p *program[W, A]) unwind(f *frame[W, A], from int) {
	for {
		e := &p.entries[from]
		if f.exec(e.op); e.inTick || f.status == shape.Waiting {
			return
		}
		if from = e.after; from == 0 {
			from = int(*f.local(e.back))
		}
	}
}

func (c *compiler[W, A]) compilePlan() {
	p, size := c.program, c.size
	p.plan.Lists = true
	p.plan.Resume = func(chunk *engine.Chunk, i, from int, status bt.Status) {
		f := enterChunk[W, A](chunk)
		f.setAgent(chunk, i, size)
		f.status = status
		p.resume(f, chunk, i, from)
		f.leave()
	}
	for _, route := range c.Routes {
		compiled := engine.Route{Place: route.Place, Running: route.Running, Changes: c.Changes(route)}
		for _, leg := range route.Legs {
			compiled.Legs = append(compiled.Legs, c.legs(leg)...)
		}
		p.plan.Routes = append(p.plan.Routes, compiled)
	}
	for _, v := range c.Kept {
		if !isData(v) {
			c.local(v)
		}
	}
	p.layOutLocals(p.width)
	p.plan.Locals = c.constants(nil)
	for _, route := range p.plan.Routes { // only now is it known how many locals there are
		for k := range route.Legs {
			if exit, ok := route.Legs[k].Locals.(*flow.Exit); ok {
				route.Legs[k].Locals = c.constants(exit.Locals)
			}
		}
	}
	var embedded []bt.AnyBehavior
	for _, n := range c.Nodes {
		if n != nil && n.Arg != nil && n.Arg.Result == dsl.Behavior && leafOf[W, A](n.Arg).Behavior != nil {
			embedded = append(embedded, leafOf[W, A](n.Arg).Behavior)
		}
	}
	p.plan.Embedded = func() []bt.AnyBehavior { return embedded }
}

// constants returns the struct of all locals, with these set.
func (c *compiler[W, A]) constants(sets []ir.Set) any {
	locals := reflect.New(c.program.locals).Elem()
	for _, set := range sets {
		locals.Field(0).Index(c.local(set.Dst.(*ir.Var))).SetInt(set.X.(ir.Const).Value)
	}
	return locals.Interface()
}

// legs cuts a leg into short ones, each of which is then done for a whole list of agents.
func (c *compiler[W, A]) legs(leg flow.Leg) (legs []engine.Leg) {
	for _, part := range leg.Parts() {
		legs = append(legs, c.leg(part))
	}
	if leg.Wait != nil {
		legs = append(legs, engine.Leg{Wait: leg.Wait.To.Number, Want: bt.Status(leg.Want), Locals: leg.Wait})
	}
	return legs
}

// exit returns the instructions that take the frame's agent off its route.
func (c *compiler[W, A]) exit(s *flow.Exit) *op[W, A] {
	p, from := c.program, s.To.Number
	next := do(func(f *frame[W, A]) { p.resume(f, f.chunk, f.scratch.Position, from) }, c.end)
	if s.Status != nil {
		next = c.set(ir.Set{Dst: c.Status, X: s.Status}, next)
	}
	for _, set := range s.Locals {
		next = c.set(set, next)
	}
	return next
}

// loop returns a loop that does some statements of a route for each agent of a list.
// The commonest, a condition and a task that take only the world and the agent, have loops of their own.
func (c *compiler[W, A]) loop(stmts []ir.Stmt) func(*engine.Chunk) {
	first, size := c.stmts(stmts, c.end), c.size
	each := func(chunk *engine.Chunk, f *frame[W, A], i int, o *op[W, A]) {
		f.setAgent(chunk, i, size)
		f.exec(o)
	}
	switch {
	case first.kind == ifLeaf && (first.next == c.end || first.other == c.end):
		stays, leaves := true, first.other
		if first.other == c.end {
			stays, leaves = false, first.next
		}
		return func(chunk *engine.Chunk) {
			f := enterChunk[W, A](chunk)
			for rest := chunk.List; len(rest) > 0; rest = rest[1:] {
				chunk.Node = first.node
				if rest = rest[askWhile(chunk, rest, f.world, first.test, stays):]; len(rest) == 0 {
					break
				}
				each(chunk, f, rest[0], leaves)
			}
			f.leave()
		}
	case first.kind == tickLeaf && first.next.kind == ifStatus && first.next.next == c.end:
		return func(chunk *engine.Chunk) {
			f := enterChunk[W, A](chunk)
			for rest := chunk.List; len(rest) > 0; rest = rest[1:] {
				var n int
				chunk.Node = first.node
				if n, f.status = tickWhile(chunk, rest, f.world, first.tick, first.next.status); n == len(rest) {
					break
				}
				rest = rest[n:]
				each(chunk, f, rest[0], first.next.other)
			}
			f.leave()
		}
	}
	return func(chunk *engine.Chunk) {
		f := enterChunk[W, A](chunk)
		for _, i := range chunk.List {
			chunk.Position = i
			each(chunk, f, i, first)
		}
		f.leave()
	}
}

// askWhile asks a condition for agents until one does not give an answer, and returns how many did.
func askWhile[W, A any](chunk *engine.Chunk, positions []int, w W, test func(W, A) bool, answer bool) int {
	if byIndex, indexed := any(test).(func(W, int) bool); indexed {
		for k, i := range positions {
			if chunk.Position = i; byIndex(w, i) != answer {
				return k
			}
		}
		return len(positions)
	}
	for k, i := range positions {
		if chunk.Position = i; test(w, btimpl.AgentAt[A](chunk, i)) != answer {
			return k
		}
	}
	return len(positions)
}

// tickWhile is askWhile for a task. It also returns the status that differed.
func tickWhile[W, A any](chunk *engine.Chunk, positions []int, w W, tick func(W, A) bt.Status, answer bt.Status) (int, bt.Status) {
	for k, i := range positions {
		chunk.Position = i
		if status := tick(w, state.AgentAt[A](chunk.Agents, i)); status != answer {
			return k, status
		}
	}
	return len(positions), answer
}
