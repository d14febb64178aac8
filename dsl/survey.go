package dsl

import (
	"go/token"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// Findings is what [Survey] found.
type Findings struct {
	Trees    map[*syntax.Tree]*Tree // those that have no error
	Problems diag.List
	// Uses has each node that was written, once for each place where it lands. That includes the nodes of trees with errors.
	Uses map[*syntax.Node][]Use
}

// Use is one place where a node lands.
type Use struct {
	Tree *syntax.Tree // nil in a subtree that no tree uses
	Node *Node

	outer, inner Scope // without and with the variable of the guard
	declaredAt   token.Pos
}

// Survey is [Check] for an editor, which also wants to know what each node can see.
func Survey(files []*syntax.File, binder Binder) Findings {
	return newChecker(binder).survey(files)
}

// SurveyAlone is [Survey] for a file whose companions are not known. They may declare any subtree and any kind.
func SurveyAlone(file *syntax.File, binder Binder) Findings {
	c := newChecker(binder)
	c.partial = true
	return c.survey([]*syntax.File{file})
}

func (c *checker) survey(files []*syntax.File) Findings {
	c.uses = map[*syntax.Node][]Use{}
	trees, problems := c.check(files)
	return Findings{trees, problems, c.uses}
}

// Scope returns the scope at a position in the node's guard or arguments.
// It is not the binder's if that was never asked, or gave none.
func (u Use) Scope(pos token.Pos) Scope {
	if pos <= u.declaredAt {
		return u.outer
	}
	return u.inner
}

// guarded is guard for a node as it was written.
func (f *frame) guarded(node *Node, text *syntax.Node) *frame {
	inner := f.guard(node, text.Guard)
	if f.uses != nil {
		use := Use{Tree: f.decl, Node: node, outer: f.scope, inner: inner.scope}
		if inner != f {
			use.declaredAt = text.Guard.Args[0].Value.End()
		}
		f.uses[text] = append(f.uses[text], use)
	}
	return inner
}

// KindNamed returns the kind of node that begins with a word, or 0.
func KindNamed(word string) Kind { return kindsByName[word] }

// Role returns the role of the argument in the node's parentheses, or 0 if it takes none that is bound.
func (k Kind) Role() Role { return k.row().arg.role }

// Guard returns the word that the node's children may be guarded with, or "".
func (k Kind) Guard() string { return k.row().guard }
