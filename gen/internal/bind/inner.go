package bind

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/gen/internal/gocode"
)

// leafIn returns the leaf that a part of an expression names or calls, or nil. Unlike
// callee it lets any name of the package win, since that is what the same text means as Go.
func (s *scope) leafIn(expr ast.Expr) *callee {
	if s.params == nil {
		return nil
	}
	call, _ := expr.(*ast.CallExpr)
	if call != nil {
		expr = ast.Unparen(call.Fun)
	}
	var c *callee
	object := s.named(expr)
	_, builtin := object.(*types.Builtin)
	if fn, ok := object.(*types.Func); ok {
		c = s.newCallee(fn, false, expr, call)
	} else if name, ok := expr.(*ast.Ident); ok && (object == nil || builtin && call == nil) {
		c, _ = s.methodCallee(name, call)
	}
	if c == nil || !c.leaf || c.generic() || s.passesAll(c) {
		return nil
	}
	return c
}

// passesAll reports whether a call gives a function the tree's parameters too, as plain Go does.
func (s *scope) passesAll(c *callee) bool {
	all := parametersOf(c.fn.Signature())
	if c.method || c.written() < len(all.fixed) {
		return false
	}
	if all.variadic == nil {
		return c.written() == len(all.fixed)
	}
	first, p := s.checkPlain(c.call.Args[0])
	return p == nil && types.AssignableTo(first.Type, all.fixed[0].Type())
}

// rewriter copies an expression, with a name that stands for each leaf's call in place of the leaf.
// The syntax is shared between the uses of a subtree, whose leaves differ, and so cannot be edited.
type rewriter struct {
	*scope
	warnOnly bool // the expression is valid Go as it is
	problems *problem
}

// expr rewrites x, in a place that takes a want if that is not nil.
func (r *rewriter) expr(x ast.Expr, want types.Type) ast.Expr {
	if x == nil {
		return nil
	}
	if c := r.leafIn(x); c != nil && !r.staysFunction(c, want) && !r.warnOnly {
		arg, p := r.leafValue(c)
		if r.problems = r.problems.and(p); p != nil {
			return x
		}
		return r.standIn(x, arg)
	}
	switch x := x.(type) {
	case *ast.ParenExpr:
		return &ast.ParenExpr{Lparen: x.Lparen, X: r.expr(x.X, want), Rparen: x.Rparen}
	case *ast.UnaryExpr:
		return &ast.UnaryExpr{OpPos: x.OpPos, Op: x.Op, X: r.expr(x.X, nil)}
	case *ast.StarExpr:
		return &ast.StarExpr{Star: x.Star, X: r.expr(x.X, nil)}
	case *ast.BinaryExpr:
		return &ast.BinaryExpr{X: r.expr(x.X, nil), OpPos: x.OpPos, Op: x.Op, Y: r.expr(x.Y, nil)}
	case *ast.SelectorExpr:
		return &ast.SelectorExpr{X: r.expr(x.X, nil), Sel: x.Sel}
	case *ast.IndexExpr:
		return &ast.IndexExpr{X: r.expr(x.X, nil), Lbrack: x.Lbrack, Index: r.expr(x.Index, nil), Rbrack: x.Rbrack}
	case *ast.TypeAssertExpr:
		return &ast.TypeAssertExpr{X: r.expr(x.X, nil), Lparen: x.Lparen, Type: x.Type, Rparen: x.Rparen}
	case *ast.SliceExpr:
		slice := *x
		slice.X, slice.Low, slice.High, slice.Max = r.expr(x.X, nil), r.expr(x.Low, nil), r.expr(x.High, nil), r.expr(x.Max, nil)
		return &slice
	case *ast.CallExpr:
		return r.call(x)
	case *ast.CompositeLit:
		return r.composite(x, want)
	}
	return x
}

func (r *rewriter) call(x *ast.CallExpr) ast.Expr {
	call := *x
	if _, isFunction := r.named(ast.Unparen(x.Fun)).(*types.Func); !isFunction {
		call.Fun = r.expr(x.Fun, nil)
	}
	fun, p := r.checkPlain(call.Fun)
	call.Args = make([]ast.Expr, len(x.Args))
	for k, arg := range x.Args {
		var want types.Type
		if p == nil {
			want = parameterType(fun, k, x.Ellipsis.IsValid())
		}
		call.Args[k] = r.expr(arg, want)
	}
	return &call
}

// parameterType returns the type that a function or a conversion takes in place k, or nil.
func parameterType(fun *checked, k int, spread bool) types.Type {
	if fun.IsType() {
		return fun.Type
	}
	signature, ok := fun.Type.Underlying().(*types.Signature)
	if !ok {
		return nil
	}
	switch params := parametersOf(signature); {
	case k < len(params.fixed):
		return params.fixed[k].Type()
	case params.variadic != nil && !spread:
		return params.variadic.Type().(*types.Slice).Elem()
	}
	return nil
}

func (r *rewriter) composite(x *ast.CompositeLit, t types.Type) ast.Expr {
	if array, ok := x.Type.(*ast.ArrayType); ok { // [...]T is no type by itself
		if element, p := r.checkPlain(array.Elt); p == nil {
			t = types.NewSlice(element.Type)
		}
	} else if x.Type != nil {
		written, p := r.checkPlain(x.Type)
		if p != nil {
			return x
		}
		t = written.Type
	} else if is[*types.Pointer](t) { // as in []*T{{...}}
		t = t.Underlying().(*types.Pointer).Elem()
	}
	if t == nil {
		return x
	}
	literal := *x
	literal.Elts = make([]ast.Expr, len(x.Elts))
	for k, element := range x.Elts {
		pair, keyed := element.(*ast.KeyValueExpr)
		if !keyed {
			literal.Elts[k] = r.expr(element, elementType(t, k, nil))
			continue
		}
		key := pair.Key
		if mapping, ok := t.Underlying().(*types.Map); ok {
			key = r.expr(key, mapping.Key())
		}
		literal.Elts[k] = &ast.KeyValueExpr{Key: key, Colon: pair.Colon, Value: r.expr(pair.Value, elementType(t, k, pair.Key))}
	}
	return &literal
}

// elementType returns the type of a literal's element, or nil if there is no such field.
func elementType(literal types.Type, k int, key ast.Expr) types.Type {
	switch t := literal.Underlying().(type) {
	case *types.Struct:
		fields := slices.Collect(t.Fields())
		if key != nil {
			k = slices.IndexFunc(fields, func(field *types.Var) bool { return field.Name() == types.ExprString(key) })
		}
		if 0 <= k && k < len(fields) {
			return fields[k].Type()
		}
	case interface{ Elem() types.Type }:
		return t.Elem()
	}
	return nil
}

// staysFunction reports whether a bare leaf stands in a place that takes the function itself.
func (r *rewriter) staysFunction(c *callee, want types.Type) bool {
	if c.call != nil || c.method || want == nil {
		return false
	}
	fits := types.AssignableTo(c.fn.Type(), want)
	if parameter, ok := types.Unalias(want).(*types.TypeParam); ok {
		constraint := parameter.Underlying().(*types.Interface)
		if strings.Contains(constraint.String(), "func(") && !constraint.IsMethodSet() {
			return true
		}
		fits = types.Satisfies(c.fn.Type(), constraint)
	}
	value, _, oneResult := resultsOf(c.fn)
	if !types.IsInterface(want) {
		return fits || is[*types.Signature](want) && !is[*types.Signature](value)
	}
	if fits && oneResult && value != nil && !c.batch {
		r.warn(failf(c.name, "%s is passed as a function here, and is not called", brief(c.name)).
			fixf("write %s() to pass its result", brief(c.name)).edit(c.name.Pos(), c.name.End(), types.ExprString(c.name)+"()"))
	}
	return fits
}

// leafValue returns the call of a leaf that stands inside an expression.
func (s *scope) leafValue(c *callee) (*argument, *problem) {
	value, fallible, ok := resultsOf(c.fn)
	name := c.fn.Name()
	switch {
	case s.onlyWhole(c):
		return nil, s.notWhole(c)
	case !ok:
		return nil, failf(c.name, "%s has more than one result, so it cannot stand inside an expression: found %s", name, s.found(c.fn)).
			fixf("name its value first: x := %s, in a Sequence or a when", usage(c))
	case value == nil:
		return nil, failf(c.name, "%s returns no value, so it cannot stand inside an expression", name).fixf("run it in an act node")
	}
	code, p := s.leafCall(c)
	if p == nil && fallible {
		code, p = s.step(c.name, code, value, &dsl.Operand{Name: name, Fallible: true})
	}
	return &argument{t: value, code: code, exact: true, primary: true, what: leafResult}, p
}

// onlyWhole reports whether a leaf needs more from the tree than one agent.
func (h *header) onlyWhole(c *callee) bool {
	rest := c.rest
	return c.batch || rest.take(h.runtimeType("Task"))
}

func (s *scope) notWhole(c *callee) *problem {
	if c.batch {
		return failf(c.name, "%s is a batch leaf, which can only be a whole condition, score or task", c.fn.Name()).
			fixf("pass what else is needed as its arguments, or write a leaf for one agent")
	}
	return failf(c.name, "%s takes a bt.Task, so it can only be a whole task", c.fn.Name()).fixf("write task(%s)", c.fn.Name())
}

// leafCall returns the code that calls a leaf for one agent.
func (s *scope) leafCall(c *callee) (gocode.Code, *problem) {
	if invalid(c.fn.Signature()) {
		return nil, s.broken(c.name, c.fn.Name(), c.fn)
	}
	bound, p := s.calleeOperand(c)
	if p != nil {
		return nil, p
	}
	if p := s.leafArguments(c, bound); p != nil {
		return nil, p
	}
	return bound.Call(len(s.params) == 2, gocode.Agent), nil
}

// standIn returns a name for go/types that stands for code. It reads as expr does, in messages.
func (s *scope) standIn(expr ast.Expr, arg *argument) *ast.Ident {
	names := s.file.pkg.Types.Scope()
	name := &ast.Ident{NamePos: expr.Pos(), Name: brief(expr) + serialMark + strconv.Itoa(names.Len()) + serialMark}
	object := types.NewVar(token.NoPos, s.file.pkg.Types, name.Name, arg.t)
	names.Insert(object)
	s.arguments[object] = arg
	return name
}
