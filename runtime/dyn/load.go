package dyn

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/runtime/internal/adapt"
	"github.com/btgen/btgen/runtime/internal/resolve"
)

// Registry says what the names in loaded text mean. The text can reach nothing else of the program.
// A name may be qualified, as "geo.Near" is, for files that import such a package. Each stands for one of:
//
//   - A leaf, in any of the forms that [Task], [Act], [If] and the others take, or one that returns any other value.
//     The text writes the arguments that it has after the tree's parameters. See also [WithArg].
//   - A [Value]. The text may set the exported fields of one from [Struct]: Patrol{From: -10}.
//   - A [bt.Behavior], for Custom.
//   - A factory: a function that takes constants written in the tree, and returns one of the above and,
//     if it likes, an error. It is called during loading, once for each use.
//   - Any other function, which is called as Go would call it.
//   - A [Library] of subtrees.
//   - A reflect.Type, for the type of a subtree's parameter, a literal or a conversion.
//   - Any other value, as an argument. Numbers, strings and booleans are constants there:
//     untyped ones if they are an int, a float64, a string or a bool.
//
// For a tree that is marked loadable, btgen generates one.
//
// Loading only reads a Registry, so several goroutines may load at once.
type Registry[W, A any] map[string]any

// Trusted returns a copy of the registry for text that is as trusted as Go code. That text may also use the
// names in a tree's header, call exported methods and values of function type, index, slice, assert types, and follow pointers.
func (r Registry[W, A]) Trusted() Registry[W, A] {
	trusting := Registry[W, A]{resolve.TrustedKey: resolve.Trust{}}
	maps.Copy(trusting, r)
	return trusting
}

// Subtrees is a package of .bt files, from [Library].
type Subtrees = resolve.Library

// Library returns the files that match the patterns of [fs.Glob], for "@ name.Subtree". Register it under the last
// element of the path by which the text imports it. The files are read by each load that includes one of their
// subtrees. A name in them, such as Dead, stands for what is registered as "name.Dead", or else as "Dead".
func Library(fsys fs.FS, patterns ...string) Subtrees { return resolve.NewLibrary(fsys, patterns) }

// ArgLeaf is a leaf for a [Registry], from [WithArg] or [ActWithArg].
type ArgLeaf = adapt.ArgLeaf

// WithArg fits a leaf that takes one written argument for a [Registry], so that ticks
// call it without reflection whatever its types are. The argument may be any expression.
func WithArg[W, A, X, R any](leaf func(W, A, X) R) ArgLeaf {
	return adapt.NewArgLeaf(leaf, func(x X) func(W, A) R {
		return func(w W, agent A) R { return leaf(w, agent, x) }
	}, adapt.WithOne(leaf))
}

// ActWithArg is [WithArg] for a leaf that returns nothing: an act or a halt hook.
func ActWithArg[W, A, X any](leaf func(W, A, X)) ArgLeaf {
	return adapt.NewArgLeaf(leaf, func(x X) func(W, A) {
		return func(w W, agent A) { leaf(w, agent, x) }
	}, adapt.ActWithOne(leaf))
}

// Load checks the text of a .bt file that has one tree. file names it in errors and traces.
// The error, if any, is a [diag.Problems]. A generated registry finds its own tree among several.
func (r Registry[W, A]) Load(file string, text []byte) (*Program[W, A], error) {
	l := newLoading[W, A]()
	parsed := syntax.Parse(l.sources, file, text, &l.found)
	if generated, ok := r[resolve.GeneratedKey].(*resolve.Generated); ok {
		if k := slices.IndexFunc(parsed.Trees, func(tree *syntax.Tree) bool { return tree.Name.Name == generated.Tree }); k >= 0 {
			parsed.Trees = parsed.Trees[k : k+1]
		}
	}
	switch {
	case len(parsed.Trees) > 1:
		l.found.Add(diag.Errorf(parsed.Trees[1].Pos, "Load takes a file with one tree, and this is the second").
			WithFix("make it a subtree, or call LoadFS"))
		parsed.Trees = parsed.Trees[:1]
	case len(parsed.Trees) == 0 && l.found.Errors() == 0:
		l.found.Add(diag.Errorf(parsed.Pos(), "this file has no tree"))
	}
	programs, err := l.finish(r, parsed)
	if err != nil {
		return nil, err
	}
	return programs[parsed.Trees[0].Name.Name], nil
}

// LoadFS checks the files that match the patterns of [fs.Glob], and returns their trees by name.
// The files share their subtrees and kinds, as those of a package do. A mistake in any of them
// gives a [diag.Problems], and no trees. A generated registry passes over its package's trees
// that have other parameters, and over the files of tests and of other builds.
func (r Registry[W, A]) LoadFS(fsys fs.FS, patterns ...string) (map[string]*Program[W, A], error) {
	l := newLoading[W, A]()
	files, err := l.parseFS("", fsys, patterns)
	if err != nil {
		return nil, fmt.Errorf("dyn: %w", err)
	}
	return l.finish(r, resolve.Choose(r, files)...)
}

// read stops once a file is too large for the parser.
func read(fsys fs.FS, name string) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return syntax.Read(file)
}

// loading is the work on one set of files.
type loading[W, A any] struct {
	sources *diag.Sources
	found   diag.List
}

func newLoading[W, A any]() *loading[W, A] { return &loading[W, A]{sources: diag.NewSources()} }

// parseFS is a [resolve.Parse].
func (l *loading[W, A]) parseFS(dir string, fsys fs.FS, patterns []string) (files []*syntax.File, err error) {
	var names []string
	for _, pattern := range patterns {
		matches, err := fs.Glob(fsys, pattern)
		if err == nil && len(matches) == 0 {
			err = fs.ErrNotExist
		}
		if err != nil {
			return nil, fmt.Errorf("pattern %q: %w", pattern, err)
		}
		names = append(names, matches...)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		text, err := read(fsys, name)
		if err != nil {
			return nil, err
		}
		files = append(files, syntax.Parse(l.sources, path.Join(dir, name), text, &l.found))
	}
	return files, nil
}

func (l *loading[W, A]) finish(names Registry[W, A], files ...*syntax.File) (map[string]*Program[W, A], error) {
	trees, found := dsl.Check(files, resolve.New[W, A](names, l.sources.FileSet, l.parseFS))
	l.found.Merge(found)
	problems := l.found.Resolve(l.sources)
	if problems.Failed() {
		return nil, problems
	}
	programs := map[string]*Program[W, A]{}
	for _, tree := range trees {
		programs[tree.Name] = compile[W, A](tree, problems)
	}
	return programs, nil
}
