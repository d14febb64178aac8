package bind

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/btgen/btgen/dsl/diag"
)

// explain turns an error of go/types into a problem, in the tree's terms where they say more.
func (s *scope) explain(expr ast.Expr, info *types.Info, err error) *problem {
	typeErr, ok := errors.AsType[types.Error](err)
	if !ok {
		return failf(expr, "%v", err)
	}
	message, _, _ := strings.Cut(typeErr.Msg, "\n")
	p := failf(expr, "%s", message)
	if typeErr.Pos < expr.Pos() || typeErr.Pos > expr.End() {
		return p
	}
	p.pos = typeErr.Pos

	here := func(node ast.Expr) bool { return node.Pos() == p.pos }
	for node := range ast.Preorder(expr) {
		var named ast.Expr
		switch node := node.(type) {
		case *ast.CallExpr:
			if node.Rparen == p.pos || slices.ContainsFunc(node.Args, here) {
				named = node
			}
		case *ast.Ident:
			if here(node) && !strings.Contains(message, "."+node.Name) && !strings.Contains(message, "field") {
				named = node
			}
			if here(node) && message == "undefined: "+node.Name {
				s.suggest(p, node.Name, false)
			}
		case *ast.SelectorExpr:
			s.explainSelector(p, node)
		case *ast.CompositeLit:
			if at := slices.IndexFunc(node.Elts, here); at >= 0 && strings.HasPrefix(message, "unknown field ") {
				s.suggestField(p, node, info.TypeOf(node.Type), at)
			}
		}
		if c, _ := s.callee(named); c != nil && c.leaf {
			return failf(c.name, "%s is a leaf, which cannot stand inside an expression or be an argument", c.fn.Name()).
				fixf("write a leaf that calls it and does the rest")
		}
	}
	return p
}

func (s *scope) explainSelector(p *problem, selector *ast.SelectorExpr) {
	if !strings.HasPrefix(p.message, "undefined: ") {
		return
	}
	switch pkg, isPackage := s.named(selector.X).(*types.PkgName); {
	case isPackage && selector.Sel.Pos() == p.pos:
		unexported := func(name string) bool { return !token.IsExported(name) }
		p.message += diag.Suggest(selector.Sel.Name, slices.DeleteFunc(pkg.Imported().Scope().Names(), unexported))
	case p.message != "undefined: "+brief(selector.X) || selector.Pos() != p.pos:
	case s.hasMethod(selector.Sel):
		p.fixf("the tree's parameters have no names: write %s alone", selector.Sel.Name)
	case selector.Sel.IsExported():
		p.fixf("if it is a package, import it in this file")
	}
}

func (h *header) hasMethod(name *ast.Ident) bool {
	if h.params == nil {
		return false
	}
	fn, _ := h.method(name)
	return fn != nil
}

func (s *scope) suggestField(p *problem, literal *ast.CompositeLit, t types.Type, element int) {
	pair, keyed := literal.Elts[element].(*ast.KeyValueExpr)
	if !keyed || !is[*types.Struct](t) {
		return
	}
	var known []string
	for field := range t.Underlying().(*types.Struct).Fields() {
		if field.Exported() || field.Pkg() == s.pkg.Types {
			known = append(known, field.Name())
		}
	}
	p.message += diag.Suggest(brief(pair.Key), known)
}

// suggest adds what may have been meant to the problem with a name that is not declared.
func (s *scope) suggest(p *problem, name string, leaf bool) *problem {
	for _, pkg := range s.pkg.Types.Imports() {
		if pkg.Name() == name && !leaf {
			return p.fixf("add import %q to this file", pkg.Path())
		}
	}
	if s.params != nil {
		if field, _, _ := types.LookupFieldOrMethod(s.params[0], false, s.pkg.Types, name); field != nil && !leaf && !is[*types.Signature](field.Type()) {
			return p.fixf("a tree cannot read the fields of %s: write a leaf that does", s.spell(s.params[0]))
		}
	}
	switch file, test := s.pkg.Elsewhere(name); {
	case test:
		return p.fixf("it is declared in %s, which only the trees of a _test.bt file can use", file)
	case file != "":
		return p.fixf("it is declared in %s, which is not in this build: choose one with --tags, --goos or --goarch", file)
	case p.fix != "":
		return p
	}
	// Each search reads the whole package, so there are no more of them than errors are shown.
	suggestion, done := s.suggested[p.pos]
	if !done && len(s.suggested) < diag.Max {
		suggestion = diag.Suggest(name, s.visibleNames(leaf))
		s.suggested[p.pos] = suggestion
	}
	p.message += suggestion
	return p
}

func (s *scope) visibleNames(leaf bool) (known []string) {
	for object := range s.arguments {
		known = append(known, object.Name())
	}
	if leaf {
		for method := range types.NewMethodSet(s.params[0]).Methods() {
			if method.Obj().Exported() || method.Obj().Pkg() == s.pkg.Types {
				known = append(known, method.Obj().Name())
			}
		}
	}
	for _, name := range s.pkg.Types.Scope().Names() {
		if token.IsIdentifier(name) && s.lookup(name) != nil {
			known = append(known, name)
		}
	}
	return known
}
