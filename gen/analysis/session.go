// Package analysis keeps the trees of a directory checked while they are edited. It serves "btgen lsp",
// and may change with any release.
package analysis

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/gen/internal/load"
)

// Build chooses among Go files and .bt files, as the fields of gen.Config do.
type Build struct {
	Tags         []string
	GOOS, GOARCH string
}

// Session checks one directory again and again. It is not safe for concurrent use.
type Session struct {
	dir     string
	build   Build
	sources *diag.Sources
	cache   *load.Cache
}

// NewSession returns a session for a directory. One whose path is not absolute has only unsaved files.
func NewSession(dir string, build Build) *Session {
	s := &Session{dir: dir, build: build}
	s.Reset()
	return s
}

// Reset forgets all that has been loaded.
func (s *Session) Reset() {
	s.sources = diag.NewSources()
	if s.cache = load.NewCache(s.sources.FileSet); filepath.IsAbs(s.dir) {
		s.cache.WatchModule(s.dir)
	}
}

// Reads reports whether a file may matter to the session.
func (s *Session) Reads(path string) bool {
	return filepath.Dir(path) == s.dir || s.cache.Reads(filepath.Dir(path))
}

// Refresh reports whether anything on disk has changed that the last check depended on. Until it is called, checks do not see that.
func (s *Session) Refresh() bool {
	changed, usable := s.cache.Refresh()
	if !usable {
		s.Reset()
	}
	return changed
}

// Check checks the directory, with unsaved text in place of the files at some absolute paths.
// The result serves until the next call. The only error is the context's.
func (s *Session) Check(ctx context.Context, unsaved map[string][]byte) (*Result, error) {
	s.sources.Clear()
	r := &Result{session: s, files: map[string]*File{}}
	packages, err := s.load(ctx, unsaved)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		r.checkAlone(unsaved, err)
	} else {
		for _, pkg := range packages {
			r.check(pkg)
		}
		r.checkLeftOut(unsaved)
	}
	r.Problems = r.problems.Resolve(s.sources)
	return r, nil
}

var errNoGo = errors.New("this directory has no Go file")

func (s *Session) load(ctx context.Context, unsaved map[string][]byte) ([]*load.Package, error) {
	if !filepath.IsAbs(s.dir) {
		return nil, errors.New("this is not a saved .bt file")
	}
	module, err := load.ModuleOf(s.dir)
	if err != nil {
		return nil, err
	}
	// Trees without Go beside them are there to be loaded at run time, and "btgen check ./..." passes over them.
	if !slices.ContainsFunc(s.cache.List(s.dir, unsaved), func(name string) bool { return filepath.Ext(name) == ".go" }) {
		return nil, errNoGo
	}
	return load.Load(ctx, load.Config{
		Module: module, Dirs: []string{s.dir}, Tags: s.build.Tags, GOOS: s.build.GOOS, GOARCH: s.build.GOARCH,
		Sources: s.sources, Show: s.show, Cache: s.cache, Unsaved: unsaved, DespiteErrors: true,
	})
}

// show names a file as "btgen check" would in the session's directory.
func (s *Session) show(path string) string {
	if short, err := filepath.Rel(s.dir, path); err == nil {
		return short
	}
	return path
}

// Path returns the path of a file that a problem or a syntax.File names.
func (s *Session) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.dir, name)
}

// ImportPath returns the path by which a directory is imported. Outside a module it is the directory's own.
func ImportPath(dir string) string {
	if module, err := load.ModuleOf(dir); err == nil && filepath.IsAbs(dir) {
		return module.ImportPath(dir)
	}
	return dir
}

// IsGenerated reports whether a Go file's text is btgen's output.
func IsGenerated(text []byte) bool { return load.Generated(text) }
