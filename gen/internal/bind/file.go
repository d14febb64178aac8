package bind

import (
	"go/token"
	"go/types"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/gen/internal/load"
)

// file hands out the scopes of one .bt file.
type file struct {
	pkg      *load.Package // the binder's, or a library
	imports  []types.Object
	failures map[types.Object]func() *problem // what to say at a use of an import that failed
	kept     []string                         // see keep

	top   block
	group *types.Scope
	next  token.Pos
}

// block is a go/types scope, and the position by which types.CheckExpr finds it.
type block struct {
	names *types.Scope
	pos   token.Pos
}

// newFile reports what is wrong with the imports. Without a report, as in a library, that waits until one is used.
func (b *Binder) newFile(pkg *load.Package, source *syntax.File, report dsl.Report) *file {
	f := &file{pkg: pkg, failures: map[types.Object]func() *problem{}}
	seen := map[string]bool{}
	for _, spec := range source.Imports {
		name, path := pkg.ImportName(spec), load.ImportPath(spec)
		var p *problem
		switch imported, err := pkg.Import(path); {
		case err != nil:
			failed := types.NewVar(spec.Pos(), pkg.Types, name, types.Typ[types.Invalid])
			failure := func() *problem { return failf(spec.Path, "cannot import %s: %v", spec.Path.Value, err) }
			if p, f.imports, f.failures[failed] = failure(), append(f.imports, failed), failure; report != nil {
				f.failures[failed] = func() *problem { return &problem{} }
			}
		case name == "_":
			p = failf(spec, "a blank import would have no effect here").fixf("move it to a Go file")
		case seen[name]:
			p = failf(spec, "%s is imported twice", name).fixf("give one of them another name")
		default:
			seen[name] = true
			f.imports = append(f.imports, types.NewPkgName(spec.Pos(), pkg.Types, name, imported))
		}
		if report != nil {
			p.report(report)
		}
	}
	f.top = f.newBlock()
	return f
}

// newBlock returns an empty scope that sees the file's imports. go/types searches
// sibling scopes one by one, so they come in groups.
func (f *file) newBlock() block {
	const groupSize = 256
	if f.group == nil || f.next == f.group.End() {
		f.next = f.pkg.Reserve(groupSize)
		f.group = types.NewScope(f.pkg.Types.Scope(), f.next, f.next+groupSize, "imports")
		for _, name := range f.imports {
			f.group.Insert(name)
		}
	}
	f.next++
	return block{types.NewScope(f.group, f.next-1, f.next, "parameters"), f.next - 1}
}
