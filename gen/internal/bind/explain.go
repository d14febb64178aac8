package bind

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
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
	p.pos, p.end = typeErr.Pos, blamedEnd(expr, typeErr.Pos, message)

	here := func(node ast.Expr) bool { return node.Pos() == p.pos }
	for node := range ast.Preorder(expr) {
		switch node := node.(type) {
		case *ast.Ident:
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
	}
	return p
}

// blamedEnd returns the end of the largest part of expr that begins at pos and that a message quotes, or else of the smallest.
func blamedEnd(expr ast.Expr, pos token.Pos, message string) (end token.Pos) {
	for node := range ast.Preorder(expr) {
		if part, ok := node.(ast.Expr); ok && part.Pos() == pos {
			if end = endOf(part); strings.Contains(message, types.ExprString(part)) {
				break
			}
		}
	}
	return end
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
		p.fixf("a leaf gets the tree's parameters by itself: write %s alone", selector.Sel.Name).edit(selector.Pos(), selector.End(), selector.Sel.Name)
	case s.hasField(selector.Sel):
		p.fixf("%s", s.throughHeader(selector.Sel.Name))
	case selector.Sel.IsExported():
		p.fixf("if it is a package, import it in this file")
	}
}

func (s *scope) hasMethod(name *ast.Ident) bool {
	if s.params == nil {
		return false
	}
	fn, _ := s.method(name)
	return fn != nil
}

func (s *scope) hasField(name *ast.Ident) bool {
	if s.params == nil {
		return false
	}
	field, _, _ := types.LookupFieldOrMethod(s.params[0], false, s.pkg.Types, name.Name)
	return field != nil
}

func (s *scope) suggestField(p *problem, literal *ast.CompositeLit, t types.Type, element int) {
	pair, keyed := literal.Elts[element].(*ast.KeyValueExpr)
	if !keyed || !is[*types.Struct](t) {
		return
	}
	var known []string
	for field := range t.Underlying().(*types.Struct).Fields() {
		if field.Exported() || field.Pkg() == s.file.pkg.Types {
			known = append(known, field.Name())
		}
	}
	p.message += diag.Suggest(brief(pair.Key), known)
}

// usualImports are the packages that a tree may need though its package's Go does not.
var usualImports = map[string]string{
	"time":      "time",
	"bt":        "github.com/btgen/btgen/runtime/bt",
	"nodes":     "github.com/btgen/btgen/runtime/nodes",
	"behavior3": "github.com/btgen/btgen/runtime/nodes/behavior3",
}

// suggest adds what may have been meant to the problem with a name that is not declared.
func (s *scope) suggest(p *problem, name string, leaf bool) *problem {
	for _, pkg := range s.file.pkg.Types.Imports() {
		if pkg.Name() == name && !leaf {
			return s.addImport(p, pkg.Path())
		}
	}
	if s.params != nil {
		if field, _, _ := types.LookupFieldOrMethod(s.params[0], false, s.pkg.Types, name); field != nil && !leaf {
			return s.fixThroughHeader(p, name)
		}
	}
	if path := usualImports[name]; path != "" && !leaf {
		return s.addImport(p, path)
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
		suggestion = diag.Suggest(name, s.visibleNames())
		s.suggested[p.pos] = suggestion
	}
	p.message += suggestion
	return p
}

// addImport says to import a package, before the first declaration of the file that p is in.
func (s *scope) addImport(p *problem, path string) *problem {
	for source := range s.files {
		if s.files[source] != s.file {
			continue
		}
		at, gap := source.Pos(), "\n\n"
		if source.Tokens[0].Text == "import" {
			at, gap = source.Tokens[0].Pos, "\n"
		} else if k := slices.IndexFunc(source.Comments, func(c syntax.Token) bool { return constraint.IsGoBuild(c.Text) }); k >= 0 {
			at = source.Comments[k].End()
			p.edit(at, at, "\n\nimport "+strconv.Quote(path))
			break
		}
		p.edit(at, at, "import "+strconv.Quote(path)+gap)
	}
	return p.fixf("add import %q to this file", path)
}

// firstParameter returns the name that the tree's first parameter has here, or "".
func (s *scope) firstParameter() string {
	for l := s.locals; l != nil; l = l.outer {
		if s.arguments[l.object].what == treeParameter && l.object.Type() == s.params[0] {
			return l.object.Name()
		}
	}
	return ""
}

// fixThroughHeader is for a problem at the bare name of a member.
func (s *scope) fixThroughHeader(p *problem, member string) *problem {
	if first := s.firstParameter(); first != "" {
		p.edit(p.pos, p.pos+token.Pos(len(member)), first+"."+member)
	}
	return p.fixf("%s", s.throughHeader(member))
}

// throughHeader says how to reach a field, or a method that is no leaf, of the tree's first parameter.
func (s *scope) throughHeader(member string) string {
	if first := s.firstParameter(); first != "" {
		return "write " + first + "." + member
	}
	return fmt.Sprintf("name the parameters in the tree's header, as in (x %s), and write x.%s there; a subtree gets it as an argument", s.spell(s.params[0]), member)
}

func (s *scope) visibleNames() (known []string) {
	for l := s.locals; l != nil; l = l.outer {
		known = append(known, l.object.Name())
	}
	if s.params != nil {
		for method := range types.NewMethodSet(s.params[0]).Methods() {
			if method.Obj().Exported() || method.Obj().Pkg() == s.pkg.Types {
				known = append(known, method.Obj().Name())
			}
		}
	}
	for _, name := range s.file.pkg.Types.Scope().Names() {
		if token.IsIdentifier(name) && s.lookup(name) != nil {
			known = append(known, name)
		}
	}
	return known
}
