package dsl

import (
	"go/ast"
	"go/token"
	"path"
	"path/filepath"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// build is the state of building one tree.
type build struct {
	*checker
	decl       *syntax.Tree // nil for a subtree by itself
	shallow    bool         // subtrees are not put in place
	failed     bool
	incomplete bool // a node is missing, so the keys that the tree has are not known
	sites      map[nodePart]site

	mentioned    map[*Variable]bool
	passedBodies map[*Node]bool // the Sequences that nobody wrote around a body that a subtree was given
	copiedTerms  int            // of conditions that were given to a subtree, so far
}

type nodePart struct {
	node *Node
	part part
}

// site is where something was written, and by way of which subtrees it came into the tree.
type site struct {
	frame *frame
	pos   token.Pos
}

// frame builds one body: a tree's, or a subtree's at one use. Each variable's scope has a copy of it.
type frame struct {
	*build
	origin
	scope   Scope
	visible *visible
	passed  map[string]*passed // by parameter; nil unless the subtree is put in place

	caller *frame       // nil for the tree's own body
	use    *syntax.Node // the "@" in caller
}

func newFrame(c *checker, t top) *frame {
	b := &build{checker: c, decl: t.decl, sites: map[nodePart]site{}, mentioned: map[*Variable]bool{}, passedBodies: map[*Node]bool{}}
	f := &frame{build: b, origin: t.origin, scope: unbound{}}
	if t.decl == nil {
		f.declareParameters(t.subtree, nil)
	} else {
		f.add(visible{name: t.decl.WorldName})
		f.add(visible{name: t.decl.AgentName})
	}
	return f
}

// bindWith sets the scope. If the binder gave none, the structure is still checked.
func (f *frame) bindWith(scope Scope) {
	if scope == nil {
		f.failed = true
		return
	}
	f.scope = scope
}

// report adds d, with the chain of "@" that led to this body.
func (f *frame) report(d diag.Diagnostic) {
	if f.failed = f.failed || !d.Warning; f.file.BadAt(d.Pos) {
		return
	}
	var chain []*syntax.Node
	for at := f; at.caller != nil; at = at.caller {
		chain = append(chain, at.use)
	}
	d.Notes = append(d.Notes, abridge(chain, func(use *syntax.Node) diag.Note {
		return diag.Note{Pos: use.At, Message: "reached through " + written(use)}
	}, diag.Note{Message: "..."})...)
	f.problems.Add(d)
}

// reportIn reports d at a place in this body.
func (f *frame) reportIn(pos token.Pos, d diag.Diagnostic) {
	d.Pos = pos
	f.report(d)
}

// mark records where a part of a node was written, for reportAt.
func (f *frame) mark(node *Node, at part, pos token.Pos) {
	f.sites[nodePart{node, at}] = site{f, pos}
}

// reportAt reports d where a part of a finished node was written. The positions of its edits count from there.
func (b *build) reportAt(node *Node, at part, d diag.Diagnostic) {
	site := b.sites[nodePart{node, at}]
	for k := range d.Edits {
		d.Edits[k].Pos += site.pos
		d.Edits[k].End += site.pos
	}
	site.frame.reportIn(site.pos, d)
}

func (f *frame) source(pos token.Pos) Source {
	line, text := f.file.Line(pos)
	return Source{File: path.Join(f.home.name, filepath.Base(f.file.Name)), Line: line, Text: text}
}

// bind never returns nil, so that building can go on after an error.
func (f *frame) bind(node *Node, role Role, expr ast.Expr) *Operand {
	if arg := f.deferred(expr); arg != nil {
		return f.caller.bind(node, role, arg)
	}
	var operand *Operand
	if f.plainGo(expr) {
		operand = f.scope.Bind(role, expr, f.explaining(expr))
	}
	if operand == nil {
		operand, f.failed = &Operand{}, true
	}
	f.mark(node, operand, expr.Pos())
	return operand
}

// misplaced has the reserved words, and what to say when one turns up among Go.
var misplaced = map[string]diag.Diagnostic{
	wordCooldown: misplacedCooldown,
	wordGraceful: {Message: "Graceful must be an argument of its own in a task", Fix: "write task(leaf, Graceful)"},
	wordIsKind:   {Message: "is_kind is a condition or a node, and cannot stand here", Fix: `write when(is_kind("name"))`},
	wordPlugged:  {Message: "plugged is a condition or a node, and cannot stand here", Fix: "write when(plugged(Key))"},
}

// plainGo reports whether expr is free of reserved words, and of variables whose type is not known.
// A field may have any name.
func (f *frame) plainGo(expr ast.Expr) bool {
	_, reported := expr.(*ast.BadExpr)
	plain := !reported
	ast.PreorderStack(expr, nil, func(node ast.Node, stack []ast.Node) bool {
		name, ok := node.(*ast.Ident)
		if !ok || namesField(name, stack) {
			return true
		}
		if d, reserved := misplaced[name.Name]; reserved {
			f.reportIn(name.Pos(), d)
			plain = false
		} else if v := f.visible.find(name.Name); v != nil {
			f.mentioned[v.variable], plain = true, plain && !v.untyped
		}
		return true
	})
	return plain
}

func namesField(name *ast.Ident, stack []ast.Node) bool {
	if len(stack) == 0 {
		return false
	}
	switch parent := stack[len(stack)-1].(type) {
	case *ast.SelectorExpr:
		return parent.Sel == name
	case *ast.KeyValueExpr:
		return parent.Key == name
	case *ast.Field:
		return parent.Type != name
	}
	return false
}
