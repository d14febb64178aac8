package bind

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/gen/internal/gocode"
	"github.com/btgen/btgen/internal/units"
)

// bindValue binds a plain Go expression.
func (s *scope) bindValue(role dsl.Role, x *checked) (*dsl.Operand, *problem) {
	f := forms[role]
	var t types.Type
	switch {
	case x.IsValue() && role == dsl.CustomRole && s.isBehavior(x):
		return s.bindBehavior(x)
	case (x.IsValue() || x.IsType()) && holdsStruct[role] && is[*types.Struct](x.Type):
		return s.bindStruct(role, x)
	case x.IsValue():
		t = x.Type
	case !x.IsVoid():
		return nil, s.wrongValue(role, x)
	}

	r, fits := s.read(f, t)
	operand := &dsl.Operand{Result: r.kind, Const: x.Value != nil}
	number := x.isUntypedNumber()
	var bad *units.Problem
	switch {
	case role == dsl.CountRole && r.kind == dsl.Duration:
		bad = units.DurationAsCount()
	case role == dsl.CountRole && operand.Const && (fits || r.kind == dsl.Float):
		operand.Result = dsl.Integer
		operand.Count, bad = units.Count(x.Value)
	case (role == dsl.ScoreRole || role == dsl.WeightRole) && number && operand.Const:
		operand.Result = dsl.Float
		if _, p := s.assignTo(x.expr, types.Typ[types.Float64], f.noun); p != nil {
			return nil, p
		}
	case !fits:
		return nil, s.wrongValue(role, x)
	case role == dsl.LengthRole && operand.Const && r.kind == dsl.Duration:
		operand.Length, bad = units.Nanoseconds(x.Value)
	case role == dsl.LengthRole && operand.Const:
		operand.Length, bad = units.Seconds(x.Value)
	}
	if bad != nil {
		return nil, unitProblem(x.expr, bad)
	}

	var shown [2]gocode.Showing
	if role == dsl.ConditionRole {
		shown = s.shownSides(x)
		operand.Compares = shown[0] != "" || shown[1] != ""
	}
	code, p := s.code(x)
	if p == nil && number && !operand.Const { // a shift such as 1 << n, whose type would depend on where it lands
		_, p = s.assignTo(x.expr, types.Default(x.Type), f.noun)
		code = gocode.Join(gocode.Raw("int("), code, gocode.Raw(")"))
	}
	if p != nil {
		return nil, p
	}
	if call, ok := x.expr.(*ast.CallExpr); ok && s.named(ast.Unparen(call.Fun)) == types.Universe.Lookup("panic") {
		code = gocode.Join(gocode.Raw("func() { "), code, gocode.Raw(" }()")) // or go vet finds our next line unreachable
	}
	bound := &gocode.Operand{Code: code, Convert: r.convert, Unsigned: r.unsigned, Shown: shown}
	if operand.Ref = bound; operand.Const && (role == dsl.LengthRole || role == dsl.CountRole) {
		s.nameAmount(role, x, operand, bound)
	}
	return operand, nil
}

var holdsStruct = map[dsl.Role]bool{dsl.TaskRole: true, dsl.StateRole: true, dsl.CustomRole: true}

// describe says what an expression is, to follow "it".
func (s *scope) describe(x *checked) string {
	switch {
	case x.IsVoid():
		return "returns nothing"
	case x.IsType():
		return "is a type"
	case x.IsBuiltin():
		return "is a built-in function"
	}
	return "has type " + s.spell(types.Default(x.Type))
}

func (s *scope) wrongValue(role dsl.Role, x *checked) *problem {
	f := forms[role]
	p := failf(x.expr, "%s does not fit as %s: it %s", brief(x.expr), f.noun, s.describe(x)).fixf("want %s", f.values)
	if f.results != nil {
		p.fix += ", or a leaf"
	}
	switch t := x.Type.Underlying().(type) {
	case *types.Pointer:
		if holdsStruct[role] && is[*types.Struct](t.Elem()) {
			p.fixf("the tree keeps the struct in the agent's state, so give it a %s, not a pointer", s.spell(t.Elem()))
		}
	case *types.Signature:
		if x.IsValue() && !x.IsBuiltin() {
			p.fixf("a leaf is a declared function or method, not a value of function type")
		}
	case *types.Basic:
		if literal, ok := x.expr.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			p.fixf("remove the quotes").edit(literal.Pos(), literal.End(), literal.Value[1:len(literal.Value)-1])
		}
		if role == dsl.LengthRole && t.Kind() == types.Int64 {
			p.fixf("its unit is unknown, so convert it to time.Duration, or to float64 if it is in seconds")
		}
	}
	return p
}

func (x *checked) isUntypedNumber() bool {
	basic, ok := x.Type.(*types.Basic)
	return ok && basic.Info()&types.IsUntyped != 0 && basic.Info()&types.IsNumeric != 0
}

func (h *header) behavior() types.Type {
	world := h.runtimeType("NoWorld")
	if len(h.params) == 2 {
		world = h.params[0]
	}
	// Unvalidated, it cannot fail.
	t, _ := types.Instantiate(nil, h.runtimeType("Behavior"), []types.Type{types.Unalias(world), h.params[len(h.params)-1]}, false)
	return t
}

func (h *header) isBehavior(x *checked) bool {
	return !x.IsNil() && types.AssignableTo(x.Type, h.behavior())
}

func (s *scope) bindBehavior(x *checked) (*dsl.Operand, *problem) {
	code, p := s.code(x)
	if p != nil {
		return nil, p
	}
	if want := s.behavior(); !types.Identical(x.Type, want) {
		name, p := s.typeCode(x.expr, want)
		if p != nil {
			return nil, p
		}
		code = gocode.Join(name, gocode.Raw("("), code, gocode.Raw(")"))
	}
	return &dsl.Operand{Result: dsl.Behavior, Ref: &gocode.Operand{Code: code}}, nil
}

// Constant implements [dsl.Scope].
func (s *scope) Constant(expr ast.Expr) constant.Value {
	x, p := s.checkPlain(expr)
	if p != nil {
		return nil
	}
	s.requireValue(x)
	return x.Value
}
