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
	if untyped, ok := form.(Untyped); ok {
		form = untyped.Form
	}
	text := adapt.Describe(form)
	operand, misfit := adapt.Operand[W, A](role, text, form)
	if misfit != nil {
		return argument{&dsl.Operand{}, text, faults{*misfit}}
	}
	return argument{operand: operand, text: text}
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

func clipped(text string) string {
	const most = 60
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
