package bind

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/gen/internal/emit"
	"github.com/btgen/btgen/gen/internal/gocode"
	"github.com/btgen/btgen/internal/leafform"
)

// scope is the dsl.Scope of a tree's body, or of a subtree's at one use.
type scope struct {
	*header
	block
	file      *file
	arguments map[types.Object]*argument // by parameter
}

// top returns a scope without parameters.
func (h *header) top(source *syntax.File) *scope {
	f := h.files[source]
	return &scope{header: h, block: f.top, file: f}
}

func (s *scope) lookup(name string) types.Object {
	if _, object := s.names.LookupParent(name, token.NoPos); object != nil && !s.hidden(object) {
		return object
	}
	return nil
}

// Bind implements [dsl.Scope].
func (s *scope) Bind(role dsl.Role, expr ast.Expr, report dsl.Report) *dsl.Operand {
	operand, p := s.bind(role, ast.Unparen(expr))
	if p.report(report) {
		return nil
	}
	if pkg, ok := s.lookup(leafform.Qualifier(expr)).(*types.PkgName); ok {
		operand.Package = pkg.Imported().Path()
	}
	return operand
}

func (s *scope) bind(role dsl.Role, expr ast.Expr) (*dsl.Operand, *problem) {
	f := forms[role]
	c, p := s.callee(expr)
	switch {
	case p != nil:
		return nil, p
	case c != nil && c.leaf:
		return s.bindLeaf(f, c)
	case c != nil && (c.method || c.call == nil):
		return nil, s.misfit(f, c)
	case c == nil:
		if p := s.unknownLeaf(role, expr); p != nil {
			return nil, p
		}
	}
	x, p := s.check(expr)
	switch {
	case p == nil:
		return s.bindValue(role, x)
	case c != nil && s.meantAsLeaf(c):
		return nil, s.misfit(f, c)
	}
	return nil, p
}

// unknownLeaf reports a name, or a call of one, that means nothing.
func (s *scope) unknownLeaf(role dsl.Role, expr ast.Expr) *problem {
	if call, ok := expr.(*ast.CallExpr); ok {
		expr = call.Fun
	}
	name, ok := expr.(*ast.Ident)
	if !ok || s.lookup(name.Name) != nil {
		return nil
	}
	if len(s.params) == 2 {
		world, agent := s.spell(s.params[0]), s.spell(s.params[1])
		member, _, _ := types.LookupFieldOrMethod(s.params[1], true, s.pkg.Types, name.Name)
		if _, isMethod := member.(*types.Func); isMethod {
			return failf(name, "%s is a method of the agent %s, but leaves are methods of the header's first type", name.Name, agent).
				fixf("write func %s(%s, %s), or put %s first if it is the world", name.Name, world, agent, agent)
		}
	}
	what := "leaf"
	if role == dsl.LengthRole || role == dsl.CountRole || role == dsl.StateRole || role == dsl.CustomRole {
		what = "name"
	}
	return s.suggest(failf(name, "unknown %s %q", what, name.Name), name.Name, true)
}

// Kind implements [dsl.Scope].
func (s *scope) Kind(source *syntax.File, kinds *syntax.Kinds, index int, at ast.Expr, report dsl.Report) (leaf, value *dsl.Operand) {
	name := kinds.Name.Name
	declared, ok := s.pkg.Types.Scope().Lookup(name).(*types.TypeName)
	if !ok {
		failf(at, "the kinds %s have no type, since that name is taken", name).report(report)
		return nil, nil
	}
	f := form{noun: "the leaf of kinds " + name, results: []dsl.Result{dsl.Integer}, spelled: []string{name}, batch: true, exact: declared.Type()}
	top, expr := s.top(source), ast.Unparen(kinds.Leaf)
	c, p := top.callee(expr)
	switch {
	case p != nil:
	case c != nil && c.leaf:
		leaf, p = top.bindLeaf(f, c)
	case c != nil:
		p = top.misfit(f, c)
	default:
		if p = top.unknownLeaf(dsl.ConditionRole, expr); p == nil {
			p = failf(expr, "%s is not a leaf", brief(expr)).fixf("%s", s.fitting(f, "kindOf", false))
		}
	}
	if p.report(report, diag.Note{Pos: at.Pos(), Message: "asked for here"}) {
		return nil, nil
	}
	constant := &gocode.Operand{Code: gocode.Raw(emit.KindConst(name, kinds.Names[index].Name)), Convert: true}
	return leaf, &dsl.Operand{Result: dsl.Integer, Const: true, Count: int64(index), Ref: constant}
}

// Enter implements [dsl.Scope].
func (s *scope) Enter(source *syntax.File, subtree *syntax.Subtree, args []ast.Expr, report dsl.Report) dsl.Scope {
	top := s.top(source)
	if len(args) == 0 {
		return top
	}
	inner := &scope{header: s.header, block: top.file.newBlock(), file: top.file, arguments: map[types.Object]*argument{}}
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
			param := types.NewParam(name.Pos(), s.pkg.Types, name.Name, t)
			arg, p := s.assign(written[k], param, subtree.Name.Name)
			if problems = problems.and(p); p == nil {
				arg.name = typeName
				inner.declare(param, arg)
			}
		}
	}
	if problems.report(report) {
		return nil
	}
	return inner
}

func (s *scope) declare(param *types.Var, arg *argument) {
	var object types.Object = param
	if arg.value != nil {
		object = types.NewConst(param.Pos(), param.Pkg(), param.Name(), param.Type(), arg.value)
	}
	s.names.Insert(object)
	s.arguments[object] = arg
}
