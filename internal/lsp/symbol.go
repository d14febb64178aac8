package lsp

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/gen/analysis"
)

// symbol is what a name stands for. It is the same in every parse of every file.
type symbol struct {
	kind  symbolKind
	pkg   string // an import path
	name  string
	owner string // the subtree of a parameter
	at    int    // the offset that a local is declared at
}

type symbolKind uint8

const (
	goSymbol symbolKind = iota // a name at the top of a Go package, or a leaf
	treeSymbol
	subtreeSymbol
	kindsSymbol
	kindSymbol
	parameterSymbol // one of a subtree that takes a value
	childSymbol     // one that takes children
	variableSymbol  // or a tree's parameter
	importSymbol
	socketSymbol
	cooldownSymbol
)

// isLocal reports whether only one file can mention the symbol.
func (s symbol) isLocal() bool {
	return s.kind == variableSymbol || s.kind == childSymbol || s.kind == importSymbol
}

// mention is a name in a file.
type mention struct {
	symbol
	syntax.Token
	within    string // the name of the tree or the subtree
	qualified bool   // it follows the name of a package

	declares bool
	text     string       // of the declaration, if the syntax says it all
	keyword  token.Pos    // of the declaration, if it is one at the top of the file
	node     *syntax.Node // that declares a variable
}

// packageNames returns the names of the packages that the file knows, by import path.
func (c *cursor) packageNames() map[string]string {
	names := map[string]string{}
	for _, spec := range c.Imports {
		names[importPath(spec)] = c.ImportName(&ast.ImportSpec{Path: spec.Path})
	}
	if c.bound {
		own, _ := c.Package()
		names[own.Path()] = own.Name()
	}
	return names
}

func (c *cursor) mentions() []mention {
	if c.index == nil {
		own, _ := c.library("")
		c.index = indexOf(c.File.File, own, c.packageNames())
	}
	return c.index
}

// mention returns the one at the cursor.
func (c *cursor) mention() (mention, bool) {
	k := slices.IndexFunc(c.mentions(), func(m mention) bool { return m.Pos <= c.pos && c.pos <= m.End() })
	if k < 0 {
		return mention{}, false
	}
	return c.index[k], true
}

// variables returns the names of those in scope at the cursor, as far as nodes before its own declare them.
func (c *cursor) variables() (names []string) {
	for block := c.body(); block != nil; {
		children := block.Children
		block = nil
		for _, n := range children {
			from, _ := n.Range()
			if from >= c.word.Pos {
				break
			}
			encloses := n.Block != nil && c.isIn(n.Block)
			if encloses {
				block = n.Block
			}
			for _, arg := range declaringArguments(n) {
				if encloses || n == c.node && n.Guard != nil && arg == n.Guard.Args[0] && arg.Value.End() < c.word.Pos {
					names = append(names, arg.Var.Name)
				}
			}
			if n.Var != nil && !encloses && n != c.node {
				names = append(names, n.Var.Name)
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "_" })
}

// declaringArguments returns those of a when and a ForEach that declare variables.
func declaringArguments(n *syntax.Node) (args []*syntax.Arg) {
	for _, call := range []*syntax.Call{n.Guard, &n.Call} {
		if call != nil && len(call.Args) > 0 && call.Args[0].Var != nil {
			args = append(args, call.Args[0])
		}
	}
	return args
}

// generatedNames returns the Go names that are made from a declaration in a file, each with what it would be under another name.
func generatedNames(file *syntax.File, s symbol, renamed string) map[string]string {
	names := map[string]string{}
	if s.kind == treeSymbol {
		for k, name := range analysis.TreeNames(s.name) {
			names[name] = analysis.TreeNames(renamed)[k]
		}
	}
	for _, kinds := range file.Kinds {
		for _, name := range kinds.Names {
			switch old := analysis.KindName(kinds.Name.Name, name.Name); {
			case s.kind == kindsSymbol && s.name == kinds.Name.Name:
				names[s.name], names[old] = renamed, analysis.KindName(renamed, name.Name)
			case s.kind == kindSymbol && s.name == name.Name:
				names[old] = analysis.KindName(kinds.Name.Name, renamed)
			}
		}
	}
	return names
}
