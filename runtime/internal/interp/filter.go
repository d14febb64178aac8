package interp

import (
	"github.com/btgen/btgen/dsl/ir"
)

// filter moves the agents that pass a test to the front of a list, and returns how many they are.
// Those that pass and those that fail each keep their order.
type filter[W, A any] func(f *frame[W, A], list []lane) int

// predicateFilter names a filter that is compiled once, however often it is used.
type predicateFilter struct {
	*ir.Predicate
	want bool
}

// filter returns a filter that passes the agents for which x is want.
// The tests that most ticks consist of have loops of their own.
func (c *compiler[W, A]) filter(x ir.Expr, want bool) filter[W, A] {
	if test := c.registerTest(x); test != nil {
		test.outside = test.outside == want
		return func(f *frame[W, A], list []lane) int { return f.filter(list, test) }
	}
	switch x := x.(type) {
	case ir.Not:
		return c.filter(x.X, !want)
	case ir.Test:
		key := predicateFilter{x.Predicate, want}
		if c.filters[key] == nil {
			c.filters[key] = c.filter(x.X, want)
		}
		return c.filters[key]
	case ir.Binary:
		if x.Op == ir.And || x.Op == ir.Or {
			return joined(c.filter(x.X, want), c.filter(x.Y, want), want == (x.Op == ir.And))
		}
		if k, ok := c.time(x.Y); ok && x.X == ir.Expr(ir.Now) && (x.Op == ir.Less || x.Op == ir.NotLess) {
			return deadlineSieve[W, A](k).filter(want == (x.Op == ir.Less))
		}
	case ir.Eval:
		if test := leafOf[W, A](x.Operand).Test; test != nil {
			return leafSieve(test).filter(want)
		}
	}
	return scalarSieve(c.scalar(x)).filter(want)
}

// registerTest returns x as a test of one register, or nil.
func (c *compiler[W, A]) registerTest(x ir.Expr) *registerTest {
	subject, test := x, registerTest{mask: allBits, outside: true}
	switch x := x.(type) {
	case ir.Within:
		subject, test = x.At, registerTest{mask: allBits, lo: Word(x.Lo), hi: Word(x.Hi)}
	case ir.Binary:
		if constant, ok := x.Y.(ir.Const); ok && (x.Op == ir.Equal || x.Op == ir.NotEqual) {
			subject, test.lo, test.hi, test.outside = x.X, constant.Value, constant.Value, x.Op == ir.NotEqual
		}
	}
	if masked, ok := subject.(ir.Binary); ok && masked.Op == ir.BitAnd {
		if bits, ok := masked.Y.(ir.Const); ok {
			subject, test.mask = masked.X, bits.Value
		}
	}
	var ok bool
	if test.register, ok = c.register(subject); !ok {
		return nil
	}
	return &test
}

// joined passes the agents that pass both filters, or either. The second sees only those still undecided.
func joined[W, A any](first, second filter[W, A], both bool) filter[W, A] {
	if both {
		return func(f *frame[W, A], list []lane) int { return second(f, list[:first(f, list)]) }
	}
	return func(f *frame[W, A], list []lane) int {
		n := first(f, list)
		return n + second(f, list[n:])
	}
}
