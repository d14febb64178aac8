package interp

import (
	"time"

	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/runtime/bt"
)

// set compiles an assignment.
func (c *compiler[W, A]) set(s ir.Set, next *op[W, A]) *op[W, A] {
	if dst, ok := s.Dst.(*ir.Var); ok && isData(dst) {
		return do(c.setData(dst, s.X), next)
	}
	switch x := s.X.(type) {
	case *ir.Var:
		if s.Dst == s.X {
			return next
		}
	case ir.Const:
		if element, ok := s.Dst.(ir.Index); ok && element.Array.Type == ir.FloatType && x.Type != ir.FloatType {
			s.X = ir.Const{Type: ir.FloatType, Value: FloatWord(float64(x.Value))}
		}
		if s.Dst == ir.Expr(c.Status) {
			return &op[W, A]{kind: setStatus, status: bt.Status(x.Value), next: next}
		}
		if offset, ok := c.slot(s.Dst, ir.PlaceType); ok {
			return &op[W, A]{kind: setPlace, offset: offset, lo: int(x.Value), next: next}
		}
		if offset, ok := c.byteSlot(s.Dst); ok {
			return &op[W, A]{kind: setByte, offset: offset, bits: uint8(x.Value), next: next}
		}
	case ir.Binary:
		operand, isConst := x.Y.(ir.Const)
		offset, ok := c.byteSlot(s.Dst)
		switch ok = ok && isConst && x.X == s.Dst; {
		case ok && x.Op == ir.BitAndNot:
			return &op[W, A]{kind: setByte, offset: offset, mask: ^uint8(operand.Value), next: next}
		case ok && x.Op == ir.BitOr:
			return &op[W, A]{kind: setByte, offset: offset, mask: allBits, bits: uint8(operand.Value), next: next}
		}
	case ir.Eval:
		if s.Dst == ir.Expr(c.Status) {
			if o := c.direct(x, tickLeaf, tickCall); o != nil {
				return thenTest(o, next)
			}
		}
	case ir.Apply:
		if x.Func == ir.Checked && s.Dst == ir.Expr(c.Status) && x.Args[3] == s.Dst {
			return &op[W, A]{kind: ifEnded, next: next, other: c.assign(s, next)}
		}
		if offset, ok := c.slot(s.Dst, ir.TimeType); ok && x.Func == ir.After && x.Args[0] == ir.Expr(ir.Now) {
			if length, known := x.Args[1].(ir.Const); known {
				return &op[W, A]{kind: setDeadline, offset: offset, length: time.Duration(length.Value), next: next}
			}
		}
	}
	return c.assign(s, next)
}

// assign is set for any value that fits a Word.
func (c *compiler[W, A]) assign(s ir.Set, next *op[W, A]) *op[W, A] {
	if s.Dst == ir.Expr(c.Status) {
		return thenTest(&op[W, A]{kind: tickExpr, expr: c.expr(s.X)}, next)
	}
	store, value := c.store(s.Dst), c.expr(s.X)
	return &op[W, A]{kind: doOp, next: next, expr: func(f *frame[W, A]) Word { store(f, value(f)); return 0 }}
}

// thenTest has an instruction that sets the status go on at next, and do that itself if it is a test of the status.
func thenTest[W, A any](o, next *op[W, A]) *op[W, A] {
	if o.next, o.other = next, next; next.kind == ifStatus {
		o.status, o.next, o.other = next.status, next.next, next.other
	}
	return o
}

// byteSlot returns the offset of x, if it is a slot of one byte.
func (c *compiler[W, A]) byteSlot(x ir.Expr) (uintptr, bool) {
	if offset, ok := c.slot(x, ir.BoolType); ok {
		return offset, true
	}
	return c.slot(x, ir.ByteType)
}
