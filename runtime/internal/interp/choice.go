package interp

import (
	"slices"

	"github.com/btgen/btgen/dsl/ir"
)

// either runs yes for the agents that pass a test, and no for the others.
func either[W, A any](test filter[W, A], yes, no step[W, A]) step[W, A] {
	return func(f *frame[W, A], list []lane) {
		n := test(f, list)
		if n > 0 {
			yes(f, list[:n])
		}
		if n < len(list) {
			no(f, list[n:])
		}
	}
}

func (c *compiler[W, A]) choice(s ir.Switch) step[W, A] {
	if c.isBookkeeping(s) {
		return c.choiceInPlace(s)
	}
	type arm struct {
		test filter[W, A]
		body step[W, A]
	}
	arms := make([]arm, len(s.Cases))
	for k, one := range s.Cases {
		arms[k] = arm{c.filter(one.If, true), c.block(one.Body)}
	}
	var otherwise step[W, A]
	if len(s.Default) > 0 {
		otherwise = c.block(s.Default)
	}
	return func(f *frame[W, A], list []lane) {
		for _, arm := range arms {
			if n := arm.test(f, list); n > 0 {
				arm.body(f, list[:n])
				if list = list[n:]; len(list) == 0 {
					return
				}
			}
		}
		if otherwise != nil {
			otherwise(f, list)
		}
	}
}

// isBookkeeping reports whether a choice only tests locals and numbers, and only assigns constants.
// It may then test a number that no node uses any more, which must have no say in the order of agents.
func (c *compiler[W, A]) isBookkeeping(s ir.Switch) bool {
	doesMore := func(s ir.Stmt) bool {
		set, _ := s.(ir.Set)
		_, constant := set.X.(ir.Const)
		return !constant
	}
	return !slices.ContainsFunc(ir.Blocks(s), func(block []ir.Stmt) bool { return slices.ContainsFunc(block, doesMore) }) &&
		!slices.ContainsFunc(ir.Reads(s), func(x ir.Expr) bool { return !c.readsOnly(x, near, numbers) })
}

// readsOnly reports whether x consists of operators, constants, locals and slots in these areas.
func (c *compiler[W, A]) readsOnly(x ir.Expr, areas ...area) bool {
	only := true
	ir.Inspect(x, func(x ir.Expr) {
		switch x := x.(type) {
		case ir.Const, ir.Not, ir.Binary, ir.Within:
		case *ir.Var:
			only = only && (x.Slot == ir.Local || slices.Contains(areas, c.layout.homes[x.Slot].area))
		default:
			only = false
		}
	})
	return only
}

// choiceInPlace chooses for one cohort after another, and so leaves the list as it is.
func (c *compiler[W, A]) choiceInPlace(s ir.Switch) step[W, A] {
	var splits, bodies []step[W, A]
	var tests []scalar[W, A]
	for _, one := range s.Cases {
		test := c.scalar(one.If)
		if !c.readsOnly(one.If, near) {
			splits = append(splits, evaluate(one.If, test), assign[W, A](spareRegister))
		}
		tests, bodies = append(tests, test), append(bodies, c.block(one.Body))
	}
	bodies = append(bodies, c.block(s.Default))
	return inTurn(append(splits, func(f *frame[W, A], list []lane) {
		for len(list) > 0 {
			cohort, k := f.next(&list), 0
			for k < len(tests) && tests[k](f, cohort[0]) == 0 {
				k++
			}
			bodies[k](f, cohort)
		}
	})...)
}
