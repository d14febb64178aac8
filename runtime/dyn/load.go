package dyn

import (
	"fmt"
	"io/fs"
	"slices"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/runtime/internal/resolve"
)

// Registry says what the names in loaded text mean. The text can reach nothing else of the program.
// A name may be qualified, as "geo.Near" is, for files that import such a package. Each stands for one of:
//
//   - A leaf, in any of the forms that [Task], [Act], [If] and the others take.
//   - A [Value]. The text may set the exported fields of one from [Struct]: Patrol{From: -10}.
//   - A [bt.Behavior], for Custom.
//   - A function that takes the arguments written in the tree, and returns one of the above and,
//     if it likes, an error. It is called during loading, once for each use. See [WithArg].
//   - A reflect.Type, for the type of a subtree's parameter or for a conversion.
//   - Any other value, as an argument. Numbers, strings and booleans are constants there:
//     untyped ones if they are an int, a float64, a string or a bool.
//
// Loading only reads a Registry, so several goroutines may load at once.
type Registry[W, A any] map[string]any

// WithArg fits a leaf that takes one written argument for a [Registry].
func WithArg[W, A, X, R any](leaf func(W, A, X) R) func(X) func(W, A) R {
	if leaf == nil {
		return nil
	}
	return func(x X) func(W, A) R {
		return func(w W, agent A) R { return leaf(w, agent, x) }
	}
}

// ActWithArg is [WithArg] for a leaf that returns nothing: an act or a halt hook.
func ActWithArg[W, A, X any](leaf func(W, A, X)) func(X) func(W, A) {
	if leaf == nil {
		return nil
	}
	return func(x X) func(W, A) {
		return func(w W, agent A) { leaf(w, agent, x) }
	}
}

// Load checks the text of a .bt file that has one tree. file names it in errors and traces.
// The error, if any, is a [diag.Problems].
func (r Registry[W, A]) Load(file string, text []byte) (*Program[W, A], error) {
	l := newLoading[W, A]()
	parsed := l.parse(file, text)
	switch {
	case len(parsed.Trees) > 1:
		l.found.Add(diag.Errorf(parsed.Trees[1].Pos, "Load takes a file with one tree, and this is the second").
			WithFix("make it a subtree, or call LoadFS"))
		parsed.Trees = parsed.Trees[:1]
	case len(parsed.Trees) == 0 && l.found.Errors() == 0:
		l.found.Add(diag.Errorf(parsed.Pos(), "this file has no tree"))
	}
	programs, err := l.finish(r)
	if err != nil {
		return nil, err
	}
	return programs[parsed.Trees[0].Name.Name], nil
}

// LoadFS checks the files that match the patterns of [fs.Glob], and returns their trees by name.
// The files share their subtrees and kinds, as those of a package do. A mistake in any of them
// gives a [diag.Problems], and no trees.
func (r Registry[W, A]) LoadFS(fsys fs.FS, patterns ...string) (map[string]*Program[W, A], error) {
	var files []string
	for _, pattern := range patterns {
		matches, err := fs.Glob(fsys, pattern)
		if err != nil {
			return nil, fmt.Errorf("dyn: pattern %q: %w", pattern, err)
		}
		if len(matches) == 0 {
			return nil, fmt.Errorf("dyn: pattern %q: %w", pattern, fs.ErrNotExist)
		}
		files = append(files, matches...)
	}
	slices.Sort(files)
	l := newLoading[W, A]()
	for _, file := range slices.Compact(files) {
		text, err := read(fsys, file)
		if err != nil {
			return nil, fmt.Errorf("dyn: %w", err)
		}
		l.parse(file, text)
	}
	return l.finish(r)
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
	files   []*syntax.File
	found   diag.List
}

func newLoading[W, A any]() *loading[W, A] { return &loading[W, A]{sources: diag.NewSources()} }

func (l *loading[W, A]) parse(name string, text []byte) *syntax.File {
	file := syntax.Parse(l.sources, name, text, &l.found)
	l.files = append(l.files, file)
	return file
}

func (l *loading[W, A]) finish(names Registry[W, A]) (map[string]*Program[W, A], error) {
	trees, found := dsl.Check(l.files, resolve.New[W, A](names, l.sources.FileSet))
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
