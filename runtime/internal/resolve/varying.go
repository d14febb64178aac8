package resolve

import (
	"go/ast"
	"go/types"
	"reflect"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/internal/units"
	"github.com/btgen/btgen/runtime/internal/adapt"
	"github.com/btgen/btgen/runtime/internal/eval"
)

// varies reports whether a value is not known until a tick, in a place of type t. A leaf stays a function
// where Go would take it for one, unless it is written as a call.
func (s *scope) varies(v value, at ast.Expr, t reflect.Type) bool {
	switch v.held.(type) {
	case *eval.Expr, adapt.BatchCall:
		return true
	}
	if !isFunction(v.held) {
		return false
	}
	f := reflect.TypeOf(v.held)
	signature, isLeaf := s.signature(f)
	if !isLeaf || v.method || !f.AssignableTo(t) {
		return isLeaf
	}
	if t.Kind() != reflect.Interface || signature.Batch || signature.Timed || len(signature.Rest) > 0 || f.NumOut() == 0 {
		return false
	}
	if call, ok := ast.Unparen(at).(*ast.CallExpr); ok {
		registered, _ := s.lookUp(s.nameOf(ast.Unparen(call.Fun)))
		return !s.isFactory(registered.held)
	}
	s.warnings = append(s.warnings, diag.Diagnostic{
		Pos: at.Pos(), Message: brief(at) + " is passed as a function, and not called", Fix: "for its result, write " + brief(at) + "()", Warning: true,
	})
	return false
}

func (s *scope) assignVarying(v value, at ast.Expr, target parameter) (*eval.Expr, problem) {
	e, p := s.single(v, at)
	switch {
	case p != nil:
		return nil, p
	case e.Type.AssignableTo(target.t), isUntypedBool(at) && target.t.Kind() == reflect.Bool:
		return eval.Convert(target.t, e), nil
	case e.Type == durationType && eval.IsNumber(target.t):
		return nil, unitProblem(at, units.DurationAsNumber(nil, target.name, target.t.String()))
	}
	return nil, failf(at, "cannot use %s (value of type %v) as %v value in %s", brief(at), e.Type, target.t, target.purpose)
}

// part returns an expression that is a part of another.
func (s *scope) part(at ast.Expr) (*eval.Expr, problem) {
	v, p := s.evaluate(at)
	if p != nil {
		return nil, p
	}
	return s.single(v, at)
}

// single returns v as an expression with one value. A leaf is called, and an untyped constant gets its default type.
func (s *scope) single(v value, at ast.Expr) (*eval.Expr, problem) {
	if v.constant != nil {
		t := s.goType(types.Default(v.typ))
		if t == nil {
			return nil, failf(at, "a loaded tree has no values of type %v", types.Default(v.typ))
		}
		return s.constantAs(at, t, "an expression")
	}
	var e *eval.Expr
	switch held := v.held.(type) {
	case nil:
		return nil, failf(at, "use of untyped nil")
	case reflect.Type:
		return nil, notExpression(at)
	case adapt.BatchCall:
		return nil, s.notPart(at, "is a batch leaf")
	case adapt.Value:
		if adapt.TypeOf(held) == nil {
			return nil, failf(at, "%s holds no struct", brief(at))
		}
		return eval.Fixed(adapt.Sample(held)), nil
	case *eval.Expr:
		e = held
	default:
		var p problem
		if e, p = s.heldPart(held, at); p != nil {
			return nil, p
		}
	}
	switch {
	case e.Type == nil:
		return nil, failf(at, "%s gives no value", brief(at))
	case e.TakesTask:
		return nil, s.notPart(at, "takes a bt.Task")
	case e.Optional:
		return nil, new(failf(at, "%s has a second result, so it cannot be part of an expression", brief(at)).
			WithFix("give it to a variable first: x := %s", brief(at)))
	}
	return e, nil
}

func (s *scope) heldPart(held any, at ast.Expr) (*eval.Expr, problem) {
	f := reflect.ValueOf(held)
	if f.Kind() != reflect.Func {
		return eval.Fixed(f), nil
	}
	signature, isLeaf := s.signature(f.Type())
	switch {
	case !isLeaf:
		return eval.Fixed(f), nil
	case signature.Batch:
		return nil, s.notPart(at, "is a batch leaf")
	}
	return s.leafCall(s.function(f), signature, bareCall(at))
}

// bareCall returns a leaf's name, or a call of it, as a call without arguments.
func bareCall(at ast.Expr) *ast.CallExpr {
	fun := ast.Unparen(at)
	if call, ok := fun.(*ast.CallExpr); ok {
		fun = call.Fun
	}
	return &ast.CallExpr{Fun: fun}
}

func (s *scope) notPart(at ast.Expr, why string) problem {
	s.whole = ast.Unparen(at)
	return new(failf(at, "%s %s, so it cannot be part of an expression", brief(at), why).
		WithFix("make it a whole condition, score or task, or use a leaf that takes one agent"))
}

// constantAs returns a constant as a value of a basic type.
func (s *scope) constantAs(at ast.Expr, t reflect.Type, purpose string) (*eval.Expr, problem) {
	v, p := s.compute(at, &parameter{t: t, purpose: purpose})
	if p != nil {
		return nil, p
	}
	return eval.Fixed(reflect.ValueOf(goValue(v.constant, t))), nil
}

// passed returns the result of assign as an expression of type t.
func passed(v value, t reflect.Type) *eval.Expr {
	if e, ok := v.held.(*eval.Expr); ok {
		return e
	}
	held := reflect.New(t).Elem()
	held.Set(goArgument(v, t))
	return eval.Fixed(held)
}

// goArgument returns a fixed result of assign for a place in Go code, which takes a struct itself rather than its Value.
func goArgument(v value, t reflect.Type) reflect.Value {
	if made, ok := v.held.(adapt.Value); ok && t != valueType && adapt.TypeOf(made) != nil {
		return adapt.Sample(made)
	}
	if v.held == nil {
		return reflect.Zero(t)
	}
	return reflect.ValueOf(v.held)
}

func isFixed(v value) bool {
	_, varies := v.held.(*eval.Expr)
	return !varies
}
