package analysis

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/gen/internal/bind"
	"github.com/btgen/btgen/gen/internal/emit"
	"github.com/btgen/btgen/gen/internal/load"
)

// The Go at one place of a tree.
type (
	// View answers questions about it.
	View = bind.View
	// Name is something that a tree can name there.
	Name = bind.Name
	// Missing is a name that Go does not declare yet.
	Missing = bind.Missing
)

// Result is one check of a directory.
type Result struct {
	// Problems are those that "btgen check" reports in that directory.
	Problems diag.Problems

	session  *Session
	problems diag.List
	files    map[string]*File
}

// File is a checked .bt file of the directory.
type File struct {
	*syntax.File
	*dsl.Findings
	Siblings []*syntax.File // the files that share its subtrees and kinds, and itself
	// Unbound says why its Go is not checked, or is nil. Failed is set if that is a fault, and not just the file's place.
	Unbound error
	Failed  bool

	pkg    *load.Package
	binder *bind.Binder
}

// File returns the file at a path, or nil. Each unsaved .bt file of the directory has one.
func (r *Result) File(path string) *File { return r.files[path] }

// check is what gen does with a package, short of writing Go. It binds the trees even where gen would stop, and keeps quiet then.
func (r *Result) check(pkg *load.Package) {
	if len(pkg.Files) == 0 {
		return
	}
	if pkg.CheckOutputs(); pkg.Unreadable() && !pkg.FollowsErrors() {
		r.problems.Merge(pkg.Problems)
	}
	binder := bind.New(pkg, pkg.Problems.Add)
	pkg.CheckGob()
	findings := dsl.Survey(pkg.Files, binder)
	if !pkg.Unreadable() && !pkg.FollowsErrors() {
		if pkg.Problems.Merge(findings.Problems); pkg.Problems.Errors() == 0 {
			binder.Package(findings.Trees) // which finds what keeps a loadable tree from loading
		}
		r.problems.Merge(pkg.Problems)
	}
	r.add(File{Findings: &findings, Siblings: pkg.Files, pkg: pkg, binder: binder})
}

func (r *Result) add(shared File) {
	for _, file := range shared.Siblings {
		if path := r.session.Path(file.Name); r.files[path] == nil {
			shared.File = file
			r.files[path] = new(shared)
		}
	}
}

// checkAlone checks the structure of a directory whose Go cannot be loaded.
func (r *Result) checkAlone(unsaved map[string][]byte, why error) {
	s := r.session
	names := r.unchecked(unsaved)
	if filepath.IsAbs(s.dir) && !errors.Is(why, errNoGo) { // where each file may be loaded by itself
		names = append(names, s.cache.List(s.dir, unsaved)...)
	}
	slices.Sort(names)
	var files []*syntax.File
	for _, name := range slices.Compact(names) {
		if text, err := s.cache.Read(s.dir, name, unsaved); err == nil && filepath.Ext(name) == load.SourceSuffix {
			files = append(files, syntax.Parse(s.sources, name, text, &r.problems))
		}
	}
	failed := filepath.IsAbs(s.dir) && !errors.Is(why, errNoGo) && !errors.Is(why, load.ErrNoModule)
	if errors.Is(why, errNoGo) {
		r.checkEach(files, why)
		return
	}
	findings := dsl.Survey(files, withoutLibraries{dsl.Unbound()})
	r.problems.Merge(findings.Problems)
	r.add(File{Findings: &findings, Siblings: files, Unbound: why, Failed: failed})
}

// checkEach is for files whose companions are not known, and may declare any subtree or kind.
func (r *Result) checkEach(files []*syntax.File, why error) {
	for _, file := range files {
		findings := dsl.SurveyAlone(file, withoutLibraries{dsl.Unbound()})
		r.problems.Merge(findings.Problems)
		r.add(File{Findings: &findings, Siblings: []*syntax.File{file}, Unbound: why})
	}
}

// checkLeftOut checks the structure of the open files that are no part of the build.
func (r *Result) checkLeftOut(unsaved map[string][]byte) {
	s := r.session
	for _, name := range r.unchecked(unsaved) {
		file := syntax.Parse(s.sources, name, unsaved[s.Path(name)], &r.problems)
		r.checkEach([]*syntax.File{file}, errors.New("this file is not in the build that --tags, --goos and --goarch choose"))
	}
}

// unchecked returns the names of the directory's unsaved .bt files that have no File yet.
func (r *Result) unchecked(unsaved map[string][]byte) (names []string) {
	for _, path := range slices.Sorted(maps.Keys(unsaved)) {
		if filepath.Dir(path) == r.session.dir && filepath.Ext(path) == load.SourceSuffix && r.files[path] == nil {
			names = append(names, filepath.Base(path))
		}
	}
	return names
}

// withoutLibraries has no library, and does not take that for a mistake.
type withoutLibraries struct{ dsl.Binder }

func (withoutLibraries) Library(*syntax.File, *ast.Ident, dsl.Report) *dsl.Library { return nil }

// View returns the view from a position in a node, if the file's Go is checked. node and subtree may be nil.
func (f *File) View(subtree *syntax.Subtree, node *syntax.Node, pos token.Pos) (View, bool) {
	if f.binder == nil {
		return View{}, false
	}
	var scope dsl.Scope
	if uses := f.Uses[node]; len(uses) > 0 {
		scope = uses[0].Scope(pos)
	}
	return f.binder.View(scope, f.File, subtree), true
}

// ImportName returns the name that an import declares. Without Go it is a guess.
func (f *File) ImportName(spec *ast.ImportSpec) string {
	switch {
	case f.pkg != nil:
		return f.pkg.ImportName(spec)
	case spec.Name != nil:
		return spec.Name.Name
	}
	return path.Base(load.ImportPath(spec))
}

// Library returns the .bt files of an imported package.
func (f *File) Library(path string) []*syntax.File {
	if f.pkg == nil || f.pkg.Source(path) == nil {
		return nil
	}
	return f.pkg.Source(path).Files
}

// Declaration returns the Go file and the line that declare an object of a View. The path is "" if none does.
func (f *File) Declaration(object types.Object) (path string, line int) {
	return f.pkg.Declaration(object)
}

// Package returns the Go package of a file that has a View, and the path of one of its files or "".
func (f *File) Package() (pkg *types.Package, file string) { return f.pkg.Types, f.pkg.GoFile() }

// TreeNames returns the Go names that a tree generates.
func TreeNames(tree string) []string {
	return []string{emit.TreeType(tree), emit.BatchType(tree), emit.BehaviorFunc(tree), emit.RegistryFunc(tree)}
}

// KindName returns the Go name of one name of a kinds declaration.
func KindName(kinds, name string) string { return emit.KindConst(kinds, name) }
