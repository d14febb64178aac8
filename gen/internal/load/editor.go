package load

import (
	"go/types"
	"path/filepath"

	"github.com/btgen/btgen/dsl/diag"
)

// Unreadable reports whether a Go file has a syntax error, which may hide any declaration.
func (p *Package) Unreadable() bool { return p.unreadable }

// CheckOutputs reports the files whose output would replace one that btgen did not write.
func (p *Package) CheckOutputs() {
	for _, file := range p.Files {
		name := OutputName(baseName(file))
		// An error is for whoever writes the file to report.
		if text, _ := p.loader.Cache.read(p.Dir, name); p.Generates(file) && !Replaceable(text) {
			p.Problems.Add(diag.Errorf(file.Pos(), "this file would become %s, which btgen did not write", p.loader.Show(filepath.Join(p.Dir, name))).
				WithFix("rename one of them"))
		}
	}
}

// Source returns the package that is checked from source under an import path, or nil.
func (p *Package) Source(path string) *Package { return p.loader.sources[path] }

// Declaration returns the file and the line that declare an object. The path is "" if no file does.
func (p *Package) Declaration(object types.Object) (path string, line int) {
	at := p.Fset.PositionFor(object.Pos(), false)
	if object.Pkg() == nil || !at.IsValid() || at.Filename == stubName {
		return "", 0
	}
	// Compiled packages name their files as the compiler saw them, such as $GOROOT/src/time/time.go.
	dir := p.Dir
	if source := p.loader.sources[object.Pkg().Path()]; source != nil {
		dir = source.Dir
	} else if listed := p.loader.listed[object.Pkg().Path()]; listed != nil {
		dir = listed.Dir
	}
	return filepath.Join(dir, filepath.Base(at.Filename)), at.Line
}

// GoFile returns the path of one of the package's own Go files, or "" if it has none.
func (p *Package) GoFile() string {
	for _, file := range p.goFiles {
		if file.built && file.test == (p.tested != nil) {
			return filepath.Join(p.Dir, file.name)
		}
	}
	return ""
}
