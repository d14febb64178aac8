package resolve

import (
	"go/ast"
	"go/constant"
	"go/types"
	"reflect"
	"slices"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/internal/units"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/adapt"
)

// value is what an expression stands for.
type value struct {
	constant constant.Value // nil unless it is one
	typ      types.Type     // of the constant
	held     any            // the Go value of what is no constant, or has been assigned
}

func (v value) is(info types.BasicInfo) bool {
	return v.typ.Underlying().(*types.Basic).Info()&info != 0
}

func (s *scope) evaluate(expr ast.Expr) (value, problem) {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident, *ast.SelectorExpr:
		if v, ok := s.lookUp(s.nameOf(expr)); ok {
			if isMaker(v.held) {
				return s.call(v.held, &ast.CallExpr{Fun: expr})
			}
			return v, nil
		}
	case *ast.CallExpr:
		if v, _ := s.lookUp(s.nameOf(ast.Unparen(expr.Fun))); isFunction(v.held) {
			return s.call(v.held, expr)
		}
	case *ast.CompositeLit:
		return s.literal(expr)
	}
	return s.compute(expr, nil)
}

// parameter is a place that takes a value: a parameter of a subtree or a function, or a field.
type parameter struct {
	t       reflect.Type
	name    string // "recoil of fight"
	purpose string // "argument to fight"
}

var nillable = []reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map, reflect.Chan, reflect.Func, reflect.Interface}

// assign returns expr as a value that holds a target.t, or else a struct of that type as an adapt.Value.
func (s *scope) assign(expr ast.Expr, target parameter) (value, problem) {
	v, p := s.evaluate(expr)
	if p != nil {
		return v, p
	}
	if _, isType := v.held.(reflect.Type); isType {
		return v, failf(expr, "%s (type) is not an expression", brief(expr))
	}
	found := reflect.TypeOf(v.held)
	if made, ok := v.held.(adapt.Value); ok && target.t != found {
		found = adapt.TypeOf(made)
	}
	if v.constant != nil && target.t.Kind() == reflect.Interface {
		if own := s.goType(types.Default(v.typ)); own != nil && own.Implements(target.t) {
			target.t = own
		}
	}
	switch {
	case v.constant != nil && s.basic(target.t) != nil:
		return s.assignConstant(expr, v, target)
	case v.constant != nil:
		return v, failf(expr, "cannot use %s (%s constant) as %v value in %s", brief(expr), v.typ, target.t, target.purpose)
	case found == nil && slices.Contains(nillable, target.t.Kind()):
		return value{held: reflect.Zero(target.t).Interface()}, nil
	case found == nil:
		return v, failf(expr, "cannot use nil as %v value in %s", target.t, target.purpose)
	case !found.AssignableTo(target.t):
		return v, failf(expr, "cannot use %s (value of type %v) as %v value in %s", brief(expr), found, target.t, target.purpose)
	}
	return v, nil
}

func (s *scope) assignConstant(expr ast.Expr, v value, target parameter) (value, problem) {
	var bad *units.Problem
	switch to := (value{typ: s.basic(target.t)}); {
	case target.t == durationType && v.is(types.IsUntyped) && v.is(types.IsNumeric):
		bad = units.BareNumber(v.constant, target.name)
	case target.t != durationType && to.is(types.IsNumeric) && v.typ == s.basic(durationType):
		bad = units.DurationAsNumber(v.constant, target.name, target.t.String())
	}
	if bad != nil {
		return v, unitProblem(expr, bad)
	}
	v, p := s.compute(expr, &target)
	if p == nil {
		v.typ, v.held = s.basic(target.t), goValue(v.constant, target.t)
	}
	return v, p
}

func unitProblem(at ast.Expr, bad *units.Problem) problem {
	if bad == nil {
		return nil
	}
	return &diag.Diagnostic{Pos: at.Pos(), Message: bad.Message, Fix: bad.Fix}
}

// amount returns a constant as the Go value that package adapt takes for a role.
func (s *scope) amount(role dsl.Role, v value, expr ast.Expr) (any, problem) {
	isDuration, statusType := v.typ == s.basic(durationType), reflect.TypeFor[bt.Status]()
	isStatus := v.typ == s.basic(statusType)
	isNumber := v.is(types.IsInteger|types.IsFloat) && !isDuration && !isStatus
	// A type may be defined from time.Duration, and nanoseconds must not pass as seconds.
	unitless := v.typ.Underlying() == types.Typ[types.Int64] && v.typ != v.typ.Underlying()
	switch {
	case role == dsl.LengthRole && isDuration:
		length, bad := units.Nanoseconds(v.constant)
		return length, unitProblem(expr, bad)
	case role == dsl.LengthRole && isNumber && !unitless:
		length, bad := units.Seconds(v.constant)
		return length, unitProblem(expr, bad)
	case role == dsl.CountRole && isDuration:
		return nil, unitProblem(expr, units.DurationAsCount())
	case role == dsl.CountRole && isNumber:
		count, bad := units.Count(v.constant)
		return count, unitProblem(expr, bad)
	case role == dsl.ScoreRole && isNumber && v.is(types.IsUntyped):
		score, p := s.assignConstant(expr, v, parameter{t: reflect.TypeFor[float64](), purpose: "a score"})
		return score.held, p
	case role == dsl.ScoreRole && v.is(types.IsFloat):
		return goValue(v.constant, reflect.TypeFor[float64]()), nil
	case role == dsl.TaskRole && isStatus:
		return goValue(v.constant, statusType), nil
	case v.is(types.IsBoolean):
		return constant.BoolVal(v.constant), nil
	}
	return nil, placed(expr, adapt.Misfit(role, brief(expr), "it has type "+types.Default(v.typ).String()))
}
