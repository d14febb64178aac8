package lower

import (
	"math"
	"slices"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
)

// hook is code that must run once for each run of a node, even if a leaf panics in between.
//
// In mid-tick "at" does not say what has started, so each hook has a bit that does. The cancel
// of the whole tree goes by these bits alone. The zero value is no hook.
type hook struct {
	bit
	code []ir.Stmt
}

// hook declares a hook of the node. A node declares them in the order that a cancel runs them.
func (n *node) hook(name string, code ...[]ir.Stmt) hook {
	return n.hookAt(n.nextBits(&n.lastHook, "hooksDue", 1), name, code...)
}

// nextBits returns the first of some unused bits that lie together in one slot. last is the latest bit that was given out.
func (l *lowering) nextBits(last *bit, name string, count int) bit {
	if last.slot == nil || last.mask<<count > math.MaxUint8 {
		*last = bit{l.ownSlot(ir.Var{Name: name, Type: ir.ByteType}), 1 << (count - 1)}
	} else {
		last.mask <<= count
	}
	return bit{last.slot, last.mask >> (count - 1)}
}

// hookAt is hook for a bit that has been chosen.
func (n *node) hookAt(due bit, name string, code ...[]ir.Stmt) hook {
	h := hook{due, block(code...)}
	n.keepIn(shape.Piece{Name: name, Type: shape.Hook, Mask: uint8(h.mask)}, h.slot)
	n.abandon = block(n.abandon, when(h.isSet(), h.run()))
	return h
}

// hookReads notes the variables that the node's latest hook reads. A migration does not call it without their values.
func (n *node) hookReads(op *dsl.Operand) {
	piece := &n.row().Keeps[len(n.row().Keeps)-1]
	for _, variable := range op.Reads {
		if slot := n.scope.Of(variable); slot != nil && !slices.Contains(piece.Fields, slot.Name) {
			piece.Fields = append(piece.Fields, slot.Name)
		}
	}
	for _, step := range op.Steps {
		n.hookReads(step.Value)
	}
}

// run clears the bit first, so that a hook that panics is not called again.
func (h hook) run() []ir.Stmt { return block(h.clear(), h.code) }

// release returns the code that lets go of the user's value in a slot: it cancels blocking work,
// takes a job off the list, and leaves nothing reachable. A cancel of the whole tree runs it too.
func (l *lowering) release(slot *ir.Var) []ir.Stmt {
	code := set(slot, ir.Zero{})
	switch {
	case l.mustClear[slot]:
	case slot.Type == ir.ListType:
		code = run(apply(ir.Empty, slot))
	case slot.Type == ir.DataType && slot.Of.Plain, slot.Type == ir.ValueType && slot.Value.Struct.Flat && !slot.Value.Struct.Job:
		return nil
	case slot.Type == ir.ValueType && slot.Value.Struct.Work:
		code = block(run(apply(ir.EndWork, slot)), code)
	}
	if !slices.Contains(l.released, slot) {
		l.released = append(l.released, slot)
	}
	return code
}

// cancelAll is the cancel of the whole tree, which may find it in any state.
func (l *lowering) cancelAll(root *node) *ir.Proc {
	code := root.abandon
	for _, slot := range l.released {
		code = append(code, l.release(slot)...)
	}
	return root.proc("cancel", false, code, set(l.At, nowhere))
}

// bit is one flag in a slot. The zero value is never set.
type bit struct {
	slot *ir.Var
	mask int
}

func (b bit) isSet() ir.Expr {
	if b.slot == nil {
		return no
	}
	return binary(binary(b.slot, ir.BitAnd, number(b.mask)), ir.NotEqual, number(0))
}

func (b bit) set() []ir.Stmt   { return b.change(ir.BitOr) }
func (b bit) clear() []ir.Stmt { return b.change(ir.BitAndNot) }

func (b bit) change(op ir.Op) []ir.Stmt {
	if b.slot == nil {
		return nil
	}
	return add(b.slot, op, b.mask)
}
