package bind

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/gen/internal/emit"
)

// origin is the name in a .bt file that a Go name is made from.
type origin struct {
	what string // tree, kinds or kind
	name *ast.Ident
}

func (o origin) String() string { return o.what + " " + o.name.Name }

// checkNames reports the generated names that cannot be declared, and fills in b.public and the keys of b.holds.
func (b *Binder) checkNames(report dsl.Report) {
	origins := map[string]origin{}
	generate := func(name string, from origin) {
		d := diag.Errorf(from.name.Pos(), "%s generates %s, ", from, name)
		other, twice := origins[name]
		switch pos := b.pkg.Taken[name]; {
		case twice && other.String() == from.String():
			return // the checker reports what is declared twice
		case twice:
			d.Message += "and so does " + other.String()
			d.Notes = []diag.Note{{Pos: other.name.Pos(), Message: other.String() + " is here"}}
		case types.Universe.Lookup(name) != nil || slices.Contains([]string{"_", "init", "main"}, name):
			d.Message += "which Go has a meaning for"
		case pos.IsValid():
			d.Message += "which the package already has"
			d.Notes = []diag.Note{{Pos: b.pkg.WithLine(pos), Message: name + " is here"}}
		default:
			origins[name], b.public[name] = from, true
			return
		}
		report(d.WithFix("choose another name"))
	}
	for _, file := range b.pkg.Files {
		for _, kinds := range file.Kinds {
			generate(kinds.Name.Name, origin{"kinds", kinds.Name})
			for _, name := range kinds.Names {
				generate(emit.KindConst(kinds.Name.Name, name.Name), origin{"kind", name})
			}
		}
		for _, tree := range file.Trees {
			b.holds[b.pkg.Types.Scope().Lookup(emit.TreeType(tree.Name.Name))] = nil
			for _, name := range []string{emit.TreeType(tree.Name.Name), emit.BatchType(tree.Name.Name), emit.BehaviorFunc(tree.Name.Name)} {
				generate(name, origin{"tree", tree.Name})
			}
			if tree.Loadable {
				generate(emit.RegistryFunc(tree.Name.Name), origin{"tree", tree.Name})
			}
		}
	}

	for _, name := range slices.Sorted(maps.Keys(b.pkg.Stubbed)) {
		if owner, _, isMethod := strings.Cut(name, "."); isMethod && b.public[owner] && b.pkg.Taken[name].IsValid() {
			generate(name, origins[owner])
		}
	}
	for _, name := range emit.Predeclared {
		if pos := b.pkg.Taken[name]; pos.IsValid() && b.pkg.Declared[name] {
			report(diag.Errorf(b.pkg.WithLine(pos), "this declaration hides Go's own %s, which generated code needs", name).
				WithFix("rename it, or move the .bt files to another package"))
		}
	}
}

// hidden reports whether an object is a private part of a stub, which the real output may not have.
func (b *Binder) hidden(object types.Object) bool {
	name := object.Name()
	return object.Parent() == b.pkg.Types.Scope() && b.pkg.Stubbed[name] && !b.public[name] && !b.pkg.Declared[name]
}
