package dsl

import (
	"go/ast"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// maxKinds is how many values the generated type, a uint8, has.
const maxKinds = 256

// declarations are the names that all files of a package see. Of two with one name, the first counts.
type declarations struct {
	allSubtrees []*subtree
	subtrees    map[string]*subtree
	kinds       map[string]agentKind
	treeNames   map[string]bool

	// What could not be parsed has been reported, so a use of it is not.
	broken      map[string]bool
	brokenKinds bool

	nodeNames, subtreeNames, kindNames *names
}

type subtree struct {
	*syntax.Subtree
	file *syntax.File

	size      size
	measured  bool
	pathIndex int  // while it is being measured, one more than its index in checker.measuring
	mentioned bool // some "@" names it
	expanded  bool // it has been put in place, and so checked
}

// agentKind is one name in a kinds declaration.
type agentKind struct {
	file  *syntax.File
	decl  *syntax.Kinds
	index int
}

func (c *checker) declare(files []*syntax.File) {
	c.subtrees, c.kinds = map[string]*subtree{}, map[string]agentKind{}
	c.treeNames, c.broken = map[string]bool{}, map[string]bool{}
	tree, kinds, kind, sub := c.namespace("tree"), c.namespace("kinds"), c.namespace("kind"), c.namespace("subtree")
	for _, file := range files {
		for _, decl := range file.Trees {
			tree(decl.Name)
			c.treeNames[decl.Name.Name] = true
		}
		for _, decl := range file.Kinds {
			kinds(decl.Name)
			for i, name := range decl.Names {
				if i == maxKinds {
					c.problems.Add(diag.Errorf(name.Pos(), "%s has %d kinds, and the limit is %d", decl.Name, len(decl.Names), maxKinds))
				}
				if kind(name) {
					c.kinds[name.Name] = agentKind{file, decl, i}
				}
			}
		}
		for _, decl := range file.Subtrees {
			s := &subtree{Subtree: decl, file: file}
			c.allSubtrees = append(c.allSubtrees, s)
			if sub(decl.Name) {
				c.subtrees[decl.Name.Name] = s
			}
			c.declareParameters(decl)
		}
		for _, name := range file.Broken {
			c.broken[name.Name] = true
			if _, line := file.Line(name.Pos()); strings.HasPrefix(line, "kinds") {
				c.brokenKinds = true
			}
		}
	}
	c.nodeNames = newNames(maps.Keys(kindsByName))
	c.subtreeNames = newNames(maps.Keys(c.subtrees))
	c.kindNames = newNames(maps.Keys(c.kinds))
}

func (c *checker) declareParameters(decl *syntax.Subtree) {
	parameter := c.namespace("parameter")
	for _, field := range decl.Params.List {
		for _, name := range field.Names {
			if _, reserved := misplaced[name.Name]; reserved {
				c.problems.Add(diag.Errorf(name.Pos(), "%s is reserved, so a parameter cannot have that name", name))
			} else if name.Name != "_" {
				parameter(name)
			}
		}
	}
}

// namespace returns a function that declares a name, and reports whether it was free.
func (c *checker) namespace(what string) func(*ast.Ident) bool {
	declared := map[string]*ast.Ident{}
	return func(name *ast.Ident) bool {
		first, taken := declared[name.Name]
		if !taken {
			declared[name.Name] = name
			return true
		}
		d := diag.Errorf(name.Pos(), "%s %s is declared twice", what, name)
		d.Notes = []diag.Note{{Pos: first.Pos(), Message: "it was first declared here"}}
		c.problems.Add(d)
		return false
	}
}

// names finds the nearest of a set of names. Each search reads them all, so it
// stops searching once there are more mistakes than will be shown.
type names struct {
	known     []string
	suggested map[string]string
}

func newNames(known iter.Seq[string]) *names {
	return &names{slices.Sorted(known), map[string]string{}}
}

// suggest returns the end of a message about an unknown name, or "".
func (n *names) suggest(name string) string {
	suggestion, done := n.suggested[name]
	if !done && len(n.suggested) < diag.Max {
		suggestion = diag.Suggest(name, n.known)
		n.suggested[name] = suggestion
	}
	return suggestion
}
