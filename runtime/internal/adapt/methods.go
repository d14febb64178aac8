package adapt

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/interp"
	"github.com/btgen/btgen/runtime/internal/state"
)

type (
	word  = interp.Word
	extra = interp.Extra
)

// methods finds the methods of a struct, and records them in its operand.
type methods[W, A any] struct {
	sample any // a pointer to the struct
	op     *dsl.Operand
	custom bool // it is a custom node, whose methods may leave out the tree's parameters
	*interp.Struct[W, A]
}

// has records the method if the struct has the signature that I gives it.
func has[I, W, A any](m methods[W, A], name ir.Method, call func(I, W, A, extra) (word, error)) bool {
	sample, ok := m.sample.(I)
	if ok {
		m.Methods[name] = func(p unsafe.Pointer, w W, a A, x extra) (word, error) { return call(pointingAt(sample, p), w, a, x) }
	}
	return ok
}

func sure(status bt.Status) (word, error)               { return word(status), nil }
func orError(status bt.Status, err error) (word, error) { return word(status), err }

func (m methods[W, A]) find(role dsl.Role) error {
	s, t := m.op.Struct, reflect.TypeOf(m.sample)
	_, hasTick := t.MethodByName("Tick")
	switch {
	case s.Job && (role != dsl.TaskRole || hasTick):
		return errors.New("embeds bt.Job, which is only for a task without a Tick method")
	case s.Job && !t.Implements(reflect.TypeFor[state.Jobber]()):
		return errors.New("hides the bt.Job that it embeds")
	case role == dsl.StateRole:
		if s.Start, s.End = m.enter(), m.exit(); !s.Start || !s.End {
			return errors.New("needs the methods Enter(P) and Exit(P), where P is the tree's parameters")
		}
		return nil
	case role == dsl.TaskRole && !s.Job && !m.taskTick():
		return errors.New("needs a method Tick(P) bt.Status or Tick(P, bt.Task) bt.Status, where P is the tree's parameters")
	case role == dsl.CustomRole && !m.customTick():
		return errors.New("needs a method Tick(P, bt.Children) bt.Status, where P is the tree's parameters")
	}
	s.Start, s.End, s.Holds = m.start(), m.end(), role == dsl.CustomRole && m.holds()
	// A hook with the wrong signature would silently never be called.
	_, hasStart := t.MethodByName("Start")
	_, hasEnd := t.MethodByName("End")
	_, hasHolds := t.MethodByName("Holds")
	return cmp.Or(
		misfit(hasStart && !s.Start, "Start(P), which may return a bool, an error or both"),
		misfit(hasEnd && !s.End, "End(P, bt.Outcome)"),
		misfit(hasHolds && !s.Holds && role == dsl.CustomRole, "Holds() bool"),
	)
}

func misfit(wrong bool, signature string) error {
	if !wrong {
		return nil
	}
	return fmt.Errorf("has a method that should be %s, where P is the tree's parameters", signature)
}

func (m methods[W, A]) taskTick() bool {
	plain := has(m, ir.Tick, func(v interface{ Tick(W, A) bt.Status }, w W, a A, _ extra) (word, error) { return sure(v.Tick(w, a)) }) ||
		has(m, ir.Tick, func(v interface{ Tick(A) bt.Status }, _ W, a A, _ extra) (word, error) { return sure(v.Tick(a)) })
	m.op.Fallible = has(m, ir.Tick, func(v interface{ Tick(W, A) (bt.Status, error) }, w W, a A, _ extra) (word, error) {
		return orError(v.Tick(w, a))
	}) || has(m, ir.Tick, func(v interface{ Tick(A) (bt.Status, error) }, _ W, a A, _ extra) (word, error) {
		return orError(v.Tick(a))
	})
	return plain || m.op.Fallible || tickWith(m, func(x extra) bt.Task { return x.Task })
}

func (m methods[W, A]) customTick() bool {
	if tickWith(m, func(x extra) bt.Children { return x.Children }) {
		return true
	}
	m.op.Fallible = has(m, ir.Tick, func(v interface {
		Tick(bt.Children) (bt.Status, error)
	}, _ W, _ A, x extra) (word, error) {
		return orError(v.Tick(x.Children))
	})
	m.op.TakesTask = m.op.Fallible || has(m, ir.Tick, func(v interface{ Tick(bt.Children) bt.Status }, _ W, _ A, x extra) (word, error) {
		return sure(v.Tick(x.Children))
	})
	return m.op.TakesTask
}

// tickWith finds a Tick that takes an X after the tree's parameters.
func tickWith[W, A, X any](m methods[W, A], pick func(extra) X) bool {
	plain := has(m, ir.Tick, func(v interface{ Tick(W, A, X) bt.Status }, w W, a A, x extra) (word, error) {
		return sure(v.Tick(w, a, pick(x)))
	}) || has(m, ir.Tick, func(v interface{ Tick(A, X) bt.Status }, _ W, a A, x extra) (word, error) {
		return sure(v.Tick(a, pick(x)))
	})
	m.op.Fallible = has(m, ir.Tick, func(v interface {
		Tick(W, A, X) (bt.Status, error)
	}, w W, a A, x extra) (word, error) {
		return orError(v.Tick(w, a, pick(x)))
	}) || has(m, ir.Tick, func(v interface{ Tick(A, X) (bt.Status, error) }, _ W, a A, x extra) (word, error) {
		return orError(v.Tick(a, pick(x)))
	})
	m.op.TakesTask = plain || m.op.Fallible
	return m.op.TakesTask
}

func (m methods[W, A]) end() bool {
	return has(m, ir.End, func(v interface{ End(W, A, bt.Outcome) }, w W, a A, x extra) (word, error) {
		v.End(w, a, x.Outcome)
		return 0, nil
	}) || has(m, ir.End, func(v interface{ End(A, bt.Outcome) }, _ W, a A, x extra) (word, error) {
		v.End(a, x.Outcome)
		return 0, nil
	}) || m.custom && has(m, ir.End, func(v interface{ End(bt.Outcome) }, _ W, _ A, x extra) (word, error) {
		v.End(x.Outcome)
		return 0, nil
	})
}

func (m methods[W, A]) exit() bool {
	return has(m, ir.Exit, func(v interface{ Exit(W, A) }, w W, a A, _ extra) (word, error) { v.Exit(w, a); return 0, nil }) ||
		has(m, ir.Exit, func(v interface{ Exit(A) }, _ W, a A, _ extra) (word, error) { v.Exit(a); return 0, nil })
}

func (m methods[W, A]) holds() bool {
	return has(m, ir.Holds, func(v interface{ Holds() bool }, _ W, _ A, _ extra) (word, error) {
		return interp.BoolWord(v.Holds()), nil
	})
}
