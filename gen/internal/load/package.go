package load

import (
	"cmp"
	"errors"
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/gen/internal/emit"
)

// Package is the package of one directory, or its tests.
type Package struct {
	Dir, Path, Name string

	Files    []*syntax.File // the .bt files of this build, by name
	Orphans  []string       // the names of our outputs whose .bt file is gone, or has left the builds that they are in
	Problems diag.List
	Unparsed diag.List // those of the Problems that the parser found in .bt files

	Fset          *token.FileSet
	Runtime, Time *types.Package
	checked

	loader     *loader
	goFiles    []goFile
	imports    []string
	unreadable bool // a Go file of this build has a syntax error, and may hide any declaration
	checking   bool

	outside    []*syntax.File        // the .bt files of other builds
	outputs    map[string][]byte     // as they are on disk, by name
	leftAlone  map[*syntax.File]bool // see leaveOthersAlone
	declaredBy map[string][]declarer

	tested          *Package // for tests, the package without them
	tests           []*Package
	testProblems    diag.List
	testsUnreadable bool
}

type goFile struct {
	*ast.File
	name        string
	text        []byte
	built, test bool
}

// read parses a directory, and adds it to l.sources.
func (l *loader) read(importPath, dir string) (*Package, error) {
	if pkg := l.sources[importPath]; pkg != nil {
		return pkg, nil
	}
	p, err := l.parse(importPath, dir)
	if err != nil {
		return nil, err
	}
	l.add(importPath, p)
	for _, test := range p.tests {
		l.add(test.Path+" [test]", test) // which nothing can import
	}
	return p, nil
}

func (l *loader) add(key string, p *Package) {
	p.leaveOthersAlone()
	p.limitTrees()
	for _, file := range p.Files {
		p.addImports(file.Imports)
		if slices.ContainsFunc(file.Trees, func(tree *syntax.Tree) bool { return tree.Loadable }) {
			p.imports = append(p.imports, emit.DynPath, emit.DynImplPath)
		}
	}
	for _, file := range p.compiledFiles() {
		p.addImports(file.Imports)
	}
	l.sources[key] = p
}

// parse parses a directory, once.
func (l *loader) parse(importPath, dir string) (*Package, error) {
	if pkg := l.parsed[importPath]; pkg != nil {
		return pkg, nil
	}
	names, err := l.Cache.list(dir)
	if err != nil {
		return nil, err
	}
	present, built := map[string]bool{}, map[string]bool{} // of sources, by the names of their outputs

	p := &Package{Dir: dir, Path: importPath, Fset: l.Sources.FileSet, loader: l, outputs: map[string][]byte{}}
	for _, name := range names {
		if filepath.Ext(name) == SourceSuffix {
			text, err := l.Cache.read(dir, name)
			if err != nil {
				return nil, err
			}
			present[OutputName(name)], built[OutputName(name)] = true, p.readTrees(name, text, names)
		}
	}
	for _, name := range names {
		if filepath.Ext(name) != ".go" {
			continue
		}
		text, err := l.Cache.read(dir, name)
		mayBeOutput := MayBeOutput(name)
		switch {
		case mayBeOutput && errors.Is(err, fs.ErrNotExist): // another run has just removed it
		case err != nil:
			return nil, err
		case present[name] && Replaceable(text) && (built[name] || !l.builds(name, text)):
			p.outputs[name] = text
		case mayBeOutput && Generated(text) && slices.Contains(l.Dirs, dir):
			p.Orphans = append(p.Orphans, name)
		default:
			p.readGo(name, text)
		}
	}
	external := p.chooseName()
	tests := slices.DeleteFunc(slices.Clone(p.Files), func(file *syntax.File) bool { return !isTest(file) })
	if p.Files = slices.DeleteFunc(p.Files, isTest); slices.Contains(l.Dirs, dir) {
		p.addTests(tests, external)
	}
	l.parsed[importPath] = p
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
		p.outside = append(p.outside, file)
		return false
	}
	p.Files = append(p.Files, file)
	found := p.problemsOf(isTest(file))
	if found.Merge(problems); !isTest(file) {
		p.Unparsed.Merge(problems)
	}

	if older := olderLanguage(file.Constraint); older != "" {
		found.Add(diag.Errorf(file.Pos(), "this constraint would have the output compiled as %s, and it needs %s", older, language).
			WithFix("remove %s from it", older))
	}
	output := OutputName(name)
	refuse := func(why string) {
		found.Add(diag.Errorf(file.Pos(), "this file would become %s, %s", output, why).WithFix("rename it"))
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

// problemsOf keeps mistakes in tests from holding up the package.
func (p *Package) problemsOf(test bool) *diag.List {
	if test {
		return &p.testProblems
	}
	return &p.Problems
}

func usesCgo(file *ast.File) bool {
	return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return ImportPath(spec) == "C" })
}

func (l *loader) builds(name string, text []byte) bool {
	built, _ := matches(l.target, name, string(text)) // the parser says more about a broken file
	return built
}

func (p *Package) readGo(name string, text []byte) {
	file := p.loader.parseGo(p.Dir, name, text)
	if list, ok := errors.AsType[scanner.ErrorList](file.err); ok && file.built {
		p.unreadable, p.testsUnreadable = p.unreadable || !file.test, true
		p.problemsOf(file.test).Add(diag.Errorf(p.quote(file.File, text, list[0].Pos.Offset), "%s", list[0].Msg))
	}
	if file.Name.Name != "" {
		p.goFiles = append(p.goFiles, file.goFile)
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
// Of those it returns the external tests.
func (p *Package) chooseName() (external []goFile) {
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
	external = slices.DeleteFunc(slices.Clone(p.goFiles), func(file goFile) bool { return !file.test || file.Name.Name != p.Name+"_test" })
	p.goFiles = slices.DeleteFunc(p.goFiles, func(file goFile) bool { return file.Name.Name != p.Name })
	if len(p.Files) > 0 && !token.IsIdentifier(p.Name) && !p.unreadable {
		p.unreadable = true
		p.Problems.Add(diag.Errorf(p.Files[0].Pos(), "this directory has no Go file, and %q is no name for a package", p.Name).
			WithFix("add a Go file with a package clause"))
	}
	return external
}

func (p *Package) compiledFiles() []*ast.File {
	var files []*ast.File
	for _, file := range p.goFiles {
		if file.built && (!file.test || p.tested != nil) {
			files = append(files, file.File)
		}
	}
	return files
}
