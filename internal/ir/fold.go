package ir

import "github.com/btgen/btgen/runtime/bt"

// StatusConst returns a constant status.
func StatusConst(s bt.Status) Const { return Const{Type: StatusType, Value: int64(s)} }

// Bool returns a constant condition.
func Bool(b bool) Expr {
	if b {
		return Const{Type: BoolType, Value: 1}
	}
	return Const{Type: BoolType}
}

var opposites = map[Op]Op{
	Equal: NotEqual, NotEqual: Equal,
	Less: NotLess, NotLess: Less,
	Greater: NotMore, NotMore: Greater,
}

// Negate returns the opposite of a condition, without a Not where it can.
func Negate(x Expr) Expr {
	switch x := x.(type) {
	case Const:
		return Bool(x.Value == 0)
	case Not:
		return x.X
	case Binary:
		if op, ok := opposites[x.Op]; ok {
			return Binary{X: x.X, Op: op, Y: x.Y}
		}
	}
	return Not{X: x}
}

// Calculate applies an operator that gives a number.
func Calculate(x int64, op Op, y int64) int64 {
	switch op {
	case Plus:
		return x + y
	case Minus:
		return x - y
	case BitAnd:
		return x & y
	case BitOr:
		return x | y
	case BitAndNot:
		return x &^ y
	}
	panic("ir: " + op + " gives no number")
}
