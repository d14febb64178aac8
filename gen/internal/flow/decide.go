package flow

import (
	"cmp"

	"github.com/btgen/btgen/dsl/ir"
	"github.com/btgen/btgen/runtime/bt"
)

// decide returns a condition without the parts that the facts settle. It may become a constant.
func (f facts) decide(condition ir.Expr) ir.Expr {
	switch x := condition.(type) {
	case *ir.Var:
		if known := f.of(x); known.source != nil && known.source.Slot == Outside {
			return known.source
		}
		return f.operand(x)
	case ir.Not:
		return ir.Negate(f.decide(x.X))
	case ir.Within:
		if at := f.of(x.At); at.source == nil {
			return ir.Bool(int64(x.Lo) <= at.number && at.number <= int64(x.Hi))
		}
	case ir.Binary:
		if x.Op == ir.And || x.Op == ir.Or {
			return f.decideBoth(x)
		}
		return f.compare(x)
	}
	return condition
}

func (f facts) decideBoth(x ir.Binary) ir.Expr {
	settles, passesOn := ir.Bool(x.Op == ir.Or), ir.Bool(x.Op == ir.And)
	x.X, x.Y = f.decide(x.X), f.decide(x.Y)
	switch {
	case x.X == settles, x.Y == passesOn:
		return x.X
	case x.X == passesOn, x.Y == settles && pure(x.X):
		return x.Y
	}
	above, _ := x.X.(ir.Binary)
	floor, isConstant := above.Y.(ir.Const)
	if within, ok := x.Y.(ir.Within); ok && x.Op == ir.And && isConstant && above.Op == ir.Greater && above.X == ir.Expr(within.At) {
		if within.Lo = max(within.Lo, int(floor.Value)+1); within.Lo > within.Hi {
			return ir.Bool(false)
		}
		return within
	}
	return x
}

// orders has, for each comparison, whether it passes for less, equal and greater.
var orders = map[ir.Op][3]bool{
	ir.Less: {true, false, false}, ir.Equal: {false, true, false}, ir.Greater: {false, false, true},
	ir.NotLess: {false, true, true}, ir.NotEqual: {true, false, true}, ir.NotMore: {true, true, false},
}

func (f facts) compare(x ir.Binary) ir.Expr {
	x.X, x.Y = f.operand(x.X), f.operand(x.Y)
	right, ok := x.Y.(ir.Const)
	if !ok {
		return x
	}
	passes := func(left int64) bool { return orders[x.Op][1+cmp.Compare(left, right.Value)] }
	switch left := x.X.(type) {
	case ir.Const:
		return ir.Bool(passes(left.Value))
	case *ir.Var:
		known := f.of(left)
		switch ifSo := passes(int64(bt.Success)); {
		case !known.asStatus:
		case ifSo == passes(int64(bt.Failure)):
			return ir.Bool(ifSo)
		case ifSo:
			return known.source
		default:
			return ir.Negate(known.source)
		}
	}
	return x
}

// operand returns x, or the constant that it is known to be.
func (f facts) operand(x ir.Expr) ir.Expr {
	if v, ok := x.(*ir.Var); ok && f.of(v).source == nil {
		return ir.Const{Type: v.Type, Value: f.of(v).number}
	}
	if bits, ok := x.(ir.Binary); ok {
		if known, ok := f.valueOf(bits); ok {
			return ir.Const{Type: ir.ByteType, Value: known.number}
		}
	}
	return x
}

// pure reports whether x can be left unevaluated.
func pure(x ir.Expr) bool {
	effects := false
	ir.Inspect(x, func(x ir.Expr) {
		switch x := x.(type) {
		case ir.Eval:
			effects = true
		case ir.Apply:
			effects = effects || x.Func != ir.StatusOf
		}
	})
	return !effects
}
