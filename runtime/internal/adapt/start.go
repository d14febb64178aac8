package adapt

import (
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/runtime/internal/interp"
)

// A Start or an Enter may return a bool, an error, both or neither.

func verdict(ok bool, err error) (word, error) { return interp.BoolWord(ok), err }

func (m methods[W, A]) start() bool {
	both := has(m, ir.Start, func(v interface{ Start(W, A) (bool, error) }, w W, a A, _ extra) (word, error) {
		return verdict(v.Start(w, a))
	}) ||
		has(m, ir.Start, func(v interface{ Start(A) (bool, error) }, _ W, a A, _ extra) (word, error) {
			return verdict(v.Start(a))
		}) ||
		m.custom && has(m, ir.Start, func(v interface{ Start() (bool, error) }, _ W, _ A, _ extra) (word, error) { return verdict(v.Start()) })
	s := m.op.Struct
	s.StartRefuses = both || startGiving(m, func(ok bool) (word, error) { return verdict(ok, nil) })
	s.StartFallible = both || startGiving(m, func(err error) (word, error) { return 0, err })
	return s.StartRefuses || s.StartFallible ||
		has(m, ir.Start, func(v interface{ Start(W, A) }, w W, a A, _ extra) (word, error) { v.Start(w, a); return 0, nil }) ||
		has(m, ir.Start, func(v interface{ Start(A) }, _ W, a A, _ extra) (word, error) { v.Start(a); return 0, nil }) ||
		m.custom && has(m, ir.Start, func(v interface{ Start() }, _ W, _ A, _ extra) (word, error) { v.Start(); return 0, nil })
}

func startGiving[W, A, R any](m methods[W, A], read func(R) (word, error)) bool {
	return has(m, ir.Start, func(v interface{ Start(W, A) R }, w W, a A, _ extra) (word, error) { return read(v.Start(w, a)) }) ||
		has(m, ir.Start, func(v interface{ Start(A) R }, _ W, a A, _ extra) (word, error) { return read(v.Start(a)) }) ||
		m.custom && has(m, ir.Start, func(v interface{ Start() R }, _ W, _ A, _ extra) (word, error) { return read(v.Start()) })
}

func (m methods[W, A]) enter() bool {
	both := has(m, ir.Enter, func(v interface{ Enter(W, A) (bool, error) }, w W, a A, _ extra) (word, error) {
		return verdict(v.Enter(w, a))
	}) ||
		has(m, ir.Enter, func(v interface{ Enter(A) (bool, error) }, _ W, a A, _ extra) (word, error) {
			return verdict(v.Enter(a))
		})
	s := m.op.Struct
	s.StartRefuses = both || enterGiving(m, func(ok bool) (word, error) { return verdict(ok, nil) })
	s.StartFallible = both || enterGiving(m, func(err error) (word, error) { return 0, err })
	return s.StartRefuses || s.StartFallible ||
		has(m, ir.Enter, func(v interface{ Enter(W, A) }, w W, a A, _ extra) (word, error) { v.Enter(w, a); return 0, nil }) ||
		has(m, ir.Enter, func(v interface{ Enter(A) }, _ W, a A, _ extra) (word, error) { v.Enter(a); return 0, nil })
}

func enterGiving[W, A, R any](m methods[W, A], read func(R) (word, error)) bool {
	return has(m, ir.Enter, func(v interface{ Enter(W, A) R }, w W, a A, _ extra) (word, error) { return read(v.Enter(w, a)) }) ||
		has(m, ir.Enter, func(v interface{ Enter(A) R }, _ W, a A, _ extra) (word, error) { return read(v.Enter(a)) })
}
