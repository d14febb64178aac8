package resolve

import (
	"go/ast"
	"reflect"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/runtime/internal/adapt"
)

// literal returns a registered struct with the fields that a composite literal sets.
func (s *scope) literal(literal *ast.CompositeLit) (value, problem) {
	if s.nameOf(literal.Type) == "" {
		return value{}, notConstant(literal)
	}
	base, ok := s.lookUp(s.nameOf(literal.Type))
	if !ok {
		return value{}, s.undefined(literal.Type)
	}
	var p problem
	made, _ := base.held.(adapt.Value)
	edited, ok := adapt.Edit(made, func(fields reflect.Value) { p = s.setFields(fields, literal) })
	if ok {
		return value{held: edited}, p
	}
	if adapt.TypeOf(made) != nil && len(literal.Elts) == 0 {
		return base, nil
	}
	return value{}, new(failf(literal, "the fields of %s cannot be set", brief(literal.Type)).
		WithFix("register it with dyn.Struct, or call a registered function that makes it"))
}

func (s *scope) setFields(fields reflect.Value, literal *ast.CompositeLit) problem {
	t, name, seen := fields.Type(), brief(literal.Type), map[int]bool{}
	keyed := len(literal.Elts) > 0 && isPair(literal.Elts[0])
	if n := len(literal.Elts); !keyed && n > 0 && n != t.NumField() {
		return failf(literal, "a literal of %s without field names needs %d values, not %d", name, t.NumField(), n)
	}
	for k, element := range literal.Elts {
		if isPair(element) != keyed {
			return failf(element, "mixture of field:value and value elements in struct literal")
		}
		expr := element
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			var p problem
			if k, p = fieldIndex(t, name, pair.Key); p != nil {
				return p
			}
			expr = pair.Value
		}
		field := t.Field(k)
		switch {
		case seen[k]:
			return failf(element, "duplicate field name %s in struct literal", field.Name)
		case !field.IsExported():
			return new(failf(element, "a loaded tree cannot set the unexported field %s of %s", field.Name, name).
				WithFix("export it, or register a function that makes the struct"))
		}
		seen[k] = true
		v, p := s.goArgument(expr, parameter{field.Type, field.Name + " of " + name, "struct literal"})
		if p != nil {
			return p
		}
		fields.Field(k).Set(v)
	}
	return nil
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
