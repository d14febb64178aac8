package profile

import (
	"cmp"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// file is a .bt file, cut into blocks.
type file struct {
	*syntax.File
	pkg    listed
	tested bool // it is in the package under test

	fset         *token.FileSet
	blocks       []*block
	nodes, whens map[int][]*block // by line
	lines        map[int]string   // the text of those that have a node
}

// block is a node without its children, a when for the answer no, or the arrow after one for yes.
type block struct {
	from, to   token.Position
	name, kind string // as a running tree has them, but not cut short
	count      int64
	yes        *block // of a when
}

// readFiles returns a package's .bt files, but for those of its tests.
func readFiles(sources *diag.Sources, pkg listed, tested bool) (files []*file, err error) {
	entries, err := os.ReadDir(pkg.Dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || filepath.Ext(name) != ".bt" || strings.HasSuffix(name, "_test.bt") || strings.ContainsAny(name[:1], "._") {
			continue
		}
		text, err := syntax.ReadFile(filepath.Join(pkg.Dir, name))
		if err != nil {
			return nil, err
		}
		var problems diag.List
		f := &file{
			File: syntax.Parse(sources, name, text, &problems), pkg: pkg, tested: tested, fset: sources.FileSet,
			nodes: map[int][]*block{}, whens: map[int][]*block{}, lines: map[int]string{},
		}
		if tested && problems.Errors() > 0 {
			return nil, problems.Resolve(sources)
		}
		for _, tree := range f.Trees {
			f.cut(tree.Body, nil)
		}
		for _, subtree := range f.Subtrees {
			f.cut(subtree.Body, subtree.Children)
		}
		files = append(files, f)
	}
	return files, nil
}

func (f *file) add(from, to token.Pos, name string) *block {
	b := &block{from: f.fset.PositionFor(from, false), to: f.fset.PositionFor(to, false), name: name}
	f.blocks = append(f.blocks, b)
	return b
}

// cut adds the blocks of some children. params are those of their subtree, whose uses are no nodes.
func (f *file) cut(children *syntax.Block, params []*syntax.ChildParam) {
	if children == nil {
		return
	}
	for _, n := range children.Children {
		if n.Guard != nil && n.Guard.Name.Name == "when" {
			f.addWhen(n.Guard)
		}
		isParam := func(param *syntax.ChildParam) bool {
			return n.At.IsValid() && n.Package == nil && param.Name.Name == n.Name.Name
		}
		if !slices.ContainsFunc(params, isParam) {
			f.addNode(n)
		}
		f.cut(n.Block, params)
	}
}

func (f *file) addNode(n *syntax.Node) {
	b, blamed := f.add(n.Pos(), n.End, n.Text), n.Pos()
	switch {
	case n.At.IsValid():
		b.name, blamed = "@ "+b.name, n.At
	case n.Value == nil:
		b.kind, blamed = n.Name.Name, n.Name.Pos()
	}
	if n.Var != nil {
		b.name = n.Var.Name + " := " + b.name
	}
	if n.As != nil {
		b.name, _ = strconv.Unquote(n.As.Value) // the parser has checked it
	}
	line, text := f.Line(blamed)
	f.nodes[line], f.lines[line] = append(f.nodes[line], b), text
}

func (f *file) addWhen(when *syntax.Call) {
	no := f.add(when.Name.Pos(), when.End, when.Text)
	if when.Text == "when(true)" { // which is how to say that there is no condition
		f.blocks = f.blocks[:len(f.blocks)-1]
	}
	k, _ := slices.BinarySearchFunc(f.Tokens, when.End, func(t syntax.Token, pos token.Pos) int { return cmp.Compare(t.Pos, pos) })
	arrow := f.Tokens[k].Pos
	no.yes = f.add(arrow, arrow+token.Pos(len("=>")), "")
	f.whens[no.from.Line] = append(f.whens[no.from.Line], no)
}
