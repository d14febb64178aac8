package adapt

import (
	"fmt"
	"reflect"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/internal/leafform"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/eval"
	"github.com/btgen/btgen/runtime/internal/interp"
	"github.com/btgen/btgen/runtime/internal/value"
)

// typeFor describes a type for the checker.
func typeFor(t reflect.Type) *dsl.Type {
	// Types in different packages or functions can print alike, but have addresses of their own.
	described := &dsl.Type{ID: fmt.Sprintf("%p", t), Name: t.String(), Plain: !eval.HasPointers(t), Ref: t}
	if part := eval.Incomparable(t); part != nil {
		described.Incomparable = part.String()
	}
	if part := value.For(t).Opaque(); part != nil {
		described.Unsavable = part.String()
	}
	return described
}

// NewVariable returns a variable of type t.
func NewVariable(name string, t reflect.Type) *dsl.Variable {
	return &dsl.Variable{Name: name, Type: typeFor(t)}
}

// Declares reports whether a role gives a variable its value.
func Declares(role dsl.Role) bool {
	return role == dsl.ValueRole || role == dsl.FoundRole || role == dsl.ListRole
}

// evaluating returns an operand for e, without its Result.
func evaluating[W, A any](e *eval.Expr, name string) *dsl.Operand {
	return &dsl.Operand{
		Name: e.Leaf, Reads: e.Reads(), Optional: e.Optional, TakesTask: e.TakesTask,
		Fallible: e.Fallible,
		Ref:      withShortcut(&interp.Leaf[W, A]{Text: name, Expr: e}),
	}
}

// addStep has e evaluated ahead of op, and returns the variable that then has its value.
func addStep[W, A any](op *dsl.Operand, e *eval.Expr) *dsl.Variable {
	v, step := NewVariable("argument", e.Type), evaluating[W, A](e, "argument")
	step.Result, step.Type = dsl.Data, v.Type
	op.Steps, op.Reads = append(op.Steps, dsl.Step{Var: v, Value: step}), append(op.Reads, v)
	return v
}

const hookErrs = "it calls a function that may return an error"

func expression[W, A any](role dsl.Role, name string, e *eval.Expr) (*dsl.Operand, *diag.Diagnostic) {
	found := "it gives no value"
	var gives leafform.Type
	if e.Type != nil {
		found = "it has type " + e.Type.String()
		_, gives = simplifiedResult(e.Type)
	}
	op, form := evaluating[W, A](e, name), leafform.Table[role]
	var fits bool
	switch {
	case e.TakesTask && !form.Task:
		found = "it takes a bt.Task"
	case e.Optional && role != dsl.ValueRole && role != dsl.FoundRole:
		found = "it has a second result"
	case e.Errs && form.Infallible:
		found = hookErrs
	case Declares(role) && e.Type == nil:
	case isBehavior[W, A](role, e):
		op.Ref = &interp.Leaf[W, A]{Text: name, Expr: eval.Convert(reflect.TypeFor[bt.AnyBehavior](), e)}
		op.Name, op.Result, fits = "", dsl.Behavior, true
	case role == dsl.FoundRole && !e.Refuses:
		found = "it has no second result"
	case role == dsl.ListRole && (e.Type.Kind() == reflect.Slice || e.Type.Kind() == reflect.Array):
		list := eval.Elements(e)
		op.Ref, op.Result, op.Type, fits = &interp.Leaf[W, A]{Text: name, Expr: list}, dsl.List, typeFor(list.Type), true
		op.Type.Elem = typeFor(e.Type.Elem())
	case role == dsl.ListRole:
		op.Result, fits = leafform.Read(gives, leafform.Table[dsl.CountRole].Results)
		op.Type = typeFor(e.Type)
	case Declares(role):
		op.Result, op.Type, fits = dsl.Data, typeFor(e.Type), true
	default:
		op.Result, fits = leafform.Read(gives, form.Results)
		op.Compares = e.Shows()
	}
	if !fits {
		return nil, Misfit(role, name, found)
	}
	return op, nil
}

func isBehavior[W, A any](role dsl.Role, e *eval.Expr) bool {
	return role == dsl.CustomRole && e.Type != nil && e.Type.AssignableTo(reflect.TypeFor[bt.Behavior[W, A]]())
}

// declared returns what gives a variable its value: a leaf without written arguments, or a value as it is.
func declared[W, A any](role dsl.Role, name string, v any) (*dsl.Operand, *diag.Diagnostic) {
	held := reflect.ValueOf(v)
	if made, ok := v.(Value); ok && TypeOf(made) != nil {
		held = Sample(made)
	}
	if held.Kind() != reflect.Func {
		return expression[W, A](role, name, eval.Fixed(held))
	}
	s, isLeaf := SignatureOf[W, A](held.Type())
	if _, ok := eval.ResultsOf(held.Type()); !ok || !isLeaf || s.Batch || len(s.Rest) > 0 {
		return nil, Misfit(role, name, "found "+held.Type().String())
	}
	return expression[W, A](role, name, CallLeaf[W, A](name, Function{Value: held}, nil))
}
