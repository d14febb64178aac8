package emit

import (
	"maps"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/gen/internal/gocode"
	_ "github.com/btgen/btgen/runtime/dynimpl" // for go mod vendor, as btimpl is
)

// The packages that a registry imports.
const (
	DynPath     = "github.com/btgen/btgen/runtime/dyn"
	DynImplPath = DynPath + "impl"
)

// MethodMark comes before the name of a method that follows a dot, in a registry.
const MethodMark = "."

// RegistryFunc names the function that returns the registry of a loadable tree.
func RegistryFunc(tree string) string { return tree + "Registry" }

// Registry is what a loadable tree's files need in order to load.
type Registry struct {
	Like string // an earlier tree whose registry has the same in it; nothing else is then set

	Names     map[string]gocode.Code
	Overloads map[string][]gocode.Code
	Libraries map[string]Texts

	// These are those of dynimpl.Package.
	Methods  []string
	Others   []string
	Packages map[string]string
	Kinds    map[string][]string
	Callers  []Caller
	Files    Texts
}

// Texts has the text of .bt files, by name.
type Texts map[string]string

// Caller is a function type. A variadic parameter is a slice.
type Caller struct {
	Type            gocode.Code
	Params, Results []gocode.Code
	Variadic        bool
}

// reserveRegistries keeps the package's other names clear of those of its registries.
func reserveRegistries(pkg *Package, globals *names) {
	for _, f := range pkg.Files {
		for _, t := range f.Trees {
			if t.Loadable {
				globals.taken[RegistryFunc(t.Name)] = true
			}
		}
	}
}

// mentionRegistries is mention for all that the file's registries name.
func (f *file) mentionRegistries() {
	for _, t := range f.Trees {
		if t.Registry == nil {
			continue
		}
		f.mention(slices.Collect(maps.Values(t.Registry.Names))...)
		f.mention(slices.Concat(slices.Collect(maps.Values(t.Registry.Overloads))...)...)
		for _, c := range t.Registry.Callers {
			f.mention(slices.Concat([]gocode.Code{c.Type}, c.Params, c.Results)...)
		}
	}
}

func (f *file) dynimpl(name string) *jen.Statement { return f.qual(DynImplPath, "dynimpl", name) }

// registry writes XRegistry. That of a stub has no Registry.
func (f *file) registry(t Tree) {
	registryType := func() *jen.Statement {
		world := f.user(t.World)
		if t.World == nil {
			world = f.bt("NoWorld")
		}
		return f.qual(DynPath, "dyn", "Registry").Types(world, f.user(t.Agent))
	}
	names := jen.Nil()
	if r := t.Registry; r != nil && r.Like != "" {
		names = jen.Id(RegistryFunc(r.Like)).Call()
	} else if r != nil {
		names = f.dynimpl("Registry").Call(registryType().Custom(onePerLine, f.entries(r)...), f.about(r))
	}
	name := RegistryFunc(t.Name)
	f.declare(name+" returns a new registry of all that this package's trees with these parameters use.\n"+
		"It loads their files, and edits of them, and trusts that text as it would Go code.",
		jen.Func().Id(name).Params().Add(registryType()).Block(
			jen.Return(f.dynimpl("For").Call(jen.Lit(t.Name), jen.New(jen.Id(TreeType(t.Name))), names))))
}

// pairs returns the elements of a map's literal, in the order of their keys.
func pairs[V any](m map[string]V, value func(V) *jen.Statement) (elements []jen.Code) {
	for _, key := range slices.Sorted(maps.Keys(m)) {
		elements = append(elements, jen.Lit(key).Op(":").Add(value(m[key])))
	}
	return elements
}

func (f *file) entries(r *Registry) []jen.Code {
	return slices.Concat(
		pairs(r.Names, f.user),
		pairs(r.Overloads, func(functions []gocode.Code) *jen.Statement {
			return f.dynimpl("Overloads").ValuesFunc(func(g *jen.Group) {
				for _, function := range functions {
					g.Add(f.user(function))
				}
			})
		}),
		pairs(r.Libraries, func(texts Texts) *jen.Statement { return f.dynimpl("Library").Call(f.texts(texts)) }),
	)
}

// about returns the dynimpl.Package.
func (f *file) about(r *Registry) jen.Code {
	var fields []jen.Code
	add := func(name string, size int, value jen.Code) {
		if size > 0 {
			fields = append(fields, jen.Id(name).Op(":").Add(value))
		}
	}
	words := func(list []string) *jen.Statement {
		return jen.ValuesFunc(func(g *jen.Group) {
			for _, word := range list {
				g.Lit(word)
			}
		})
	}
	var callers []jen.Code
	for _, c := range r.Callers {
		callers = append(callers, f.caller(c))
	}
	add("Methods", len(r.Methods), jen.Index().String().Add(words(slices.Sorted(slices.Values(r.Methods)))))
	add("Others", len(r.Others), jen.Index().String().Add(words(r.Others)))
	add("Packages", len(r.Packages), jen.Map(jen.String()).String().
		Custom(onePerLine, pairs(r.Packages, func(name string) *jen.Statement { return jen.Lit(name) })...))
	add("Kinds", len(r.Kinds), jen.Map(jen.String()).Index().String().Custom(onePerLine, pairs(r.Kinds, words)...))
	add("Callers", len(callers), jen.Index().Add(f.dynimpl("Caller")).Custom(onePerLine, callers...))
	add("Files", len(r.Files), f.texts(r.Files))
	return f.dynimpl("Package").Custom(onePerLine, fields...)
}

// caller writes a function that calls any function of one type, given the addresses of its arguments and results.
func (f *file) caller(c Caller) jen.Code {
	next := 0
	places := func(types []gocode.Code) (list []jen.Code) {
		for _, t := range types {
			list = append(list, jen.Op("*").Parens(jen.Op("*").Add(f.user(t))).Call(f.id("at").Index(jen.Lit(next))))
			next++
		}
		return list
	}
	args := places(c.Params)
	if c.Variadic {
		args[len(args)-1] = jen.Add(args[len(args)-1]).Op("...")
	}
	call := f.id("f").Call(args...)
	if len(c.Results) > 0 {
		call = jen.List(places(c.Results)...).Op("=").Add(call)
	}
	return f.dynimpl("Call").Call(jen.Func().Params(f.id("f").Add(f.user(c.Type)), f.id("at").Add(f.dynimpl("Addresses"))).Block(call))
}

// texts writes files with a literal for each line, so that an edit of one changes one.
func (f *file) texts(texts Texts) jen.Code {
	return f.dynimpl("Files").Custom(onePerLine, pairs(texts, func(text string) *jen.Statement {
		var lines []jen.Code
		for line := range strings.Lines(text) {
			lines = append(lines, jen.Lit(strings.TrimSuffix(line, "\n")))
		}
		return jen.Custom(onePerLine, lines...)
	})...)
}
