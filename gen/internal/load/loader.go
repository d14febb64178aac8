// Package load gives the types of packages that hold .bt files, as they will be
// once their output is generated.
//
// Those packages are never built. Their declarations are checked from source,
// without our old output and with stubs of the new, so it does not matter what
// state that output is in. What they import comes from the build cache, through
// go/packages, unless it imports one of them in turn or does not compile.
package load

import (
	"context"
	"errors"
	"fmt"
	"go/build"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/tools/go/packages"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/gen/internal/emit"
	"github.com/btgen/btgen/gen/internal/gocode"
)

// Config says what to load.
type Config struct {
	Module Module
	Dirs   []string // absolute, all in Module
	Tags   []string
	// GOOS and GOARCH are the go command's own if they are empty.
	GOOS, GOARCH string

	Sources *diag.Sources
	// Show returns the name that diagnostics give a file.
	Show func(path string) string

	Cache   *Cache            // may be nil
	Unsaved map[string][]byte // text in place of the files at these absolute paths, which need not exist
	// DespiteErrors gives types to a package whose Go files have syntax errors too, as far as they could be parsed.
	DespiteErrors bool
}

type loader struct {
	Config
	target  build.Context
	listed  map[string]*packages.Package // nil for a path that was asked for in vain
	sources map[string]*Package          // the packages that are checked from source
	parsed  map[string]*Package          // those, and the ones that are only searched for declarations
}

// Load returns a package for each directory, followed by those of its tests that have trees.
// One with errors in its files, or without a .bt file in this build, has no types.
func Load(ctx context.Context, config Config) ([]*Package, error) {
	l := &loader{Config: config, listed: map[string]*packages.Package{}, sources: map[string]*Package{}, parsed: map[string]*Package{}}
	if l.Cache == nil {
		l.Cache = NewCache(l.Sources.FileSet)
	}
	l.Cache.unsaved = l.Unsaved
	var err error
	if l.target, err = ask(ctx, &l.Cache.target, func() (build.Context, error) { return l.buildContext(ctx) }); err != nil {
		return nil, err
	}
	var all []*Package
	for _, dir := range l.Dirs {
		pkg, err := l.read(l.Module.ImportPath(dir), dir)
		if err != nil {
			return nil, err
		}
		all = append(append(all, pkg), pkg.tests...)
	}
	wanted := slices.DeleteFunc(slices.Clone(all), func(p *Package) bool { return len(p.Files) == 0 || p.unreadable && !l.DespiteErrors })
	if len(wanted) == 0 {
		return all, nil
	}
	if err := l.checkRelease(); err != nil {
		return nil, err
	}
	if err := l.listImports(ctx); err != nil {
		return nil, err
	}
	l.Cache.keepTypesOf(l.sources)
	runtime, err := l.Import(emit.RuntimePath)
	if err != nil {
		return nil, fmt.Errorf("generated code needs %s: %w", emit.RuntimePath, err)
	}
	if impl, err := l.Import(emit.ImplPath); err != nil || impl.Scope().Lookup(emit.RuntimeMark) == nil {
		return nil, fmt.Errorf("this btgen does not match the runtime that %s requires: run go tool btgen, which always does", l.Module.Path)
	}
	timePackage, err := l.Import("time")
	if err != nil {
		return nil, err
	}
	for _, pkg := range wanted {
		pkg.Runtime, pkg.Time = runtime, timePackage
		pkg.check()
	}
	return all, nil
}

// listImports lists all that the packages in l.sources need. That takes one run of
// the go command, unless it turns up further .bt files with imports of their own.
func (l *loader) listImports(ctx context.Context) error {
	var all []*packages.Package // each after those that it imports
	for {
		missing, err := l.missing()
		if err != nil || len(missing) == 0 {
			return err
		}
		roots, err := l.list(ctx, missing)
		if err != nil {
			return err
		}
		for _, path := range missing {
			l.listed[path] = nil
		}
		for pkg := range packages.Postorder(roots) {
			l.listed[pkg.ID], all = pkg, append(all, pkg)
			l.Cache.note(pkg)
		}
		if err := l.readSources(all); err != nil {
			return err
		}
	}
}

// readSources reads the packages that need it. Reading a library can show that an earlier one does too.
func (l *loader) readSources(listed []*packages.Package) error {
	for before := -1; before < len(l.sources); {
		before = len(l.sources)
		for _, pkg := range listed {
			if l.sources[pkg.ID] == nil && l.needsSource(pkg) {
				if _, err := l.read(pkg.ID, pkg.Dir); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// missing returns the imports that are neither listed nor read yet. It reads
// those that hold trees in this module, which saves building them.
func (l *loader) missing() ([]string, error) {
	queue := []string{emit.RuntimePath, emit.ImplPath, "time", "strconv"} // what stubs import
	for _, pkg := range l.sources {
		queue = append(queue, pkg.imports...)
	}
	missing := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		path := queue[0]
		if _, listed := l.listed[path]; listed || missing[path] || l.sources[path] != nil || !isImportPath(path) {
			continue
		}
		dir := l.Module.dirOf(path)
		if dir == "" || !l.Cache.hasTrees(dir) {
			missing[path] = true
			continue
		}
		pkg, err := l.read(path, dir)
		if err != nil {
			return nil, err
		}
		queue = append(queue, pkg.imports...)
	}
	return slices.Sorted(maps.Keys(missing)), nil
}

// isImportPath keeps from the go command what it would take for a pattern or a flag.
func isImportPath(path string) bool {
	return module.CheckImportPath(path) == nil && !strings.Contains(path, "...") &&
		!slices.Contains([]string{"C", "unsafe", "all", "cmd", "std", "tool", "work"}, path)
}

// needsSource reports whether a package's compiled form is missing or may predate what will be generated.
func (l *loader) needsSource(pkg *packages.Package) bool {
	switch {
	case pkg.Dir == "" || pkg.Module == nil:
		return false
	case (pkg.Module.Main || l.treesImport(pkg.ID)) && l.Cache.hasTrees(pkg.Dir), pkg.ExportFile == "" && len(pkg.GoFiles) > 0:
		return true
	case l.Cache.edited[pkg.Dir] || l.Cache.hasUnsavedGo(pkg.Dir):
		l.Cache.edited[pkg.Dir] = true
		return true
	}
	for _, imported := range pkg.Imports {
		if l.sources[imported.ID] != nil {
			return true
		}
	}
	return false
}

// Import implements [types.Importer].
func (l *loader) Import(path string) (*types.Package, error) {
	source, listed := l.sources[path], l.listed[path]
	switch {
	case path == "unsafe":
		return types.Unsafe, nil
	case source != nil && source.checking:
		return nil, errCycle
	case source != nil:
		source.check()
		return source.Types, nil
	case listed != nil && listed.ExportFile != "":
		return l.Cache.compiled.Import(path)
	case listed != nil && len(listed.Errors) > 0:
		return nil, errors.New(strings.Join(strings.Fields(listed.Errors[0].Msg), " "))
	}
	return nil, errors.New("there is no such package")
}

var errCycle = errors.New("it leads back to this package, and Go allows no import cycle")

// Import returns a package that one of the .bt files imports, or says why generated code could not import it.
func (p *Package) Import(path string) (*types.Package, error) {
	if !gocode.Importable(path, p.Path) {
		return nil, errors.New("it is internal to other packages")
	}
	if p.loader.reaches(path, p.Path, map[string]bool{}) {
		return nil, errCycle
	}
	imported, err := p.loader.Import(path)
	if err == nil && imported.Name() == "main" {
		return nil, errors.New("it is a program")
	}
	return imported, err
}

// reaches looks at l.sources only, since whatever imports one of those is one too.
func (l *loader) reaches(from, to string, seen map[string]bool) bool {
	pkg := l.sources[from]
	if pkg == nil || seen[from] {
		return false
	}
	seen[from] = true
	return from == to || slices.ContainsFunc(pkg.imports, func(next string) bool { return l.reaches(next, to, seen) })
}
