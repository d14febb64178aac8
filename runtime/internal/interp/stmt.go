package interp

import (
	"fmt"

	"github.com/btgen/btgen/dsl/ir"
	"github.com/btgen/btgen/runtime/bt"
)

// step runs a statement for a list of agents, which is never empty. It may reorder the list.
type step[W, A any] func(f *frame[W, A], list []lane)

// callback serves the bt.Children of a custom node, for the frame's caller.
type callback[W, A any] func(f *frame[W, A], op bt.ChildOp, child int) bt.Status

// compiler turns one ir.Program into closures. What is used in many places is compiled once.
type compiler[W, A any] struct {
	*Program[W, A]
	status     *ir.Var
	locals     map[*ir.Var]int
	procs      map[*ir.Proc]step[W, A]
	soloProcs  map[*ir.Proc]soloStep[W, A]
	predicates map[*ir.Predicate]scalar[W, A]
	filters    map[predicateFilter]filter[W, A]
}

func newCompiler[W, A any](p *Program[W, A], status *ir.Var) *compiler[W, A] {
	p.width = fixedRegisters
	return &compiler[W, A]{
		Program: p, status: status, locals: map[*ir.Var]int{status: statusRegister},
		procs: map[*ir.Proc]step[W, A]{}, soloProcs: map[*ir.Proc]soloStep[W, A]{},
		predicates: map[*ir.Predicate]scalar[W, A]{}, filters: map[predicateFilter]filter[W, A]{},
	}
}

// local returns the register of a local, or the first of an array's.
func (c *compiler[W, A]) local(v *ir.Var) int {
	if _, ok := c.locals[v]; !ok {
		c.locals[v], c.width = c.width, c.width+max(v.Len, 1)
	}
	return c.locals[v]
}

// register returns the register of x, if it is a local or a near number.
func (c *compiler[W, A]) register(x ir.Expr) (int, bool) {
	v, ok := x.(*ir.Var)
	if !ok {
		return 0, false
	}
	if v.Slot == ir.Local {
		return c.local(v), true
	}
	h := c.layout.homes[v.Slot]
	return h.index, h.area == near
}

// time returns the index of x among a state's times, if it is one of them.
func (c *compiler[W, A]) time(x ir.Expr) (int, bool) {
	v, ok := x.(*ir.Var)
	if !ok || v.Slot == ir.Local {
		return 0, false
	}
	h := c.layout.homes[v.Slot]
	return h.index, h.area == times
}

func (c *compiler[W, A]) proc(p *ir.Proc) step[W, A] {
	if c.procs[p] == nil {
		c.procs[p] = c.block(p.Body)
	}
	return c.procs[p]
}

func (c *compiler[W, A]) block(block []ir.Stmt) step[W, A] {
	var steps []step[W, A]
	for _, s := range block {
		if _, ok := s.(ir.Comment); !ok {
			steps = append(steps, c.stmt(s))
		}
	}
	return inTurn(steps...)
}

func inTurn[W, A any](steps ...step[W, A]) step[W, A] {
	if len(steps) == 1 {
		return steps[0]
	}
	return func(f *frame[W, A], list []lane) {
		for _, step := range steps {
			step(f, list)
		}
	}
}

func (c *compiler[W, A]) stmt(s ir.Stmt) step[W, A] {
	switch s := s.(type) {
	case ir.Set:
		return c.set(s)
	case ir.Switch:
		return c.choice(s)
	case ir.Steps:
		return c.steps(s)
	case ir.Loop:
		return c.loop(s)
	case ir.Do:
		return c.proc(s.Proc)
	case ir.Run:
		return evaluate(s.X, c.scalar(s.X))
	case ir.Call:
		return c.call(s)
	case ir.Count:
		return count[W, A](s.Node)
	}
	panic(fmt.Sprintf("interp: unknown statement %T", s))
}

func count[W, A any](node int) step[W, A] {
	return func(f *frame[W, A], list []lane) {
		if !f.run.Counting() {
			return
		}
		for rest := list; len(rest) > 0; {
			cohort := f.next(&rest)
			for _, l := range cohort {
				f.run.CountFor(f.positions[l], node, bt.Status(*f.register(statusRegister)))
			}
		}
	}
}

func (c *compiler[W, A]) steps(s ir.Steps) step[W, A] {
	goesOn := c.filter(ir.Binary{X: c.status, Op: ir.Equal, Y: s.While}, true)
	steps := make([]step[W, A], len(s.Steps))
	for k, block := range s.Steps {
		steps[k] = c.block(block)
	}
	return func(f *frame[W, A], list []lane) {
		steps[0](f, list)
		for _, step := range steps[1:] {
			if list = list[:goesOn(f, list)]; len(list) == 0 {
				return
			}
			step(f, list)
		}
	}
}

func (c *compiler[W, A]) loop(s ir.Loop) step[W, A] {
	goesOn, body := c.filter(s.While, true), c.block(s.Body)
	return func(f *frame[W, A], list []lane) {
		for {
			if list = list[:goesOn(f, list)]; len(list) == 0 {
				return
			}
			body(f, list)
		}
	}
}
