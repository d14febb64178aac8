package probe

import (
	"cmp"

	"github.com/btgen/btgen/runtime/bt"
)

// TakeBatchCalls returns how often each batch leaf but a hook was called since
// it was last asked.
func (w *World) TakeBatchCalls() map[string]int {
	calls := w.batchCalls
	w.batchCalls = map[string]int{}
	return calls
}

// each is the batch form of a leaf. It panics if the caller breaks what a
// batch leaf is promised.
func each[T comparable](w *World, name string, agents []int, out []T, leaf func(k, i int) (T, error)) error {
	if len(agents) == 0 || len(out) != len(agents) {
		panic("batch leaf " + name + " was called with no agents, or with an out of another length")
	}
	w.mu.Lock()
	w.batchCalls[stem(name)]++
	w.mu.Unlock()
	var first error
	for k, i := range agents {
		value, err := leaf(k, i)
		first = cmp.Or(first, err)
		// Leaving zero results unset shows up an out that was not cleared.
		if value != *new(T) {
			out[k] = value
		}
	}
	return first
}

// TestAllErr is the batch form of TestErr.
func (w *World) TestAllErr(agents []int, out []bool, name, input string, logged bool) error {
	return each(w, name, agents, out, func(_, i int) (bool, error) { return w.TestErr(i, name, input, logged) })
}

// DoAllErr is the batch form of DoErr.
func (w *World) DoAllErr(agents []int, name string) error {
	return each(w, name, agents, make([]bool, len(agents)), func(_, i int) (bool, error) { return true, w.DoErr(i, name) })
}

// TryAllErr is the batch form of TryErr.
func (w *World) TryAllErr(agents []int, out []bool, name string, usual bool) error {
	return each(w, name, agents, out, func(_, i int) (bool, error) { return w.TryErr(i, name, usual) })
}

// WorkAllErr is the batch form of WorkErr.
func (w *World) WorkAllErr(agents []int, out []bt.Status, name string) error {
	return each(w, name, agents, out, func(_, i int) (bt.Status, error) { return w.WorkErr(i, name) })
}

// WatchAllErr is the batch form of WatchErr.
func (w *World) WatchAllErr(agents []int, tasks []bt.Task, out []bt.Status, name string) error {
	return each(w, name, agents, out, func(k, i int) (bt.Status, error) { return w.WatchErr(i, tasks[k], name) })
}

// NumberAllErr is the batch form of NumberErr.
func (w *World) NumberAllErr(agents []int, out []float64, name string) error {
	return each(w, name, agents, out, func(_, i int) (float64, error) { return w.NumberErr(i, name) })
}

// TestAll is the batch form of Test.
func (w *World) TestAll(agents []int, out []bool, name, input string, logged bool) {
	_ = w.TestAllErr(agents, out, name, input, logged)
}

// DoAll is the batch form of Do.
func (w *World) DoAll(agents []int, name string) { _ = w.DoAllErr(agents, name) }

// TryAll is the batch form of Try.
func (w *World) TryAll(agents []int, out []bool, name string, usual bool) {
	_ = w.TryAllErr(agents, out, name, usual)
}

// WorkAll is the batch form of Work.
func (w *World) WorkAll(agents []int, out []bt.Status, name string) {
	_ = w.WorkAllErr(agents, out, name)
}

// WatchAll is the batch form of Watch.
func (w *World) WatchAll(agents []int, tasks []bt.Task, out []bt.Status, name string) {
	_ = w.WatchAllErr(agents, tasks, out, name)
}

// NumberAll is the batch form of Number.
func (w *World) NumberAll(agents []int, out []float64, name string) {
	_ = w.NumberAllErr(agents, out, name)
}

// HaltAll is the batch form of Halt.
func (w *World) HaltAll(agents []int, name string) {
	if len(agents) == 0 {
		panic("the halt hook of " + name + " was called with no agents")
	}
	for _, i := range agents {
		w.Halt(i, name)
	}
}
