package resolve

import (
	"go/ast"
	"go/types"
	"path"
	"reflect"
	"strconv"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/adapt"
)

var durationType = reflect.TypeFor[time.Duration]()

// standard has the names that need no registering.
var standard = func() map[string]any {
	names := map[string]any{
		"time.Duration": durationType, "time.Nanosecond": time.Nanosecond, "time.Microsecond": time.Microsecond,
		"time.Millisecond": time.Millisecond, "time.Second": time.Second, "time.Minute": time.Minute, "time.Hour": time.Hour,
		"bt.Status": reflect.TypeFor[bt.Status](), "bt.Success": bt.Success, "bt.Failure": bt.Failure, "bt.Running": bt.Running,
		"byte": reflect.TypeFor[byte](), "rune": reflect.TypeFor[rune](), "any": reflect.TypeFor[any](), "nil": nil,
	}
	for _, zero := range []any{
		false, "", 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0), float32(0), 0.0,
	} {
		names[reflect.TypeOf(zero).Name()] = reflect.TypeOf(zero)
	}
	return names
}()

// nameOf returns the name under which expr would be registered, or "" if it is no name.
func (s *scope) nameOf(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.Ident:
		return expr.Name
	case *ast.SelectorExpr:
		if local, ok := expr.X.(*ast.Ident); ok && s.imported()[local.Name] != "" && s.local(local.Name) == nil {
			return path.Base(s.imported()[local.Name]) + "." + expr.Sel.Name
		}
	}
	return ""
}

// imported returns each import's path, by the name that the file gives it.
func (s *scope) imported() map[string]string {
	if s.imports[s.file] == nil {
		s.imports[s.file] = map[string]string{}
		for _, spec := range s.file.Imports {
			importPath, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
			local := path.Base(importPath)
			if spec.Name != nil {
				local = spec.Name.Name
			}
			s.imports[s.file][local] = importPath
		}
	}
	return s.imports[s.file]
}

func (s *scope) lookUp(name string) (value, bool) {
	if l := s.local(name); l != nil {
		return l.value, true
	}
	held, ok := s.registered[s.libraryOf[s.file]+"."+name] // a library's own names come first
	if !ok {
		held, ok = s.registered[name]
	}
	if _, isLibrary := held.(Library); isLibrary {
		return value{}, false
	}
	if !ok {
		held, ok = standard[name]
	}
	return s.valueOf(held), ok && name != ""
}

func (s *scope) knows(name string) bool {
	_, ok := s.lookUp(name)
	return ok || types.Universe.Lookup(name) != nil
}

// undefined is the problem with a name, or a selector, that means nothing.
func (s *scope) undefined(expr ast.Expr) problem {
	name := s.nameOf(expr)
	p := failf(expr, "undefined: %s%s", brief(expr), s.suggest(name))
	if selector, ok := expr.(*ast.SelectorExpr); ok && name == "" {
		p = failf(expr, "undefined: %s%s", selector.X, s.suggest(brief(selector.X)))
		if _, known := s.lookUp(brief(expr)); known {
			p = new(failf(expr, "undefined: %s", selector.X).WithFix("add import %q to this file", brief(selector.X)))
		}
	}
	return p
}

// typeOf resolves the type of a parameter.
func (s *scope) typeOf(expr ast.Expr) (reflect.Type, problem) {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.StarExpr:
		return s.derived(reflect.PointerTo, expr.X)
	case *ast.ArrayType:
		if expr.Len == nil {
			return s.derived(reflect.SliceOf, expr.Elt)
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

// derived allows one level, since package reflect keeps for ever each type that it is asked to make.
func (s *scope) derived(from func(reflect.Type) reflect.Type, element ast.Expr) (reflect.Type, problem) {
	if s.nameOf(element) == "" {
		return nil, new(failf(element, "%s has no name", brief(element)).WithFix("register the type under one"))
	}
	t, p := s.typeOf(element)
	if p != nil {
		return nil, p
	}
	return from(t), nil
}
