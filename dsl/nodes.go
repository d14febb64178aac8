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
func (f *frame) root(title string) *Node {
	if f.block.Damaged {
		f.failed, f.incomplete = true, true
	}
	nodes := f.body(f.block)
	if len(nodes) == 0 {
		if !f.block.Damaged {
			f.reportIn(f.block.Open, emptyBody(title))
		}
		return f.placeholder(f.block.Open)
	}
	return nodes[0]
}

// body returns at most one node.
func (f *frame) body(block *syntax.Block) []*Node {
	children := f.children(block)
	if len(children) == 1 && f.passedBodies[children[0]] && !children[0].Named && children[0].When == nil {
		children[0].Implicit = true
	}
	if len(children) == 0 || len(children) == 1 && children[0].Var == nil {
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
	for k, text := range block.Children {
		if k+1 < len(block.Children) && isFirstOfTwoNames(text, block.Children[k+1]) {
			f.report(diag.Errorf(text.Pos(), "only one name goes before :=").
				WithFix("write %s := ...: the node fails if a second result is false or an error", text.Name))
			f.placeholder(text.Pos())
			f = new(*f)
			f.add(visible{name: text.Name, untyped: true})
			continue
		}
		var built []*Node
		built, f = f.child(text)
		nodes = append(nodes, built...)
	}
	return nodes
}

// isFirstOfTwoNames reports whether two children are Go's "x, ok := ...".
func isFirstOfTwoNames(text, next *syntax.Node) bool {
	if text.Name == nil || text.Bad || text.At.IsValid() || text.Var != nil || text.Guard != nil || text.Block != nil || text.End != text.Name.End() {
		return false
	}
	_, isNode := kindsByName[text.Name.Name]
	return !isNode && next.Var != nil && next.Guard == nil
}

// child builds a child, which may stand for a list of them, and returns the frame of the later children.
func (f *frame) child(text *syntax.Node) (nodes []*Node, later *frame) {
	if text.Bad {
		return f.badChild(text)
	}
	var node *Node
	if param := f.parameterOf(text); param == nil {
		node = f.node(text)
	} else if nodes = f.expand(text, param); param.Rest {
		return nodes, f
	} else {
		node = nodes[0]
		f.guarded(node, text)
	}
	if text.Var != nil && !node.Named && node.Kind != Let {
		node.Name = shorten(text.Var.Name + " := " + node.Name)
	}
	if f.rename(node, text.As); text.Var != nil {
		node.Var, f = f.declare(node, text.Var, valueType(node))
	}
	return []*Node{node}, f
}

// badChild checks the guard and the children of what could not be parsed. Its variables are visible, and have no type.
func (f *frame) badChild(text *syntax.Node) (nodes []*Node, later *frame) {
	node := f.placeholder(text.Pos())
	inner, later := new(*f.guarded(node, text)), new(*f)
	for _, name := range text.Declared {
		inner.add(visible{name: name, untyped: true})
		later.add(visible{name: name, untyped: true})
	}
	node.Children = inner.children(text.Block)
	return []*Node{node}, later
}

// valueType returns the type of what a node gives to its variable, or nil.
func valueType(node *Node) *Type {
	if node.Kind != Let {
		if node = node.Result(); node == nil {
			return nil
		}
	}
	return node.Arg.Type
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
	switch {
	case text.Value != nil:
		node := f.newNode(Let, shorten(text.Var.Name+" := "+shorten(text.Text)), text.Pos())
		node.Arg = f.guarded(node, text).letValue(node, text)
		return node
	case text.At.IsValid():
		node := f.newNode(Subtree, written(text), text.At)
		node.Children = []*Node{f.guarded(node, text).subtree(text)}
		return node
	}
	node := f.newNode(f.kind(text), written(text), text.Name.Pos())
	if f = f.guarded(node, text); node.Kind == ForEach {
		f = f.each(node, &text.Call)
	} else if node.Kind.valid() {
		f.arguments(node, &text.Call)
	}
	if node.Kind.IsModifier() {
		node.Children = f.body(text.Block)
	} else {
		node.Children = f.children(text.Block)
	}
	return node
}

// letValue binds what follows a ":=". If that fails and begins with a node's name, the node was meant.
func (f *frame) letValue(node *Node, text *syntax.Node) *Operand {
	name, _ := callOf(text.Value)
	if name == nil || kindsByName[name.Name] == 0 || !f.plainGo(text.Value) {
		return f.bind(node, ValueRole, text.Value)
	}
	operand := f.scope.Bind(ValueRole, text.Value, func(diag.Diagnostic) {})
	if operand == nil {
		f.reportIn(text.Var.Pos(), noValue(text.Var.Name, kindsByName[name.Name]))
		return &Operand{}
	}
	f.mark(node, operand, text.Value.Pos())
	return operand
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
	if childParam(f.origin.subtree, name) != nil {
		return d.WithFix("to use the parameter, write @ %s", name).WithEdit(text.Name.Pos(), text.Name.Pos(), "@ ")
	}
	if f.home.subtrees[name] != nil {
		return d.WithFix("to use the subtree, write @ %s", shorten(text.Text)).WithEdit(text.Name.Pos(), text.Name.Pos(), "@ ")
	}
	if ours := ourName(name); ours != "" {
		d.Message += ": use " + ours
		return withOurs(d, text, ours)
	}
	suggestion := f.nodeNames.suggest(name)
	switch d.Message += suggestion; {
	case text.Block != nil && suggestion == "":
		d.Fix = "if it is a Go type of yours, write Custom(" + shorten(name) + "{}) => { ... }"
		d = d.WithEdit(text.Name.Pos(), text.End, "Custom("+name+"{"+strings.TrimSuffix(strings.TrimPrefix(text.Text[len(name):], "("), ")")+"})")
	case text.Block == nil && (suggestion == "" || len(text.Args) == 0 && !text.Name.IsExported()):
		// A short leaf's name is often near a node's by chance, as eat is near act.
		d = d.WithFix("if it is a leaf, write task(%s), act(%[1]s) or cond(%[1]s)", shorten(text.Text))
		for _, leaf := range []Kind{Task, Act, Cond} {
			d = d.WithEdit(text.Name.Pos(), text.End, leaf.String()+"("+f.file.Text(text.Name.Pos(), text.End)+")")
		}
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
