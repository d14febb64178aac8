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
		node = f.newNode(f.kind(text.Name), written(text), text.Name.Pos())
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
func (f *frame) kind(name *ast.Ident) Kind {
	if kind, ok := kindsByName[name.Name]; ok {
		return kind
	}
	f.incomplete = true
	d := diag.Errorf(name.Pos(), "unknown node %q", name.Name)
	if reserved, ok := misplaced[name.Name]; ok {
		d = reserved
	} else if ours, ok := foreignNames[name.Name]; ok {
		d.Message += ": use " + ours
	} else if f.subtrees[name.Name] != nil {
		d.Fix = "to use the subtree, write @ " + name.Name + "(...)"
	} else if suggestion := f.nodeNames.suggest(name.Name); suggestion != "" {
		d.Message += suggestion
	} else {
		d.Fix = "if it is a leaf, put it in task(...), act(...) or cond(...)"
	}
	f.reportIn(name.Pos(), d)
	return 0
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
		f.report(diag.Errorf(use.Block.Open, "a subtree takes no children"))
	}
	sub := f.subtrees[name]
	if sub == nil {
		if !f.broken[name] {
			f.report(diag.Errorf(use.Name.Pos(), "unknown subtree %q%s", name, f.subtreeNames.suggest(name)))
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
