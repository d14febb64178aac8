package resolve

import (
	"go/ast"
	"reflect"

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
	t, p := implied, problem(nil)
	if literal.Type != nil {
		t, p = s.typeOf(literal.Type)
	}
	switch {
	case p != nil:
		return value{}, p
	case t.Kind() == reflect.Slice:
		return s.sliceLiteral(t, literal)
	case t.Kind() != reflect.Struct:
		return value{}, failf(literal, "a loaded tree has literals of structs and slices, and %v is neither", t)
	}
	fields := reflect.New(t).Elem()
	e, p := s.setFields(fields, literal)
	if e != nil || p != nil {
		return value{held: e}, p
	}
	return value{held: fields.Interface()}, nil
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

func (s *scope) sliceLiteral(t reflect.Type, literal *ast.CompositeLit) (value, problem) {
	fixed, elements := reflect.MakeSlice(t, 0, len(literal.Elts)), make([]*eval.Expr, len(literal.Elts))
	for k, element := range literal.Elts {
		v, p := s.assign(element, parameter{t.Elem(), "element of " + t.String(), "slice literal"})
		if p != nil {
			return value{}, p
		}
		if elements[k] = passed(v, t.Elem()); isFixed(v) {
			fixed = reflect.Append(fixed, goArgument(v, t.Elem()))
		}
	}
	if fixed.Len() < len(elements) {
		return value{held: eval.SliceLiteral(t, elements)}, nil
	}
	return value{held: fixed.Interface()}, nil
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
		case !field.IsExported():
			return nil, new(failf(element, "a loaded tree cannot set the unexported field %s of %s", field.Name, name).
				WithFix("export it, or register a function that makes the struct"))
		}
		seen[k] = true
		v, p := s.assign(at, parameter{field.Type, field.Name + " of " + name, "struct literal"})
		switch {
		case p != nil:
			return nil, p
		case isFixed(v):
			fields.Field(k).Set(goArgument(v, field.Type))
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
