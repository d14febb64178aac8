package emit

import (
	"slices"

	"github.com/btgen/btgen/internal/ir"
)

// addTerms adds the terms of a chain of && or of ||. Tests may repeat, as the bounds of ranges do, and go vet objects to that.
func addTerms(terms []ir.Expr, op ir.Op, x ir.Expr) []ir.Expr {
	switch x := x.(type) {
	case ir.Within:
		return addTerms(terms, op, inside(x))
	case ir.Not:
		if within, ok := x.X.(ir.Within); ok {
			return addTerms(terms, op, outside(within))
		}
		if chain, ok := x.X.(ir.Binary); ok && levels[chain.Op] <= andLevel && chain.Op != op {
			return addTerms(addTerms(terms, op, ir.Negate(chain.X)), op, ir.Negate(chain.Y))
		}
	case ir.Binary:
		if x.Op == op {
			return addTerms(addTerms(terms, op, x.X), op, x.Y)
		}
		if slices.ContainsFunc(terms, func(term ir.Expr) bool { return settles(term, op, x) }) {
			return append(terms, ir.Bool(op == ir.Or))
		}
	}
	if isPlain(x) && slices.ContainsFunc(terms, func(term ir.Expr) bool { return isPlain(term) && spelled(term) == spelled(x) }) {
		return terms
	}
	return append(terms, x)
}

// settles reports whether a chain is v == 1 && v == 2, or v != 1 || v != 2, to which go vet objects too.
func settles(earlier ir.Expr, op ir.Op, x ir.Binary) bool {
	first, _ := earlier.(ir.Binary)
	_, firstIsConst := first.Y.(ir.Const)
	_, isConst := x.Y.(ir.Const)
	return firstIsConst && isConst && first.Op == x.Op && x.Op == map[ir.Op]ir.Op{ir.And: ir.Equal, ir.Or: ir.NotEqual}[op] &&
		isPlain(first) && isPlain(x) && first.X == x.X && first.Y != x.Y
}

// spelled returns a plain expression in the one form of all those that are written alike.
func spelled(x ir.Expr) ir.Expr {
	switch x := x.(type) {
	case ir.Within:
		return inside(x)
	case ir.Binary:
		return ir.Binary{X: spelled(x.X), Op: x.Op, Y: spelled(x.Y)}
	case ir.Not:
		both, _ := spelled(x.X).(ir.Binary)
		if opposite, chain := map[ir.Op]ir.Op{ir.And: ir.Or, ir.Or: ir.And}[both.Op]; chain {
			return ir.Binary{X: spelled(ir.Not{X: both.X}), Op: opposite, Y: spelled(ir.Not{X: both.Y})}
		}
		return ir.Negate(spelled(x.X))
	}
	return x
}

func isPlain(x ir.Expr) bool {
	switch x := x.(type) {
	case *ir.Var, ir.Const, ir.Within, ir.Context:
		return true
	case ir.Not:
		return isPlain(x.X)
	case ir.Binary:
		return isPlain(x.X) && isPlain(x.Y)
	}
	return false
}
