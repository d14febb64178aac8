package dsl

import (
	"go/ast"
	"go/token"
	"strconv"
	"strings"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// visible is the variables and parameters that are in scope, innermost first. nil is none.
type visible struct {
	name     *ast.Ident
	variable *Variable // nil for a parameter
	argument ast.Expr  // what the caller wrote for a subtree's parameter, or nil
	untyped  bool      // its value had a mistake, so a use of it deserves no error of its own
	outer    *visible
}

func (v *visible) find(name string) *visible {
	for v != nil && v.name.Name != name {
		v = v.outer
	}
	return v
}

func (f *frame) add(v visible) {
	if v.name != nil && v.name.Name != "_" {
		v.outer, f.visible = f.visible, &v
	}
}

// declareParameters makes a subtree's parameters visible. args may be nil.
func (f *frame) declareParameters(sub *syntax.Subtree, args []ast.Expr) {
	for k, name := range valueParameters(sub) {
		if f.add(visible{name: name}); args != nil && name.Name != "_" {
			f.visible.argument = args[k]
		}
	}
}

// declare returns a new variable, and a frame in which it is visible. t is nil if it is not known.
func (f *frame) declare(node *Node, name *ast.Ident, t *Type) (*Variable, *frame) {
	v, inner := &Variable{Name: name.Name, Type: t}, new(*f)
	f.mark(node, v, name.Pos())
	taken := diag.Errorf(name.Pos(), "%s is declared already, and a variable never changes or hides another", name).WithFix("choose another name")
	_, reserved := misplaced[name.Name]
	switch first, param := f.visible.find(name.Name), childParam(f.origin.subtree, name.Name); {
	case name.Name == "_":
		return v, f
	case reserved:
		f.report(diag.Errorf(name.Pos(), "%s is reserved, so a variable cannot have that name", name).WithFix("choose another name"))
		return v, f
	case first != nil:
		taken.Notes, t = []diag.Note{{Pos: first.name.Pos(), Message: "it was first declared here"}}, nil
		f.report(taken)
	case param != nil:
		taken.Notes, t = []diag.Note{{Pos: param.At, Message: "it was first declared here"}}, nil
		f.report(taken)
	}
	if inner.add(visible{name: name, variable: v, untyped: t == nil && !f.blind()}); t != nil {
		inner.scope = f.scope.Declare(v)
	}
	return v, inner
}

// blind reports whether the scope accepts anything, and knows no types.
func (f *frame) blind() bool {
	_, blind := f.scope.(unbound)
	return blind
}

// deferred returns the argument that is bound in place of expr, in the caller's frame, or nil.
func (f *frame) deferred(expr ast.Expr) ast.Expr {
	if name, ok := ast.Unparen(expr).(*ast.Ident); ok {
		if v := f.visible.find(name.Name); v != nil && v.argument != nil && f.scope.Deferred(name.Name) {
			return v.argument
		}
	}
	return nil
}

// noVariable reports whether an argument that cannot declare a variable declares none.
func (f *frame) noVariable(arg *syntax.Arg) bool {
	if arg.Var != nil {
		f.report(diag.Errorf(arg.Var.Pos(), "a variable cannot be declared here").
			WithFix("write %s := ... as a child of a Sequence, or as the first argument of a when or a ForEach", arg.Var))
	}
	return arg.Var == nil
}

// explaining returns a Report for the binder, which says more when an unknown name in exprs is a variable out of scope.
func (f *frame) explaining(exprs ...ast.Expr) Report {
	return func(d diag.Diagnostic) {
		if name, isSignal := strings.CutSuffix(d.Message, " does not fit as a condition: it has type bt.Signal"); isSignal {
			d = d.WithFix("to wait for the signal, write signal: %s", name)
			if f.mayBeSignal(d.Pos, name) {
				d = d.WithEdit(d.Pos, d.Pos, labelSignal+": ")
			}
		}
		for _, expr := range exprs {
			if expr == nil || d.Pos < expr.Pos() || d.Pos >= expr.End() {
				continue
			}
			for node := range ast.Preorder(expr) {
				if name, ok := node.(*ast.Ident); ok && name.Pos() == d.Pos && callsUnknown(d.Message, name.Name) {
					d = f.outOfScope(d, name.Name)
				}
			}
		}
		f.report(d)
	}
}

func callsUnknown(message, name string) bool {
	return strings.HasPrefix(message, "undefined: "+name) ||
		strings.HasPrefix(message, "unknown ") && strings.Contains(message, strconv.Quote(name))
}

func (f *frame) outOfScope(d diag.Diagnostic, name string) diag.Diagnostic {
	explain := func(declared *ast.Ident, fix string) diag.Diagnostic {
		return diag.Diagnostic{
			Pos: d.Pos, End: d.Pos + token.Pos(len(name)), Message: name + " is not in scope here", Fix: fix,
			Notes: []diag.Note{{Pos: declared.Pos(), Message: "it is declared here"}},
		}
	}
	if param := childParam(f.origin.subtree, name); param != nil {
		return diag.Errorf(d.Pos, "%s takes a child, and is no value", name).WithFix("write @ %s among the nodes", name)
	}
	if name == labelForce {
		return d.WithFix("for the option of a when, write force: true").WithEdit(d.Pos, d.Pos+token.Pos(len(name)), "force: true")
	}
	if f.variablesIn[f.block] == nil {
		f.variablesIn[f.block] = map[string]*ast.Ident{}
		collectVariables(f.block, f.variablesIn[f.block])
	}
	if declared := f.variablesIn[f.block][name]; declared != nil {
		return explain(declared, "declare it earlier, in a Sequence or a when that encloses this place")
	}
	for caller := f.caller; caller != nil; caller = caller.caller {
		if v := caller.visible.find(name); v != nil {
			return explain(v.name, "a subtree sees only its own parameters and variables: pass it as an argument")
		}
	}
	return d
}

func collectVariables(block *syntax.Block, found map[string]*ast.Ident) {
	if block == nil {
		return
	}
	add := func(name *ast.Ident) {
		if name != nil && found[name.Name] == nil {
			found[name.Name] = name
		}
	}
	for _, node := range block.Children {
		if node.Guard != nil && len(node.Guard.Args) > 0 {
			add(node.Guard.Args[0].Var)
		}
		if add(node.Var); len(node.Args) > 0 {
			add(node.Args[0].Var)
		}
		collectVariables(node.Block, found)
	}
}
