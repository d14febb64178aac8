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
	name        string // of a library; "" for the package that is checked
	allSubtrees []*subtree
	subtrees    map[string]*subtree
	kinds       map[string]agentKind
	treeNames   map[string]bool

	// What could not be parsed has been reported, so a use of it is not.
	broken      map[string]bool
	brokenKinds bool

	subtreeNames, kindNames *names
}

// origin is where a body was written.
type origin struct {
	home    *declarations
	file    *syntax.File
	subtree *syntax.Subtree // nil for a tree's body
	block   *syntax.Block
}

type subtree struct {
	*syntax.Subtree
	origin

	size      size
	measured  bool
	pathIndex int  // while it is being measured, one more than its index in checker.measuring
	mentioned bool // some "@" names it
	expanded  bool // it has been put in place, and so checked
}

func (s *subtree) title() string {
	if s.home.name == "" {
		return s.Name.Name
	}
	return s.home.name + "." + s.Name.Name
}

// agentKind is one name in a kinds declaration.
type agentKind struct {
	file  *syntax.File
	decl  *syntax.Kinds
	index int
}

func (c *checker) declare(files []*syntax.File) *declarations {
	d := &declarations{subtrees: map[string]*subtree{}, kinds: map[string]agentKind{}, treeNames: map[string]bool{}, broken: map[string]bool{}}
	tree, kinds, kind, sub := c.namespace("tree"), c.namespace("kinds"), c.namespace("kind"), c.namespace("subtree")
	for _, file := range files {
		for _, decl := range file.Trees {
			tree(decl.Name)
			d.treeNames[decl.Name.Name] = true
			c.checkParameters(decl.WorldName, decl.AgentName)
		}
		for _, decl := range file.Kinds {
			kinds(decl.Name)
			for i, name := range decl.Names {
				if i == maxKinds {
					c.problems.Add(diag.Errorf(name.Pos(), "%s has %d kinds, and the limit is %d", decl.Name, len(decl.Names), maxKinds))
				}
				if kind(name) {
					d.kinds[name.Name] = agentKind{file, decl, i}
				}
			}
		}
		for _, decl := range file.Subtrees {
			s := &subtree{Subtree: decl, origin: origin{d, file, decl, decl.Body}}
			d.allSubtrees = append(d.allSubtrees, s)
			if sub(decl.Name) {
				d.subtrees[decl.Name.Name] = s
			}
			names := valueParameters(decl)
			for _, param := range decl.Children {
				names = append(names, param.Name)
			}
			c.checkParameters(names...)
		}
		for _, name := range file.Broken {
			d.broken[name.Name] = true
			if _, line := file.Line(name.Pos()); strings.HasPrefix(line, "kinds") {
				d.brokenKinds = true
			}
		}
	}
	d.subtreeNames, d.kindNames = newNames(maps.Keys(d.subtrees)), newNames(maps.Keys(d.kinds))
	return d
}

// checkParameters takes nil for a parameter without a name.
func (c *checker) checkParameters(names ...*ast.Ident) {
	parameter := c.namespace("parameter")
	for _, name := range names {
		if name == nil || name.Name == "_" {
			continue
		}
		if _, reserved := misplaced[name.Name]; reserved {
			c.problems.Add(diag.Errorf(name.Pos(), "%s is reserved, so a parameter cannot have that name", name))
		} else {
			parameter(name)
		}
	}
}

type importName struct {
	file *syntax.File
	name string
}

// library returns the declarations of the package that a file imports, or nil if that has been reported.
func (c *checker) library(file *syntax.File, name *ast.Ident) *declarations {
	key := importName{file, name.Name}
	if d, asked := c.imports[key]; asked {
		return d
	}
	c.imports[key] = nil
	if library := c.binder.Library(file, name, c.problems.Add); library != nil {
		if c.libraries[library.Path] == nil {
			c.libraries[library.Path] = c.declare(library.Files)
			c.libraries[library.Path].name = library.Name
		}
		c.imports[key] = c.libraries[library.Path]
	}
	return c.imports[key]
}

// included returns the subtree that a node names, or nil if it names none that it may use.
func (c *checker) included(from origin, use *syntax.Node) *subtree {
	switch {
	case !use.At.IsValid() || from.parameterOf(use) != nil:
		return nil
	case use.Package == nil:
		return from.home.subtrees[use.Name.Name]
	}
	if library := c.library(from.file, use.Package); library != nil && use.Name.IsExported() {
		return library.subtrees[use.Name.Name]
	}
	return nil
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
