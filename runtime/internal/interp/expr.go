package interp

import (
	"fmt"
	"time"
	"unsafe"

	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/state"
)

// expr evaluates an expression for the frame's agent.
type expr[W, A any] func(f *frame[W, A]) Word

func (c *compiler[W, A]) expr(x ir.Expr) expr[W, A] {
	switch x := x.(type) {
	case *ir.Var:
		return c.variable(x)
	case ir.Const:
		return func(*frame[W, A]) Word { return x.Value }
	case ir.Index:
		array, at := c.order(x.Array), c.expr(x.At)
		return func(f *frame[W, A]) Word { return Word(array(f)[at(f)]) }
	case ir.Not:
		inner := c.expr(x.X)
		return func(f *frame[W, A]) Word { return BoolWord(inner(f) == 0) }
	case ir.Binary:
		return binary(c.expr(x.X), x.Op, c.expr(x.Y))
	case ir.Within:
		at, lo, hi := c.variable(x.At), Word(x.Lo), Word(x.Hi)
		return func(f *frame[W, A]) Word { return BoolWord(uint64(at(f)-lo) <= uint64(hi-lo)) }
	case ir.Test:
		if c.predicates[x.Predicate] == nil {
			c.predicates[x.Predicate] = c.expr(x.X)
		}
		return c.predicates[x.Predicate]
	case ir.Eval:
		leaf := c.leaf(x)
		return func(f *frame[W, A]) Word {
			result, _ := leaf(f) // one that may return an error stands in a flow.Try
			return result
		}
	case ir.Noted:
		return c.noted(x)
	case ir.Apply:
		return c.apply(x)
	case ir.Context:
		if x == ir.Now {
			return func(f *frame[W, A]) Word { return Word(f.now) }
		}
	}
	panic(fmt.Sprintf("interp: %#v is not a value", x))
}

func (c *compiler[W, A]) variable(v *ir.Var) expr[W, A] {
	if v == c.Status {
		return func(f *frame[W, A]) Word { return Word(f.status) }
	}
	if v.Slot == ir.Local {
		k := c.local(v)
		return func(f *frame[W, A]) Word { return *f.local(k) }
	}
	switch offset := c.offsets[v.Slot]; v.Type {
	case ir.PlaceType:
		return func(f *frame[W, A]) Word { return Word(*field[uint32](f.state, offset)) }
	case ir.ByteType, ir.BoolType:
		return func(f *frame[W, A]) Word { return Word(*field[uint8](f.state, offset)) }
	case ir.TimeType:
		return func(f *frame[W, A]) Word { return Word(field[state.Time](f.state, offset).Get()) }
	default:
		return func(f *frame[W, A]) Word { return *field[Word](f.state, offset) }
	}
}

// store assigns to a variable, or to an element of a local array.
func (c *compiler[W, A]) store(dst ir.Expr) func(*frame[W, A], Word) {
	v, whole := dst.(*ir.Var)
	switch {
	case v == c.Status:
		return func(f *frame[W, A], value Word) { f.status = bt.Status(value) }
	case !whole:
		k := c.local(dst.(ir.Index).Array) + constant(dst.(ir.Index).At)
		return func(f *frame[W, A], value Word) { *f.local(k) = value }
	case v.Slot == ir.Local:
		k := c.local(v)
		return func(f *frame[W, A], value Word) { *f.local(k) = value }
	}
	switch offset := c.offsets[v.Slot]; v.Type {
	case ir.PlaceType:
		return func(f *frame[W, A], value Word) { *field[uint32](f.state, offset) = uint32(value) }
	case ir.ByteType, ir.BoolType:
		return func(f *frame[W, A], value Word) { *field[uint8](f.state, offset) = uint8(value) }
	case ir.TimeType:
		return func(f *frame[W, A], value Word) { field[state.Time](f.state, offset).Set(time.Duration(value)) }
	default:
		return func(f *frame[W, A], value Word) { *field[Word](f.state, offset) = value }
	}
}

// object returns a pointer to the user's struct in a slot.
func (c *compiler[W, A]) object(x ir.Expr) func(*frame[W, A]) any {
	slot := x.(*ir.Var)
	offset, at := c.offsets[slot.Slot], leafOf[W, A](slot.Value).Struct.At
	return func(f *frame[W, A]) any { return at(unsafe.Add(f.state, offset)) }
}

// order returns a slot that is an array of bytes.
func (c *compiler[W, A]) order(x ir.Expr) func(*frame[W, A]) []uint8 {
	offset, n := c.offset(x), x.(*ir.Var).Len
	return func(f *frame[W, A]) []uint8 { return unsafe.Slice(field[uint8](f.state, offset), n) }
}

func (c *compiler[W, A]) offset(slot ir.Expr) uintptr { return c.offsets[slot.(*ir.Var).Slot] }

func binary[W, A any](x expr[W, A], op ir.Op, y expr[W, A]) expr[W, A] {
	switch op {
	case ir.And:
		return func(f *frame[W, A]) Word { return BoolWord(x(f) != 0 && y(f) != 0) }
	case ir.Or:
		return func(f *frame[W, A]) Word { return BoolWord(x(f) != 0 || y(f) != 0) }
	case ir.Equal:
		return func(f *frame[W, A]) Word { return BoolWord(x(f) == y(f)) }
	case ir.NotEqual:
		return func(f *frame[W, A]) Word { return BoolWord(x(f) != y(f)) }
	case ir.Less:
		return func(f *frame[W, A]) Word { return BoolWord(x(f) < y(f)) }
	case ir.NotLess:
		return func(f *frame[W, A]) Word { return BoolWord(x(f) >= y(f)) }
	case ir.Greater:
		return func(f *frame[W, A]) Word { return BoolWord(x(f) > y(f)) }
	case ir.NotMore:
		return func(f *frame[W, A]) Word { return BoolWord(x(f) <= y(f)) }
	}
	return func(f *frame[W, A]) Word { return ir.Calculate(x(f), op, y(f)) }
}
