package dsl

import (
	"go/token"
	"slices"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// passed is what a subtree was given for a parameter that takes children.
type passed struct {
	children []passedChild
	body     *syntax.Block // in place of children, for a whole body
	from     *frame        // where body was written
	used     bool
}

// passedChild is a child, and the frame in which it was written. It is built anew at each use.
type passedChild struct {
	text *syntax.Node
	from *frame
}

// childParam returns the parameter with this name that takes children, or nil. sub may be nil.
func childParam(sub *syntax.Subtree, name string) *syntax.ChildParam {
	if sub != nil {
		if k := slices.IndexFunc(sub.Children, func(p *syntax.ChildParam) bool { return p.Name.Name == name }); k >= 0 {
			return sub.Children[k]
		}
	}
	return nil
}

// parameterOf returns the parameter that a node stands for, or nil if it is no "@" or is a subtree's.
func (o origin) parameterOf(text *syntax.Node) *syntax.ChildParam {
	if !text.At.IsValid() || text.Package != nil {
		return nil
	}
	return childParam(o.subtree, text.Name.Name)
}

func takesBody(sub *syntax.Subtree) bool { return len(sub.Children) == 1 && !sub.Children[0].Rest }

// pass deals the children of an "@" to the subtree's parameters, and reports whether they fit.
func (f *frame) pass(use *syntax.Node, sub *subtree) (_ map[string]*passed, fit bool) {
	params := sub.Children
	if len(params) == 0 {
		if use.Block != nil {
			f.report(declaredAt(diag.Errorf(use.Block.Open, "subtree %s takes no children", use.Name), sub).
				WithFix("give it a parameter such as @child; or, %s", inSequence))
		}
		return nil, true
	}
	given, known := f.flatten(use.Block)
	plain, rest := params, params[len(params)-1].Rest
	if rest {
		plain = params[:len(params)-1]
	}
	if known && (len(given) < len(plain) || len(given) > len(plain) && !rest && !takesBody(sub.Subtree)) {
		f.report(wrongChildCount(use, sub, len(plain), len(given)))
		return nil, false
	}
	if !known {
		return nil, false
	}
	if takesBody(sub.Subtree) {
		return map[string]*passed{plain[0].Name.Name: {body: use.Block, from: f}}, f.unguarded(given[0], plain[0])
	}
	dealt := map[string]*passed{}
	fit = f.noDeclarations(given)
	for k, param := range params {
		dealt[param.Name.Name] = &passed{children: given[k:]}
		if !param.Rest {
			dealt[param.Name.Name].children = given[k : k+1]
			fit = f.unguarded(given[k], param) && fit
		}
	}
	return dealt, fit
}

func wrongChildCount(use *syntax.Node, sub *subtree, want, got int) diag.Diagnostic {
	takes := counted(want, "child", "children")
	if want < len(sub.Children) {
		takes = "at least " + takes
	}
	d := declaredAt(diag.Errorf(use.Name.Pos(), "subtree %s takes %s, not %d", use.Name, takes, got), sub)
	if got > want {
		return d.WithFix("%s", inSequence)
	}
	return withChildren(d, use, want-got).WithFix("give a node for @%s in the block: => { ... }", sub.Children[got].Name)
}

// flatten returns a block's children with each "@ name..." replaced by those that it stands for, if that is known.
func (f *frame) flatten(block *syntax.Block) (children []passedChild, known bool) {
	if block == nil {
		return nil, true
	}
	for _, text := range block.Children {
		param := f.parameterOf(text)
		switch {
		case param == nil || !param.Rest:
			children = append(children, passedChild{text, f})
		case !f.plainUse(text, param) || f.passed == nil:
			return nil, false
		default:
			list := f.passed[param.Name.Name]
			children, list.used = append(children, list.children...), true
		}
	}
	return children, true
}

func (f *frame) unguarded(child passedChild, param *syntax.ChildParam) bool {
	guard := child.text.Guard
	if guard != nil {
		d := diag.Errorf(guard.Name.Pos(), "the child for @%s cannot have a %s", param.Name, guard.Name).
			WithFix("only a parameter like @%s... carries guards: pass the condition as an argument, or put this child in a node of its own", param.Name)
		d.Notes = []diag.Note{{Pos: param.At, Message: "it is declared here"}}
		child.from.report(d)
	}
	return guard == nil
}

func (f *frame) noDeclarations(children []passedChild) bool {
	for _, child := range children {
		if name := child.text.Var; name != nil {
			child.from.report(diag.Errorf(name.Pos(), "%s would have no scope, since these children are passed one by one", name).
				WithFix("put it in a Sequence with the nodes that use it"))
			return false
		}
	}
	return true
}

// plainUse reports whether "@ name" is written as its parameter needs.
func (f *frame) plainUse(text *syntax.Node, param *syntax.ChildParam) bool {
	d := diag.Errorf(text.At, "%s stands for what the subtree was given, and takes no arguments and no children", text.Name)
	switch spread := text.Spread.IsValid(); {
	case spread && !param.Rest:
		d = diag.Errorf(text.Spread, "%s is one child, not a list", text.Name).WithFix("write @ %s, or declare it as @%[1]s...", text.Name).
			WithEdit(text.Name.Pos(), text.Spread+token.Pos(len("...")), text.Name.Name)
	case !spread && param.Rest:
		d = diag.Errorf(text.At, "%s is a list of children", text.Name).WithFix("write @ %s...", text.Name).WithEdit(text.Name.End(), text.Name.End(), "...")
	case text.End != text.Name.End() || text.Block != nil:
		d.Fix = "write @ " + text.Name.Name + " alone; the parameter hides any subtree of its name"
	case spread && (text.Guard != nil || text.Var != nil || text.As != nil):
		d = diag.Errorf(text.At, "a list of children cannot have a guard, a variable or a name").
			WithFix("put it in a node that can: Sequence => { @ %s... }", text.Name)
	default:
		return true
	}
	f.report(d)
	return false
}

// expand builds what a parameter was given: one node, unless it takes a list.
func (f *frame) expand(text *syntax.Node, param *syntax.ChildParam) []*Node {
	if !f.plainUse(text, param) {
		return []*Node{f.placeholder(text.At)}
	}
	if f.passed == nil { // the subtree is checked or drawn by itself
		f.incomplete = true
		return []*Node{f.newNode(0, written(text), text.At)}
	}
	return f.passed[param.Name.Name].build()
}

func (p *passed) build() (nodes []*Node) {
	p.used = true
	if p.body != nil {
		// Among other children a Sequence must be shown, or its own would seem to be theirs.
		if nodes = p.from.body(p.body); nodes[0].Implicit {
			nodes[0].Implicit, p.from.passedBodies[nodes[0]] = false, true
		}
		return nodes
	}
	for _, child := range p.children {
		built, _ := child.from.child(child.text)
		nodes = append(nodes, built...)
	}
	return nodes
}

// checkDropped checks the children that a subtree was given and has no place for.
func (f *frame) checkDropped(sub *syntax.Subtree) {
	for _, param := range sub.Children {
		if given := f.passed[param.Name.Name]; !given.used {
			given.build()
			if !f.failed {
				f.report(diag.Diagnostic{
					Pos: param.At, Warning: true, Message: "@" + param.Name.Name + " is not used, so the children given for it never run",
					Fix: "put it among the subtree's nodes, or remove the parameter",
				})
			}
		}
	}
}
