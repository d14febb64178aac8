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

// check type-checks an expression on its own.
func (s *scope) check(expr ast.Expr) (*checked, *problem) {
	x := &checked{expr: s.withLiterals(expr), info: &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
	}}
	if err := types.CheckExpr(s.pkg.Fset, s.pkg.Types, s.pos, x.expr, x.info); err != nil {
		return nil, s.explain(x.expr, x.info, err)
	}
	// go/types is silent about whatever follows from an error elsewhere.
	for node := range ast.Preorder(x.expr) {
		if name := s.addressTaken(x, node); name != nil {
			return nil, failf(name, "cannot take the address of %s, which stands for its argument", name.Name).
				fixf("make the parameter a pointer")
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
			if slices.Contains(s.file.imports, object) { // one that failed
				return nil, &problem{}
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
	return x, nil
}

// assignTo checks that a checked expression can be assigned to t, and returns its value as a t if it is constant.
func (s *scope) assignTo(expr ast.Expr, t types.Type, purpose string) (constant.Value, *problem) {
	// Calling a func(t) has go/types apply its own rules. No program can spell that function's name.
	if s.takers[t] == "" {
		s.takers[t] = "<func " + strconv.Itoa(len(s.takers)) + ">"
		takes := types.NewSignatureType(nil, nil, nil, types.NewTuple(types.NewParam(token.NoPos, s.pkg.Types, "", t)), nil, false)
		s.pkg.Types.Scope().Insert(types.NewFunc(token.NoPos, s.pkg.Types, s.takers[t], takes))
	}
	call := &ast.CallExpr{Fun: ast.NewIdent(s.takers[t]), Args: []ast.Expr{expr}}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	if err := types.CheckExpr(s.pkg.Fset, s.pkg.Types, s.pos, call, info); err != nil {
		p := s.explain(expr, info, err)
		p.message = strings.NewReplacer("argument to "+s.takers[t], purpose, "call to "+s.takers[t], purpose).Replace(p.message)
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
