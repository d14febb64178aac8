package interp

import (
	"github.com/btgen/btgen/dsl/ir"
	"github.com/btgen/btgen/runtime/bt"
)

// filter moves the agents that pass a test to the front of a list, and returns how many they are.
// Those that pass and those that fail each keep their order.
type filter[W, A any] func(f *frame[W, A], list []lane) int

// place puts l, the k-th agent of a list, among the n that have passed or among the others,
// without a branch to mispredict. It returns the new n.
func place(list, spare []lane, k, n int, l lane, passes bool) int {
	list[n], spare[k-n] = l, l
	return n + bt.Bit(passes)
}

// rejoin puts those that failed behind the n that passed, and returns n.
func rejoin(list, spare []lane, n int) int {
	if n < len(list) && len(list) > 1 {
		copy(list[n:], spare)
	}
	return n
}

// filter returns a filter that passes the agents for which x is want.
// The tests that most ticks consist of have loops of their own.
func (c *compiler[W, A]) filter(x ir.Expr, want bool) filter[W, A] {
	switch x := x.(type) {
	case ir.Not:
		return c.filter(x.X, !want)
	case ir.Within:
		if k, ok := c.number(x.At); ok {
			return rangeFilter[W, A](k, uint32(x.Lo), uint32(x.Hi), want)
		}
	case ir.Binary:
		if special := c.binaryFilter(x, want); special != nil {
			return special
		}
	case *ir.Var:
		if k, ok := c.local(x); ok {
			return localFilter[W, A](k, allBits, 0, !want)
		}
	case ir.Eval:
		if test := leafOf[W, A](x.Operand).Test; test != nil {
			return leafFilter(test, want)
		}
	}
	test := c.scalar(x)
	return func(f *frame[W, A], list []lane) (n int) {
		for k, l := range list {
			n = place(list, f.spare, k, n, l, (test(f, l) != 0) == want)
		}
		return rejoin(list, f.spare, n)
	}
}

func (c *compiler[W, A]) binaryFilter(x ir.Binary, want bool) filter[W, A] {
	if x.Op == ir.And || x.Op == ir.Or {
		return joined(c.filter(x.X, want), c.filter(x.Y, want), want == (x.Op == ir.And))
	}
	constant, ok := x.Y.(ir.Const)
	if !ok || x.Op != ir.Equal && x.Op != ir.NotEqual {
		return nil
	}
	left, mask := x.X, allBits
	if masked, ok := left.(ir.Binary); ok && masked.Op == ir.BitAnd {
		if bits, ok := masked.Y.(ir.Const); ok {
			left, mask = masked.X, bits.Value
		}
	}
	if k, ok := c.local(left); ok {
		return localFilter[W, A](k, mask, constant.Value, want == (x.Op == ir.Equal))
	}
	return nil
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

// rangeFilter tests whether one of a state's numbers is from lo to hi.
func rangeFilter[W, A any](index int, lo, hi uint32, want bool) filter[W, A] {
	return func(f *frame[W, A], list []lane) (n int) {
		states, spare := f.states, f.spare
		for k, l := range list {
			n = place(list, spare, k, n, l, (*states[l].number(index)-lo <= hi-lo) == want)
		}
		return rejoin(list, spare, n)
	}
}

// localFilter compares the bits of mask in a local with value.
func localFilter[W, A any](index int, mask, value Word, equal bool) filter[W, A] {
	return func(f *frame[W, A], list []lane) (n int) {
		column, spare := f.locals[index], f.spare
		for k, l := range list {
			n = place(list, spare, k, n, l, (column[l]&mask == value) == equal)
		}
		return rejoin(list, spare, n)
	}
}

func leafFilter[W, A any](test func(W, A) bool, want bool) filter[W, A] {
	return func(f *frame[W, A], list []lane) (n int) {
		for k, l := range list {
			passes := test(f.world, f.agents[l]) == want
			n = place(list, f.spare, k, n, l, passes)
		}
		return rejoin(list, f.spare, n)
	}
}
