package dyn

import (
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/adapt"
)

// The constraints that list what each place in a tree accepts. The forms
// that leave out W are for trees without a world. A constraint cannot name a leaf
// whose result has a type of your own, such as a named bool: give that as [Untyped].
type (
	// Leaf gives an R for one agent.
	Leaf[W, A, R any] interface {
		func(W, A) R | func(W, A) (R, error) | func(A) R | func(A) (R, error) | Expr[W, A, R] | Var[W, A, R] | Untyped
	}

	// ValueForm is what [Let] and [Found] give a variable. It has no value if a second result is false.
	ValueForm[W, A, T any] interface {
		Leaf[W, A, T] | func(W, A) (T, bool) | func(A) (T, bool)
	}

	// BatchLeaf gives an R for each of many agents, or one for them all.
	BatchLeaf[W, A, R any] interface {
		func(W, []A, []R) | func(W, []A, []R) error | func(W, []A) R | func(W, []A) (R, error) |
			func([]A, []R) | func([]A, []R) error | func([]A) R | func([]A) (R, error)
	}

	// ConditionForm is what [When], [Cond], [RepeatWhile] and [If] ask.
	ConditionForm[W, A any] interface {
		Leaf[W, A, bool] | BatchLeaf[W, A, bool] | bool | Condition[W, A]
	}

	// HookForm is what [Halt] calls.
	HookForm[W, A any] interface {
		func(W, A) | func(W, []A) | func(A) | func([]A) | Expr[W, A, struct{}] | Untyped
	}

	// ActForm is what [Act] calls.
	ActForm[W, A any] interface {
		HookForm[W, A] | Leaf[W, A, bool] | BatchLeaf[W, A, bool] |
			func(W, A) error | func(W, []A) error | func(A) error | func([]A) error | Expr[W, A, error]
	}

	// TaskForm is what [Task] ticks.
	TaskForm[W, A any] interface {
		Leaf[W, A, bt.Status] | BatchLeaf[W, A, bt.Status] | Value |
			func(W, A, bt.Task) bt.Status | func(W, A, bt.Task) (bt.Status, error) |
			func(A, bt.Task) bt.Status | func(A, bt.Task) (bt.Status, error) |
			func(W, []A, []bt.Task, []bt.Status) | func(W, []A, []bt.Task, []bt.Status) error |
			func([]A, []bt.Task, []bt.Status) | func([]A, []bt.Task, []bt.Status) error |
			func(W, []A, []bt.Task) bt.Status | func(W, []A, []bt.Task) (bt.Status, error) |
			func([]A, []bt.Task) bt.Status | func([]A, []bt.Task) (bt.Status, error)
	}

	// ScoreForm is what [Score] and [Random] read.
	ScoreForm[W, A any] interface {
		Leaf[W, A, float64] | Leaf[W, A, float32] | BatchLeaf[W, A, float64] | BatchLeaf[W, A, float32] | float64
	}

	// WeightForm is what [Weight] reads.
	WeightForm[W, A any] interface {
		ScoreForm[W, A] | Leaf[W, A, int] | BatchLeaf[W, A, int] | int
	}

	// LengthForm is a duration, or a leaf that gives one or a number of seconds.
	LengthForm[W, A any] interface {
		time.Duration | Leaf[W, A, time.Duration] | Leaf[W, A, float64] | Leaf[W, A, float32] | integerLeaf[W, A]
	}

	// CountForm is a count, or a leaf that gives one.
	CountForm[W, A any] interface {
		int | integerLeaf[W, A]
	}

	integerLeaf[W, A any] interface {
		Leaf[W, A, int] | Leaf[W, A, int8] | Leaf[W, A, int16] | Leaf[W, A, int32] | Leaf[W, A, int64] |
			Leaf[W, A, uint] | Leaf[W, A, uint8] | Leaf[W, A, uint16] | Leaf[W, A, uint32] | Leaf[W, A, uint64] | Leaf[W, A, uintptr]
	}

	// KindForm is a leaf that tells an agent's kind.
	KindForm[W, A any] interface {
		Leaf[W, A, uint8] | Leaf[W, A, int] | BatchLeaf[W, A, uint8] | BatchLeaf[W, A, int]
	}
)

// Untyped stands for any form whose type is not known until the program runs, such as a leaf
// from a table, and for a leaf whose result has a named type. [Build] reports it if it does not fit.
type Untyped struct{ Form any }

// Value is the struct of a task, a State or a custom node, from [Struct] or [Fresh].
// It may be a job, and may embed blocking work.
type Value = adapt.Value

// Struct returns a Value that starts each run as a copy of v. Copies share what v's
// slices, maps and pointers refer to: use [Fresh] if a run changes that.
func Struct[T any](v T) Value { return adapt.Fixed(v) }

// Fresh returns a Value that starts each run as construct makes it.
func Fresh[T any](construct func() T) Value { return adapt.Made(construct) }
