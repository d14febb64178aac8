package resolve

import (
	"go/ast"
	"reflect"
	"slices"

	"github.com/btgen/btgen/runtime/internal/eval"
)

// methodOf returns a method in the method set of t, as a function that takes the receiver first.
func (b *binder) methodOf(t reflect.Type, name string) (reflect.Value, bool) {
	registered, _ := b.registered[MethodMark+name].(Overloads)
	if b.generated != nil && slices.Contains(b.generated.Methods, name) {
		registered = append(Overloads{b.registered[name]}, registered...)
	}
	for _, method := range registered {
		if f := reflect.ValueOf(method); isFunction(method) && f.Type().NumIn() > 0 && f.Type().In(0) == t {
			return f, true
		}
	}
	method, found := t.MethodByName(name)
	switch {
	case !found || !method.IsExported():
		return reflect.Value{}, false
	case t.Kind() == reflect.Interface:
		return eval.InterfaceMethod(t, method), true
	}
	return method.Func, true
}

// method returns the method that a selector names, with x as the receiver that it takes. Both are zero if there is none.
func (s *scope) method(x *eval.Expr, at *ast.SelectorExpr) (f reflect.Value, receiver *eval.Expr, p problem) {
	base := x.Type
	if base.Kind() == reflect.Pointer {
		base = base.Elem()
	}
	for _, t := range []reflect.Type{x.Type, base, reflect.PointerTo(base)} {
		f, found := s.methodOf(t, at.Sel.Name)
		switch {
		case !found:
		case t == x.Type && t.Kind() == reflect.Interface, t == x.Type && t != base && s.hasMethod(base, at.Sel.Name):
			return f, eval.NotNil(x), nil
		case t == x.Type:
			return f, x, nil
		case t == base:
			return f, eval.Deref(x), nil
		case x.Addressed:
			return f, eval.Address(x), nil
		default:
			return f, nil, failf(at.Sel, "cannot call the pointer method %s on %s, which is a value of type %v", at.Sel, brief(at.X), x.Type)
		}
	}
	return f, nil, nil
}

func (b *binder) hasMethod(t reflect.Type, name string) bool {
	_, found := b.methodOf(t, name)
	return found
}

// selectorCall calls a method, or a field that holds a function.
func (s *scope) selectorCall(name *ast.SelectorExpr, call *ast.CallExpr) (*eval.Expr, problem) {
	if s.trusted && s.isType(name.X) {
		return s.valueCall(call)
	}
	x, p := s.part(name.X)
	if p != nil {
		return nil, p
	}
	if !s.trusted {
		return nil, untrusted(name, "a method")
	}
	f, receiver, p := s.method(x, name)
	switch {
	case p != nil:
		return nil, p
	case receiver != nil:
		return s.goCall(f, call, receiver)
	}
	if _, p := s.field(x, name); p == nil {
		return s.valueCall(call)
	}
	p = failf(name.Sel, "%s (type %v) has no exported method %s", brief(name.X), x.Type, name.Sel)
	if s.generated != nil {
		p.Fix = "of the unexported ones, the program has only those that its trees used"
	}
	return nil, p
}

// selector returns a field or, for trusted text, a method as a value.
func (s *scope) selector(at *ast.SelectorExpr) (*eval.Expr, problem) {
	if s.trusted && s.isType(at.X) {
		t, _ := s.typeOf(at.X)
		if f, found := s.methodOf(t, at.Sel.Name); found {
			return eval.Fixed(f), nil
		}
		return nil, failf(at.Sel, "%v has no method %s", t, at.Sel)
	}
	x, p := s.part(at.X)
	if p != nil {
		return nil, p
	}
	if s.trusted {
		if f, receiver, p := s.method(x, at); p != nil {
			return nil, p
		} else if receiver != nil {
			return eval.Bound(f, receiver), nil
		}
	}
	return s.field(x, at)
}
