package adapt

import (
	"reflect"
	"unsafe"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/interp"
)

// The functions here return nil for a value that has none of their signatures.
// Each signature may leave the world out, as leaves of a tree without one do.

// plain returns f if it gives an R for one agent, and no error.
func plain[W, A, R any](f any) func(W, A) R {
	switch f := f.(type) {
	case func(W, A) R:
		return f
	case func(A) R:
		return as[func(W, A) R](reflect.ValueOf(f))
	}
	return nil
}

// single takes a leaf that gives an R for one agent, and takes no bt.Task.
func single[W, A, R any](f any, result dsl.Result, word func(R) interp.Word) *dsl.Operand {
	to := form[W, A, R]{result: result, word: word}
	switch f := f.(type) {
	case func(W, A) R:
		return to.one(func(w W, a A, _ bt.Task) R { return f(w, a) })
	case func(A) R:
		return to.one(func(_ W, a A, _ bt.Task) R { return f(a) })
	case func(W, A) (R, error):
		return to.oneOrError(func(w W, a A, _ bt.Task) (R, error) { return f(w, a) })
	case func(A) (R, error):
		return to.oneOrError(func(_ W, a A, _ bt.Task) (R, error) { return f(a) })
	}
	return nil
}

// returning takes what single does, and the batch forms of that.
func returning[W, A, R any](f any, result dsl.Result, word func(R) interp.Word) *dsl.Operand {
	if op := single[W, A](f, result, word); op != nil {
		return op
	}
	to := form[W, A, R]{result: result, word: word}
	switch f := f.(type) {
	case func(W, []A, []R):
		return to.many(false, func(w W, as []A, _ []bt.Task, out []R) error { f(w, as, out); return nil })
	case func([]A, []R):
		return to.many(false, func(_ W, as []A, _ []bt.Task, out []R) error { f(as, out); return nil })
	case func(W, []A, []R) error:
		return to.many(true, func(w W, as []A, _ []bt.Task, out []R) error { return f(w, as, out) })
	case func([]A, []R) error:
		return to.many(true, func(_ W, as []A, _ []bt.Task, out []R) error { return f(as, out) })
	case func(W, []A) R:
		return to.shared(false, func(w W, as []A, _ []bt.Task) (R, error) { return f(w, as), nil })
	case func([]A) R:
		return to.shared(false, func(_ W, as []A, _ []bt.Task) (R, error) { return f(as), nil })
	case func(W, []A) (R, error):
		return to.shared(true, func(w W, as []A, _ []bt.Task) (R, error) { return f(w, as) })
	case func([]A) (R, error):
		return to.shared(true, func(_ W, as []A, _ []bt.Task) (R, error) { return f(as) })
	}
	return nil
}

// timed takes a task that takes a bt.Task.
func timed[W, A any](f any) *dsl.Operand {
	to := form[W, A, bt.Status]{result: dsl.Status, word: integerWord[bt.Status], timed: true}
	switch f := f.(type) {
	case func(W, A, bt.Task) bt.Status:
		return to.one(f)
	case func(A, bt.Task) bt.Status:
		return to.one(func(_ W, a A, t bt.Task) bt.Status { return f(a, t) })
	case func(W, A, bt.Task) (bt.Status, error):
		return to.oneOrError(f)
	case func(A, bt.Task) (bt.Status, error):
		return to.oneOrError(func(_ W, a A, t bt.Task) (bt.Status, error) { return f(a, t) })
	case func(W, []A, []bt.Task, []bt.Status):
		return to.many(false, func(w W, as []A, ts []bt.Task, out []bt.Status) error { f(w, as, ts, out); return nil })
	case func([]A, []bt.Task, []bt.Status):
		return to.many(false, func(_ W, as []A, ts []bt.Task, out []bt.Status) error { f(as, ts, out); return nil })
	case func(W, []A, []bt.Task, []bt.Status) error:
		return to.many(true, f)
	case func([]A, []bt.Task, []bt.Status) error:
		return to.many(true, func(_ W, as []A, ts []bt.Task, out []bt.Status) error { return f(as, ts, out) })
	case func(W, []A, []bt.Task) bt.Status:
		return to.shared(false, func(w W, as []A, ts []bt.Task) (bt.Status, error) { return f(w, as, ts), nil })
	case func([]A, []bt.Task) bt.Status:
		return to.shared(false, func(_ W, as []A, ts []bt.Task) (bt.Status, error) { return f(as, ts), nil })
	case func(W, []A, []bt.Task) (bt.Status, error):
		return to.shared(true, f)
	case func([]A, []bt.Task) (bt.Status, error):
		return to.shared(true, func(_ W, as []A, ts []bt.Task) (bt.Status, error) { return f(as, ts) })
	}
	return nil
}

type nothing = struct{}

// effect takes a leaf that gives nothing but, if it likes, an error.
func effect[W, A any](f any) *dsl.Operand {
	to := form[W, A, nothing]{result: dsl.Nothing, word: func(nothing) interp.Word { return 0 }}
	switch f := f.(type) {
	case func(W, A):
		return to.operand(false, &interp.Leaf[W, A]{Act: f, Call: func(w W, a A, _ bt.Task) (interp.Word, error) { f(w, a); return 0, nil }})
	case func(A):
		return effect[W, A](as[func(W, A)](reflect.ValueOf(f)))
	case func(W, A) error:
		return to.call(true, func(w W, a A, _ bt.Task) (interp.Word, error) { return 0, f(w, a) })
	case func(A) error:
		return to.call(true, func(_ W, a A, _ bt.Task) (interp.Word, error) { return 0, f(a) })
	case func(W, []A):
		return to.shared(false, func(w W, as []A, _ []bt.Task) (nothing, error) { f(w, as); return nothing{}, nil })
	case func([]A):
		return to.shared(false, func(_ W, as []A, _ []bt.Task) (nothing, error) { f(as); return nothing{}, nil })
	case func(W, []A) error:
		return to.shared(true, func(w W, as []A, _ []bt.Task) (nothing, error) { return nothing{}, f(w, as) })
	case func([]A) error:
		return to.shared(true, func(_ W, as []A, _ []bt.Task) (nothing, error) { return nothing{}, f(as) })
	}
	return nil
}

// form makes operands of leaves that give an R.
type form[W, A, R any] struct {
	result dsl.Result
	word   func(R) interp.Word
	timed  bool
}

func (to form[W, A, R]) operand(fallible bool, leaf *interp.Leaf[W, A]) *dsl.Operand {
	return &dsl.Operand{Result: to.result, Batch: leaf.Batch != nil, Fallible: fallible, TakesTask: to.timed, Ref: leaf}
}

func (to form[W, A, R]) call(fallible bool, f func(W, A, bt.Task) (interp.Word, error)) *dsl.Operand {
	return to.operand(fallible, &interp.Leaf[W, A]{Call: f})
}

func (to form[W, A, R]) one(f func(W, A, bt.Task) R) *dsl.Operand {
	return to.call(false, func(w W, a A, t bt.Task) (interp.Word, error) { return to.word(f(w, a, t)), nil })
}

func (to form[W, A, R]) oneOrError(f func(W, A, bt.Task) (R, error)) *dsl.Operand {
	return to.call(true, func(w W, a A, t bt.Task) (interp.Word, error) {
		result, err := f(w, a, t)
		return to.word(result), err
	})
}

// many takes a batch leaf with an out slice.
func (to form[W, A, R]) many(fallible bool, f func(W, []A, []bt.Task, []R) error) *dsl.Operand {
	return to.operand(fallible, &interp.Leaf[W, A]{Batch: func(room unsafe.Pointer, w W, agents []A, tasks []bt.Task, results []interp.Word) error {
		out := unsafe.Slice((*R)(room), len(agents))
		err := f(w, agents, tasks, out)
		if unsafe.Sizeof(out[0]) == 1 {
			widen(results, unsafe.Slice((*uint8)(room), len(agents)))
			return err
		}
		for k, result := range out {
			results[k] = to.word(result)
		}
		return err
	}})
}

// widen reads the results of one byte, which are bools, statuses or kinds, without a call for each.
func widen(results []interp.Word, out []uint8) {
	for k, result := range out {
		results[k] = interp.Word(result)
	}
}

// shared takes a batch leaf with one result for all agents.
func (to form[W, A, R]) shared(fallible bool, f func(W, []A, []bt.Task) (R, error)) *dsl.Operand {
	return to.operand(fallible, &interp.Leaf[W, A]{Batch: func(_ unsafe.Pointer, w W, agents []A, tasks []bt.Task, results []interp.Word) error {
		result, err := f(w, agents, tasks)
		word := to.word(result)
		for k := range results {
			results[k] = word
		}
		return err
	}})
}
