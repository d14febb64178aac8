// Package adapt turns a program's functions and values into operands for the interpreter.
//
// A signature is matched once, by a type switch, and wrapped in a closure of a fixed type.
// So a tick calls leaves without reflection.
package adapt

import (
	"fmt"
	"reflect"
	"time"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/internal/leafform"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/eval"
	"github.com/btgen/btgen/runtime/internal/interp"
)

// KindRole is the role of the leaf that tells an agent's kind.
const KindRole = leafform.KindRole

// Operand returns v as an operand with this role, or says why it does not fit, with no position.
// v is a leaf, a BatchCall, an *eval.Expr, a Value, a bt.Behavior or a constant, and name is what the tree calls it.
func Operand[W, A any](role dsl.Role, name string, v any) (*dsl.Operand, *diag.Diagnostic) {
	if IsNil(v) {
		return nil, Misfit(role, name, "it is nil")
	}
	switch x := v.(type) {
	case BatchCall:
		return batchCall[W, A](role, name, x)
	case Embedded:
		op, misfit := expression[W, A](role, name, x.Expr)
		if misfit == nil {
			op.Ref.(*interp.Leaf[W, A]).Behavior, _ = x.Usual.(bt.Behavior[W, A])
		}
		return op, misfit
	case *eval.Expr:
		if !HoldsStruct(role) || x.Type == nil || x.Type.Kind() != reflect.Struct || x.Optional || x.TakesTask || isBehavior[W, A](role, x) {
			return expression[W, A](role, name, x)
		}
		v = Computed[W, A](x)
	}
	if Declares(role) {
		return declared[W, A](role, name, v)
	}
	if reflect.TypeOf(v).Kind() == reflect.Func {
		return leaf[W, A](role, name, v)
	}
	if value, ok := v.(Value); ok && HoldsStruct(role) {
		op, err := structOperand[W, A](role, value)
		if err != nil {
			return nil, Misfit(role, name, err.Error())
		}
		return op, nil
	}
	if op := fixed[W, A](role, v); op != nil {
		return op, nil
	}
	return nil, wrongType(role, name, v)
}

// Embedded is an expression for Custom, with the behavior that it is known to give, which a restore can then find by itself.
type Embedded struct {
	Expr  *eval.Expr
	Usual any
}

// IsNil reports whether v is nil, or a nil function or pointer.
func IsNil(v any) bool {
	value := reflect.ValueOf(v)
	return v == nil || (value.Kind() == reflect.Func || value.Kind() == reflect.Pointer) && value.IsNil()
}

func leaf[W, A any](role dsl.Role, name string, f any) (*dsl.Operand, *diag.Diagnostic) {
	op := function[W, A](role, f)
	if op == nil {
		return nil, wrongLeaf[W, A](role, name, reflect.TypeOf(f))
	}
	op.Name, op.Ref.(*interp.Leaf[W, A]).Text = name, name
	return op, nil
}

// Parameters returns the types that every leaf of a tree takes.
func Parameters[W, A any]() []reflect.Type {
	if reflect.TypeFor[W]() == reflect.TypeFor[bt.NoWorld]() {
		return []reflect.Type{reflect.TypeFor[A]()}
	}
	return []reflect.Type{reflect.TypeFor[W](), reflect.TypeFor[A]()}
}

// takesParameters keeps a function that leaves out a real world from passing as a leaf.
func takesParameters[W, A any](f reflect.Type) bool {
	params := Parameters[W, A]()
	return len(params) == 1 || f.NumIn() > 1 && f.In(0) == params[0]
}

// fixed takes what is the same for every agent, and returns nil if it does not fit.
func fixed[W, A any](role dsl.Role, v any) *dsl.Operand {
	var op *dsl.Operand
	var fits bool
	switch v := v.(type) {
	case bt.Behavior[W, A]:
		op = &dsl.Operand{Result: dsl.Behavior, Ref: &interp.Leaf[W, A]{Text: v.Name(), Behavior: v}}
		fits = role == dsl.CustomRole
	case bool:
		op, fits = constant[W, A](dsl.Bool, interp.BoolWord(v)), role == dsl.ConditionRole || role == dsl.ActRole
	case bt.Status:
		op, fits = constant[W, A](dsl.Status, word(v)), role == dsl.TaskRole
	case float64:
		op, fits = constant[W, A](dsl.Float, interp.FloatWord(v)), role == dsl.ScoreRole || role == dsl.WeightRole
	case time.Duration:
		op, fits = constant[W, A](dsl.Duration, word(v)), role == dsl.LengthRole
	case int:
		if role == dsl.WeightRole {
			return fixed[W, A](role, float64(v))
		}
		return fixed[W, A](role, int64(v))
	case int64:
		op, fits = constant[W, A](dsl.Integer, v), role == dsl.CountRole
	}
	if !fits {
		return nil
	}
	return op
}

// Kind returns the operand that the leaf of a kinds declaration is compared with.
func Kind[W, A any](index int) *dsl.Operand { return constant[W, A](dsl.Integer, word(index)) }

func constant[W, A any](result dsl.Result, value word) *dsl.Operand {
	return &dsl.Operand{Result: result, Const: true, Length: time.Duration(value), Count: value, Ref: &interp.Leaf[W, A]{
		Text: fmt.Sprint(value),
		Call: func(W, A, bt.Task) (word, error) { return value, nil },
	}}
}
