package load

import (
	"errors"
	"slices"
)

// Library returns an imported package, for its subtrees.
func (p *Package) Library(path string) (*Package, error) {
	library := p.loader.sources[path]
	switch {
	case library == nil || len(library.Files) == 0:
		return nil, errors.New("it has no .bt file in this build")
	case library.unreadable:
		p.Problems.Merge(library.Problems)
		return nil, errors.New("its Go files have errors")
	case len(library.compiledFiles()) == 0 && len(library.outputs) == 0 && !slices.Contains(p.loader.Dirs, library.Dir):
		return nil, errors.New("it is no Go package: add a Go file with a package clause beside its .bt files")
	}
	return library, nil
}

// IsStandard reports whether an import is of the standard library.
func (p *Package) IsStandard(path string) bool {
	listed := p.loader.listed[path]
	return p.loader.sources[path] == nil && (listed == nil || listed.Module == nil)
}

// treesImport reports whether a .bt file that has been read imports a package, and so may include its subtrees.
func (l *loader) treesImport(path string) bool {
	for _, pkg := range l.sources {
		for _, file := range pkg.Files {
			for _, spec := range file.Imports {
				if ImportPath(spec) == path {
					return true
				}
			}
		}
	}
	return false
}
