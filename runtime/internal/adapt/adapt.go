// Package adapt turns a program's functions and values into operands for the interpreter.
//
// A signature is matched once, by a type switch, and wrapped in a closure of a fixed type.
// So a tick calls leaves without reflection.
package adapt

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/interp"
)

// ErrNoFit says that a value is of no type that its role takes.
var ErrNoFit = errors.New("it does not fit here")

// Operand returns v, which is a function, a Value or a bt.Behavior, as an operand with this role and name.
func Operand[W, A any](role dsl.Role, name string, v any) (*dsl.Operand, error) {
	if IsNil(v) {
		return nil, errors.New("it is nil")
	}
	if value, ok := v.(Value); ok {
		return structOperand[W, A](role, value)
	}
	op := function[W, A](role, v)
	if op == nil {
		return nil, ErrNoFit
	}
	op.Name, op.Ref.(*interp.Leaf[W, A]).Text = name, name
	return op, nil
}

// IsNil reports whether v is nil, or a nil function or pointer.
func IsNil(v any) bool {
	value := reflect.ValueOf(v)
	return v == nil || (value.Kind() == reflect.Func || value.Kind() == reflect.Pointer) && value.IsNil()
}

func function[W, A any](role dsl.Role, f any) *dsl.Operand {
	switch role {
	case dsl.ConditionRole:
		return condition[W, A](f)
	case dsl.ActRole:
		return cmp.Or(effect[W, A](f), condition[W, A](f))
	case dsl.TaskRole:
		return task[W, A](f)
	case dsl.HookRole:
		if op := effect[W, A](f); op != nil && !op.Fallible {
			return op
		}
	case dsl.ScoreRole:
		return floating[W, A](f)
	case dsl.LengthRole:
		return single(cmp.Or(returning[W, A](f, dsl.Duration, integerWord[time.Duration]), floating[W, A](f), Integer[W, A](f)))
	case dsl.CountRole:
		return single(Integer[W, A](f))
	case dsl.CustomRole:
		return behavior[W, A](f)
	}
	return nil
}

// single refuses a batch leaf.
func single(op *dsl.Operand) *dsl.Operand {
	if op == nil || op.Batch {
		return nil
	}
	return op
}

func condition[W, A any](f any) *dsl.Operand {
	op := returning[W, A](f, dsl.Bool, interp.BoolWord)
	if op != nil {
		op.Ref.(*interp.Leaf[W, A]).Test = plain[W, A, bool](f)
	}
	return op
}

func task[W, A any](f any) *dsl.Operand {
	op := returning[W, A](f, dsl.Status, integerWord[bt.Status])
	if op == nil {
		return timed[W, A](f)
	}
	op.Ref.(*interp.Leaf[W, A]).Tick = plain[W, A, bt.Status](f)
	return op
}

func floating[W, A any](f any) *dsl.Operand {
	return cmp.Or(
		returning[W, A](f, dsl.Float, interp.FloatWord),
		returning[W, A](f, dsl.Float, func(x float32) interp.Word { return interp.FloatWord(float64(x)) }),
	)
}

// Integer returns a leaf that gives an integer as an operand, and nil for anything else.
func Integer[W, A any](f any) *dsl.Operand {
	return cmp.Or(
		returning[W, A](f, dsl.Integer, integerWord[int]), returning[W, A](f, dsl.Integer, integerWord[int32]),
		returning[W, A](f, dsl.Integer, integerWord[int64]), returning[W, A](f, dsl.Integer, integerWord[uint8]),
	)
}

func integerWord[N ~int | ~int32 | ~int64 | ~uint8](n N) interp.Word { return interp.Word(n) }

func behavior[W, A any](v any) *dsl.Operand {
	get := plain[W, A, bt.Behavior[W, A]](v)
	if fixed, ok := v.(bt.Behavior[W, A]); ok {
		get = func(W, A) bt.Behavior[W, A] { return fixed }
	}
	if get == nil {
		return nil
	}
	return &dsl.Operand{Result: dsl.Behavior, Ref: &interp.Leaf[W, A]{Behavior: get}}
}

// Constant returns an operand that always gives word.
func Constant[W, A any](result dsl.Result, word interp.Word) *dsl.Operand {
	return &dsl.Operand{Result: result, Const: true, Length: time.Duration(word), Count: word, Ref: &interp.Leaf[W, A]{
		Text: fmt.Sprint(word),
		Call: func(W, A, bt.Task) (interp.Word, error) { return word, nil },
	}}
}
