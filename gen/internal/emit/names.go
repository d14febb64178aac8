package emit

import (
	"go/scanner"
	"go/token"
	"go/types"
	"maps"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/gen/internal/gocode"
)

// The packages that generated code imports.
const (
	RuntimePath = "github.com/btgen/btgen/runtime/bt"
	ImplPath    = RuntimePath + "impl"
)

// names hands out identifiers that are not yet in use.
type names struct {
	taken map[string]bool
	next  map[string]int
}

func newNames(taken ...map[string]bool) *names {
	n := &names{taken: map[string]bool{}, next: map[string]int{}}
	for _, set := range taken {
		maps.Copy(n.taken, set)
	}
	return n
}

// fresh returns wish, or wish with a number after it.
func (n *names) fresh(wish string) string { return n.freshBeside(wish, nil) }

// freshBeside is fresh for a name that must also stay clear of an outer scope.
func (n *names) freshBeside(wish string, outer func(string) bool) string {
	name := wish
	for n.taken[name] || outer != nil && outer(name) || token.IsKeyword(name) || types.Universe.Lookup(name) != nil {
		n.next[wish]++
		name = wish + strconv.Itoa(n.next[wish]+1)
	}
	n.taken[name] = true
	return name
}

// packageNames returns the package's scope, with the public names that will be generated.
func packageNames(pkg *Package) *names {
	n := newNames(pkg.Declared)
	for _, f := range pkg.Files {
		for _, k := range f.Kinds {
			n.taken[k.Name] = true
			for _, name := range k.Names {
				n.taken[KindConst(k.Name, name)] = true
			}
		}
		for _, t := range f.Trees {
			n.taken[TreeType(t.Name)], n.taken[BatchType(t.Name)], n.taken[BehaviorFunc(t.Name)] = true, true, true
		}
	}
	return n
}

// file is one output. Its imports and locals hide no name that the user's code in it needs.
type file struct {
	*File
	pkg     *Package
	jen     *jen.File
	globals *names
	scope   *names            // names that the user's code mentions, imports and the fixed locals
	imports map[string]string // by path
	locals  map[string]string // by meaning
}

func newFile(pkg *Package, source *File, globals *names) *file {
	f := &file{
		File: source, pkg: pkg, jen: jen.NewFilePathName(pkg.Path, pkg.Name), globals: globals,
		scope: newNames(), imports: map[string]string{}, locals: map[string]string{},
	}
	for _, k := range source.Kinds {
		f.scope.taken[k.Name] = true
	}
	for _, t := range source.Trees {
		f.mention(t.World, t.Agent)
		f.mention(t.Checks...)
		f.mentionNode(t.Root)
	}
	return f
}

func (f *file) mentionNode(n *dsl.Node) {
	for op := range n.Operands() {
		f.mentionOperand(op)
	}
	for _, child := range n.Children {
		f.mentionNode(child)
	}
}

func (f *file) mentionOperand(op *dsl.Operand) {
	bound := goOperand(op)
	f.mention(bound.Args...)
	f.mention(bound.Type)
	if bound.Form == gocode.Expression || bound.Form == gocode.Function {
		f.mention(bound.Code)
	}
	if op.Type != nil {
		f.mention(goDataType(op.Type).Code)
	}
	for _, step := range op.Steps {
		f.mentionOperand(step.Value)
	}
}

func goOperand(op *dsl.Operand) *gocode.Operand { return op.Ref.(*gocode.Operand) }

// mention reserves the identifiers in the user's code.
func (f *file) mention(codes ...gocode.Code) {
	for _, code := range codes {
		for _, part := range code {
			if part.Path != "" {
				continue
			}
			var s scanner.Scanner
			s.Init(token.NewFileSet().AddFile("", -1, len(part.Text)), []byte(part.Text), nil, 0)
			for previous := token.ILLEGAL; previous != token.EOF; {
				_, tok, text := s.Scan()
				if tok == token.IDENT && previous != token.PERIOD {
					f.scope.taken[text] = true
				}
				previous = tok
			}
		}
	}
}

// global returns a new package-level name.
func (f *file) global(wish string) string {
	name := f.globals.freshBeside(wish, func(name string) bool { return f.scope.taken[name] || f.pkg.Imported[name] })
	f.scope.taken[name] = true
	return name
}

// local returns the name that a local variable with one meaning has throughout the file.
func (f *file) local(wish string) string { return f.localFor(wish, wish) }

func (f *file) localFor(meaning, wish string) string {
	if f.locals[meaning] == "" {
		f.locals[meaning] = f.scope.fresh(wish)
	}
	return f.locals[meaning]
}

// id is local as code.
func (f *file) id(wish string) *jen.Statement { return jen.Id(f.local(wish)) }

func (f *file) qual(path, pkgName, name string) *jen.Statement {
	if f.imports[path] == "" {
		alias := f.scope.freshBeside(pkgName, func(name string) bool { return f.globals.taken[name] })
		if f.imports[path] = alias; alias == pkgName {
			f.jen.ImportName(path, alias)
		} else {
			f.jen.ImportAlias(path, alias)
		}
	}
	return jen.Qual(path, name)
}

func (f *file) bt(name string) *jen.Statement   { return f.qual(RuntimePath, "bt", name) }
func (f *file) impl(name string) *jen.Statement { return f.qual(ImplPath, "btimpl", name) }
func (f *file) time(name string) *jen.Statement { return f.qual("time", "time", name) }

// user returns the user's code, with this file's imports.
func (f *file) user(code gocode.Code) *jen.Statement {
	s := jen.Null()
	for _, part := range code {
		if part.Path == "" {
			s.Id(part.Text)
		} else {
			s.Add(f.qual(part.Path, part.Package, part.Text))
		}
	}
	return s
}
