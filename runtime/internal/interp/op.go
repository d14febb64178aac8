package interp

import (
	"cmp"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/btimpl"
	"github.com/btgen/btgen/runtime/internal/state"
)

// op is one instruction. What most ticks consist of has a kind of its own, and all else is an expr.
type op[W, A any] struct {
	kind        opKind
	status      bt.Status
	mask, bits  uint8
	next, other *op[W, A] // other follows a test that fails
	node        int
	offset      uintptr // of a slot
	lo, hi      int

	test   func(W, A) bool
	tick   func(W, A) bt.Status
	act    func(W, A)
	call   directCall[W, A]
	expr   expr[W, A]
	length time.Duration
}

type opKind uint8

const (
	returnOp opKind = iota
	stayOp          // returns Running, at the end of a route
	leaveOp         // stops where an agent of a batch leaves its route. Its tick goes on at next

	// These need a frame.
	doOp     // evaluates expr
	invokeOp // runs other, and then next
	limitOp  // cuts a tick short that has taken too many steps
	ifExpr
	tickExpr // sets the status, and then tests it as ifStatus does

	ifLeaf
	tickLeaf
	actLeaf
	ifCall // these three do the same by way of call
	tickCall
	actCall
	ifErr
	ifStatus
	ifEnded  // the status is Success or Failure
	ifWithin // the place at offset is from lo to hi
	ifBits   // the byte at offset has any of mask
	ifBefore // now is before the time at offset

	setStatus
	setPlace    // to lo
	setByte     // keeps the bits of mask, and adds bits
	setDeadline // to length after now
	noteAnswer  // of part lo of node, which is yes if bits is 1
	countNode   // from node up to hi, with status or, if that is 0, the cursor's
)

// cursor is what instructions work on. It is a part of a frame, except in a single tree's tick. That
// begins with one on the stack, since getting a frame takes longer than most such ticks do.
type cursor[W, A any] struct {
	world  W
	agent  A
	now    time.Duration
	state  state.Pointer
	status bt.Status
	err    error // of the last call
	frame  *frame[W, A]
	node   int // whose leaf is being called, while there is no frame
}

// calling notes whom to blame for a panic.
func (c *cursor[W, A]) calling(node int) {
	if c.frame == nil {
		c.node = node
	} else {
		c.frame.scratch.Node = node
	}
}

// then returns the instruction after a test.
func (o *op[W, A]) then(passes bool) *op[W, A] {
	if passes {
		return o.next
	}
	return o.other
}

func (o *op[W, A]) hasBits(s state.Pointer) bool { return *field[uint8](s, o.offset)&o.mask != 0 }

func (o *op[W, A]) isBefore(s state.Pointer, now time.Duration) bool {
	return now < field[state.Time](s, o.offset).Get()
}

func (c *cursor[W, A]) call(o *op[W, A]) (result Word) {
	c.calling(o.node)
	result, c.err = o.call(c.state, c.world, c.agent, c.now)
	return result
}

// exec runs instructions, and returns the one at which it has stopped: an end, or one that needs a frame if there is none.
func (c *cursor[W, A]) exec(o *op[W, A]) *op[W, A] {
	for {
		switch o.kind {
		case returnOp, leaveOp:
			return o
		case stayOp:
			c.status = bt.Running
			return o
		case doOp:
			if c.frame == nil {
				return o
			}
			o.expr(c.frame)
		case invokeOp:
			if c.frame == nil {
				return o
			}
			c.exec(o.other)
		case limitOp:
			if c.frame == nil {
				return o
			}
			c.frame.step(o.node)
		case ifExpr:
			if c.frame == nil {
				return o
			}
			o = o.then(o.expr(c.frame) != 0)
			continue
		case tickExpr:
			if c.frame == nil {
				return o
			}
			c.status = bt.Status(o.expr(c.frame))
			o = o.then(c.status == o.status)
			continue
		case ifLeaf:
			c.calling(o.node)
			o = o.then(o.test(c.world, c.agent))
			continue
		case tickLeaf:
			c.calling(o.node)
			c.status = o.tick(c.world, c.agent)
			o = o.then(c.status == o.status)
			continue
		case actLeaf:
			c.calling(o.node)
			o.act(c.world, c.agent)
		case ifCall:
			o = o.then(c.call(o) != 0)
			continue
		case tickCall:
			c.status = bt.Status(c.call(o))
			o = o.then(c.status == o.status)
			continue
		case actCall:
			c.call(o)
		case ifErr:
			o = o.then(c.err != nil)
			continue
		case ifStatus:
			o = o.then(c.status == o.status)
			continue
		case ifEnded:
			o = o.then(c.status == bt.Success || c.status == bt.Failure)
			continue
		case ifWithin:
			o = o.then(uint(int(*field[uint32](c.state, o.offset))-o.lo) <= uint(o.hi-o.lo))
			continue
		case ifBits:
			o = o.then(o.hasBits(c.state))
			continue
		case ifBefore:
			o = o.then(o.isBefore(c.state, c.now))
			continue
		case setStatus:
			c.status = o.status
		case setPlace:
			*field[uint32](c.state, o.offset) = uint32(o.lo)
		case setByte:
			b := field[uint8](c.state, o.offset)
			*b = *b&o.mask | o.bits
		case setDeadline:
			field[state.Time](c.state, o.offset).Set(btimpl.After(c.now, o.length))
		case noteAnswer:
			if c.frame != nil {
				c.frame.run.Asked(o.node, o.lo, o.bits != 0)
			}
		case countNode:
			if f := c.frame; f != nil {
				f.scratch.Steps++
				f.run.CountUp(o.node, o.hi, cmp.Or(o.status, c.status))
			}
		}
		o = o.next
	}
}
