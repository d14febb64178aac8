package dsl

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// subtree builds the body that an "@" stands for.
func (f *frame) subtree(use *syntax.Node) *Node {
	if use.Spread.IsValid() {
		f.report(diag.Errorf(use.Name.Pos(), "%s is not a parameter that takes children", use.Name).
			WithFix(`remove the "...", or declare it among the subtree's parameters as @%s...`, use.Name).
			WithEdit(use.Spread, use.Spread+token.Pos(len("...")), ""))
		return f.unexpanded(use)
	}
	sub := f.included(f.origin, use)
	if sub == nil {
		f.reportUnknownSubtree(use)
		f.failed = true // also if that was reported elsewhere
		return f.unexpanded(use)
	}
	args, ok := f.subtreeArguments(use, sub)
	passed, fit := f.pass(use, sub)
	if f.shallow || !fit {
		return f.unexpanded(use)
	}
	sub.expanded = true
	inner := &frame{build: f.build, origin: sub.origin, scope: unbound{}, caller: f, use: use, passed: passed}
	inner.declareParameters(sub.Subtree, args)
	if f.failed = f.failed || !ok; ok {
		inner.bindWith(f.scope.Enter(sub.file, sub.Subtree, args, func(d diag.Diagnostic) {
			if sub.Params.Pos() <= d.Pos && d.Pos < sub.Params.End() {
				inner.report(d)
			} else {
				f.explaining(args...)(d)
			}
		}))
	}
	root := inner.root("subtree " + sub.Name.Name)
	inner.checkDropped(sub.Subtree)
	return root
}

// unexpanded stands for a subtree that is not put in place. The children that it was given are still checked.
func (f *frame) unexpanded(use *syntax.Node) *Node {
	node := f.newNode(0, "…", use.At)
	node.Children, f.incomplete = f.children(use.Block), true
	return node
}

func (f *frame) reportUnknownSubtree(use *syntax.Node) {
	name := use.Name
	d := diag.Errorf(name.Pos(), "unknown subtree %q", name.Name)
	if use.Package == nil {
		if !f.home.broken[name.Name] && !f.partial {
			f.report(f.unknownSubtree(d, use))
		}
		return
	}
	switch library := f.library(f.file, use.Package); {
	case library == nil || library.broken[name.Name]:
	case library.subtrees[name.Name] != nil:
		f.report(diag.Errorf(name.Pos(), "subtree %s is not exported by package %s", name, use.Package).
			WithFix("begin its name with a capital letter"))
	case library.treeNames[name.Name]:
		f.report(d.WithFix("%s is a tree: move its body to a subtree, or run it with Custom(%s.%[1]sBehavior())", name, use.Package))
	default:
		d.Message += " in package " + use.Package.Name + library.subtreeNames.suggest(name.Name)
		f.report(d)
	}
}

func (f *frame) unknownSubtree(d diag.Diagnostic, use *syntax.Node) diag.Diagnostic {
	name := use.Name.Name
	if _, isNode := kindsByName[name]; isNode {
		return d.WithFix("%s is a node: remove the @", name).WithEdit(use.At, use.Name.Pos(), "")
	}
	if f.home.treeNames[name] {
		return d.WithFix("%s is a tree: move its body to a subtree that both can use", name)
	}
	if f.visible.find(name) != nil {
		return d.WithFix("%s is a value: a parameter that takes a child is declared as @%[1]s", name)
	}
	suggestion := f.home.subtreeNames.suggest(name)
	if d.Message += suggestion; suggestion == "" {
		d = d.WithFix("declare it in a .bt file of this package: subtree %s() { ... }", name)
		if end := f.file.Pos() + token.Pos(len(f.file.Source)); len(use.Args) == 0 && use.Block == nil {
			d = d.WithEdit(end, end, "\nsubtree "+name+"() { Succeed }\n")
		}
		if len(f.file.Imports) > 0 && token.IsExported(name) {
			d.Fix += "; for one of a library, write @ pkg." + name
		}
	}
	return d
}

// valueParameters returns the names of the parameters that take values.
func valueParameters(sub *syntax.Subtree) (names []*ast.Ident) {
	for _, field := range sub.Params.List {
		names = append(names, field.Names...)
	}
	return names
}

// subtreeArguments returns an argument for each parameter, or nil where the default stands.
func (f *frame) subtreeArguments(use *syntax.Node, sub *subtree) (args []ast.Expr, ok bool) {
	params := valueParameters(sub.Subtree)
	args, ok = make([]ast.Expr, len(params)), true
	placed, named := true, false
	refuse := func(d diag.Diagnostic) {
		f.report(declaredAt(d, sub))
		placed = false
	}
	for k, arg := range use.Args {
		ok = f.plainGo(arg.Value) && f.noVariable(arg) && ok
		if arg.Label != nil {
			k, named = slices.IndexFunc(params, func(p *ast.Ident) bool { return p.Name == arg.Label.Name && p.Name != "_" }), true
		}
		switch {
		case arg.Label == nil && named:
			refuse(diag.Errorf(arg.Value.Pos(), "an argument without a name cannot follow one with a name").WithFix("name it too, or move it forward"))
		case k < 0:
			refuse(unknownParameter(arg.Label, sub, params))
		case k >= len(args):
			if placed {
				refuse(wrongArgumentCount(use, len(params)))
			}
		case args[k] != nil:
			refuse(diag.Errorf(arg.Label.Pos(), "%s is given twice", arg.Label).WithFix("remove one of the two"))
		default:
			args[k] = arg.Value
		}
	}
	var missing []*ast.Field
	k := 0
	for _, field := range sub.Params.List {
		for _, name := range field.Names {
			if k++; args[k-1] == nil && sub.Defaults[name] == nil {
				missing = append(missing, &ast.Field{Names: []*ast.Ident{name}, Type: field.Type})
			}
		}
	}
	switch {
	case !placed || len(missing) == 0:
	case slices.ContainsFunc(missing, func(param *ast.Field) bool { return param.Names[0].Name == "_" }): // which no label can name
		refuse(wrongArgumentCount(use, len(params)))
	default:
		refuse(f.missingArguments(use, missing))
	}
	return args, ok && placed
}

func wrongArgumentCount(use *syntax.Node, want int) diag.Diagnostic {
	return diag.Errorf(use.Name.Pos(), "subtree %s takes %s, not %d", use.Name, counted(want, "argument", "arguments"), len(use.Args))
}

func unknownParameter(label *ast.Ident, sub *subtree, params []*ast.Ident) diag.Diagnostic {
	if childParam(sub.Subtree, label.Name) != nil {
		return diag.Errorf(label.Pos(), "%s takes a child, not a value", label).WithFix("give it in a block: => { ... }")
	}
	return diag.Errorf(label.Pos(), "subtree %s has no parameter %q%s", sub.Name, label.Name, diag.Suggest(label.Name, spelled(params)))
}

func spelled(names []*ast.Ident) (words []string) {
	for _, name := range names {
		words = append(words, name.Name)
	}
	return words
}

func declaredAt(d diag.Diagnostic, sub *subtree) diag.Diagnostic {
	d.Notes = []diag.Note{{Pos: sub.Name.Pos(), Message: "it is declared here"}}
	return d
}

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}
