package interp

import (
	"time"

	"github.com/btgen/btgen/dsl/ir"
)

// store assigns to a variable of one agent.
type store[W, A any] func(f *frame[W, A], l lane, value Word)

func (c *compiler[W, A]) set(s ir.Set) step[W, A] {
	if dst, ok := s.Dst.(*ir.Var); ok {
		if special := c.specialSet(dst, s.X); special != nil {
			return special
		}
	}
	value, store := c.scalar(s.X), c.store(s.Dst)
	return func(f *frame[W, A], list []lane) {
		for _, l := range list {
			store(f, l, value(f, l))
		}
	}
}

// specialSet returns a loop of its own for a struct and for the assignments that most
// ticks consist of, or else nil.
func (c *compiler[W, A]) specialSet(dst *ir.Var, x ir.Expr) step[W, A] {
	switch x := x.(type) {
	case ir.Const:
		return c.setBits(dst, allBits, x.Value)
	case ir.Binary:
		if mask, ok := x.Y.(ir.Const); ok && x.Op == ir.BitAndNot && x.X == ir.Expr(dst) {
			return c.setBits(dst, mask.Value, 0)
		}
	case *ir.Var:
		return c.copyNumber(dst, x)
	case ir.Eval:
		leaf := leafOf[W, A](x.Operand)
		if dst.Type == ir.ValueType {
			value, renew := c.object(dst), leaf.Struct.Renew
			return each(func(f *frame[W, A], l lane) Word { renew(value(f, l)); return 0 })
		}
		if tick := leaf.Tick; tick != nil && dst == c.status {
			return func(f *frame[W, A], list []lane) {
				w, agents, status := f.world, f.agents, f.status
				for _, l := range list {
					status[l] = Word(tick(w, agents[l]))
				}
			}
		}
	}
	return nil
}

const allBits = ^Word(0)

// setBits replaces the bits of mask in a local or in one of a state's numbers. For other slots it returns nil.
func (c *compiler[W, A]) setBits(dst *ir.Var, mask, bits Word) step[W, A] {
	if k, ok := c.local(dst); ok {
		return func(f *frame[W, A], list []lane) {
			column := f.locals[k]
			for _, l := range list {
				column[l] = column[l]&^mask | bits
			}
		}
	}
	if k, ok := c.number(dst); ok && mask == allBits {
		return func(f *frame[W, A], list []lane) {
			states := f.states
			for _, l := range list {
				*states[l].number(k) = uint32(bits)
			}
		}
	}
	return nil
}

// copyNumber copies between a local and one of a state's numbers. For other pairs it returns nil.
func (c *compiler[W, A]) copyNumber(dst, src *ir.Var) step[W, A] {
	to, toNumber := c.number(dst)
	from, fromNumber := c.number(src)
	switch {
	case toNumber && src.Slot == ir.Local:
		from = c.column(src)
		return func(f *frame[W, A], list []lane) {
			states, column := f.states, f.locals[from]
			for _, l := range list {
				*states[l].number(to) = uint32(column[l])
			}
		}
	case fromNumber && dst.Slot == ir.Local:
		to = c.column(dst)
		return func(f *frame[W, A], list []lane) {
			states, column := f.states, f.locals[to]
			for _, l := range list {
				column[l] = Word(*states[l].number(from))
			}
		}
	}
	return nil
}

// local returns the column of x, if it is a local.
func (c *compiler[W, A]) local(x ir.Expr) (int, bool) {
	if v, ok := x.(*ir.Var); ok && v.Slot == ir.Local {
		return c.column(v), true
	}
	return 0, false
}

// number returns the index of x among a state's numbers, if it is one of them.
func (c *compiler[W, A]) number(x ir.Expr) (int, bool) {
	v, ok := x.(*ir.Var)
	if !ok || v.Slot == ir.Local {
		return 0, false
	}
	h := c.layout.homes[v.Slot]
	return h.index, h.area == numbers
}

// store takes a variable, or an element of a local array.
func (c *compiler[W, A]) store(dst ir.Expr) store[W, A] {
	if element, ok := dst.(ir.Index); ok {
		k, width, at := c.column(element.Array), element.Array.Len, c.scalar(element.At)
		return func(f *frame[W, A], l lane, value Word) { f.locals[k][int(l)*width+int(at(f, l))] = value }
	}
	v := dst.(*ir.Var)
	if v.Slot == ir.Local {
		k := c.column(v)
		return func(f *frame[W, A], l lane, value Word) { f.locals[k][l] = value }
	}
	switch h := c.layout.homes[v.Slot]; h.area {
	case numbers:
		return func(f *frame[W, A], l lane, value Word) { *f.states[l].number(h.index) = uint32(value) }
	case times:
		return func(f *frame[W, A], l lane, value Word) { f.states[l].time(h.index).Set(time.Duration(value)) }
	default:
		return func(f *frame[W, A], l lane, value Word) { f.states[l].far.words[h.index] = value }
	}
}
