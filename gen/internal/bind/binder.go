// Package bind says what the Go in a tree means, with go/types, and hands it to the emitter as code.
//
// Each argument is type-checked where it is written, in a scope of its file's imports
// and its subtree's parameters. A parameter with a constant argument is a constant
// there, so that overflow and the like show up at the use that causes them.
package bind

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/gen/internal/emit"
	"github.com/btgen/btgen/gen/internal/gocode"
	"github.com/btgen/btgen/gen/internal/load"
)

// Binder is the dsl.Binder of one package.
type Binder struct {
	pkg      *load.Package
	duration types.Type

	public    map[string]bool // the generated names that trees may use
	files     map[*syntax.File]*file
	headers   map[*syntax.Tree]emit.Tree
	checks    map[*syntax.Tree][]gocode.Code  // see require
	holds     map[types.Object][]types.Object // by each tree's generated type, those that its state holds
	dataTypes map[types.Type]*dsl.Type
	takers    map[taker]string           // see assignTo
	literals  map[types.Object]*argument // see withLiterals
	used      map[*syntax.Tree]*uses

	suggested map[token.Pos]string // see suggest
}

// New returns the binder of a package that has types, and reports what is wrong with its names and imports.
func New(pkg *load.Package, report dsl.Report) *Binder {
	b := &Binder{
		pkg: pkg, duration: pkg.Time.Scope().Lookup("Duration").Type(),
		public: map[string]bool{}, files: map[*syntax.File]*file{}, headers: map[*syntax.Tree]emit.Tree{},
		holds: map[types.Object][]types.Object{}, takers: map[taker]string{}, literals: map[types.Object]*argument{},
		used: map[*syntax.Tree]*uses{}, suggested: map[token.Pos]string{}, dataTypes: map[types.Type]*dsl.Type{}, checks: map[*syntax.Tree][]gocode.Code{},
	}
	b.checkNames(report)
	for _, source := range pkg.Files {
		b.files[source] = b.newFile(pkg, source, report)
	}
	b.keepForIncluders()
	return b
}

// Package returns the emitter's input. Every tree must have been checked without errors.
// It adds to the package's problems what keeps a loadable tree from loading.
func (b *Binder) Package(checked map[*syntax.Tree]*dsl.Tree) *emit.Package {
	registries := b.registries(checked)
	out := b.pkg.Outline(func(_ *syntax.File, tree *syntax.Tree) emit.Tree {
		out := b.headers[tree]
		out.Tree, out.Checks, out.Registry = checked[tree], b.checks[tree], registries[tree]
		return out
	})
	for k, source := range b.pkg.Files {
		out.Files[k].Kept = b.files[source].kept
	}
	return out
}

func (b *Binder) runtimeType(name string) types.Type {
	return b.pkg.Runtime.Scope().Lookup(name).Type()
}

// header is what all the scopes of one tree share.
type header struct {
	*Binder
	tree   *syntax.Tree
	source *file        // the tree's
	params []types.Type // the world, if there is one, and the agent; nil while they are being checked
	own    types.Object // the tree's generated type
	pasted int          // bytes of subtree arguments so far

	required  map[string]bool            // see require
	arguments map[types.Object]*argument // by the name that stands for each
	report    dsl.Report                 // of the latest call from the checker, for warnings
}

// Tree implements [dsl.Binder].
func (b *Binder) Tree(source *syntax.File, tree *syntax.Tree, report dsl.Report) dsl.Scope {
	h := &header{
		Binder: b, tree: tree, source: b.files[source], own: b.pkg.Types.Scope().Lookup(emit.TreeType(tree.Name.Name)),
		required: map[string]bool{}, arguments: map[types.Object]*argument{}, report: report,
	}
	h.noteUses()
	s := h.top(source)
	var out emit.Tree
	var params []types.Type
	var problems *problem
	parameter := func(expr ast.Expr) gocode.Code {
		t, code, p := s.typeOf(expr)
		params, problems = append(params, t), problems.and(p)
		return code
	}
	if tree.World != nil {
		out.World = parameter(tree.World)
	}
	if out.Agent = parameter(tree.Agent); problems.report(report) {
		return nil
	}
	h.params = params
	agent := params[len(params)-1]
	if !types.Comparable(agent) {
		failf(tree.Agent, "the agent's type must be comparable, and %s is not", b.spell(agent)).
			fixf("use a pointer, an index or a handle").report(report)
		return nil
	}
	out.Indexed = types.Identical(agent, types.Typ[types.Int])
	b.headers[tree] = out
	if tree.AgentName != nil {
		s.block = s.file.newBlock()
		s.nameParameter(tree.WorldName, params[0], gocode.World)
		s.nameParameter(tree.AgentName, agent, gocode.Agent)
	}
	return s
}

func (s *scope) nameParameter(name *ast.Ident, t types.Type, code gocode.Code) {
	if name != nil {
		s.declare(types.NewParam(name.Pos(), s.pkg.Types, name.Name, t), &argument{t: t, code: code, exact: true, primary: true, what: treeParameter})
	}
}

// typeOf resolves the type of a tree's or a subtree's parameter.
func (s *scope) typeOf(expr ast.Expr) (types.Type, gocode.Code, *problem) {
	x, p := s.checkPlain(expr)
	if p != nil {
		return nil, nil, p
	}
	if !x.IsType() {
		return nil, nil, failf(expr, "%s is not a type", brief(expr))
	}
	if p := uninstantiated(x); p != nil {
		return nil, nil, p
	}
	if constraint, ok := x.Type.Underlying().(*types.Interface); ok && !constraint.IsMethodSet() {
		return nil, nil, failf(expr, "%s is a constraint, and no value has it as its type", brief(expr))
	}
	code, p := s.code(x)
	return x.Type, code, p
}

func uninstantiated(x *checked) *problem {
	generic, ok := x.Type.(interface {
		TypeParams() *types.TypeParamList
		TypeArgs() *types.TypeList
	})
	if ok && generic.TypeParams().Len() > generic.TypeArgs().Len() {
		return failf(x.expr, "%s is generic, and needs its type arguments", brief(x.expr))
	}
	return nil
}
