package resolve

import (
	"go/ast"
	"reflect"
	"slices"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/runtime/internal/adapt"
	"github.com/btgen/btgen/runtime/internal/eval"
)

// literal returns a composite literal. implied is its type if it leaves that out.
func (s *scope) literal(literal *ast.CompositeLit, implied reflect.Type) (value, problem) {
	if literal.Type == nil && implied == nil {
		return value{}, failf(literal, "this literal needs a type")
	}
	base, found := s.lookUp(s.nameOf(literal.Type))
	if !found && s.nameOf(literal.Type) != "" {
		return value{}, s.undefined(literal.Type)
	}
	if made, ok := base.held.(adapt.Value); ok && adapt.TypeOf(made) != nil {
		return s.registeredStruct(made, literal)
	}
	t, p := s.literalType(literal, implied)
	switch {
	case p != nil:
		return value{}, p
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Array && s.trusted:
		return s.listLiteral(t, literal)
	case t.Kind() == reflect.Map && s.trusted:
		return computed(s.mapLiteral(t, literal))
	case t.Kind() == reflect.Pointer && s.trusted && literal.Type == nil: // as in []*T{{...}}
		v, p := s.literal(literal, t.Elem())
		if p != nil {
			return v, p
		}
		return value{held: eval.Address(passed(v, t.Elem()))}, nil
	case t.Kind() != reflect.Struct:
		return value{}, failf(literal, "a loaded tree has literals of structs and slices and, if it is trusted, of arrays and maps, but not of %v", t)
	}
	fields := reflect.New(t).Elem()
	e, p := s.setFields(fields, literal)
	if e != nil || p != nil {
		return value{held: e}, p
	}
	return value{held: fields.Interface()}, nil
}

func (s *scope) literalType(literal *ast.CompositeLit, implied reflect.Type) (reflect.Type, problem) {
	if literal.Type == nil {
		return implied, nil
	}
	array, _ := literal.Type.(*ast.ArrayType)
	if array == nil || !s.trusted || !isEllipsis(array.Len) {
		return s.typeOf(literal.Type)
	}
	element, p := s.typeOf(array.Elt)
	if p != nil {
		return nil, p
	}
	elements, p := s.inOrder(literal, element)
	return reflect.ArrayOf(len(elements), element), p
}

func isEllipsis(length ast.Expr) bool {
	_, ok := length.(*ast.Ellipsis)
	return ok
}

// registeredStruct returns a registered struct with the fields that a literal sets.
func (s *scope) registeredStruct(base adapt.Value, literal *ast.CompositeLit) (value, problem) {
	var e *eval.Expr
	var p problem
	edited, ok := adapt.Edit(base, func(fields reflect.Value) { e, p = s.setFields(fields, literal) })
	switch {
	case e != nil:
		return value{held: e}, nil
	case ok || len(literal.Elts) == 0:
		return value{held: edited}, p
	}
	return value{}, new(failf(literal, "the fields of %s cannot be set", brief(literal.Type)).
		WithFix("register it with dyn.Struct, or call a registered function that makes it"))
}

// inOrder returns the elements of a slice or an array by index, with nil for those that are left out.
func (s *scope) inOrder(literal *ast.CompositeLit, element reflect.Type) (elements []ast.Expr, p problem) {
	k := 0
	for _, at := range literal.Elts {
		if pair, ok := at.(*ast.KeyValueExpr); ok && s.trusted {
			if k, p = s.position(pair.Key, element); p != nil {
				return nil, p
			}
			at = pair.Value
		}
		if elements = append(elements, make([]ast.Expr, max(0, k+1-len(elements)))...); elements[k] != nil {
			return nil, failf(at, "duplicate index %d in array or slice literal", k)
		}
		elements[k] = at
		k++
	}
	return elements, nil
}

// shareSlices lets a slice of constants be made once, until the result is called. Without it, text
// that means what it would in Go gets a new one each time, since a leaf or a task may change it.
func (b *binder) shareSlices() (restore func()) {
	before := b.onlyRead
	b.onlyRead = true
	return func() { b.onlyRead = before }
}

// listLiteral returns a literal of a slice or an array.
func (s *scope) listLiteral(t reflect.Type, literal *ast.CompositeLit) (value, problem) {
	written, p := s.inOrder(literal, t.Elem())
	if p != nil {
		return value{}, p
	}
	if t.Kind() == reflect.Array && len(written) > t.Len() {
		return value{}, failf(literal, "this literal has %d elements, and its array has %d", len(written), t.Len())
	} else if t.Kind() == reflect.Array {
		written = append(written, make([]ast.Expr, t.Len()-len(written))...)
	}
	values := make([]value, len(written))
	for k, at := range written {
		if at == nil {
			continue
		}
		if values[k], p = s.assignElement(at, parameter{t.Elem(), "element of " + t.String(), t.Kind().String() + " literal"}); p != nil {
			return value{}, p
		}
	}
	return list(t, values, s.generated == nil || s.onlyRead), nil
}

// list returns a slice or an array of results of assign. shared says that a slice may be made once.
func list(t reflect.Type, values []value, shared bool) value {
	if !slices.ContainsFunc(values, func(v value) bool { return !isFixed(v) }) && (shared || t.Kind() == reflect.Array) {
		fixed := reflect.New(t).Elem()
		if t.Kind() == reflect.Slice {
			fixed = reflect.MakeSlice(t, len(values), len(values))
		}
		for k, v := range values {
			fixed.Index(k).Set(goArgument(v, t.Elem()))
		}
		return value{held: fixed.Interface()}
	}
	elements := make([]*eval.Expr, len(values))
	for k, v := range values {
		elements[k] = passed(v, t.Elem())
	}
	if t.Kind() == reflect.Array {
		return value{held: eval.ArrayLiteral(t, elements)}
	}
	return value{held: eval.SliceLiteral(t, elements)}
}

func (s *scope) mapLiteral(t reflect.Type, literal *ast.CompositeLit) (*eval.Expr, problem) {
	var pairs []*eval.Expr
	for _, element := range literal.Elts {
		pair, ok := element.(*ast.KeyValueExpr)
		if !ok {
			return nil, failf(element, "missing key in map literal")
		}
		key, p := s.assignElement(pair.Key, parameter{t.Key(), "key of " + t.String(), "map literal"})
		if p != nil {
			return nil, p
		}
		v, p := s.assignElement(pair.Value, parameter{t.Elem(), "element of " + t.String(), "map literal"})
		if p != nil {
			return nil, p
		}
		pairs = append(pairs, passed(key, t.Key()), passed(v, t.Elem()))
	}
	return eval.MapLiteral(t, pairs), nil
}

// setFields sets the fields whose values are fixed. If there are others, it returns the struct as an expression.
func (s *scope) setFields(fields reflect.Value, literal *ast.CompositeLit) (*eval.Expr, problem) {
	t, name, seen := fields.Type(), fields.Type().Name(), map[int]bool{}
	if literal.Type != nil {
		name = brief(literal.Type)
	}
	keyed := len(literal.Elts) > 0 && isPair(literal.Elts[0])
	if n := len(literal.Elts); !keyed && n > 0 && n != t.NumField() {
		return nil, failf(literal, "a literal of %s without field names needs %d values, not %d", name, t.NumField(), n)
	}
	var varying []reflect.StructField
	var values []*eval.Expr
	for k, element := range literal.Elts {
		if isPair(element) != keyed {
			return nil, failf(element, "mixture of field:value and value elements in struct literal")
		}
		at := element
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			var p problem
			if k, p = fieldIndex(t, name, pair.Key); p != nil {
				return nil, p
			}
			at = pair.Value
		}
		field := t.Field(k)
		switch {
		case seen[k]:
			return nil, failf(element, "duplicate field name %s in struct literal", field.Name)
		case !s.mayTouch(field):
			return nil, new(failf(element, "a loaded tree cannot set the unexported field %s of %s", field.Name, name).
				WithFix("export it, or register a function that makes the struct"))
		}
		seen[k] = true
		v, p := s.assign(at, parameter{field.Type, field.Name + " of " + name, "struct literal"})
		switch {
		case p != nil:
			return nil, p
		case isFixed(v):
			reflect.NewAt(field.Type, fields.Field(k).Addr().UnsafePointer()).Elem().Set(goArgument(v, field.Type))
		default:
			varying, values = append(varying, field), append(values, passed(v, field.Type))
		}
	}
	if varying == nil {
		return nil, nil
	}
	return eval.StructLiteral(fields, varying, values), nil
}

func isPair(element ast.Expr) bool {
	_, ok := element.(*ast.KeyValueExpr)
	return ok
}

func fieldIndex(t reflect.Type, name string, key ast.Expr) (int, problem) {
	var known []string
	for field := range t.Fields() {
		if ident, ok := key.(*ast.Ident); ok && ident.Name == field.Name {
			return field.Index[0], nil
		}
		known = append(known, field.Name)
	}
	return 0, failf(key, "unknown field %s in struct literal of type %s%s", brief(key), name, diag.Suggest(brief(key), known))
}
