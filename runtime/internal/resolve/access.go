package resolve

import (
	"go/ast"
	"reflect"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/runtime/internal/eval"
)

// Trust says that a registry trusts its text.
type Trust struct{}

// TrustedKey is where a registry has its Trust. No text can spell it.
const TrustedKey = "<trusted>"

func untrusted(at ast.Expr, what string) problem {
	return new(failf(at, "cannot use %s: a loaded tree cannot reach %s", brief(at), what).
		WithFix("register a leaf that does this or, if the text is your own, load it with the registry's Trusted()"))
}

// followed returns what x points to.
func (s *scope) followed(x *eval.Expr, at ast.Expr) (*eval.Expr, problem) {
	switch {
	case x.Type.Kind() != reflect.Pointer:
		return x, nil
	case !s.trusted:
		return nil, untrusted(at, "through a pointer")
	}
	return eval.Deref(x), nil
}

func (s *scope) field(x *eval.Expr, at *ast.SelectorExpr) (_ *eval.Expr, p problem) {
	t := x.Type
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	var field reflect.StructField
	if t.Kind() == reflect.Struct {
		field, _ = t.FieldByName(at.Sel.Name)
	}
	switch {
	case field.Type == nil:
		return nil, failf(at.Sel, "%s (type %v) has no field %s%s", brief(at.X), x.Type, at.Sel, diag.Suggest(at.Sel.Name, exportedFields(t)))
	case !s.mayTouch(field):
		return nil, new(failf(at.Sel, "a loaded tree cannot read the unexported field %s of %v", at.Sel, t).
			WithFix("export it, or register a leaf that returns it"))
	}
	for _, k := range field.Index {
		if x, p = s.followed(x, at); p != nil {
			return nil, p
		}
		x = eval.Field(x, x.Type.Field(k))
	}
	return x, nil
}

func exportedFields(t reflect.Type) (names []string) {
	if t.Kind() != reflect.Struct {
		return nil
	}
	for _, field := range reflect.VisibleFields(t) {
		if field.IsExported() {
			names = append(names, field.Name)
		}
	}
	return names
}

func (s *scope) dereference(at *ast.StarExpr) (*eval.Expr, problem) {
	x, p := s.part(at.X)
	if p != nil {
		return nil, p
	}
	if x.Type.Kind() != reflect.Pointer {
		return nil, undefinedOn(at, "*", at.X, x.Type)
	}
	return s.followed(x, at)
}

func (s *scope) address(at *ast.UnaryExpr) (*eval.Expr, problem) {
	if !s.trusted {
		return nil, untrusted(at, "an address")
	}
	x, p := s.part(at.X)
	if p != nil {
		return nil, p
	}
	if _, isLiteral := ast.Unparen(at.X).(*ast.CompositeLit); !isLiteral && !x.Addressed {
		return nil, failf(at, "invalid operation: cannot take the address of %s", brief(at.X))
	}
	return eval.Address(x), nil
}

func (s *scope) index(at *ast.IndexExpr, optional bool) (*eval.Expr, problem) {
	if !s.trusted {
		return nil, untrusted(at, "an element by its index")
	}
	x, p := s.part(at.X)
	if p != nil {
		return nil, p
	}
	if x.Type.Kind() == reflect.Pointer && x.Type.Elem().Kind() == reflect.Array {
		x = eval.Deref(x)
	}
	switch x.Type.Kind() {
	case reflect.Map:
		key, p := s.assignElement(at.Index, parameter{x.Type.Key(), "key of " + brief(at.X), "map index"})
		if p != nil {
			return nil, p
		}
		return eval.Lookup(x, passed(key, x.Type.Key()), optional), nil
	case reflect.Slice, reflect.Array, reflect.String:
		k, p := s.integer(at.Index)
		if p != nil {
			return nil, p
		}
		return eval.Index(x, k), nil
	}
	return nil, failf(at, "cannot index %s (value of type %v)", brief(at.X), x.Type)
}

func (s *scope) slice(at *ast.SliceExpr) (*eval.Expr, problem) {
	if !s.trusted {
		return nil, untrusted(at, "elements by their indexes")
	}
	x, p := s.part(at.X)
	if p != nil {
		return nil, p
	}
	if x.Type.Kind() == reflect.Pointer && x.Type.Elem().Kind() == reflect.Array {
		x = eval.Deref(x)
	}
	if kind := x.Type.Kind(); kind != reflect.Slice && (kind != reflect.String || at.Slice3) && (kind != reflect.Array || !x.Addressed) {
		return nil, failf(at, "cannot slice %s (value of type %v)", brief(at.X), x.Type)
	}
	var bounds [3]*eval.Expr
	for k, bound := range []ast.Expr{at.Low, at.High, at.Max} {
		if bound == nil {
			continue
		}
		if bounds[k], p = s.integer(bound); p != nil {
			return nil, p
		}
	}
	return eval.Cut(x, bounds[0], bounds[1], bounds[2]), nil
}

func (s *scope) assertion(at *ast.TypeAssertExpr, optional bool) (*eval.Expr, problem) {
	if !s.trusted {
		return nil, untrusted(at, "into an interface")
	}
	x, p := s.part(at.X)
	if p != nil {
		return nil, p
	}
	if x.Type.Kind() != reflect.Interface || at.Type == nil {
		return nil, failf(at, "invalid operation: cannot assert the type of %s (value of type %v)", brief(at.X), x.Type)
	}
	t, p := s.typeOf(at.Type)
	if p != nil {
		return nil, p
	}
	if t.Kind() != reflect.Interface && !t.Implements(x.Type) {
		return nil, failf(at, "impossible type assertion: %v does not implement %v", t, x.Type)
	}
	return eval.Assert(x, t, optional), nil
}
