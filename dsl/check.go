package dsl

import (
	"fmt"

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

	trees := map[*syntax.Tree]*Tree{}
	for _, file := range files {
		for _, decl := range file.Trees {
			if tree := c.tree(file, decl, binder); tree != nil {
				trees[decl] = tree
			}
		}
	}
	c.unusedSubtrees()
	return trees, c.problems
}

// checker holds what the files of a package share.
type checker struct {
	problems diag.List
	declarations
	measuring []*subtree // the path that measure is on
}

func (c *checker) tree(file *syntax.File, decl *syntax.Tree, binder Binder) *Tree {
	title := "tree " + decl.Name.Name
	if !c.fits(title, decl.Name, c.measure(decl.Body)) {
		c.checkStructure(file, title, decl.Body)
		return nil
	}
	f := newFrame(c, file)
	f.bindWith(binder.Tree(file, decl, f.report))
	tree := &Tree{
		Name:     decl.Name.Name,
		Source:   f.source(decl.Pos),
		Restarts: decl.Restarts,
		Root:     f.root(title, decl.Body),
	}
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
