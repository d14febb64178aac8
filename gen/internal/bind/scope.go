package bind

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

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
	file   *file
	locals *local
}

// local is a parameter or a variable, and those that were declared before it.
type local struct {
	object types.Object
	outer  *local
}

// top returns a scope without parameters.
func (h *header) top(source *syntax.File) *scope {
	f := h.files[source]
	return &scope{header: h, block: f.top, file: f}
}

func (s *scope) declare(param *types.Var, arg *argument) {
	var object types.Object = param
	if arg.value != nil {
		object = types.NewConst(param.Pos(), param.Pkg(), param.Name(), param.Type(), arg.value)
	}
	s.locals, s.arguments[object] = &local{object, s.locals}, arg
}

// reveal lets go/types see the locals that an expression may name. Copying them all for each variable would take quadratic room.
func (s *scope) reveal(expr ast.Expr) {
	for node := range ast.Preorder(expr) {
		if name, ok := node.(*ast.Ident); ok {
			if object := s.locals.find(name.Name); object != nil {
				s.names.Insert(object)
			}
		}
	}
}

func (l *local) find(name string) types.Object {
	for ; l != nil && name != "_"; l = l.outer {
		if l.object.Name() == name {
			return l.object
		}
	}
	return nil
}

func (s *scope) lookup(name string) types.Object {
	if object := s.locals.find(name); object != nil {
		return object
	}
	if _, object := s.names.LookupParent(name, token.NoPos); object != nil && !s.hidden(object) {
		return object
	}
	return nil
}

// Bind implements [dsl.Scope].
func (s *scope) Bind(role dsl.Role, expr ast.Expr, report dsl.Report) *dsl.Operand {
	s.report = report
	operand, p := s.bind(role, ast.Unparen(expr))
	if p == nil {
		if finished(operand); role == dsl.HookRole && operand.MayFail() {
			p = failf(expr, "a halt hook cannot fail, so its arguments cannot use a leaf that returns an error").
				fixf("put the value in a variable before the task")
		}
	}
	if p.report(report) {
		return nil
	}
	if pkg, ok := s.lookup(leafform.Qualifier(expr)).(*types.PkgName); ok {
		operand.Package = pkg.Imported().Path()
	}
	return operand
}

func (s *scope) bind(role dsl.Role, expr ast.Expr) (*dsl.Operand, *problem) {
	switch role {
	case dsl.ValueRole, dsl.FoundRole:
		return s.bindData(role, expr)
	case dsl.ListRole:
		return s.bindList(expr)
	}
	f := forms[role]
	c, p := s.callee(expr)
	switch {
	case p != nil:
		return nil, p
	case c != nil && c.leaf && !s.callsAsGo(c) && !s.makesValue(role, c):
		return s.bindLeaf(f, c)
	case c != nil && !c.leaf && (c.method || c.call == nil):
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
	case c != nil && !c.leaf && s.meantAsLeaf(c):
		return nil, s.misfit(f, c)
	}
	return nil, p
}

// callsAsGo reports whether a function leaf is given the tree's parameters by name.
func (s *scope) callsAsGo(c *callee) bool {
	return s.passesAll(c) && s.arguments[s.named(c.call.Args[0])] != nil && s.arguments[s.named(c.call.Args[0])].what == treeParameter
}

// makesValue reports whether a leaf returns the struct or the tree that a node runs, and so is an expression.
func (s *scope) makesValue(role dsl.Role, c *callee) bool {
	value, _, ok := resultsOf(c.fn)
	return holdsStruct[role] && ok && value != nil && (is[*types.Struct](value) || role == dsl.CustomRole && types.AssignableTo(value, s.behavior()))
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
	if len(s.params) == 2 && !s.inLibrary() {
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
	p := s.suggest(failf(name, "unknown %s %q", what, name.Name), name.Name, true)
	if s.inLibrary() {
		p.fixf("a library sees its own package, and the methods of %s: declare %s as one", strings.Join(s.spellAll(s.params), " and "), name.Name)
	}
	return p
}

// Kind implements [dsl.Scope].
func (s *scope) Kind(source *syntax.File, kinds *syntax.Kinds, index int, at ast.Expr, report dsl.Report) (leaf, value *dsl.Operand) {
	name := kinds.Name.Name
	top, expr := s.top(source), ast.Unparen(kinds.Leaf)
	s.report = report
	declared, ok := top.file.pkg.Types.Scope().Lookup(name).(*types.TypeName)
	if !ok {
		failf(at, "the kinds %s have no type, since that name is taken", name).report(report)
		return nil, nil
	}
	f := form{noun: "the leaf of kinds " + name, results: []dsl.Result{dsl.Integer}, spelled: []string{name}, batch: true, exact: declared.Type()}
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
	if p == nil {
		p = top.reachable(kinds.Name, declared)
	}
	if p.report(report, diag.Note{Pos: at.Pos(), Message: "asked for here"}) {
		return nil, nil
	}
	named := types.NewConst(token.NoPos, declared.Pkg(), emit.KindConst(name, kinds.Names[index].Name), declared.Type(), nil)
	constant := &gocode.Operand{Code: s.global(named), Convert: true}
	return finished(leaf), &dsl.Operand{Result: dsl.Integer, Const: true, Count: int64(index), Ref: constant}
}
