// Package resolve says what the Go in a loaded tree means, from a table of registered names.
//
// What can be is worked out while loading. Constants go through go/types, so that their rules and
// their messages are the generator's, and factories are called by reflection. What depends on the agent
// is checked here and becomes an expression of package eval. Package adapt makes an operand of either.
package resolve

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/internal/leafform"
	"github.com/btgen/btgen/runtime/internal/adapt"
	"github.com/btgen/btgen/runtime/internal/eval"
)

// problem is a mistake that has not been reported yet. nil is none.
type problem = *diag.Diagnostic

func failf(at ast.Node, format string, args ...any) problem {
	return new(diag.Errorf(at.Pos(), format, args...))
}

func placed(at ast.Node, p problem) problem {
	if p != nil {
		p.Pos = at.Pos()
	}
	return p
}

// brief writes an expression for a message.
func brief(expr ast.Expr) string {
	const most = 60
	text := []rune(types.ExprString(expr))
	if len(text) > most {
		text = append(text[:most], '…')
	}
	return string(text)
}

// binder is what all scopes of one load share.
type binder struct {
	registered map[string]any
	trusted    bool
	generated  *Generated // nil for a registry that someone wrote
	watch      Watch      // or nil
	parse      Parse

	// These stand for the tree's types.
	world, agent reflect.Type
	parameters   []reflect.Type
	operand      func(dsl.Role, string, any) (*dsl.Operand, problem)
	kind         func(index int) *dsl.Operand
	signature    func(reflect.Type) (adapt.Signature, bool)
	callGo       func(adapt.Function, []*eval.Expr) *eval.Expr
	callLeaf     func(string, adapt.Function, []*eval.Expr) *eval.Expr

	fset     *token.FileSet
	imports  map[*syntax.File]map[string]string
	basics   map[reflect.Type]types.Type
	pasted   int // bytes of named strings in the expressions so far
	parts    int // of the operands so far
	unknowns int
	warnings []diag.Diagnostic // not yet reported

	libraries  map[string]*dsl.Library // by registered name
	libraryOf  map[*syntax.File]string
	constants  map[ast.Expr]bool // what isConstant has found in the argument at hand
	onlyRead   bool              // nothing will change the slices that the argument at hand makes
	anyUnit    bool              // see allowNanoseconds
	argumentAt ast.Expr          // the argument at hand, unless it gives a variable its value
	condition  ast.Expr          // the argument at hand, if it is one
	whole      ast.Expr          // the last leaf that was refused as a part of an expression
}

// New returns the binder for trees whose world and agent are W and A.
func New[W, A any](registered map[string]any, fset *token.FileSet, parse Parse) dsl.Binder {
	_, trusted := registered[TrustedKey].(Trust)
	generated, _ := registered[GeneratedKey].(*Generated)
	watch, _ := registered[WatchKey].(Watch)
	return &binder{
		generated: generated, watch: watch,
		trusted: trusted, parse: parse, libraries: map[string]*dsl.Library{}, libraryOf: map[*syntax.File]string{},
		world: reflect.TypeFor[W](), agent: reflect.TypeFor[A](), signature: adapt.SignatureOf[W, A], callGo: adapt.CallGo[W, A], callLeaf: adapt.CallLeaf[W, A],
		registered: registered, parameters: adapt.Parameters[W, A](), operand: adapt.Operand[W, A], kind: adapt.Kind[W, A],
		fset: fset, imports: map[*syntax.File]map[string]string{}, basics: map[reflect.Type]types.Type{},
	}
}

// scope is a tree's body, or a subtree's at one use.
type scope struct {
	*binder
	file   *syntax.File
	locals *local
}

// local is a parameter, a variable or a name in the header, and those declared before it.
type local struct {
	name string
	value
	outer *local
}

func (s *scope) with(name string, v value) *scope {
	if name == "_" {
		return s
	}
	return &scope{s.binder, s.file, &local{name, v, s.locals}}
}

func (s *scope) local(name string) *local {
	l := s.locals
	for l != nil && l.name != name {
		l = l.outer
	}
	return l
}

var qualifier = regexp.MustCompile(`[\pL\pN_./-]*\.`)

// Tree checks that a header names the registry's types. Packages are ignored,
// since the text is in none: to it, *game.World may be *World.
func (b *binder) Tree(file *syntax.File, tree *syntax.Tree, report dsl.Report) dsl.Scope {
	s := &scope{binder: b, file: file}
	written := slices.DeleteFunc([]ast.Expr{tree.World, tree.Agent}, func(x ast.Expr) bool { return x == nil })
	if slices.EqualFunc(written, b.parameters, s.spells) || slices.EqualFunc(written, []reflect.Type{b.world, b.agent}, s.spells) {
		return s.withHeader(tree.WorldName, eval.World(b.world)).withHeader(tree.AgentName, eval.Agent(b.agent))
	}
	var want []string
	for _, t := range b.parameters {
		want = append(want, unqualified(t.String()))
	}
	report(failf(written[0], "tree %s does not have the parameters that its leaves are registered for", tree.Name).
		WithFix("write tree %s(%s)", tree.Name, strings.Join(want, ", ")))
	return nil
}

func (s *scope) withHeader(name *ast.Ident, e *eval.Expr) *scope {
	if name == nil {
		return s
	}
	return s.with(name.Name, value{held: e, header: true})
}

func unqualified(name string) string { return qualifier.ReplaceAllString(name, "") }

func (s *scope) spells(expr ast.Expr, t reflect.Type) bool {
	if found, p := s.typeOf(expr); p == nil {
		return found == t
	}
	return unqualified(types.ExprString(expr)) == unqualified(t.String())
}

func (s *scope) Bind(role dsl.Role, expr ast.Expr, report dsl.Report) *dsl.Operand {
	if role == dsl.ConditionRole {
		s.condition = ast.Unparen(expr)
	}
	operand, p := s.bind(role, ast.Unparen(expr))
	if s.finish(p, report); p == nil && s.watch != nil {
		s.watch(role, operand)
	}
	return operand
}

// finish reports what was found in one argument.
func (b *binder) finish(p problem, report dsl.Report) {
	if p != nil {
		report(*p)
	}
	for _, warning := range b.warnings {
		report(warning)
	}
	b.warnings, b.constants, b.condition = nil, nil, nil
}

func (s *scope) bind(role dsl.Role, at ast.Expr) (*dsl.Operand, problem) {
	if s.argumentAt = at; adapt.Declares(role) {
		s.argumentAt = nil
	}
	head := at
	if call, ok := at.(*ast.CallExpr); ok {
		head = ast.Unparen(call.Fun)
	}
	if name, ok := head.(*ast.Ident); ok && !s.knows(name.Name) {
		what := "leaf"
		if role == dsl.LengthRole || role == dsl.CountRole || role == dsl.StateRole || role == dsl.CustomRole || adapt.Declares(role) {
			what = "name"
		}
		return nil, failf(name, "unknown %s %q%s", what, name.Name, s.suggest(name.Name))
	}
	v, p := s.evaluateAs(role, at)
	if p == nil && s.generated != nil {
		v, p = s.asInGo(role, v, at)
	}
	if p != nil {
		return nil, p
	}
	if e, ok := v.held.(*eval.Expr); ok {
		if p = s.spend(e, at); p != nil {
			return nil, p
		}
		if e.Leaf == "" {
			head = at
		}
	}
	if _, isType := v.held.(reflect.Type); isType && adapt.Declares(role) {
		return nil, notExpression(at)
	}
	if v.constant != nil && adapt.Declares(role) {
		return s.constantValue(role, v, at)
	}
	if v.constant != nil {
		if v.held, p = s.amount(role, v, at); p != nil {
			return nil, p
		}
		head = at
	} else if x, ok := v.held.(float64); ok && role == dsl.LengthRole {
		return nil, placed(at, adapt.Misfit(role, brief(at), fmt.Sprint("it is ", x)))
	}
	operand, p := s.operand(role, brief(head), v.held)
	if local := leafform.Qualifier(at); p == nil && s.local(local) == nil && s.imported()[local] != "" {
		operand.Package, operand.Name = s.imported()[local], strings.TrimPrefix(operand.Name, local+".")
	}
	return operand, placed(at, p)
}

// evaluateAs is evaluate, but lets a when see whether a map has a key or an interface a type.
func (s *scope) evaluateAs(role dsl.Role, at ast.Expr) (value, problem) {
	switch at := at.(type) {
	case *ast.IndexExpr:
		if role == dsl.FoundRole {
			return computed(s.index(at, true))
		}
	case *ast.TypeAssertExpr:
		if role == dsl.FoundRole {
			return computed(s.assertion(at, true))
		}
	case *ast.CompositeLit:
		if array, ok := at.Type.(*ast.ArrayType); ok && role == dsl.ListRole && s.isFlat(array.Elt) {
			defer s.shareSlices()()
		}
	}
	return s.evaluate(at)
}

// suggest returns the end of a message about an unknown name, until there are more than will be shown.
func (s *scope) suggest(name string) string {
	if s.unknowns++; s.unknowns > maxSuggestions {
		return ""
	}
	known := slices.DeleteFunc(slices.Collect(maps.Keys(s.registered)), func(name string) bool { return !IsName(name) })
	for l := s.locals; l != nil; l = l.outer {
		known = append(known, l.name)
	}
	return diag.Suggest(name, known)
}

const maxSuggestions = 2 * diag.Max

func (s *scope) Constant(at ast.Expr) constant.Value {
	defer s.finish(nil, func(diag.Diagnostic) {})
	if !s.isConstant(at) {
		return nil
	}
	v, _ := s.evaluate(at)
	return v.constant
}

func (s *scope) Declare(v *dsl.Variable) dsl.Scope {
	return s.with(v.Name, value{held: eval.Variable(v)})
}

func (s *scope) Kind(file *syntax.File, kinds *syntax.Kinds, index int, at ast.Expr, report dsl.Report) (leaf, kind *dsl.Operand) {
	top := &scope{binder: s.binder, file: file}
	leaf, p := top.bind(adapt.KindRole, ast.Unparen(kinds.Leaf))
	if p == nil {
		index, p = top.kindIndex(kinds, index)
	}
	if p == nil && s.watch != nil {
		s.watch(adapt.KindRole, leaf)
	}
	if p != nil {
		p.Notes = []diag.Note{{Pos: at.Pos(), Message: "asked for here"}}
		report(*p)
		return nil, nil
	}
	return leaf, s.kind(index)
}
