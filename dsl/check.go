package dsl

import (
	"fmt"
	"go/ast"
	"iter"
	"maps"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// Check checks the files of one package. It returns the checked form of each
// tree that has no error, and all that it found wrong, which may be only warnings.
//
// Subtrees that no tree uses have no parameters to bind their leaves to, so only
// their structure is checked.
func Check(files []*syntax.File, binder Binder) (map[*syntax.Tree]*Tree, diag.List) {
	return newChecker(binder).check(files)
}

func (c *checker) check(files []*syntax.File) (map[*syntax.Tree]*Tree, diag.List) {
	home := c.declare(files)
	home.brokenKinds = home.brokenKinds || c.partial

	var tops []top
	for _, file := range files {
		for _, decl := range file.Trees {
			tops = append(tops, treeTop(home, file, decl))
		}
	}
	trees := map[*syntax.Tree]*Tree{}
	for top, tree := range c.trees(tops) {
		trees[top.decl] = tree
	}
	c.unusedSubtrees(home)
	return trees, c.problems
}

// Shapes checks some of one file's trees and subtrees with a binder from [Unbound], and
// returns those that have no error. A subtree comes as a tree named "@ name", in which a node without a Kind
// stands for the children that it takes. The other files of the package lend their subtrees and kinds,
// and are checked only as far as they are used.
func Shapes(file *syntax.File, others []*syntax.File, names []string, binder Binder) (trees []*Tree, problems diag.List) {
	alone := newChecker(binder)
	alone.declare([]*syntax.File{file})
	c := newChecker(binder)
	home := c.declare(append([]*syntax.File{file}, others...))
	c.problems = alone.problems

	declared := map[string]top{}
	for _, decl := range file.Subtrees {
		declared[decl.Name.Name] = top{origin{home, file, decl, decl.Body}, decl.Name, nil}
	}
	for _, decl := range file.Trees {
		declared[decl.Name.Name] = treeTop(home, file, decl)
	}
	var tops []top
	for _, name := range names {
		if top, ok := declared[name]; ok {
			tops = append(tops, top)
		}
	}
	for _, tree := range c.trees(tops) {
		trees = append(trees, tree)
	}
	return trees, c.problems
}

// checker holds what the files of a package, and those of its libraries, share.
type checker struct {
	binder    Binder
	problems  diag.List
	nodeNames *names

	libraries   map[string]*declarations // by path
	imports     map[importName]*declarations
	variablesIn map[*syntax.Block]map[string]*ast.Ident // see outOfScope
	measuring   []*subtree                              // the path that measure is on
	uses        map[*syntax.Node][]Use                  // nil unless it is for Survey
	partial     bool                                    // see SurveyAlone
}

func newChecker(binder Binder) *checker {
	return &checker{
		binder: binder, nodeNames: newNames(maps.Keys(kindsByName)),
		libraries: map[string]*declarations{}, imports: map[importName]*declarations{}, variablesIn: map[*syntax.Block]map[string]*ast.Ident{},
	}
}

// top is a body that is built as a whole tree.
type top struct {
	origin
	name *ast.Ident
	decl *syntax.Tree // nil for a subtree by itself
}

func treeTop(home *declarations, file *syntax.File, decl *syntax.Tree) top {
	return top{origin{home: home, file: file, block: decl.Body}, decl.Name, decl}
}

func (t top) title() string {
	if t.decl == nil {
		return "subtree " + t.name.Name
	}
	return "tree " + t.name.Name
}

// trees builds tops, and yields those that have no error.
func (c *checker) trees(tops []top) iter.Seq2[top, *Tree] {
	return func(yield func(top, *Tree) bool) {
		for i, fits := range c.measureAll(tops) {
			if t := tops[i]; !fits {
				c.checkStructure(t)
			} else if tree := c.tree(t); tree != nil && !yield(t, tree) {
				return
			}
		}
	}
}

func (c *checker) tree(t top) *Tree {
	f := newFrame(c, t)
	tree := &Tree{Name: t.name.Name, Source: f.source(t.name.Pos())}
	if t.decl == nil {
		tree.Name = "@ " + tree.Name
		f.incomplete = true // its sockets and shared cooldowns may be in the tree that uses it
	} else {
		tree.Restarts, tree.Strict, tree.Loadable = t.decl.Restarts, t.decl.Strict, t.decl.Loadable
		f.bindWith(c.binder.Tree(t.file, t.decl, f.report))
	}
	tree.Root = f.root(t.title())
	rules := rules{report: f.reportAt}
	rules.checkNodes(tree.Root)
	variables := rules.checkVariables(tree.Root, f.mentioned)
	if !f.incomplete {
		rules.checkKeys()
	}
	if f.failed {
		return nil
	}
	variables.warnOfUnused()
	return tree
}

func (c *checker) unusedSubtrees(home *declarations) {
	for _, sub := range home.allSubtrees {
		c.measureSubtree(sub)
	}
	for _, sub := range home.allSubtrees {
		t := top{origin: sub.origin, name: sub.Name}
		if !sub.mentioned { // or else the fault is reported where it is mentioned
			c.fits(t.title(), sub.Name, sub.size)
		}
		if !sub.expanded {
			c.checkStructure(t)
		}
	}
}

// checkStructure checks a body by itself, with no binder and no subtrees in place.
func (c *checker) checkStructure(t top) {
	f := newFrame(c, t)
	f.shallow = true
	root := f.root(t.title())
	rules := rules{report: f.reportAt}
	rules.checkNodes(root)
	rules.checkVariables(root, f.mentioned)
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
	variables := rules.checkVariables(tree.Root, map[*Variable]bool{})
	if rules.checkKeys(); problems.Errors() == 0 {
		variables.warnOfUnused()
	}
	return problems
}

func emptyBody(title string) diag.Diagnostic {
	return diag.Diagnostic{Message: title + " needs a node in its body"}
}
