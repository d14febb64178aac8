package load

import (
	"go/ast"
	"go/parser"
	"path/filepath"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/gen/internal/emit"
	"github.com/btgen/btgen/gen/internal/gocode"
)

const stubName = "<generated>"

// maxTrees bounds the time that stubs take, which is spent before any tree is checked.
const maxTrees = 1000

// limitTrees drops all the trees of a package that has too many.
func (p *Package) limitTrees() {
	var trees []*syntax.Tree
	for _, file := range p.Files {
		trees = append(trees, file.Trees...)
	}
	if len(trees) <= maxTrees {
		return
	}
	p.Problems.Add(diag.Errorf(trees[maxTrees].Name.Pos(), "the package has %d trees, and the limit is %d", len(trees), maxTrees).
		WithFix("move some trees to another package"))
	for _, file := range p.Files {
		file.Trees = nil
	}
}

// Outline returns the package as the emitter takes it, with each tree as the function gives it.
func (p *Package) Outline(tree func(*syntax.File, *syntax.Tree) emit.Tree) *emit.Package {
	out := &emit.Package{Name: p.Name, Path: p.Path, Declared: p.Declared, Imported: p.Imported}
	for _, source := range p.Files {
		file := emit.File{Name: filepath.Base(source.Name), Constraint: source.Constraint}
		for _, k := range source.Kinds {
			line, text := source.Line(k.Pos)
			kinds := emit.Kinds{Name: k.Name.Name, Source: dsl.Source{File: file.Name, Line: line, Text: text}}
			for _, name := range k.Names {
				kinds.Names = append(kinds.Names, name.Name)
			}
			file.Kinds = append(file.Kinds, kinds)
		}
		for _, t := range source.Trees {
			one := tree(source, t)
			one.Doc = docOf(source, t)
			file.Trees = append(file.Trees, one)
		}
		out.Files = append(out.Files, file)
	}
	return out
}

// stubs returns what the package would generate if its trees were empty, which has the same public declarations.
func (p *Package) stubs() []*ast.File {
	p.Stubbed = map[string]bool{}
	outputs, err := emit.Drafts(p.Outline(p.emptyTree))
	p.stubErr = err
	var files []*ast.File
	for _, text := range outputs {
		file, _ := parser.ParseFile(p.Fset, stubName, text, parser.SkipObjectResolution) // a header that is no type is reported when it is bound
		for name := range declarations(file) {
			p.Stubbed[name] = true
		}
		files = append(files, file)
	}
	return files
}

// emptyTree goes by the header's text, since its types may be made of what is being stubbed.
func (p *Package) emptyTree(file *syntax.File, tree *syntax.Tree) emit.Tree {
	code := func(t ast.Expr) gocode.Code {
		return gocode.Expr(t, func(expr ast.Expr) gocode.Code {
			selector, ok := expr.(*ast.SelectorExpr)
			if !ok {
				return nil
			}
			for _, spec := range file.Imports {
				if name := p.ImportName(spec); name == selector.X.(*ast.Ident).Name {
					return gocode.Code{{Text: selector.Sel.Name, Path: ImportPath(spec), Package: name}}
				}
			}
			return nil
		})
	}
	out := emit.Tree{Tree: &dsl.Tree{Name: tree.Name.Name, Loadable: tree.Loadable, Root: &dsl.Node{Kind: dsl.Succeed}}, Agent: code(tree.Agent)}
	if out.Indexed = out.Agent.String() == "int"; tree.World != nil {
		out.World = code(tree.World)
	}
	return out
}
