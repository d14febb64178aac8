package dyn

import (
	"go/token"
	"strings"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/runtime/internal/adapt"
)

// argument is what a node built in Go has in its parentheses.
type argument struct {
	operand *dsl.Operand // never nil, so that the checks can go on after a mistake
	text    string
	faults  faults
}

func argumentOf[W, A any](role dsl.Role, form any) argument {
	s := sourceOf[W, A](form)
	if s.faults != nil {
		return argument{&dsl.Operand{}, s.text, s.faults}
	}
	operand, misfit := adapt.Operand[W, A](role, s.text, s.form)
	if misfit != nil {
		return argument{&dsl.Operand{}, s.text, faults{*misfit}}
	}
	return argument{operand: operand, text: s.text}
}

// source is a form as package adapt takes it.
type source struct {
	form   any
	text   string
	faults faults
}

// sourced is a form that stands for another: an Expr, a Var, or what Call returns.
type sourced[W, A any] interface{ source(func(W, A)) source }

func sourceOf[W, A any](form any) source {
	if untyped, ok := form.(Untyped); ok {
		form = untyped.Form
	}
	if s, ok := form.(sourced[W, A]); ok {
		return s.source(nil)
	}
	if value, ok := form.(Value); ok && adapt.Flaws(value) != nil {
		return source{text: "Value", faults: adapt.Flaws(value)}
	}
	return source{form: form, text: adapt.Describe(form)}
}

func (s source) fault(format string, args ...any) source {
	s.faults = s.faults.with(diag.Errorf(0, format, args...))
	return s
}

// checkKey reports a key of a socket or a cooldown that no .bt file could have.
func checkKey(key string) faults {
	if token.IsIdentifier(key) {
		return nil
	}
	return faults{diag.Errorf(0, "a key is a bare name, such as Weapon, and %q is none", key)}
}

// call writes a node as a .bt file would.
func call(name, arguments string) string { return clipped(name + "(" + arguments + ")") }

// extended adds an argument to the result of call, unless that was clipped.
func extended(text, argument string) string {
	if open, whole := strings.CutSuffix(text, ")"); whole {
		return clipped(open + ", " + argument + ")")
	}
	return text
}

func clipped(text string) string {
	const most = 60
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
