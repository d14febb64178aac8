package resolve

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"github.com/btgen/btgen/runtime/internal/eval"
)

// Some expressions are no constants, and yet take their type from where they stand, as 1 << n and a < b do.

var comparisons = []token.Token{token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ}

func isComparison(at ast.Expr) bool {
	binary, ok := ast.Unparen(at).(*ast.BinaryExpr)
	return ok && slices.Contains(comparisons, binary.Op)
}

// isUntypedBool reports whether an expression is made of comparisons alone.
func isUntypedBool(at ast.Expr) bool {
	switch x := ast.Unparen(at).(type) {
	case *ast.UnaryExpr:
		return x.Op == token.NOT && isUntypedBool(x.X)
	case *ast.BinaryExpr:
		return isComparison(x) || (x.Op == token.LAND || x.Op == token.LOR) && isUntypedBool(x.X) && isUntypedBool(x.Y)
	}
	return false
}

// isUntypedNumber reports whether an expression is made of untyped constants, and of the counts that those are shifted by.
func (s *scope) isUntypedNumber(at ast.Expr) bool {
	if s.isConstant(at) {
		v, _ := s.evaluate(at)
		return v.constant != nil && v.is(types.IsUntyped) && v.is(types.IsNumeric)
	}
	switch x := ast.Unparen(at).(type) {
	case *ast.UnaryExpr:
		return x.Op != token.AND && s.isUntypedNumber(x.X)
	case *ast.BinaryExpr:
		return !isComparison(x) && s.isUntypedNumber(x.X) && (x.Op == token.SHL || x.Op == token.SHR || s.isUntypedNumber(x.Y))
	}
	return false
}

// isUntypedShift is isUntypedNumber for what is no constant.
func (s *scope) isUntypedShift(at ast.Expr) bool {
	return s.trusted && !s.isConstant(at) && s.isUntypedNumber(at)
}

// typeAmong returns the type of the first of some constants and untyped shifts that has one, or else int.
func (s *scope) typeAmong(operands []ast.Expr) reflect.Type {
	for _, operand := range operands {
		if x, p := s.part(operand); p == nil && !s.isUntypedNumber(operand) {
			return x.Type
		}
	}
	return reflect.TypeFor[int]()
}

// numberAs returns an untyped number, calculated as integers of type t.
func (s *scope) numberAs(at ast.Expr, t reflect.Type) (e *eval.Expr, p problem) {
	if s.isConstant(at) {
		return s.constantAs(at, t, "a shift")
	}
	var x, y *eval.Expr
	switch at := ast.Unparen(at).(type) {
	case *ast.UnaryExpr:
		if x, p = s.numberAs(at.X, t); p == nil {
			e = eval.Unary(at.Op, x)
		}
	case *ast.BinaryExpr:
		if x, p = s.numberAs(at.X, t); p != nil {
			return nil, p
		}
		if at.Op == token.SHL || at.Op == token.SHR {
			y, p = s.integer(at.Y)
		} else {
			y, p = s.numberAs(at.Y, t)
		}
		if p == nil {
			e = eval.Binary(x, at.Op, y)
		}
	}
	if e == nil && p == nil {
		p = failf(at, "invalid operation: %s is not defined on %v", brief(at), t)
	}
	return e, p
}

// integer returns an index, a bound or the count of a shift.
func (s *scope) integer(at ast.Expr) (*eval.Expr, problem) {
	if s.isConstant(at) && s.isUntypedNumber(at) {
		return s.constantAs(at, reflect.TypeFor[int](), "an index")
	}
	k, p := s.part(at)
	if p == nil && !eval.IsInteger(k.Type) {
		return nil, failf(at, "index %s (value of type %v) must be an integer", brief(at), k.Type)
	}
	return k, p
}
