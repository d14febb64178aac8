package dsl

import (
	"fmt"
	"go/ast"
	"iter"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// Check checks the files of one package. It returns the checked form of each
// tree that has no error, and all that it found wrong, which may be only warnings.
//
// Subtrees that no tree uses have no parameters to bind their leaves to, so only
// their structure is checked.
func Check(files []*syntax.File, binder Binder) (map[*syntax.Tree]*Tree, diag.List) {
	c := &checker{}
	c.declare(files)

	var tops []top
	for _, file := range files {
		for _, decl := range file.Trees {
			tops = append(tops, top{file, decl.Name, decl.Body, decl})
		}
	}
	trees := map[*syntax.Tree]*Tree{}
	for top, tree := range c.trees(tops, binder) {
		trees[top.decl] = tree
	}
	c.unusedSubtrees()
	return trees, c.problems
}

// Shapes checks some of one file's trees and subtrees with the [Unbound] binder, and
// returns those that have no error. A subtree comes as a tree named "@ name". The
// other files of the package lend their subtrees and kinds, and are checked only as far as they are used.
func Shapes(file *syntax.File, others []*syntax.File, names []string) (trees []*Tree, problems diag.List) {
	alone := &checker{}
	alone.declare([]*syntax.File{file})
	c := &checker{}
	c.declare(append([]*syntax.File{file}, others...))
	c.problems = alone.problems

	declared := map[string]top{}
	for _, decl := range file.Subtrees {
		declared[decl.Name.Name] = top{file, decl.Name, decl.Body, nil}
	}
	for _, decl := range file.Trees {
		declared[decl.Name.Name] = top{file, decl.Name, decl.Body, decl}
	}
	var tops []top
	for _, name := range names {
		if top, ok := declared[name]; ok {
			tops = append(tops, top)
		}
	}
	for _, tree := range c.trees(tops, Unbound()) {
		trees = append(trees, tree)
	}
	return trees, c.problems
}

// checker holds what the files of a package share.
type checker struct {
	problems diag.List
	declarations
	measuring []*subtree // the path that measure is on
}

// top is a body that is built as a whole tree.
type top struct {
	file *syntax.File
	name *ast.Ident
	body *syntax.Block
	decl *syntax.Tree // nil for a subtree by itself
}

func (t top) title() string {
	if t.decl == nil {
		return "subtree " + t.name.Name
	}
	return "tree " + t.name.Name
}

// trees builds tops, and yields those that have no error.
func (c *checker) trees(tops []top, binder Binder) iter.Seq2[top, *Tree] {
	return func(yield func(top, *Tree) bool) {
		for i, fits := range c.measureAll(tops) {
			if t := tops[i]; !fits {
				c.checkStructure(t.file, t.title(), t.body)
			} else if tree := c.tree(t, binder); tree != nil && !yield(t, tree) {
				return
			}
		}
	}
}

func (c *checker) tree(t top, binder Binder) *Tree {
	f := newFrame(c, t.file)
	tree := &Tree{Name: t.name.Name, Source: f.source(t.name.Pos())}
	if t.decl == nil {
		tree.Name = "@ " + tree.Name
		f.incomplete = true // its sockets and shared cooldowns may be in the tree that uses it
	} else {
		tree.Restarts = t.decl.Restarts
		f.bindWith(binder.Tree(t.file, t.decl, f.report))
	}
	tree.Root = f.root(t.title(), t.body)
	rules := rules{report: f.reportAt}
	rules.checkNodes(tree.Root)
	if !f.incomplete {
		rules.checkKeys()
	}
	if f.failed {
		return nil
	}
	return tree
}

func (c *checker) unusedSubtrees() {
	for _, sub := range c.allSubtrees {
		c.measureSubtree(sub)
	}
	for _, sub := range c.allSubtrees {
		title := "subtree " + sub.Name.Name
		if !sub.mentioned { // or else the fault is reported where it is mentioned
			c.fits(title, sub.Name, sub.size)
		}
		if !sub.expanded {
			c.checkStructure(sub.file, title, sub.Body)
		}
	}
}

// checkStructure checks a body by itself, with no binder and no subtrees in place.
func (c *checker) checkStructure(file *syntax.File, title string, block *syntax.Block) {
	f := newFrame(c, file)
	f.shallow = true
	rules := rules{report: f.reportAt}
	rules.checkNodes(f.root(title, block))
}

// Validate applies the rules of [Check] that are about a tree's shape, and its
// constants, to a tree that was built in Go. A note on each diagnostic names the node.
func Validate(tree *Tree) diag.List {
	var problems diag.List
	title := "tree " + tree.Name
	if tree.Root == nil {
		problems.Add(emptyBody(title))
		return problems
	}
	var size size
	size.addNodes(tree.Root, 1)
	if d, over := size.excess(title); over {
		problems.Add(d)
		return problems
	}
	rules := rules{report: func(node *Node, _ part, d diag.Diagnostic) {
		d.Notes = []diag.Note{{Message: fmt.Sprintf("at %s, in %s", node.Name, title)}}
		problems.Add(d)
	}}
	rules.checkNodes(tree.Root)
	rules.checkKeys()
	return problems
}

func emptyBody(title string) diag.Diagnostic {
	return diag.Diagnostic{Message: title + " needs a node in its body"}
}
