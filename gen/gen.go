// Package gen turns .bt files into Go.
//
// [Generate] works out what should be on disk and touches nothing. [Result.Write] then makes it so.
package gen

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/gen/internal/bind"
	"github.com/btgen/btgen/gen/internal/emit"
	"github.com/btgen/btgen/gen/internal/load"
)

// Config says what to generate.
type Config struct {
	// Dir is what relative paths begin at. "" is the working directory.
	Dir string
	// Patterns are .bt files, directories, and directories followed by "/..." to take in
	// the Go packages below, as the go command would. None means Dir. The files of a package
	// share their subtrees and kinds, so naming one file generates all that are beside it.
	Patterns []string
	// Tags are build tags, for Go files and .bt files alike.
	Tags []string
	// GOOS and GOARCH name the system to generate for. Empty ones are the go command's.
	GOOS, GOARCH string
	// Explain fills in Result.Places.
	Explain bool
}

// Result is what Generate found.
type Result struct {
	Diagnostics diag.Problems
	// Changes has the files that are not as they should be, in the packages that have no errors.
	Changes []Change
	// Places says where agents sleep, for the trees of those packages.
	Places []Place
}

// Generate checks trees and generates their code. Mistakes in them are in the
// result; an error means that it could not get that far.
func Generate(ctx context.Context, config Config) (*Result, error) {
	base, err := filepath.Abs(config.Dir)
	if err != nil {
		return nil, err
	}
	paths, err := expand(base, config.Patterns, true)
	if err != nil {
		return nil, err
	}
	var modules []load.Module
	dirs := map[load.Module][]string{}
	for _, path := range paths {
		if load.Ignored(filepath.Base(path)) {
			return nil, fmt.Errorf("%s: the go command ignores files whose names begin with _ or a dot", relative(base, path))
		}
		dir := filepath.Dir(path)
		module, err := load.ModuleOf(dir)
		if err != nil {
			return nil, err
		}
		if dirs[module] == nil {
			modules = append(modules, module)
		}
		if !slices.Contains(dirs[module], dir) {
			dirs[module] = append(dirs[module], dir)
		}
	}

	g := &generator{base: base, explains: config.Explain}
	sources := diag.NewSources()
	for _, module := range modules {
		packages, err := load.Load(ctx, load.Config{
			Module: module, Dirs: dirs[module], Tags: config.Tags, GOOS: config.GOOS, GOARCH: config.GOARCH, Sources: sources,
			Show: func(path string) string { return relative(base, path) },
		})
		if err != nil {
			return nil, err
		}
		for _, pkg := range packages {
			if err := errors.Join(ctx.Err(), g.generate(pkg)); err != nil {
				return nil, err
			}
		}
	}
	return &Result{Diagnostics: g.problems.Resolve(sources), Changes: g.changes, Places: g.places}, nil
}

type generator struct {
	base     string
	problems diag.List
	changes  []Change
	explains bool
	places   []Place
}

// generate adds a package's problems and, if none is an error, its changes.
func (g *generator) generate(pkg *load.Package) error {
	if pkg.FollowsErrors() {
		return nil
	}
	var changes []Change
	if len(pkg.Files) > 0 {
		outputs, err := g.compile(pkg)
		if err != nil {
			return err
		}
		pkg.CheckOutputs()
		for k, file := range pkg.Files {
			if !pkg.Generates(file) {
				continue
			}
			change, err := g.change(pkg, load.OutputName(filepath.Base(file.Name)))
			switch {
			case err != nil:
				return err
			case outputs != nil && !bytes.Equal(load.Normalize(change.Old), outputs[k]):
				change.New = outputs[k]
				changes = append(changes, change)
			}
		}
		if g.problems.Merge(pkg.Problems); pkg.Problems.Errors() > 0 {
			return nil
		}
	}
	for _, name := range pkg.Orphans {
		change, err := g.change(pkg, name)
		if err != nil {
			return err
		}
		if change.Old != nil { // or another run has been quicker
			changes = append(changes, change)
		}
	}
	g.changes = append(g.changes, changes...)
	return nil
}

// compile returns an output for each of the package's files, or none if it has errors.
func (g *generator) compile(pkg *load.Package) ([][]byte, error) {
	if pkg.Runtime == nil {
		return nil, nil
	}
	binder := bind.New(pkg, pkg.Problems.Add)
	pkg.CheckGob()
	trees, problems := dsl.Check(pkg.Files, binder)
	if pkg.Problems.Merge(problems); pkg.Problems.Errors() > 0 {
		return nil, nil
	}
	g.explain(pkg, trees)
	out := binder.Package(trees)
	if err := pkg.Constrain(out); err != nil {
		return nil, err
	}
	return emit.Files(out)
}

// change returns a change that would remove a file.
func (g *generator) change(pkg *load.Package, name string) (Change, error) {
	path := filepath.Join(pkg.Dir, name)
	old, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return Change{Path: relative(g.base, path), Old: old, absolute: path}, err
}
