package dsl

import (
	"go/ast"
	"go/token"
	"strconv"
	"strings"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// root builds the body of a tree or a subtree.
func (f *frame) root(title string, block *syntax.Block) *Node {
	if len(block.Children) == 0 {
		f.reportIn(block.Open, emptyBody(title))
		return f.placeholder(block.Open)
	}
	return f.body(block)[0]
}

// body returns at most one node.
func (f *frame) body(block *syntax.Block) []*Node {
	children := f.children(block)
	if len(children) <= 1 {
		return children
	}
	sequence := f.newNode(Sequence, Sequence.String(), block.Open)
	sequence.Implicit, sequence.Children = true, children
	return []*Node{sequence}
}

func (f *frame) children(block *syntax.Block) []*Node {
	if block == nil {
		return nil
	}
	var nodes []*Node
	for _, child := range block.Children {
		nodes = append(nodes, f.node(child))
	}
	return nodes
}

func (f *frame) newNode(kind Kind, name string, pos token.Pos) *Node {
	node := &Node{Kind: kind, Name: name, Source: f.source(pos)}
	f.mark(node, nil, pos)
	return node
}

// placeholder stands for what is not built. It has no Kind, so no rule applies to it.
func (f *frame) placeholder(pos token.Pos) *Node {
	f.failed, f.incomplete = true, true
	return f.newNode(0, "", pos)
}

func (f *frame) node(text *syntax.Node) *Node {
	var node *Node
	if text.At.IsValid() {
		node = f.newNode(Subtree, written(text), text.At)
	} else {
		node = f.newNode(f.kind(text), written(text), text.Name.Pos())
	}
	f.rename(node, text.As)
	f.guard(node, text.Guard)
	if node.Kind == Subtree {
		node.Children = []*Node{f.subtree(text)}
		return node
	}
	if node.Kind.valid() {
		f.arguments(node, &text.Call)
	}
	if node.Kind.IsModifier() {
		node.Children = f.body(text.Block)
	} else {
		node.Children = f.children(text.Block)
	}
	return node
}

// kind returns 0 for a name that it has reported.
func (f *frame) kind(text *syntax.Node) Kind {
	kind, ok := kindsByName[text.Name.Name]
	if !ok {
		f.incomplete = true
		f.reportIn(text.Name.Pos(), f.unknownNode(text))
	}
	return kind
}

func (f *frame) unknownNode(text *syntax.Node) diag.Diagnostic {
	name := text.Name.Name
	if d, reserved := misplaced[name]; reserved {
		return d
	}
	d := diag.Errorf(0, "unknown node %q", name)
	if f.subtrees[name] != nil {
		return d.WithFix("to use the subtree, write @ %s", shorten(text.Text))
	}
	if ours := ourName(name); ours != "" {
		d.Message += ": use " + ours
		return d
	}
	suggestion := f.nodeNames.suggest(name)
	switch d.Message += suggestion; {
	case text.Block != nil && suggestion == "":
		d.Fix = "if it is a Go type of yours, write Custom(" + shorten(name) + "{}) => { ... }"
	case text.Block == nil && (suggestion == "" || len(text.Args) == 0 && !text.Name.IsExported()):
		// A short leaf's name is often near a node's by chance, as eat is near act.
		d = d.WithFix("if it is a leaf, write task(%s), act(%[1]s) or cond(%[1]s)", shorten(text.Text))
	}
	return d
}

func (f *frame) rename(node *Node, as *ast.BasicLit) {
	if as == nil {
		return
	}
	name, _ := strconv.Unquote(as.Value) // the parser has checked it
	if strings.TrimSpace(name) == "" {
		f.report(diag.Errorf(as.Pos(), "a node's name cannot be empty").WithFix("write a name, or remove the as"))
		return
	}
	node.Name, node.Named = name, true
}

// subtree builds the body that an "@" stands for.
func (f *frame) subtree(use *syntax.Node) *Node {
	name := use.Name.Name
	if use.Block != nil {
		f.report(diag.Errorf(use.Block.Open, "a subtree takes no children").WithFix("%s", inSequence))
	}
	sub := f.subtrees[name]
	if sub == nil {
		if !f.broken[name] {
			f.report(f.unknownSubtree(use.Name))
		}
		return f.placeholder(use.At)
	}
	args, ok := f.subtreeArguments(use, sub)
	if f.shallow {
		return f.placeholder(use.At)
	}
	sub.expanded = true
	inner := &frame{build: f.build, file: sub.file, scope: unbound{}, caller: f, use: use}
	if ok {
		inner.bindWith(f.scope.Enter(sub.file, sub.Subtree, args, f.report))
	}
	return inner.root("subtree "+name, sub.Body)
}

func (f *frame) unknownSubtree(name *ast.Ident) diag.Diagnostic {
	d := diag.Errorf(name.Pos(), "unknown subtree %q", name.Name)
	if _, isNode := kindsByName[name.Name]; isNode {
		return d.WithFix("%s is a node: remove the @", name)
	}
	if f.treeNames[name.Name] {
		return d.WithFix("%s is a tree: move its body to a subtree that both can use", name)
	}
	suggestion := f.subtreeNames.suggest(name.Name)
	if d.Message += suggestion; suggestion == "" {
		return d.WithFix("declare it in a .bt file of this package: subtree %s() { ... }", name)
	}
	return d
}

func (f *frame) subtreeArguments(use *syntax.Node, sub *subtree) (args []ast.Expr, ok bool) {
	ok = true
	for _, arg := range use.Args {
		if arg.Label != nil {
			f.report(diag.Errorf(arg.Label.Pos(), "a subtree's arguments have no labels").WithFix("give them in order"))
			ok = false
		}
		ok = f.plainGo(arg.Value) && ok
		args = append(args, arg.Value)
	}
	if want := sub.Params.NumFields(); len(args) != want {
		d := diag.Errorf(use.Name.Pos(), "subtree %s takes %s, not %d", use.Name, countArguments(want), len(args))
		d.Notes = []diag.Note{{Pos: sub.Name.Pos(), Message: "it is declared here"}}
		f.report(d)
		ok = false
	}
	return args, ok
}

func countArguments(n int) string {
	if n == 1 {
		return "1 argument"
	}
	return strconv.Itoa(n) + " arguments"
}

// written returns the name of a node that has no "as".
func written(node *syntax.Node) string {
	if node.At.IsValid() {
		return shorten("@ " + shorten(node.Text))
	}
	return shorten(node.Text)
}

// shorten cuts text to the 60 characters that a name may have.
func shorten(text string) string {
	const most = 60
	count, cut := 0, 0
	for offset := range text {
		if count++; count == most {
			cut = offset
		} else if count > most {
			return text[:cut] + "…"
		}
	}
	return text
}
