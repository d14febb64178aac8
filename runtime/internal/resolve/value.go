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
	"github.com/btgen/btgen/runtime/internal/eval"
)

// value is what an expression stands for.
type value struct {
	constant constant.Value // nil unless it is one
	typ      types.Type     // of the constant
	// held is the Go value of what is no constant, or has been assigned. For what is not known until a tick,
	// it is an *eval.Expr or an adapt.BatchCall.
	held any

	header   bool // it is the world or the agent
	method   bool // it is a leaf that Go would not know by this name, and so is always called as a leaf
	deferred bool // it is a parameter whose argument can only be a whole operand
}

func (v value) is(info types.BasicInfo) bool {
	return v.typ.Underlying().(*types.Basic).Info()&info != 0
}

func (s *scope) evaluate(at ast.Expr) (value, problem) {
	v, p := s.evaluateBare(ast.Unparen(at))
	if e, ok := v.held.(*eval.Expr); ok && p == nil && e.Size > maxParts {
		return v, failf(at, "with its arguments in place, this expression has more than %d parts", maxParts)
	}
	return v, p
}

// An argument that is passed from subtree to subtree can double at each.
const (
	maxParts       = 16 << 10
	maxPartsInLoad = 4 << 20
)

// spend counts the parts of an operand.
func (b *binder) spend(e *eval.Expr, at ast.Expr) problem {
	if b.parts += e.Size; b.parts > maxPartsInLoad {
		return failf(at, "with their arguments in place, the expressions have more than %d parts in all", maxPartsInLoad)
	}
	return nil
}

func (s *scope) evaluateBare(at ast.Expr) (value, problem) {
	if v, ok := s.lookUp(s.nameOf(at)); ok {
		return s.named(v, at)
	}
	if s.isConstant(at) {
		return s.compute(at, nil)
	}
	switch at := at.(type) {
	case *ast.CallExpr:
		return s.call(at)
	case *ast.CompositeLit:
		return s.literal(at, nil)
	case *ast.SelectorExpr:
		return computed(s.selector(at))
	case *ast.IndexExpr:
		return computed(s.index(at, false))
	case *ast.SliceExpr:
		return computed(s.slice(at))
	case *ast.TypeAssertExpr:
		return computed(s.assertion(at, false))
	case *ast.StarExpr:
		return computed(s.dereference(at))
	case *ast.UnaryExpr:
		return computed(s.unary(at))
	case *ast.BinaryExpr:
		return computed(s.binary(at))
	}
	return value{}, new(failf(at, "a loaded tree cannot evaluate %s", brief(at)).WithFix("register a leaf that does"))
}

func computed(e *eval.Expr, p problem) (value, problem) { return value{held: e}, p }

// named returns what a name stands for by itself.
func (s *scope) named(v value, at ast.Expr) (value, problem) {
	_, takesArg := v.held.(adapt.ArgLeaf)
	switch {
	case v.header && !s.trusted:
		return v, untrusted(at, "the names in its header")
	case isOverloads(v.held) && len(v.held.(Overloads)) == 1:
		return value{held: eval.Fixed(reflect.ValueOf(v.held.(Overloads)[0]))}, nil
	case isOverloads(v.held):
		return v, failf(at, "%s is generic, and needs its type arguments", brief(at))
	case v.deferred:
		return v, s.notPart(at, "stands for a batch leaf or a leaf that takes a bt.Task")
	case takesArg || s.isFactory(v.held):
		return s.callRegistered(v, &ast.CallExpr{Fun: at})
	}
	return v, nil
}

func notExpression(at ast.Expr) problem {
	return failf(at, "%s (type) is not an expression", brief(at))
}

// parameter is a place that takes a value: a parameter of a subtree or a function, or a field.
type parameter struct {
	t       reflect.Type
	name    string // "recoil of fight"
	purpose string // "argument to fight"
}

var nillable = []reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map, reflect.Chan, reflect.Func, reflect.Interface}

// assign returns an expression as a value that holds a target.t, an *eval.Expr of that type, or a struct of it as an adapt.Value.
func (s *scope) assign(at ast.Expr, target parameter) (value, problem) {
	v, p := s.element(at, target.t)
	if p != nil {
		return v, p
	}
	return s.assignValue(v, at, target)
}

// element is evaluate for a place of type t, where a literal inside another may leave out its type.
func (s *scope) element(at ast.Expr, t reflect.Type) (value, problem) {
	if literal, ok := at.(*ast.CompositeLit); ok && literal.Type == nil {
		return s.literal(literal, t)
	}
	if eval.IsInteger(t) && s.isUntypedShift(at) {
		return computed(s.numberAs(at, t))
	}
	return s.evaluate(at)
}

func (s *scope) assignValue(v value, expr ast.Expr, target parameter) (value, problem) {
	if _, isType := v.held.(reflect.Type); isType {
		return v, notExpression(expr)
	}
	if s.varies(v, expr, target.t) {
		return computed(s.assignVarying(v, expr, target))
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
	case target.t == durationType && !s.anyUnit && v.is(types.IsUntyped) && v.is(types.IsNumeric):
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

// constantValue binds a constant that gives a variable its value, or a ForEach its count.
func (s *scope) constantValue(role dsl.Role, v value, at ast.Expr) (*dsl.Operand, problem) {
	e, p := s.single(v, at)
	if p != nil {
		return nil, p
	}
	op, p := s.operand(role, brief(at), e)
	if p != nil || role != dsl.ListRole {
		return op, placed(at, p)
	}
	count, bad := units.Count(v.constant)
	if bad != nil {
		return nil, unitProblem(at, bad)
	}
	op.Const, op.Count = true, count
	return op, nil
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
	case role == dsl.WeightRole && isNumber:
		weight, _ := constant.Float64Val(constant.ToFloat(v.constant))
		return weight, nil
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
