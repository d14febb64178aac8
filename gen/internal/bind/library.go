package bind

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/gen/internal/gocode"
	"github.com/btgen/btgen/gen/internal/load"
)

// Library implements [dsl.Binder].
func (b *Binder) Library(source *syntax.File, name *ast.Ident, report dsl.Report) *dsl.Library {
	from := b.files[source]
	_, object := from.top.names.LookupParent(name.Name, 0)
	imported, ok := object.(*types.PkgName)
	if !ok {
		p := failf(name, "this file imports no package %s", name.Name).fixf(`add import "path/to/%s"`, name.Name)
		if failure, failed := from.failures[object]; failed {
			p = failure()
		}
		p.report(report)
		return nil
	}
	library, err := from.pkg.Library(imported.Imported().Path())
	if err != nil {
		report(diag.Errorf(name.Pos(), "cannot include subtrees from %s: %v", name, err))
		return nil
	}
	b.pkg.Problems.Merge(library.Unparsed)
	for _, file := range library.Files {
		if b.files[file] == nil {
			b.files[file] = b.newFile(library, file, nil)
		}
	}
	from.keep(library.Path)
	return &dsl.Library{Path: library.Path, Name: library.Name, Files: library.Files}
}

// keep makes the file's output import a package, so that go mod tidy and go mod vendor do not drop it.
func (f *file) keep(path string) {
	if !slices.Contains(f.kept, path) {
		f.kept = append(f.kept, path)
	}
}

// keepForIncluders keeps all that the subtrees of a library may need, though no tree of its own uses them.
func (b *Binder) keepForIncluders() {
	exports := func(file *syntax.File) bool {
		return slices.ContainsFunc(file.Subtrees, func(sub *syntax.Subtree) bool { return sub.Name.IsExported() })
	}
	if b.pkg.Name == "main" || !slices.ContainsFunc(b.pkg.Files, exports) {
		return
	}
	for _, source := range b.pkg.Files {
		for _, spec := range source.Imports {
			if path := load.ImportPath(spec); len(source.Subtrees) > 0 && !b.pkg.IsStandard(path) {
				b.files[source].keep(path)
			}
		}
	}
}

func (s *scope) inLibrary() bool { return s.file.pkg != s.pkg }

// reachable returns the problem, if any, with generated code naming an object that a library uses.
func (s *scope) reachable(at ast.Node, object types.Object) *problem {
	if object == nil || !s.inLibrary() || s.argument(object) != nil {
		return nil
	}
	const compiled = "the subtree is compiled into package %s"
	_, isImport := object.(*types.PkgName)
	switch name, pkg := object.Name(), object.Pkg(); {
	case isImport:
	case object.Parent() == types.Universe && s.pkg.Types.Scope().Lookup(name) != nil:
		return failf(at, "this needs Go's own %s, but "+compiled+", which hides it", name, s.pkg.Name).fixf("rename that package's %s", name)
	case !s.canName(object):
		return failf(at, "%s is not exported by package %s, and "+compiled, name, pkg.Name(), s.pkg.Name).fixf("export it")
	case pkg != nil && object.Parent() == pkg.Scope() && !gocode.Importable(pkg.Path(), s.pkg.Path):
		return failf(at, "%s is in the internal package %s, and "+compiled, name, pkg.Path(), s.pkg.Name).
			fixf("give it a name in package %s, and use that", s.file.pkg.Name)
	}
	return nil
}

// allReachable applies reachable to all that an expression names, or sets without naming.
func (s *scope) allReachable(x *checked) (problems *problem) {
	if !s.inLibrary() {
		return nil
	}
	for node := range ast.Preorder(x.expr) {
		switch node := node.(type) {
		case *ast.Ident:
			problems = problems.and(s.reachable(node, x.info.Uses[node]))
		case *ast.CompositeLit:
			for k, element := range node.Elts {
				if _, keyed := element.(*ast.KeyValueExpr); !keyed && x.element(node, k, nil).variable != nil {
					problems = problems.and(s.reachable(element, x.element(node, k, nil).variable))
				}
			}
		}
	}
	return problems
}

// global returns the code for a name that a package declares.
func (b *Binder) global(object types.Object) gocode.Code {
	if object.Pkg() == b.pkg.Types {
		return gocode.Raw(object.Name())
	}
	return gocode.Qualified(object.Pkg(), object.Name())
}
