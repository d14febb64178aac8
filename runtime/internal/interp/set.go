package interp

import (
	"time"

	"github.com/btgen/btgen/dsl/ir"
	"github.com/btgen/btgen/runtime/bt"
)

func (c *compiler[W, A]) set(s ir.Set) step[W, A] {
	if special := c.specialSet(s); special != nil {
		return special
	}
	return inTurn(evaluate(s.X, c.scalar(s.X)), c.store(s.Dst))
}

// specialSet returns a loop of its own for a struct and for the assignments that most
// ticks consist of, or else nil.
func (c *compiler[W, A]) specialSet(s ir.Set) step[W, A] {
	if x, ok := s.X.(ir.Eval); ok && x.As == ir.ValueType {
		value, renew := c.object(s.Dst), leafOf[W, A](x.Operand).Struct.Renew
		return evaluate(x, func(f *frame[W, A], l lane) Word { renew(value(f, l)); return 0 })
	}
	dst, ok := c.register(s.Dst)
	if !ok {
		return nil
	}
	switch x := s.X.(type) {
	case ir.Const:
		return setConstant[W, A](dst, x.Value)
	case *ir.Var:
		if src, ok := c.register(x); ok {
			return change[W, A](registerChange{dst, src, allBits, 0})
		}
	case ir.Binary:
		src, fromRegister := c.register(x.X)
		switch bits, ok := x.Y.(ir.Const); {
		case ok && fromRegister && x.Op == ir.BitOr:
			return change[W, A](registerChange{dst, src, allBits, bits.Value})
		case ok && fromRegister && x.Op == ir.BitAndNot:
			return change[W, A](registerChange{dst, src, ^bits.Value, 0})
		}
	case ir.Apply:
		if x.Func == ir.StatusOf {
			return either(c.filter(x.Args[0], true), setConstant[W, A](dst, Word(bt.Success)), setConstant[W, A](dst, Word(bt.Failure)))
		}
	case ir.Eval:
		if tick := leafOf[W, A](x.Operand).Tick; tick != nil {
			return either(endSieve(tick).filter(false), setConstant[W, A](dst, Word(bt.Running)), assign[W, A](dst))
		}
	}
	return nil
}

func change[W, A any](to registerChange) step[W, A] {
	return func(f *frame[W, A], list []lane) { f.change(list, &to) }
}

func setConstant[W, A any](register int, value Word) step[W, A] {
	return change[W, A](registerChange{to: register, bits: value})
}

func assign[W, A any](register int) step[W, A] {
	return func(f *frame[W, A], list []lane) { f.assign(list, register) }
}

// store assigns each agent's value to a variable, or to an element of a local array.
func (c *compiler[W, A]) store(dst ir.Expr) step[W, A] {
	if element, ok := dst.(ir.Index); ok {
		return assign[W, A](c.local(element.Array) + constant(element.At))
	}
	v := dst.(*ir.Var)
	if k, ok := c.register(v); ok {
		// Results that alternate would split a cohort at every agent, so the usual one goes first.
		usual := map[ir.Type]Word{ir.StatusType: Word(bt.Running), ir.BoolType: 1}[v.Type]
		if usual == 0 {
			return assign[W, A](k)
		}
		return either(valueSieve[W, A](usual).filter(true), setConstant[W, A](k, usual), assign[W, A](k))
	}
	h := c.layout.homes[v.Slot]
	return func(f *frame[W, A], list []lane) {
		for _, l := range list {
			switch s, value := f.state(l), f.values[l]; h.area {
			case numbers:
				s.far.numbers[h.index] = uint32(value)
			case times:
				s.time(h.index).Set(time.Duration(value))
			default:
				s.far.words[h.index] = value
			}
		}
	}
}
