package load

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

// Package is one directory.
type Package struct {
	Dir, Path, Name string

	Files    []*syntax.File // the .bt files of this build, by name
	Orphans  []string       // the names of our outputs whose .bt file is gone, or has left the builds that they are in
	Problems diag.List

	Fset                 *token.FileSet
	Types, Runtime, Time *types.Package

	// Declared and Imported are those of emit.Package.
	Declared, Imported map[string]bool
	// Taken says where the user's files of this build, tests included, declare or import
	// a name, and Stubbed which names are generated. Both write a method as Type.Method.
	Taken   map[string]token.Pos
	Stubbed map[string]bool

	loader     *loader
	goFiles    []goFile
	imports    []string
	typeErrors []types.Error
	unreadable bool // a Go file of this build has a syntax error, and may hide any declaration
	checking   bool
}

type goFile struct {
	*ast.File
	text        []byte
	built, test bool
}

// read parses a directory, and adds it to l.sources.
func (l *loader) read(importPath, dir string) (*Package, error) {
	if pkg := l.sources[importPath]; pkg != nil {
		return pkg, nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var names []string
	present, built := map[string]bool{}, map[string]bool{} // a source sorts before its output
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && !Ignored(name) {
			names, present[name] = append(names, name), true
		}
	}

	p := &Package{Dir: dir, Path: importPath, Fset: l.Sources.FileSet, loader: l}
	for _, name := range names {
		if ext := filepath.Ext(name); ext != SourceSuffix && ext != ".go" {
			continue
		}
		readFile := os.ReadFile
		if filepath.Ext(name) == SourceSuffix {
			readFile = syntax.ReadFile
		}
		text, err := readFile(filepath.Join(dir, name))
		stem, mayBeOutput := strings.CutSuffix(name, OutputSuffix)
		source := stem + SourceSuffix
		switch {
		case mayBeOutput && errors.Is(err, fs.ErrNotExist): // another run has just removed it
		case err != nil:
			return nil, err
		case filepath.Ext(name) == SourceSuffix:
			built[name] = p.readTrees(name, text, names)
		case mayBeOutput && present[source] && Replaceable(text) && (built[source] || !l.builds(name, text)):
		case mayBeOutput && Generated(text) && slices.Contains(l.Dirs, dir):
			p.Orphans = append(p.Orphans, name)
		default:
			p.readGo(name, text)
		}
	}
	p.chooseName()
	p.limitTrees()
	for _, file := range p.Files {
		p.addImports(file.Imports)
	}
	for _, file := range p.compiledFiles() {
		p.addImports(file.Imports)
	}
	l.sources[importPath] = p
	return p, nil
}

func (p *Package) addImports(specs []*ast.ImportSpec) {
	for _, spec := range specs {
		p.imports = append(p.imports, ImportPath(spec))
	}
}

// ImportPath returns the path of an import.
func ImportPath(spec *ast.ImportSpec) string {
	unquoted, _ := strconv.Unquote(spec.Path.Value) // "" is no package's path
	return unquoted
}

// readTrees adds a .bt file, and reports whether it is part of this build.
func (p *Package) readTrees(name string, text []byte, siblings []string) bool {
	var problems diag.List
	file := syntax.Parse(p.loader.Sources, p.loader.Show(filepath.Join(p.Dir, name)), text, &problems)
	built, err := matches(p.loader.target, "tree.go", file.Constraint+"\n\npackage p")
	if err != nil {
		problems.Add(diag.Errorf(file.Pos(), "%s", strings.TrimPrefix(err.Error(), "tree.go: ")))
	} else if !built {
		return false
	}
	p.Files = append(p.Files, file)
	p.Problems.Merge(problems)

	if older := olderLanguage(file.Constraint); older != "" {
		p.Problems.Add(diag.Errorf(file.Pos(), "this constraint would have the output compiled as %s, and it needs %s", older, language).
			WithFix("remove %s from it", older))
	}
	output := OutputName(name)
	refuse := func(why string) {
		p.Problems.Add(diag.Errorf(file.Pos(), "this file would become %s, %s", output, why).WithFix("rename it"))
	}
	if why := misread(output); why != "" {
		refuse("a name that " + why)
	}
	for _, other := range siblings {
		if other != name && other != output && (strings.EqualFold(other, name) || strings.EqualFold(other, output)) {
			refuse("but the go command takes no names that differ only in case, and there is " + other)
		}
	}
	return true
}

func (l *loader) builds(name string, text []byte) bool {
	built, _ := matches(l.target, name, string(text)) // the parser says more about a broken file
	return built
}

func (p *Package) readGo(name string, text []byte) {
	built := p.loader.builds(name, text)
	file, err := parser.ParseFile(p.Fset, p.loader.Show(filepath.Join(p.Dir, name)), text, parser.SkipObjectResolution)
	if slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return ImportPath(spec) == "C" }) {
		built = built && p.loader.target.CgoEnabled
	}
	test := strings.HasSuffix(name, "_test.go")
	if list, ok := errors.AsType[scanner.ErrorList](err); ok && built && !test {
		p.unreadable = true
		p.Problems.Add(diag.Errorf(p.quote(file, text, list[0].Pos.Offset), "%s", list[0].Msg))
	}
	if file.Name.Name != "" {
		p.goFiles = append(p.goFiles, goFile{file, text, built, test})
	}
}

// WithLine returns a position for the same place in a Go file, whose line a diagnostic can show.
func (p *Package) WithLine(pos token.Pos) token.Pos {
	for _, file := range p.goFiles {
		if file.FileStart <= pos && pos <= file.FileEnd {
			return p.quote(file.File, file.text, int(pos-file.FileStart))
		}
	}
	return pos
}

func (p *Package) quote(file *ast.File, text []byte, offset int) token.Pos {
	return p.loader.Sources.Add(p.Fset.File(file.FileStart).Name(), string(text)).Pos(offset)
}

// chooseName names the package as its Go files do, or else after its directory, and drops the files of other packages.
func (p *Package) chooseName() {
	var compiled, tested, other string
	for _, file := range p.goFiles {
		switch name := file.Name.Name; {
		case file.built && !file.test:
			compiled = cmp.Or(compiled, name)
		case file.built:
			tested = cmp.Or(tested, strings.TrimSuffix(name, "_test"))
		case !file.test && name != "main": // which would be a program with "//go:build ignore"
			other = cmp.Or(other, name)
		}
	}
	p.Name = cmp.Or(compiled, tested, other, strings.NewReplacer("-", "", ".", "").Replace(path.Base(p.Path)))
	p.goFiles = slices.DeleteFunc(p.goFiles, func(file goFile) bool { return file.Name.Name != p.Name })
	if len(p.Files) > 0 && !token.IsIdentifier(p.Name) && !p.unreadable {
		p.unreadable = true
		p.Problems.Add(diag.Errorf(p.Files[0].Pos(), "this directory has no Go file, and %q is no name for a package", p.Name).
			WithFix("add a Go file with a package clause"))
	}
}

func (p *Package) compiledFiles() []*ast.File {
	var files []*ast.File
	for _, file := range p.goFiles {
		if file.built && !file.test {
			files = append(files, file.File)
		}
	}
	return files
}

// check sets Types, once. Errors in the user's Go matter only where a tree meets them.
func (p *Package) check() {
	if p.Types != nil {
		return
	}
	p.checking = true
	defer func() { p.checking = false }()
	p.collectNames()
	config := types.Config{
		Importer: p.loader, IgnoreFuncBodies: true, FakeImportC: true, Sizes: types.SizesFor("gc", p.loader.target.GOARCH),
		Error: func(err error) {
			if typeErr, ok := errors.AsType[types.Error](err); ok && !typeErr.Soft {
				p.typeErrors = append(p.typeErrors, typeErr)
			}
		},
	}
	p.Types, _ = config.Check(p.Path, p.Fset, append(p.compiledFiles(), p.stubs()...), nil)
}

// Cause returns the error in the user's Go that most likely left an object, which may be nil, without a type. It may be "".
func (p *Package) Cause(object types.Object) string {
	var cause string
	for _, err := range p.typeErrors {
		at := p.Fset.Position(err.Pos)
		if at.Filename == stubName {
			continue
		}
		message, _, _ := strings.Cut(err.Msg, "\n")
		text := fmt.Sprintf("%s: %s", at, message)
		if object != nil && p.Fset.File(object.Pos()) == p.Fset.File(err.Pos) && p.Fset.Position(object.Pos()).Line == at.Line {
			return text
		}
		cause = cmp.Or(cause, text)
	}
	return cause
}
