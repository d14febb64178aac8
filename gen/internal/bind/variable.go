package bind

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/gen/internal/gocode"
)

// Declare implements [dsl.Scope].
func (s *scope) Declare(v *dsl.Variable) dsl.Scope {
	inner := &scope{header: s.header, block: s.file.newBlock(), file: s.file, locals: s.locals}
	t := v.Type.Ref.(*gocode.DataType).Type
	inner.declare(types.NewVar(token.NoPos, s.file.pkg.Types, v.Name, t),
		&argument{t: t, code: gocode.Code{{Variable: v}}, exact: true, primary: true, what: variable})
	return inner
}

// bindData binds what follows a ":=" in a Sequence or a when.
func (s *scope) bindData(role dsl.Role, expr ast.Expr) (*dsl.Operand, *problem) {
	results, code, p := s.results(expr, role == dsl.FoundRole)
	if p != nil {
		return nil, p
	}
	operand := &dsl.Operand{Result: dsl.Data, Ref: &gocode.Operand{Code: code}}
	if len(results) == 2 {
		operand.Fallible = isError(results[1])
		operand.Optional = types.Identical(results[1], types.Typ[types.Bool])
	}
	switch decides := operand.Fallible || operand.Optional; {
	case len(results) == 0 || len(results) == 1 && isError(results[0]) && s.leafIn(expr) != nil:
		return nil, failf(expr, "%s returns no value", brief(expr)).fixf("run it with act(%s), and declare no variable", brief(expr))
	case len(results) > 1 && !decides:
		return nil, failf(expr, "%s does not fit as a variable's value: its results are %s", brief(expr), s.spellResults(results)).
			fixf("want one value, which may be a struct, and then a bool or an error if it can fail")
	case role == dsl.FoundRole && !decides:
		return nil, failf(expr, "%s gives only a %s, so the when has nothing to pass or fail on", brief(expr), s.spell(results[0])).
			fixf("return (%s, bool), or declare the variable in a Sequence in the branch", s.spell(results[0]))
	}
	operand.Type, p = s.dataType(expr, results[0])
	return operand, p.and(s.noTreeInItself(expr, results[0]))
}

// results returns the types that an expression gives. With commaOK, one such as m[k] gives two.
func (s *scope) results(expr ast.Expr, commaOK bool) (results []types.Type, code gocode.Code, p *problem) {
	members := func(tuple *types.Tuple) (list []types.Type) {
		for v := range tuple.Variables() {
			list = append(list, v.Type())
		}
		return list
	}
	if c := s.leafIn(expr); c != nil {
		if s.onlyWhole(c) {
			return nil, nil, s.notWhole(c)
		}
		code, p = s.leafCall(c)
		return members(c.fn.Signature().Results()), code, p
	}
	x, p := s.check(expr)
	if p != nil {
		return nil, nil, p
	}
	switch tuple, several := x.Type.(*types.Tuple); {
	case x.IsVoid():
	case several:
		results = members(tuple)
	case !x.IsValue() || x.IsNil():
		return nil, nil, failf(expr, "%s is not a value with a type", brief(expr)).fixf("write one that has, such as T{} or (*T)(nil)")
	default:
		results = []types.Type{types.Default(x.Type)}
		if _, p := s.assignTo(x.expr, results[0], "a variable's value"); p != nil {
			return nil, nil, p
		}
		if commaOK && x.HasOk() {
			results = append(results, types.Typ[types.Bool])
		}
	}
	code, p = s.code(x)
	return results, code, p
}

func isError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

// bindList binds what a ForEach goes through.
func (s *scope) bindList(expr ast.Expr) (operand *dsl.Operand, p *problem) {
	x, p := s.check(expr)
	if p != nil {
		return nil, p
	}
	t := types.Default(x.Type)
	basic, _ := t.Underlying().(*types.Basic)
	switch {
	case !x.IsValue():
	case basic != nil && (basic.Info()&types.IsInteger != 0 || x.isUntypedNumber()):
		if x.isUntypedNumber() {
			t = types.Typ[types.Int]
		}
		if operand, p = s.bindValue(dsl.CountRole, x); p == nil {
			operand.Type, p = s.dataType(expr, t)
		}
		return operand, p
	case is[*types.Slice](t) || is[*types.Array](t):
		return s.bindElements(x)
	}
	p = failf(expr, "ForEach cannot go through %s: it %s", brief(expr), s.describe(x)).fixf("want a slice, an array or an integer")
	if is[*types.Map](t) {
		p.fix += "; a map has no order, so return its sorted keys from a leaf"
	}
	return nil, p
}

func (s *scope) bindElements(x *checked) (*dsl.Operand, *problem) {
	code, p := s.code(x)
	if p == nil && is[*types.Array](x.Type) { // only one in a variable can be sliced
		code, p = s.step(x.expr, code, x.Type, &dsl.Operand{})
		code = gocode.Join(code, gocode.Raw("[:]"))
	}
	if p != nil {
		return nil, p
	}
	element := x.Type.Underlying().(interface{ Elem() types.Type }).Elem()
	list, p := s.dataType(x.expr, types.NewSlice(element))
	if p != nil {
		return nil, p
	}
	list.Elem, p = s.dataType(x.expr, element)
	return &dsl.Operand{Result: dsl.List, Type: list, Ref: &gocode.Operand{Code: code}}, p.and(s.noTreeInItself(x.expr, element))
}

func (s *scope) noTreeInItself(at ast.Expr, t types.Type) *problem {
	v := &structValue{header: s.header, at: at, t: t, noun: "a variable's value", onlyTrees: true, seen: map[fieldVisit]bool{}}
	v.fields(t, inside)
	return v.problems
}
