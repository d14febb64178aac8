package resolve

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

var durationType = reflect.TypeFor[time.Duration]()

// standard has the names that need no registering.
var standard = func() map[string]any {
	names := map[string]any{
		"time.Duration": durationType, "time.Nanosecond": time.Nanosecond, "time.Microsecond": time.Microsecond,
		"time.Millisecond": time.Millisecond, "time.Second": time.Second, "time.Minute": time.Minute, "time.Hour": time.Hour,
		"bt.NoWorld": reflect.TypeFor[bt.NoWorld](), "bt.Status": reflect.TypeFor[bt.Status](), "bt.Success": bt.Success, "bt.Failure": bt.Failure, "bt.Running": bt.Running,
		"byte": reflect.TypeFor[byte](), "rune": reflect.TypeFor[rune](), "any": reflect.TypeFor[any](), "error": errorType, "nil": nil,
	}
	for _, zero := range []any{
		false, "", 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0), uintptr(0), float32(0), 0.0,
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
			return s.prefix(s.imported()[local.Name]) + "." + expr.Sel.Name
		}
	case *ast.IndexExpr, *ast.IndexListExpr, *ast.FuncType, *ast.ChanType, *ast.StructType, *ast.InterfaceType:
		// Package reflect cannot make these, so the generator registers them as they are written.
		if s.generated != nil {
			text := types.ExprString(expr)
			if _, ok := s.lookUp(text); ok {
				return text
			}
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
			local := s.packageName(importPath)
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
	key := name
	if library := s.libraryOf[s.file]; library != "" {
		if _, own := s.registered[library+"."+name]; own { // a library's own names come first
			key = library + "." + name
		}
	}
	held, ok := s.registered[key]
	if _, isLibrary := held.(Library); isLibrary {
		return value{}, false
	}
	if !ok {
		held, ok = standard[name]
	}
	v := s.valueOf(held)
	v.method = s.generated != nil && slices.Contains(s.generated.Methods, key)
	return v, ok && name != ""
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
