package bind

import (
	"fmt"
	"go/ast"
	"go/types"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/gen/internal/gocode"
)

// A constant that Go declares may have another value in another build, or after an edit.
// So the output names it, and whatever was concluded from its value here is checked again by the Go compiler.

// declared reports whether an expression depends on more than literals and package time.
func (s *scope) declared(x *checked) bool {
	for node := range ast.Preorder(x.expr) {
		name, _ := node.(*ast.Ident)
		object := x.info.Uses[name]
		_, isImport := object.(*types.PkgName)
		switch arg := s.argument(object); {
		case arg != nil:
			if arg.declared {
				return true
			}
		case object == nil, isImport, object.Pkg() == s.pkg.Time:
		default:
			return true
		}
	}
	return false
}

// require adds a statement that compiles only while something holds.
func (h *header) require(parts ...gocode.Code) {
	statement := gocode.Join(parts...)
	if key := fmt.Sprint([]gocode.Part(statement)); !h.required[key] {
		h.required[key] = true
		h.checks[h.tree] = append(h.checks[h.tree], statement)
	}
}

// requireThat requires a constant comparison to be true. If it is not, the map has the same key twice.
func (h *header) requireThat(code gocode.Code, comparison string) {
	h.require(gocode.Raw("_ = map[bool]int{false: 0, "), parenthesized(code), gocode.Raw(" "+comparison+": 1}"))
}

// requireValue requires a declared constant to keep the value that it has now.
func (s *scope) requireValue(x *checked) {
	if x.Value == nil || !s.declared(x) {
		return
	}
	if code, p := s.code(x); p == nil {
		s.requireThat(code, "== "+x.Value.ExactString())
	}
}

// nameAmount makes a constant length or count stand in the output as it is written, if it is declared.
// It must then stay a constant that is not negative, and a length must keep its unit.
func (s *scope) nameAmount(role dsl.Role, x *checked, operand *dsl.Operand, bound *gocode.Operand) {
	if operand.Declared = s.declared(x); !operand.Declared {
		return
	}
	if role == dsl.CountRole || operand.Result == dsl.Duration {
		s.require(gocode.Raw("const _ = uint64"), parenthesized(bound.Code))
	}
	switch {
	case role == dsl.CountRole:
		bound.Convert = true // it may be a whole float
	case operand.Result == dsl.Duration:
		s.require(gocode.Raw("_ = "), parenthesized(bound.Code), gocode.Raw(".Seconds"))
	default:
		t := gocode.Type(x.Type, s.pkg.Types)
		if x.isUntypedNumber() {
			t, operand.Result, bound.Convert, bound.Unsigned = gocode.Raw("float64"), dsl.Float, false, false
		}
		s.require(gocode.Raw("const _ "), t, gocode.Raw(" = "), bound.Code)
		s.requireThat(bound.Code, ">= 0")
	}
}
