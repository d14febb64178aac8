package load

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/gen/internal/emit"
	"github.com/btgen/btgen/internal/ir"
)

// declarer is a file that declares a name. A method goes by its own name, since
// another build may get it from another type.
type declarer struct {
	name        string
	when        condition
	built, test bool
	source      *syntax.File // if the name is generated
}

// declarers returns the files of all builds that declare each name.
func (p *Package) declarers() map[string][]declarer {
	if p.declaredBy != nil {
		return p.declaredBy
	}
	p.declaredBy = map[string][]declarer{}
	for _, file := range p.goFiles {
		d := declarer{name: file.name, when: conditionOf(file), built: file.built, test: file.test && p.tested == nil}
		for name := range declarations(file.File) {
			name = name[strings.LastIndex(name, ".")+1:]
			p.declaredBy[name] = append(p.declaredBy[name], d)
		}
	}
	for _, file := range slices.Concat(p.Files, p.outside) {
		d := declarer{
			name: baseName(file), when: parseCondition(file.Constraint), source: file,
			built: slices.Contains(p.Files, file), test: isTest(file) && p.tested == nil,
		}
		for _, name := range generatedNames(file) {
			p.declaredBy[name] = append(p.declaredBy[name], d)
		}
	}
	for _, files := range p.declaredBy { // in an order that is the same in every build
		slices.SortFunc(files, func(a, b declarer) int { return strings.Compare(a.name, b.name) })
	}
	return p.declaredBy
}

func generatedNames(file *syntax.File) (names []string) {
	for _, tree := range file.Trees {
		names = append(names, emit.TreeType(tree.Name.Name), emit.BatchType(tree.Name.Name), emit.BehaviorFunc(tree.Name.Name))
		if tree.Loadable {
			names = append(names, emit.RegistryFunc(tree.Name.Name))
		}
	}
	for _, kinds := range file.Kinds {
		names = append(names, kinds.Name.Name)
		for _, name := range kinds.Names {
			names = append(names, emit.KindConst(kinds.Name.Name, name.Name))
		}
	}
	return names
}

// Elsewhere returns a file that declares a name, if all that do are tests or in other builds.
func (p *Package) Elsewhere(name string) (file string, test bool) {
	// Listing the declarers is slow, and an editor asks about a half-typed name on every keystroke.
	mayDeclare := func(file goFile) bool { return (!file.built || file.test) && bytes.Contains(file.text, []byte(name)) }
	if p.declaredBy == nil && len(p.outside) == 0 && !slices.ContainsFunc(p.goFiles, mayDeclare) {
		return "", false
	}
	files := p.declarers()[name]
	if len(files) == 0 || slices.ContainsFunc(files, func(d declarer) bool { return d.built && !d.test }) {
		return "", false
	}
	return files[0].name, files[0].test
}

// neighbors returns p, and the packages of this module that its .bt files import, by path.
func (p *Package) neighbors() map[string]*Package {
	found := map[string]*Package{p.Path: p}
	for _, file := range p.Files {
		for _, spec := range file.Imports {
			path := ImportPath(spec)
			if dir := p.loader.Module.dirOf(path); dir != "" && found[path] == nil {
				if pkg, err := p.loader.parse(path, dir); err == nil { // or else the import is reported
					found[path] = pkg
				}
			}
		}
	}
	return found
}

// leaveOthersAlone drops the trees of each file whose output is for other builds, if this one lacks something that the trees name.
func (p *Package) leaveOthersAlone() {
	p.leftAlone = map[*syntax.File]bool{}
	if p.tested != nil {
		maps.Copy(p.leftAlone, p.tested.leftAlone)
	}
	foreign := slices.DeleteFunc(slices.Clone(p.Files), func(file *syntax.File) bool {
		output := OutputName(baseName(file))
		return p.outputs[output] == nil || p.loader.builds(output, p.outputs[output])
	})
	if len(foreign) == 0 || !p.lacksNames() {
		return
	}
	for _, file := range foreign {
		p.leftAlone[file], file.Trees = true, nil
	}
}

// hooks are the methods that a tree calls without naming them.
var hooks = []ir.Method{ir.Start, ir.Tick, ir.End, ir.Enter, ir.Exit, ir.Holds}

func (p *Package) lacksNames() bool {
	names := map[string]bool{}
	for _, hook := range hooks {
		names[string(hook)] = true
	}
	for _, file := range p.Files {
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile("", -1, len(file.Source)), []byte(file.Source), nil, 0)
		for _, kind, name := s.Scan(); kind != token.EOF; _, kind, name = s.Scan() {
			names[name] = true
		}
	}
	for _, pkg := range p.neighbors() {
		pkg.declarers() // for so many names, the list is quicker than a search of the text
		for name := range names {
			if where, test := pkg.Elsewhere(name); where != "" && !test {
				return true
			}
		}
	}
	return false
}

// Constrain limits each output to the builds that declare all that it uses of this module.
func (p *Package) Constrain(out *emit.Package) error {
	neighbors := p.neighbors()
	if !slices.ContainsFunc(slices.Collect(maps.Values(neighbors)), (*Package).variesByBuild) {
		return nil
	}
	uses, err := p.usesOf(out, neighbors)
	if err != nil {
		return err
	}
	for k, file := range p.Files {
		written := parseCondition(file.Constraint)
		if all := written.andAll(needs(file, uses, map[*syntax.File]bool{})); all.String() != written.String() {
			out.Files[k].Constraint = "//go:build " + all.String()
		}
	}
	return nil
}

func (p *Package) variesByBuild() bool {
	return slices.ContainsFunc(p.goFiles, func(file goFile) bool {
		return file.built && (!file.test || p.tested != nil) && conditionOf(file).Expr != nil
	}) || slices.ContainsFunc(p.Files, func(file *syntax.File) bool { return file.Constraint != "" })
}

// needs returns when each name that a file's output uses is declared.
func needs(file *syntax.File, uses map[*syntax.File][][]declarer, seen map[*syntax.File]bool) (all []condition) {
	if seen[file] {
		return nil
	}
	seen[file] = true
	for _, files := range uses[file] {
		var ways []condition
		for _, d := range files {
			if !d.test {
				ways = append(ways, d.when)
			}
		}
		all = append(all, anyOf(ways))
		if len(files) == 1 && files[0].source != nil {
			all = append(all, needs(files[0].source, uses, seen)...)
		}
	}
	return all
}

// usesOf returns, for each .bt file, the declarers of each name that its output uses from other files.
func (p *Package) usesOf(out *emit.Package, neighbors map[string]*Package) (map[*syntax.File][][]declarer, error) {
	drafts, err := emit.Drafts(out)
	if err != nil {
		return nil, err
	}
	outputs := make([]*ast.File, len(drafts))
	for k, text := range drafts {
		if outputs[k], err = parser.ParseFile(p.Fset, stubName, text, parser.SkipObjectResolution); err != nil {
			return nil, err
		}
	}
	info := p.checkBodies(outputs)
	uses := map[*syntax.File][][]declarer{}
	for k, output := range outputs {
		seen := map[types.Object]bool{}
		for node := range ast.Preorder(output) {
			name, _ := node.(*ast.Ident)
			object := info.Uses[name]
			if object == nil || object.Pkg() == nil || seen[object] || !declaredAtTop(object) {
				continue
			}
			seen[object] = true
			pkg := neighbors[object.Pkg().Path()]
			// Generated methods and private names have only namesakes among the declarers.
			if pkg == nil || p.Fset.File(object.Pos()) != nil && p.Fset.File(object.Pos()).Name() == stubName && object.Parent() == nil {
				continue
			}
			if files := pkg.declarers()[object.Name()]; slices.ContainsFunc(files, func(d declarer) bool { return d.built && !d.test }) {
				uses[p.Files[k]] = append(uses[p.Files[k]], files)
			}
		}
	}
	return uses, nil
}

// declaredAtTop reports whether an object is declared at package level, or is a method with a body.
func declaredAtTop(object types.Object) bool {
	if fn, ok := object.(*types.Func); ok && fn.Signature().Recv() != nil {
		return !types.IsInterface(fn.Signature().Recv().Type())
	}
	return object.Parent() == object.Pkg().Scope()
}
