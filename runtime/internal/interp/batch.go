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
	chunk.Position = i
	f.agent, f.state = state.AgentAt[A](chunk.Agents, i), unsafe.Add(chunk.States, uintptr(i)*size)
	f.locals = unsafe.Add(chunk.Locals, uintptr(chunk.Slot)*chunk.LocalsSize)
}

// setCalled is setAgent for the current batch leaf's kth agent.
func (f *frame[W, A]) setCalled(k int, size uintptr) {
	f.chunk.Slot = f.chunk.CalledSlot(k)
	f.setAgent(f.chunk, f.chunk.List[k], size)
}

func (p *Program[W, A]) callLeaf(chunk *engine.Chunk, entry int) {
	f := enterChunk[W, A](chunk)
	p.entries[entry].call(f, chunk)
	f.leave()
}

// resume finishes the tick of the frame's agent, which has taken some steps.
func (p *Program[W, A]) resume(f *frame[W, A], rest *op[W, A], steps int) {
	f.scratch.Steps = steps
	p.run(f, rest)
	p.done(f)
}

// done ends that tick, or puts it aside for a batch leaf.
func (p *Program[W, A]) done(f *frame[W, A]) {
	if f.status == shape.Waiting {
		*f.local(stepsLocal) = Word(f.scratch.Steps)
	} else if p.data != nil {
		p.release(f.locals)
	}
	f.chunk.Done(f.status)
}

func (c *compiler[W, A]) compilePlan() {
	p := c.program
	p.plan.Lists = true
	p.plan.Resume = func(chunk *engine.Chunk, from int, status bt.Status) {
		f := enterChunk[W, A](chunk)
		f.setAgent(chunk, chunk.Position, p.size)
		f.status = status
		if e := &p.entries[from]; e.call != nil {
			p.resume(f, e.op, int(*f.local(stepsLocal)))
		} else {
			p.resume(f, e.op, 0)
		}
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
