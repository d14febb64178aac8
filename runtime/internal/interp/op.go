package interp

import (
	"cmp"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/state"
)

// op is one instruction. What most ticks consist of has a kind of its own, and all else is an expr.
type op[W, A any] struct {
	kind        opKind
	status      bt.Status
	mask        uint8
	next, other *op[W, A] // other follows a test that fails
	node        int
	offset      uintptr // of a slot
	lo, hi      int

	test func(W, A) bool
	tick func(W, A) bt.Status
	expr expr[W, A]
}

type opKind uint8

const (
	returnOp opKind = iota
	doOp            // evaluates expr
	invokeOp        // runs other, and then next
	limitOp         // cuts a tick short that has taken too many steps

	ifExpr
	ifLeaf
	askExpr // these two also note their answer, as part hi of node lo
	askLeaf
	ifStatus
	ifWithin // the place at offset is from lo to hi
	ifBits   // the byte at offset has any of mask
	ifBefore // now is before the time at offset

	tickLeaf
	setStatus
	setPlace  // to lo
	maskByte  // keeps only the bits of mask
	countNode // from node up to hi, with status or, if that is 0, the frame's
)

// exec runs instructions, up to a returnOp.
func (f *frame[W, A]) exec(o *op[W, A]) {
	for {
		passes := true
		switch o.kind {
		case returnOp:
			return
		case doOp:
			o.expr(f)
		case invokeOp:
			f.exec(o.other)
		case limitOp:
			if f.scratch.Steps++; f.scratch.Steps > MaxSteps && f.limited {
				f.exhausted = true
				panic(exhausted{o.node})
			}
		case ifExpr:
			passes = o.expr(f) != 0
		case ifLeaf:
			f.scratch.Node = o.node
			passes = o.test(f.world, f.agent)
		case askExpr:
			passes = f.run.Asked(o.lo, o.hi, o.expr(f) != 0)
		case askLeaf:
			f.scratch.Node = o.node
			passes = f.run.Asked(o.lo, o.hi, o.test(f.world, f.agent))
		case ifStatus:
			passes = f.status == o.status
		case ifWithin:
			passes = uint(int(*field[uint32](f.state, o.offset))-o.lo) <= uint(o.hi-o.lo)
		case ifBits:
			passes = *field[uint8](f.state, o.offset)&o.mask != 0
		case ifBefore:
			passes = f.now < field[state.Time](f.state, o.offset).Get()
		case tickLeaf:
			f.scratch.Node = o.node
			f.status = o.tick(f.world, f.agent)
		case setStatus:
			f.status = o.status
		case setPlace:
			*field[uint32](f.state, o.offset) = uint32(o.lo)
		case maskByte:
			*field[uint8](f.state, o.offset) &= o.mask
		case countNode:
			f.scratch.Steps++
			f.run.CountUp(o.node, o.hi, cmp.Or(o.status, f.status))
		}
		if passes {
			o = o.next
		} else {
			o = o.other
		}
	}
}
