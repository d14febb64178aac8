package bind

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/btgen/btgen/gen/internal/gocode"
)

// checked is an expression that is valid Go in its scope.
type checked struct {
	types.TypeAndValue
	expr ast.Expr
	info *types.Info
}

// check type-checks an expression on its own, with the leaves in it called.
func (s *scope) check(expr ast.Expr) (*checked, *problem) { return s.checkFor(expr, nil) }

// checkFor is check for a place that takes a want. What is valid as plain Go keeps that meaning.
func (s *scope) checkFor(expr ast.Expr, want types.Type) (*checked, *problem) {
	expr = s.withLiterals(expr)
	leaves, steps := s.survey(expr)
	if !leaves && !steps {
		return s.checkPlain(expr)
	}
	r := &rewriter{scope: s}
	if !steps && s.leafIn(ast.Unparen(expr)) == nil {
		// This usually fails, and explaining why would search the package for names like those of the leaves.
		if x, p := s.checkWith(expr, func(ast.Expr, *types.Info, error) *problem { return &problem{} }); p == nil {
			r.warnOnly = true
			r.expr(expr, want)
			return x, nil
		}
	}
	if expr = r.expr(expr, want); r.problems != nil {
		return nil, r.problems
	}
	return s.checkPlain(expr)
}

// survey reports whether an expression may name a leaf, or a parameter whose argument has steps.
func (s *scope) survey(expr ast.Expr) (leaves, steps bool) {
	for node := range ast.Preorder(expr) {
		switch node := node.(type) {
		case *ast.Ident:
			arg := s.arguments[s.lookup(node.Name)]
			leaves, steps = leaves || s.leafIn(node) != nil, steps || arg != nil && arg.code.HasSteps()
		case *ast.SelectorExpr:
			leaves = leaves || s.leafIn(node) != nil
		}
	}
	return leaves, steps
}

// checkPlain type-checks an expression as Go.
func (s *scope) checkPlain(expr ast.Expr) (*checked, *problem) { return s.checkWith(expr, s.explain) }

func (s *scope) checkWith(expr ast.Expr, explain func(ast.Expr, *types.Info, error) *problem) (*checked, *problem) {
	s.reveal(expr)
	x := &checked{expr: s.withLiterals(expr), info: &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
		Instances:  map[*ast.Ident]types.Instance{},
	}}
	if err := types.CheckExpr(s.pkg.Fset, s.file.pkg.Types, s.pos, x.expr, x.info); err != nil {
		return nil, explain(x.expr, x.info, err)
	}
	// go/types is silent about whatever follows from an error elsewhere.
	for node := range ast.Preorder(x.expr) {
		if name := s.addressTaken(x, node); name != nil {
			return nil, unaddressable(name, s.arguments[x.info.Uses[name]])
		}
		name, ok := node.(*ast.Ident)
		if !ok {
			continue
		}
		switch object := x.info.Uses[name].(type) {
		case nil, *types.PkgName, *types.Builtin:
		default:
			if s.hidden(object) {
				return nil, failf(name, "undefined: %s", name.Name)
			}
			if failure, failed := s.file.failures[object]; failed {
				return nil, failure()
			}
			if arg := s.arguments[object]; arg != nil && arg.deferred != nil {
				return nil, failf(name, "%s was given %s, which can only be a whole condition, score or task", name.Name, brief(arg.deferred)).
					fixf("give it a leaf for one agent that takes no bt.Task, or use it as a whole")
			}
			if invalid(object.Type()) {
				return nil, s.broken(name, name.Name, object)
			}
		}
	}
	if x.TypeAndValue = x.info.Types[x.expr]; x.Type == nil || !x.IsBuiltin() && !x.IsVoid() && invalid(x.Type) ||
		x.Value != nil && x.Value.Kind() == constant.Unknown {
		return nil, s.broken(expr, brief(expr), nil)
	}
	if x.Value != nil && s.varies(x) {
		x.Value = nil
	}
	s.note(x)
	return x, nil
}

// varies reports whether an expression needs a tick, which one such as len(leaf) does even if go/types calls it constant.
func (s *scope) varies(x *checked) bool {
	return s.mentions(x, x.expr, func(arg *argument) bool { return !arg.code.IsFixed() })
}

// taker stands for a function in a package that takes one type.
type taker struct {
	pkg *types.Package
	t   types.Type
}

// assignTo checks that a checked expression can be assigned to t, and returns its value as a t if it is constant.
func (s *scope) assignTo(expr ast.Expr, t types.Type, purpose string) (constant.Value, *problem) {
	// Calling a func(t) has go/types apply its own rules. No program can spell that function's name.
	pkg := s.file.pkg.Types
	name := s.takers[taker{pkg, t}]
	if name == "" {
		name = "<func " + strconv.Itoa(pkg.Scope().Len()) + ">"
		takes := types.NewSignatureType(nil, nil, nil, types.NewTuple(types.NewParam(token.NoPos, pkg, "", t)), nil, false)
		pkg.Scope().Insert(types.NewFunc(token.NoPos, pkg, name, takes))
		s.takers[taker{pkg, t}] = name
	}
	call := &ast.CallExpr{Fun: ast.NewIdent(name), Args: []ast.Expr{expr}}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	if err := types.CheckExpr(s.pkg.Fset, pkg, s.pos, call, info); err != nil {
		p := s.explain(expr, info, err)
		p.message = strings.NewReplacer("argument to "+name, purpose, "call to "+name, purpose).Replace(p.message)
		return nil, p
	}
	if !is[*types.Basic](t) {
		return nil, nil
	}
	return info.Types[expr].Value, nil
}

// invalid reports whether a type is, or is built directly on, one that go/types could not work out.
func invalid(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Kind() == types.Invalid
	case *types.Signature:
		return invalid(t.Params()) || invalid(t.Results())
	case *types.Tuple:
		return slices.ContainsFunc(slices.Collect(t.Variables()), func(v *types.Var) bool { return invalidElement(v.Type()) })
	}
	return invalidElement(t)
}

func invalidElement(t types.Type) bool {
	if holder, ok := types.Unalias(t).(interface{ Elem() types.Type }); ok {
		return invalidElement(holder.Elem())
	}
	return t.Underlying() == types.Typ[types.Invalid]
}

// broken is the problem with code that uses a declaration whose type is unknown. object may be nil.
func (b *Binder) broken(at ast.Expr, what string, object types.Object) *problem {
	p := failf(at, "the type of %s is unknown: it depends on Go code that has errors, or on cgo", what)
	if cause := b.pkg.Cause(object); cause != "" {
		return p.fixf("correct this first: %s", cause)
	}
	return p.fixf("use only Go types in what a tree names")
}

// typeCode names a type in generated code.
func (b *Binder) typeCode(at ast.Expr, t types.Type) (gocode.Code, *problem) {
	if code := gocode.Type(t, b.pkg.Types); code != nil {
		return code, nil
	}
	return nil, failf(at, "%s needs the type %s, which this package cannot name", brief(at), b.spell(t)).
		fixf("export the type, or wrap it in a type of this package")
}
