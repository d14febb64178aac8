package interp

import (
	"fmt"

	"github.com/btgen/btgen/dsl/ir"
)

// scalar evaluates an expression for one agent of the current cohort.
type scalar[W, A any] func(f *frame[W, A], l lane) Word

// evaluate returns a step that leaves each agent's result in the frame's values. value is what x compiles to.
func evaluate[W, A any](x ir.Expr, value scalar[W, A]) step[W, A] {
	callsBack := false
	ir.Inspect(x, func(x ir.Expr) { _, ok := x.(ir.Callback); callsBack = callsBack || ok })
	return func(f *frame[W, A], list []lane) {
		if callsBack {
			f.isolate(list)
		}
		for rest := list; len(rest) > 0; {
			cohort := f.next(&rest)
			for _, l := range cohort {
				f.values[l] = value(f, l)
			}
		}
	}
}

func (c *compiler[W, A]) scalar(x ir.Expr) scalar[W, A] {
	switch x := x.(type) {
	case *ir.Var:
		return c.variable(x)
	case ir.Const:
		return func(*frame[W, A], lane) Word { return x.Value }
	case ir.Index:
		array, at := pointer[[]uint8](c, x.Array), c.scalar(x.At)
		return func(f *frame[W, A], l lane) Word { return Word((*array(f, l))[at(f, l)]) }
	case ir.Not:
		inner := c.scalar(x.X)
		return func(f *frame[W, A], l lane) Word { return BoolWord(inner(f, l) == 0) }
	case ir.Binary:
		if test := c.registerTest(x); test != nil && x.Op != ir.BitAnd {
			return func(f *frame[W, A], _ lane) Word { return BoolWord(f.passes(test)) }
		}
		return binary(c.scalar(x.X), x.Op, c.scalar(x.Y))
	case ir.Within:
		at, lo, hi := c.variable(x.At), Word(x.Lo), Word(x.Hi)
		return func(f *frame[W, A], l lane) Word { return BoolWord(uint64(at(f, l)-lo) <= uint64(hi-lo)) }
	case ir.Test:
		if c.predicates[x.Predicate] == nil {
			c.predicates[x.Predicate] = c.scalar(x.X)
		}
		return c.predicates[x.Predicate]
	case ir.Eval:
		leaf := c.leaf(x)
		return func(f *frame[W, A], l lane) Word {
			result, _ := leaf(f, l) // one that may return an error stands in an ir.Call
			return result
		}
	case ir.Apply:
		return c.apply(x)
	case ir.Context:
		if x == ir.Now {
			return func(f *frame[W, A], _ lane) Word { return Word(f.now) }
		}
	}
	panic(fmt.Sprintf("interp: %#v is not a value", x))
}

func (c *compiler[W, A]) variable(v *ir.Var) scalar[W, A] {
	if k, ok := c.register(v); ok {
		return func(f *frame[W, A], _ lane) Word { return *f.register(k) }
	}
	switch h := c.layout.homes[v.Slot]; h.area {
	case numbers:
		return func(f *frame[W, A], l lane) Word { return Word(f.state(l).far.numbers[h.index]) }
	case times:
		return func(f *frame[W, A], l lane) Word { return Word(f.state(l).time(h.index).Get()) }
	default:
		return func(f *frame[W, A], l lane) Word { return f.state(l).far.words[h.index] }
	}
}

// object returns the pointer that a slot among the objects holds.
func (c *compiler[W, A]) object(x ir.Expr) func(*frame[W, A], lane) any {
	k := c.layout.homes[x.(*ir.Var).Slot].index
	return func(f *frame[W, A], l lane) any { return f.state(l).far.objects[k] }
}

// pointer is object for a slot whose type is known.
func pointer[T, W, A any](c *compiler[W, A], x ir.Expr) func(*frame[W, A], lane) *T {
	object := c.object(x)
	return func(f *frame[W, A], l lane) *T { return object(f, l).(*T) }
}

func binary[W, A any](x scalar[W, A], op ir.Op, y scalar[W, A]) scalar[W, A] {
	switch op {
	case ir.And:
		return func(f *frame[W, A], l lane) Word { return BoolWord(x(f, l) != 0 && y(f, l) != 0) }
	case ir.Or:
		return func(f *frame[W, A], l lane) Word { return BoolWord(x(f, l) != 0 || y(f, l) != 0) }
	case ir.Equal:
		return func(f *frame[W, A], l lane) Word { return BoolWord(x(f, l) == y(f, l)) }
	case ir.NotEqual:
		return func(f *frame[W, A], l lane) Word { return BoolWord(x(f, l) != y(f, l)) }
	case ir.Less:
		return func(f *frame[W, A], l lane) Word { return BoolWord(x(f, l) < y(f, l)) }
	case ir.NotLess:
		return func(f *frame[W, A], l lane) Word { return BoolWord(x(f, l) >= y(f, l)) }
	case ir.Greater:
		return func(f *frame[W, A], l lane) Word { return BoolWord(x(f, l) > y(f, l)) }
	case ir.NotMore:
		return func(f *frame[W, A], l lane) Word { return BoolWord(x(f, l) <= y(f, l)) }
	case ir.Plus:
		return func(f *frame[W, A], l lane) Word { return x(f, l) + y(f, l) }
	case ir.Minus:
		return func(f *frame[W, A], l lane) Word { return x(f, l) - y(f, l) }
	case ir.BitAnd:
		return func(f *frame[W, A], l lane) Word { return x(f, l) & y(f, l) }
	case ir.BitOr:
		return func(f *frame[W, A], l lane) Word { return x(f, l) | y(f, l) }
	case ir.BitAndNot:
		return func(f *frame[W, A], l lane) Word { return x(f, l) &^ y(f, l) }
	}
	panic("interp: unknown operator " + op)
}
