// Package resolve says what the Go in a loaded tree means, from a table of registered names.
//
// Everything is worked out while loading. Constants go through go/types, so that their
// rules and their messages are the generator's, and functions are called by reflection
// until what is left is a value that package adapt can take.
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
	parameters []reflect.Type
	operand    func(dsl.Role, string, any) (*dsl.Operand, problem)
	kind       func(index int) *dsl.Operand

	fset     *token.FileSet
	imports  map[*syntax.File]map[string]string
	basics   map[reflect.Type]types.Type
	pasted   int // bytes of named strings in the expressions so far
	unknowns int
}

// New returns the binder for trees whose world and agent are W and A.
func New[W, A any](registered map[string]any, fset *token.FileSet) dsl.Binder {
	return &binder{
		registered: registered, parameters: adapt.Parameters[W, A](), operand: adapt.Operand[W, A], kind: adapt.Kind[W, A],
		fset: fset, imports: map[*syntax.File]map[string]string{}, basics: map[reflect.Type]types.Type{},
	}
}

// scope is a tree's body, or a subtree's at one use.
type scope struct {
	*binder
	file      *syntax.File
	arguments map[string]value // by parameter
}

var qualifier = regexp.MustCompile(`[\pL\pN_./-]*\.`)

// Tree checks that a header names the registry's types. Packages are ignored,
// since the text is in none: to it, *game.World may be *World.
func (b *binder) Tree(file *syntax.File, tree *syntax.Tree, report dsl.Report) dsl.Scope {
	s := &scope{binder: b, file: file}
	written := slices.DeleteFunc([]ast.Expr{tree.World, tree.Agent}, func(x ast.Expr) bool { return x == nil })
	if slices.EqualFunc(written, b.parameters, s.spells) {
		return s
	}
	var want []string
	for _, t := range b.parameters {
		want = append(want, unqualified(t.String()))
	}
	report(failf(written[0], "tree %s does not have the parameters that its leaves are registered for", tree.Name).
		WithFix("write tree %s(%s)", tree.Name, strings.Join(want, ", ")))
	return nil
}

func unqualified(name string) string { return qualifier.ReplaceAllString(name, "") }

func (s *scope) spells(expr ast.Expr, t reflect.Type) bool {
	if found, p := s.typeOf(expr); p == nil {
		return found == t
	}
	return unqualified(types.ExprString(expr)) == unqualified(t.String())
}

func (s *scope) Bind(role dsl.Role, expr ast.Expr, report dsl.Report) *dsl.Operand {
	operand, p := s.bind(role, ast.Unparen(expr))
	if p != nil {
		report(*p)
	}
	return operand
}

func (s *scope) bind(role dsl.Role, expr ast.Expr) (*dsl.Operand, problem) {
	head := expr
	if call, ok := expr.(*ast.CallExpr); ok {
		head = ast.Unparen(call.Fun)
	}
	if name, ok := head.(*ast.Ident); ok && !s.knows(name.Name) {
		what := "leaf"
		if role == dsl.LengthRole || role == dsl.CountRole || role == dsl.StateRole || role == dsl.CustomRole {
			what = "name"
		}
		return nil, failf(name, "unknown %s %q%s", what, name.Name, s.suggest(name.Name))
	}
	v, p := s.evaluate(expr)
	if p != nil {
		return nil, p
	}
	if v.constant != nil {
		if v.held, p = s.amount(role, v, expr); p != nil {
			return nil, p
		}
		head = expr
	} else if x, ok := v.held.(float64); ok && role == dsl.LengthRole {
		return nil, placed(expr, adapt.Misfit(role, brief(expr), fmt.Sprint("it is ", x)))
	}
	operand, p := s.operand(role, brief(head), v.held)
	if local := leafform.Qualifier(expr); p == nil && local != "" {
		operand.Package, operand.Name = s.imported()[local], strings.TrimPrefix(operand.Name, local+".")
	}
	return operand, placed(expr, p)
}

// suggest returns the end of a message about an unknown name, until there are more than will be shown.
func (s *scope) suggest(name string) string {
	if s.unknowns++; s.unknowns > maxSuggestions {
		return ""
	}
	return diag.Suggest(name, slices.AppendSeq(slices.Collect(maps.Keys(s.registered)), maps.Keys(s.arguments)))
}

const maxSuggestions = 2 * diag.Max

func (s *scope) Text(expr ast.Expr) (string, bool) {
	v, p := s.evaluate(expr)
	if p != nil || v.constant == nil || v.constant.Kind() != constant.String {
		return "", false
	}
	return constant.StringVal(v.constant), true
}

func (s *scope) Kind(file *syntax.File, kinds *syntax.Kinds, index int, at ast.Expr, report dsl.Report) (leaf, kind *dsl.Operand) {
	top := &scope{binder: s.binder, file: file}
	leaf, p := top.bind(adapt.KindRole, ast.Unparen(kinds.Leaf))
	if p != nil {
		p.Notes = []diag.Note{{Pos: at.Pos(), Message: "asked for here"}}
		report(*p)
		return nil, nil
	}
	return leaf, s.kind(index)
}

func (s *scope) Enter(file *syntax.File, subtree *syntax.Subtree, args []ast.Expr, report dsl.Report) dsl.Scope {
	top, arguments, failed := &scope{binder: s.binder, file: file}, map[string]value{}, false
	for _, field := range subtree.Params.List {
		t, unknown := top.typeOf(field.Type)
		for _, name := range field.Names {
			p := unknown
			if p == nil {
				arguments[name.Name], p = s.assign(args[0], parameter{t, fmt.Sprintf("%s of %s", name, subtree.Name), "argument to " + subtree.Name.Name})
			}
			if args = args[1:]; p != nil {
				report(*p)
				failed = true
			}
		}
	}
	if failed {
		return nil
	}
	delete(arguments, "_")
	top.arguments = arguments
	return top
}
