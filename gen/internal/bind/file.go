package bind

import (
	"go/token"
	"go/types"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/gen/internal/load"
)

// file hands out the scopes of one .bt file.
type file struct {
	pkg     *load.Package
	imports []types.Object

	top   block
	group *types.Scope
	next  token.Pos
}

// block is a go/types scope, and the position by which types.CheckExpr finds it.
type block struct {
	names *types.Scope
	pos   token.Pos
}

func (b *Binder) newFile(source *syntax.File, report dsl.Report) *file {
	f := &file{pkg: b.pkg}
	seen := map[string]bool{}
	for _, spec := range source.Imports {
		name, path := b.pkg.ImportName(spec), load.ImportPath(spec)
		imported, err := b.pkg.Import(path)
		switch {
		case err != nil:
			// Its uses get no errors of their own.
			f.imports = append(f.imports, types.NewVar(spec.Pos(), b.pkg.Types, name, types.Typ[types.Invalid]))
			report(diag.Errorf(spec.Path.Pos(), "cannot import %s: %v", spec.Path.Value, err))
		case name == "_":
			report(diag.Errorf(spec.Pos(), "a blank import would have no effect here").WithFix("move it to a Go file"))
		case seen[name]:
			report(diag.Errorf(spec.Pos(), "%s is imported twice", name).WithFix("give one of them another name"))
		default:
			seen[name] = true
			f.imports = append(f.imports, types.NewPkgName(spec.Pos(), b.pkg.Types, name, imported))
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
		f.next = token.Pos(f.pkg.Fset.AddFile("", -1, groupSize).Base())
		f.group = types.NewScope(f.pkg.Types.Scope(), f.next, f.next+groupSize, "imports")
		for _, name := range f.imports {
			f.group.Insert(name)
		}
	}
	f.next++
	return block{types.NewScope(f.group, f.next-1, f.next, "parameters"), f.next - 1}
}
