package resolve

import (
	"go/ast"
	"go/constant"
	"reflect"

	"github.com/btgen/btgen/runtime/internal/adapt"
	"github.com/btgen/btgen/runtime/internal/eval"
)

// typeOf resolves the type of a parameter.
func (s *scope) typeOf(expr ast.Expr) (reflect.Type, problem) {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.StarExpr:
		return s.derived(reflect.PointerTo, expr.X)
	case *ast.ArrayType:
		if expr.Len == nil {
			return s.derived(reflect.SliceOf, expr.Elt)
		} else if s.trusted {
			return s.arrayType(expr)
		}
	case *ast.MapType:
		if s.trusted {
			return s.mapType(expr)
		}
	}
	v, _ := s.lookUp(s.nameOf(ast.Unparen(expr)))
	switch held := v.held.(type) {
	case reflect.Type:
		return held, nil
	case adapt.Value:
		if t := adapt.TypeOf(held); t != nil {
			return t, nil
		}
	}
	return nil, new(failf(expr, "unknown type %q%s", brief(expr), s.suggest(brief(expr))).
		WithFix("a loaded tree knows Go's basic types, time.Duration, and what is registered as a reflect.Type or a struct"))
}

// isType reports whether an expression is a type.
func (s *scope) isType(expr ast.Expr) bool {
	switch x := ast.Unparen(expr).(type) {
	case *ast.StarExpr:
		return s.isType(x.X)
	case *ast.ArrayType, *ast.MapType:
		return true
	}
	v, _ := s.lookUp(s.nameOf(ast.Unparen(expr)))
	_, is := v.held.(reflect.Type)
	return is
}

// isFlat reports whether an expression is a type that points to nothing that could be changed.
func (s *scope) isFlat(expr ast.Expr) bool {
	t, p := s.typeOf(expr)
	return p == nil && (t.Kind() == reflect.String || !eval.HasPointers(t))
}

// maxArray keeps a slip of the finger in a running game from using up all memory.
const maxArray = 16 << 20

func (s *scope) arrayType(expr *ast.ArrayType) (reflect.Type, problem) {
	element, p := s.typeOf(expr.Elt)
	if p != nil {
		return nil, p
	}
	n, p := s.position(expr.Len, element)
	if p != nil {
		return nil, p
	}
	return reflect.ArrayOf(n, element), nil
}

// position returns the length of an array, or the index of an element in a literal.
func (s *scope) position(at ast.Expr, element reflect.Type) (int, problem) {
	v, p := s.compute(at, nil)
	if p != nil {
		return 0, p
	}
	n, exact := constant.Int64Val(constant.ToInt(v.constant))
	if !exact || n < 0 || n > maxArray/int64(max(element.Size(), 8)) {
		return 0, failf(at, "%s must be a whole number that is not negative, and an array may have %d MiB", brief(at), maxArray>>20)
	}
	return int(n), nil
}

func (s *scope) mapType(expr *ast.MapType) (reflect.Type, problem) {
	key, p := s.typeOf(expr.Key)
	if p != nil {
		return nil, p
	}
	if !key.Comparable() {
		return nil, failf(expr.Key, "invalid map key type %v", key)
	}
	return s.derived(func(element reflect.Type) reflect.Type { return reflect.MapOf(key, element) }, expr.Value)
}

// derived allows text that is not trusted one level, since package reflect keeps for ever each type that it is asked to make.
func (s *scope) derived(from func(reflect.Type) reflect.Type, element ast.Expr) (reflect.Type, problem) {
	if s.nameOf(element) == "" && !s.trusted {
		return nil, new(failf(element, "%s has no name", brief(element)).WithFix("register the type under one"))
	}
	t, p := s.typeOf(element)
	if p != nil {
		return nil, p
	}
	return from(t), nil
}
