package interp

import (
	"time"
	"unsafe"

	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/state"
)

// directCall calls a leaf or a method without a frame. Any further argument is in the state.
type directCall[W, A any] func(s state.Pointer, w W, agent A, now time.Duration) (Word, error)

// direct returns an instruction that calls the leaf of x without a frame, or nil if there is none.
// It has the kind plain if that will do, and otherwise the kind general.
func (c *compiler[W, A]) direct(x ir.Expr, plain, general opKind) *op[W, A] {
	e, ok := x.(ir.Eval)
	if !ok {
		return nil
	}
	leaf := leafOf[W, A](e.Operand)
	if plain == ifLeaf && leaf.Test != nil || plain == tickLeaf && leaf.Tick != nil || plain == actLeaf && leaf.Act != nil {
		return &op[W, A]{kind: plain, node: e.Node, test: leaf.Test, tick: leaf.Tick, act: leaf.Act}
	}
	if call := c.directCall(e, leaf); call != nil {
		return &op[W, A]{kind: general, node: e.Node, call: call}
	}
	return nil
}

func (c *compiler[W, A]) directCall(x ir.Eval, leaf *Leaf[W, A]) directCall[W, A] {
	task, known := c.knownTask(x.Extra)
	switch {
	case !known:
	case x.Method != "":
		method, offset := leaf.Struct.Methods[x.Method], c.offset(x.Value)
		return func(s state.Pointer, w W, agent A, now time.Duration) (Word, error) {
			return method(unsafe.Add(s, offset), w, agent, Extra{Children: bt.Children{Task: task.in(s, now)}})
		}
	case leaf.Call != nil:
		call := leaf.Call
		return func(s state.Pointer, w W, agent A, now time.Duration) (Word, error) {
			return call(w, agent, task.in(s, now))
		}
	case leaf.With != nil && x.Scope.Of(leaf.Variable).Slot != ir.Local:
		with, offset := leaf.With, c.offset(x.Scope.Of(leaf.Variable))
		return func(s state.Pointer, w W, agent A, _ time.Duration) (Word, error) {
			return Word(with(w, agent, unsafe.Add(s, offset))), nil
		}
	}
	return nil
}

// knownTask is a bt.Task of which only the times vary, as on any route. The zero value is for a leaf that wants none.
type knownTask struct {
	started                    uintptr
	wanted, first, interrupted bool
}

func (c *compiler[W, A]) knownTask(x ir.Expr) (task knownTask, known bool) {
	apply, _ := x.(ir.Apply)
	if apply.Func != ir.NewTask {
		return task, x == nil
	}
	started, inSlot := c.slot(apply.Args[1], ir.TimeType)
	first, known := apply.Args[2].(ir.Const)
	return knownTask{started, true, first.Value != 0, constant(apply.Args[3]) != 0}, inSlot && known
}

func (t knownTask) in(s state.Pointer, now time.Duration) bt.Task {
	if !t.wanted {
		return bt.Task{}
	}
	return bt.NewTask(now, field[state.Time](s, t.started).Get(), t.first, t.interrupted)
}
