package resolve

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"github.com/btgen/btgen/internal/units"
	"github.com/btgen/btgen/runtime/internal/eval"
)

func isNilName(at ast.Expr) bool {
	name, ok := ast.Unparen(at).(*ast.Ident)
	return ok && name.Name == "nil"
}

func undefinedOn(at ast.Expr, op any, operand ast.Expr, t reflect.Type) problem {
	return failf(at, "invalid operation: %v is not defined on %s (value of type %v)", op, brief(operand), t)
}

func (s *scope) unary(at *ast.UnaryExpr) (*eval.Expr, problem) {
	if at.Op == token.AND {
		return s.address(at)
	}
	x, p := s.part(at.X)
	if p != nil {
		return nil, p
	}
	if e := eval.Unary(at.Op, x); e != nil {
		return e, nil
	}
	return nil, undefinedOn(at, at.Op, at.X, x.Type)
}

func (s *scope) binary(at *ast.BinaryExpr) (*eval.Expr, problem) {
	if (at.Op == token.EQL || at.Op == token.NEQ) && isNilName(at.X) != isNilName(at.Y) {
		return s.nilTest(at)
	}
	operands := s.alike
	if at.Op == token.SHL || at.Op == token.SHR {
		operands = s.apart
	}
	xs, p := operands(at, at.X, at.Y)
	if p != nil {
		return nil, p
	}
	if s.isConstant(at.Y) {
		if p := s.checkRight(at, xs[0].Type); p != nil {
			return nil, p
		}
	}
	if isComparison(at) && xs[0].Type == durationType && (s.generated == nil || xs[0].OfTree || xs[1].OfTree) {
		if p := cmp.Or(s.checkBound(at.X, at.Y), s.checkBound(at.Y, at.X)); p != nil {
			return nil, p
		}
	}
	if e := eval.Binary(s.side(at, at.X, xs[0]), at.Op, s.side(at, at.Y, xs[1])); e != nil {
		return e, nil
	}
	return nil, undefinedOn(at, at.Op, at.X, xs[0].Type)
}

// side returns an operand of at. If at is a whole condition that compares it, and it is not constant, it is shown to whoever explains a tick.
func (s *scope) side(at *ast.BinaryExpr, written ast.Expr, x *eval.Expr) *eval.Expr {
	if s.condition != at || !isComparison(at) || s.isConstant(written) || isUntypedBool(written) || s.isUntypedShift(written) {
		return x
	}
	if shift, ok := ast.Unparen(written).(*ast.BinaryExpr); ok && (shift.Op == token.SHL || shift.Op == token.SHR) && s.isConstant(shift.X) {
		return x // like a comparison it has no type of its own, so generated code cannot show it
	}
	return eval.Shown(x)
}

// checkBound refuses a number that a duration is compared with, as in waited > 2, since it would be read as nanoseconds.
func (s *scope) checkBound(duration, bound ast.Expr) problem {
	if !s.isConstant(bound) {
		return nil
	}
	if v, _ := s.evaluate(bound); v.constant != nil && v.is(types.IsUntyped) && v.is(types.IsNumeric) {
		return unitProblem(bound, units.BareBound(v.constant, brief(duration)))
	}
	return nil
}

// checkRight refuses a constant right operand with which the operator would always fail.
func (s *scope) checkRight(at *ast.BinaryExpr, t reflect.Type) problem {
	v, _ := s.evaluate(at.Y)
	switch {
	case v.constant == nil || !v.is(types.IsNumeric) || !eval.IsInteger(t):
	case (at.Op == token.QUO || at.Op == token.REM) && constant.Sign(v.constant) == 0:
		return failf(at.Y, "invalid operation: division by zero")
	case (at.Op == token.SHL || at.Op == token.SHR) && constant.Sign(v.constant) < 0:
		return failf(at.Y, "invalid operation: negative shift count %s", brief(at.Y))
	}
	return nil
}

func (s *scope) nilTest(at *ast.BinaryExpr) (*eval.Expr, problem) {
	other := at.X
	if isNilName(other) {
		other = at.Y
	}
	x, p := s.part(other)
	switch {
	case p != nil:
		return nil, p
	case !slices.Contains(nillable, x.Type.Kind()):
		return nil, failf(at, "invalid operation: %s (mismatched types %v and untyped nil)", brief(at), x.Type)
	case at.Op == token.NEQ:
		return eval.Unary(token.NOT, eval.IsNil(s.side(at, other, x))), nil
	}
	return eval.IsNil(s.side(at, other, x)), nil
}

// apart returns operands that each have a type of their own.
func (s *scope) apart(_ ast.Expr, operands ...ast.Expr) (xs []*eval.Expr, p problem) {
	xs = make([]*eval.Expr, len(operands))
	for k, operand := range operands {
		if xs[k], p = s.part(operand); p != nil {
			return nil, p
		}
	}
	return xs, nil
}

// alike returns operands, not all constants, that must have one type. The constants take it from the others.
func (s *scope) alike(at ast.Expr, operands ...ast.Expr) (xs []*eval.Expr, p problem) {
	xs = make([]*eval.Expr, len(operands))
	var t reflect.Type
	for k, operand := range operands {
		if s.isConstant(operand) || s.isUntypedShift(operand) {
			continue
		}
		if xs[k], p = s.part(operand); p != nil {
			return nil, p
		}
		if t == nil || t.AssignableTo(xs[k].Type) || t.Kind() == reflect.Bool && isUntypedBool(operands[0]) {
			t = xs[k].Type
		}
	}
	if t == nil { // a shift is among them
		t = s.typeAmong(operands)
	}
	for k, operand := range operands {
		switch {
		case xs[k] != nil:
		case eval.IsInteger(t) && s.isUntypedShift(operand):
			xs[k], p = s.numberAs(operand, t)
		case s.basic(t) != nil && s.isConstant(operand):
			xs[k], p = s.constantAs(operand, t, brief(at))
		default:
			xs[k], p = s.part(operand)
		}
		if p != nil {
			return nil, p
		}
		if own := xs[k].Type; !own.AssignableTo(t) && (t.Kind() != reflect.Bool || !isUntypedBool(operand)) {
			return nil, failf(at, "invalid operation: %s (mismatched types %v and %v)", brief(at), t, own)
		}
		xs[k] = eval.Convert(t, xs[k])
	}
	return xs, nil
}

// builtin returns a call of len, cap, min or max whose arguments are not all constants.
func (s *scope) builtin(name string, call *ast.CallExpr) (*eval.Expr, problem) {
	measure := map[string]func(*eval.Expr) *eval.Expr{"len": eval.Length, "cap": eval.Capacity}[name]
	if measure == nil && name != "min" && name != "max" {
		return nil, new(failf(call, "a loaded tree cannot call %s", name).WithFix("of Go's built-in functions it has len, cap, min and max"))
	}
	if measure != nil && len(call.Args) > 1 {
		return nil, failf(call.Args[1], "too many arguments for %s", name)
	}
	xs, p := s.alike(call, call.Args...)
	if p != nil {
		return nil, p
	}
	e := xs[0]
	if measure != nil {
		e = measure(e)
	}
	for k := 1; k < len(xs) && e != nil; k++ {
		e = eval.Extreme(name == "max", e, xs[k])
	}
	if e == nil {
		return nil, undefinedOn(call, name, call.Args[0], xs[0].Type)
	}
	return e, nil
}

// conversion allows nothing by which text that is not trusted could see into a value that it was given.
func (s *scope) conversion(t reflect.Type, call *ast.CallExpr) (*eval.Expr, problem) {
	if len(call.Args) != 1 {
		return nil, failf(call, "a conversion to %v takes one argument", t)
	}
	if isNilName(call.Args[0]) && slices.Contains(nillable, t.Kind()) {
		return eval.Fixed(reflect.Zero(t)), nil
	}
	v, p := s.element(call.Args[0], t)
	if p != nil {
		return nil, p
	}
	if isFunction(v.held) && !s.varies(v, call.Args[0], t) {
		v.held = eval.Fixed(reflect.ValueOf(v.held))
	}
	x, p := s.single(v, call.Args[0])
	switch {
	case p != nil:
		return nil, p
	case x.Type.AssignableTo(t), eval.IsNumber(t) && eval.IsNumber(x.Type), s.basic(t) != nil && t.Kind() == x.Type.Kind():
		return eval.Convert(t, x), nil
	case !s.trusted || !x.Type.ConvertibleTo(t):
	case x.Type.Kind() == reflect.Slice && (t.Kind() == reflect.Array || t.Kind() == reflect.Pointer):
		return eval.ToArray(t, x), nil
	default:
		return eval.Convert(t, x), nil
	}
	return nil, failf(call, "a loaded tree cannot convert %s (value of type %v) to %v", brief(call.Args[0]), x.Type, t)
}
