package interp

import (
	"github.com/btgen/btgen/dsl/ir"
	"github.com/btgen/btgen/runtime/bt"
)

// soloStep runs a statement for an agent that has the frame to itself, in the first lane and row.
// With no list to split, choices and assignments are several times faster. Other statements are run as a list of one.
type soloStep[W, A any] func(f *frame[W, A])

type soloTest[W, A any] func(f *frame[W, A]) bool

func (c *compiler[W, A]) soloProc(p *ir.Proc) soloStep[W, A] {
	if c.soloProcs[p] == nil {
		c.soloProcs[p] = c.soloBlock(p.Body)
	}
	return c.soloProcs[p]
}

func (c *compiler[W, A]) soloBlock(block []ir.Stmt) soloStep[W, A] {
	var steps []soloStep[W, A]
	for _, s := range block {
		if _, ok := s.(ir.Comment); !ok {
			steps = append(steps, c.soloStmt(s))
		}
	}
	if len(steps) == 1 {
		return steps[0]
	}
	return func(f *frame[W, A]) {
		for _, step := range steps {
			step(f)
		}
	}
}

func (c *compiler[W, A]) soloStmt(s ir.Stmt) soloStep[W, A] {
	switch s := s.(type) {
	case ir.Set:
		if k, ok := c.register(s.Dst); ok {
			return c.soloSet(k, s.X)
		}
	case ir.Switch:
		return c.soloChoice(s)
	case ir.Steps:
		steps := make([]soloStep[W, A], len(s.Steps))
		for k, block := range s.Steps {
			steps[k] = c.soloBlock(block)
		}
		return func(f *frame[W, A]) {
			for _, step := range steps {
				if step(f); f.registers[statusRegister] != s.While.Value {
					return
				}
			}
		}
	case ir.Loop:
		goesOn, body := c.soloTest(s.While), c.soloBlock(s.Body)
		return func(f *frame[W, A]) {
			for goesOn(f) {
				body(f)
			}
		}
	case ir.Do:
		return c.soloProc(s.Proc)
	case ir.Count:
		return func(f *frame[W, A]) { f.run.CountFor(f.ownPosition[0], s.Node, bt.Status(f.registers[statusRegister])) }
	}
	step := c.stmt(s)
	return func(f *frame[W, A]) { step(f, f.alone(0)) }
}

func (c *compiler[W, A]) soloSet(register int, x ir.Expr) soloStep[W, A] {
	if constant, ok := x.(ir.Const); ok && register >= nearNumbers {
		return func(f *frame[W, A]) { f.registers[register] = constant.Value }
	}
	if call, ok := x.(ir.Eval); ok && leafOf[W, A](call.Operand).Tick != nil {
		tick := leafOf[W, A](call.Operand).Tick
		return func(f *frame[W, A]) { f.registers[register] = Word(tick(f.world, f.agents[0])) }
	}
	value := c.scalar(x)
	return func(f *frame[W, A]) {
		if f.registers[register] = value(f, 0); register < nearNumbers {
			f.only.numbers[register] = uint16(f.registers[register])
		}
	}
}

func (c *compiler[W, A]) soloChoice(s ir.Switch) soloStep[W, A] {
	if len(s.Cases) == 0 {
		return c.soloBlock(s.Default)
	}
	test, yes := c.soloTest(s.Cases[0].If), c.soloBlock(s.Cases[0].Body)
	if len(s.Cases) == 1 && len(s.Default) == 0 {
		return func(f *frame[W, A]) {
			if test(f) {
				yes(f)
			}
		}
	}
	no := c.soloChoice(ir.Switch{Cases: s.Cases[1:], Default: s.Default})
	return func(f *frame[W, A]) {
		if test(f) {
			yes(f)
		} else {
			no(f)
		}
	}
}

func (c *compiler[W, A]) soloTest(x ir.Expr) soloTest[W, A] {
	if test := c.registerTest(x); test != nil {
		return func(f *frame[W, A]) bool { return f.passes(test) }
	}
	if call, ok := x.(ir.Eval); ok && leafOf[W, A](call.Operand).Test != nil {
		test := leafOf[W, A](call.Operand).Test
		return func(f *frame[W, A]) bool { return test(f.world, f.agents[0]) }
	}
	value := c.scalar(x)
	return func(f *frame[W, A]) bool { return value(f, 0) != 0 }
}
