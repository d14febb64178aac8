package load

import (
	"bytes"
	"context"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"
)

// Cache keeps what is slow to load for the next [Load], whose Config must differ only in Unsaved.
// An edit inside a tree then costs no work on Go. One to a header or to a Go file has the
// declarations checked again, and only a new import runs the go command.
//
// Each Load ends the life of the packages that the one before it returned.
type Cache struct {
	disk
	fset *token.FileSet

	target   *answer[build.Context]
	lists    map[string]*answer[[]*packages.Package] // by the paths that were asked for
	exports  map[string]string                       // the files of compiled packages, by import path
	compiled types.Importer

	parsed     map[fileName]*parsedGo
	sourceDirs map[string]bool // those whose packages are checked from source
	edited     map[string]bool // those that have had unsaved Go, and so may since have been saved
	outline    string          // all that the checked packages follow from
	checked    map[checkedName]checked
}

// answer is what the go command said. Its errors are kept too, since they are as slow to get.
type answer[T any] struct {
	value T
	err   error
}

type fileName struct{ dir, name string }

type parsedGo struct {
	goFile
	err error
}

// NewCache returns an empty cache, for loads whose Sources have this FileSet.
func NewCache(fset *token.FileSet) *Cache {
	c := &Cache{
		disk: disk{dirs: map[string]*directory{}, watched: map[string]stamp{}}, fset: fset,
		lists: map[string]*answer[[]*packages.Package]{}, exports: map[string]string{},
		parsed: map[fileName]*parsedGo{}, edited: map[string]bool{}, sourceDirs: map[string]bool{}, checked: map[checkedName]checked{},
	}
	c.compiled = importer.ForCompiler(fset, "gc", func(path string) (io.ReadCloser, error) { return os.Open(c.exports[path]) })
	return c
}

// WatchModule makes [Cache.Refresh] notice a change to the files that say which module and workspace a directory is in.
func (c *Cache) WatchModule(dir string) {
	for c.directory(dir); ; dir = filepath.Dir(dir) {
		for _, name := range []string{"go.mod", "go.sum", "go.work", "vendor/modules.txt"} {
			c.watch(filepath.Join(dir, name))
		}
		if dir == filepath.Dir(dir) {
			return
		}
	}
}

// List returns the names of a directory's .go and .bt files, saved or not.
func (c *Cache) List(dir string, unsaved map[string][]byte) []string {
	c.unsaved = unsaved
	names, _ := c.list(dir) // one that cannot be read still has its unsaved files
	return names
}

// Read returns the text of a file.
func (c *Cache) Read(dir, name string, unsaved map[string][]byte) ([]byte, error) {
	c.unsaved = unsaved
	return c.read(dir, name)
}

// Reads reports whether loading has looked at a directory.
func (c *Cache) Reads(dir string) bool { return c.dirs[dir] != nil }

// Refresh looks for changes on disk. After one that may have outdated what the go command said, the cache is of no more use.
func (c *Cache) Refresh() (changed, usable bool) {
	for path, was := range c.watched {
		if stampOf(path) != was {
			return true, false
		}
	}
	for dir := range c.dirs {
		edited, lostTrees := c.rescan(dir)
		if edited && !c.sourceDirs[dir] || lostTrees {
			return true, false
		}
		changed = changed || edited
	}
	return changed, true
}

// ask returns a kept answer, or else gets one and keeps it unless it was cut short.
func ask[T any](ctx context.Context, kept **answer[T], get func() (T, error)) (T, error) {
	if *kept == nil {
		value, err := get()
		if ctx.Err() != nil {
			return value, ctx.Err()
		}
		*kept = &answer[T]{value, err}
	}
	return (*kept).value, (*kept).err
}

// maxLists bounds the answers that pile up while an import's path is typed.
const maxLists = 16

// list asks the go command about packages, and has it compile them.
func (l *loader) list(ctx context.Context, paths []string) ([]*packages.Package, error) {
	key := strings.Join(paths, " ")
	kept := l.Cache.lists[key]
	if kept == nil && len(l.Cache.lists) >= maxLists {
		clear(l.Cache.lists)
	}
	roots, err := ask(ctx, &kept, func() ([]*packages.Package, error) {
		return packages.Load(&packages.Config{
			Context: ctx, Dir: l.Module.Dir, Env: append(os.Environ(), l.system()...), BuildFlags: tagFlags(l.Tags),
			Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedExportFile | packages.NeedModule,
		}, paths...)
	})
	l.Cache.lists[key] = kept
	return roots, err
}

// note records a listed package, and watches it if the user may edit it.
func (c *Cache) note(pkg *packages.Package) {
	c.exports[pkg.ID] = pkg.ExportFile
	if m := pkg.Module; m != nil && pkg.Dir != "" && (m.Main || m.Replace != nil && m.Replace.Version == "") {
		c.directory(pkg.Dir)
		c.watch(m.GoMod)
	}
}

// parseGo parses a Go file, unless it has that text already.
func (l *loader) parseGo(dir, name string, text []byte) *parsedGo {
	key := fileName{dir, name}
	if old := l.Cache.parsed[key]; old != nil {
		if bytes.Equal(old.text, text) {
			return old
		}
		l.Cache.forget(old.File)
	}
	file, err := parser.ParseFile(l.Cache.fset, l.Show(filepath.Join(dir, name)), text, parser.SkipObjectResolution)
	built := l.builds(name, text) && (l.target.CgoEnabled || !usesCgo(file))
	l.Cache.parsed[key] = &parsedGo{goFile{file, name, text, built, strings.HasSuffix(name, "_test.go")}, err}
	return l.Cache.parsed[key]
}

func (c *Cache) forget(file *ast.File) { c.fset.RemoveFile(c.fset.File(file.FileStart)) }

// keepTypesOf drops the checked packages, unless these would give the same.
func (c *Cache) keepTypesOf(sources map[string]*Package) {
	var outline strings.Builder
	clear(c.sourceDirs)
	for _, key := range slices.Sorted(maps.Keys(sources)) {
		c.sourceDirs[sources[key].Dir] = true
		outline.WriteString("\npackage " + key)
		sources[key].describe(&outline)
	}
	if outline.String() == c.outline {
		return
	}
	for _, old := range c.checked {
		for _, file := range old.stubFiles {
			c.forget(file)
		}
	}
	clear(c.checked)
	c.outline = outline.String()
}

// describe writes all that the package's types depend on. A Go file's position stands for its text.
func (p *Package) describe(w *strings.Builder) {
	for _, file := range p.goFiles {
		w.WriteString(" " + strconv.Itoa(int(file.FileStart)))
	}
	for _, file := range p.Files {
		fmt.Fprintf(w, "\nfile %q %q", file.Name, file.Constraint)
		for _, spec := range file.Imports {
			fmt.Fprintln(w, spec.Name, spec.Path.Value)
		}
		for _, kinds := range file.Kinds {
			fmt.Fprintln(w, kinds.Name, kinds.Names)
		}
		for _, tree := range file.Trees {
			fmt.Fprintf(w, "%q", file.Text(tree.Pos, tree.Body.Open))
		}
	}
}

// checkedName tells a package from the same with its tests.
type checkedName struct {
	path  string
	tests bool
}

// checked is what checking a package's declarations gives.
type checked struct {
	Types *types.Package
	// Declared and Imported are those of emit.Package.
	Declared, Imported map[string]bool
	// Taken says where the user's files of this build, tests included, declare or import
	// a name, and Stubbed which names are generated. Both write a method as Type.Method.
	Taken   map[string]token.Pos
	Stubbed map[string]bool

	stubFiles  []*ast.File
	stubErr    error
	typeErrors []types.Error
	objects    []types.Object
	members    map[member]types.Object
	gobFaults  func() []gobFault
}

// resetScope leaves only the package's own declarations in its scope. A binder adds names and
// inner scopes, which go/types has no call to remove, and each inner scope slows its searches.
func (c checked) resetScope() {
	scope := c.Types.Scope()
	*scope = *types.NewScope(types.Universe, token.NoPos, token.NoPos, "package")
	for _, object := range c.objects {
		scope.Insert(object)
	}
}
