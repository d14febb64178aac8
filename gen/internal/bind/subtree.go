package bind

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/gen/internal/gocode"
)

// Enter implements [dsl.Scope].
func (s *scope) Enter(source *syntax.File, subtree *syntax.Subtree, args []ast.Expr, report dsl.Report) dsl.Scope {
	s.report = report
	top := s.top(source)
	if top.inLibrary() && gocode.Importable(top.file.pkg.Path, s.pkg.Path) {
		s.source.keep(top.file.pkg.Path)
	}
	if len(args) == 0 {
		return top
	}
	inner := &scope{header: s.header, block: top.file.newBlock(), file: top.file}
	var problems *problem
	for _, field := range subtree.Params.List {
		t, typeName, p := top.typeOf(field.Type)
		written := args[:len(field.Names)]
		if args = args[len(written):]; p != nil {
			problems = problems.and(p)
			continue
		}
		switch field.Type.(type) {
		case *ast.StarExpr, *ast.FuncType, *ast.ChanType:
			typeName = parenthesized(typeName) // as a conversion needs
		}
		for k, name := range field.Names {
			param := types.NewParam(name.Pos(), top.file.pkg.Types, name.Name, t)
			var arg *argument
			if value := subtree.Defaults[name]; value != nil {
				arg, p = top.defaultArgument(value, param, subtree.Name.Name)
			}
			if written[k] != nil && p == nil {
				arg, p = s.subtreeArgument(written[k], param, subtree.Name.Name)
			}
			if problems = problems.and(p); p == nil {
				arg.name, arg.what = typeName, parameter
				inner.declare(param, arg)
			}
			p = nil
		}
	}
	if problems.report(report) {
		return nil
	}
	return inner
}

func (s *scope) defaultArgument(expr ast.Expr, param *types.Var, owner string) (*argument, *problem) {
	x, p := s.checkFor(expr, param.Type())
	if p != nil {
		return nil, p
	}
	if x.Value == nil && !x.IsNil() {
		return nil, failf(expr, "the default of %s must be a constant, and %s is not", param.Name(), brief(expr)).
			fixf("remove the default, and give the argument at each use")
	}
	return s.assign(expr, param, owner)
}

func (s *scope) subtreeArgument(expr ast.Expr, param *types.Var, owner string) (*argument, *problem) {
	t := param.Type()
	var role dsl.Role
	switch {
	case hasInfo(t, types.IsBoolean):
		role = dsl.ConditionRole
	case hasInfo(t, types.IsFloat):
		role = dsl.ScoreRole
	case types.Identical(t, s.runtimeType("Status")):
		role = dsl.TaskRole
	}
	terms, deferred := []ast.Expr{ast.Unparen(expr)}, false
	if role == dsl.ConditionRole {
		terms = addTerms(nil, expr)
	}
	for _, term := range terms {
		c := s.leafIn(term)
		deferred = deferred || c != nil && s.onlyWhole(c) || s.deferredAs(term, t)
	}
	if role == 0 || !deferred {
		return s.assign(expr, param, owner)
	}
	var problems *problem
	for _, term := range terms {
		if !s.deferredAs(term, t) {
			_, p := s.bind(role, term)
			problems = problems.and(p)
		}
	}
	return &argument{t: t, deferred: expr}, problems
}

// addTerms takes a condition apart at its !, && and ||.
func addTerms(terms []ast.Expr, expr ast.Expr) []ast.Expr {
	switch x := ast.Unparen(expr).(type) {
	case *ast.UnaryExpr:
		if x.Op == token.NOT {
			return addTerms(terms, x.X)
		}
	case *ast.BinaryExpr:
		if x.Op == token.LAND || x.Op == token.LOR {
			return addTerms(addTerms(terms, x.X), x.Y)
		}
	}
	return append(terms, ast.Unparen(expr))
}

// deferredAs reports whether expr is a deferred parameter of type t.
func (s *scope) deferredAs(expr ast.Expr, t types.Type) bool {
	name, ok := expr.(*ast.Ident)
	return ok && s.Deferred(name.Name) && types.Identical(s.lookup(name.Name).Type(), t)
}

// Deferred implements [dsl.Scope].
func (s *scope) Deferred(parameter string) bool {
	arg := s.arguments[s.lookup(parameter)]
	return arg != nil && arg.deferred != nil
}
