package flow

import (
	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/ir"
)

// The methods of bt.Run that the code of this package calls, as the Func of an ir.Apply.
const (
	Heard       ir.Func = "Heard"
	HeardStatus ir.Func = "HeardStatus"
	Counting    ir.Func = "Counting"
)

// The letters of bt.Shortcut.
const heardYes, heardNo, heardAct, heardTask = 'y', 'n', 'a', 't'

// Letter is the argument of Heard.
type Letter struct {
	ir.Expr
	Value rune
}

func heard(letter rune) ir.Expr { return ir.Apply{Func: Heard, Args: []ir.Expr{Letter{Value: letter}}} }

// isQuestion reports whether x is a condition as the user wrote it. One letter stands for the whole of it.
func isQuestion(x ir.Expr) bool {
	own := !pure(x) && !readsLocals(x)
	ir.Inspect(x, func(x ir.Expr) {
		switch x := x.(type) {
		case ir.Within, ir.Test:
			own = false
		case ir.Eval:
			own = own && x.Method == ""
		case ir.Apply:
			own = own && x.Func == ir.Plugged
		}
	})
	return own
}

func readsLocals(x ir.Expr) (reads bool) {
	ir.Inspect(x, func(x ir.Expr) {
		v, ok := x.(*ir.Var)
		reads = reads || ok && !isSlot(v)
	})
	return reads
}

func isAct(s ir.Run) bool {
	call, ok := s.X.(ir.Eval)
	return ok && call.Method == ""
}

func isTask(s ir.Set) bool {
	switch x := s.X.(type) {
	case ir.Eval:
		custom, _ := x.Extra.(ir.Apply)
		return x.As == ir.StatusType && custom.Func != ir.NewChildren
	case ir.Apply:
		return x.Func == ir.PollJob
	}
	return false
}

// Calls is the calls that shortcuts make, each known by the first of the user's operands in it.
type Calls map[*dsl.Operand]bool

// Add notes the calls of a shortcut.
func (c Calls) Add(shortcut []ir.Stmt) {
	ir.Walk(shortcut, func(s ir.Stmt) {
		for _, x := range ir.Reads(s) {
			if apply, _ := x.(ir.Apply); !pure(x) && apply.Func != Counting {
				c[firstOperand(x)] = true
			}
		}
	})
}

func firstOperand(x ir.Expr) (first *dsl.Operand) {
	ir.Inspect(x, func(x ir.Expr) {
		if call, ok := x.(ir.Eval); ok && first == nil {
			first = call.Operand
		}
	})
	return first
}

// Resume returns code that makes none of these calls again if a shortcut has just made it.
func (c Calls) Resume(block []ir.Stmt) []ir.Stmt {
	return ir.Rewrite(block, func(s ir.Stmt) []ir.Stmt {
		switch x := s.(type) {
		case ir.Switch:
			for k := range x.Cases {
				x.Cases[k].If = c.question(x.Cases[k].If)
			}
		case ir.Run:
			if isAct(x) && c[firstOperand(x.X)] {
				s = ir.Switch{Cases: []ir.Case{{If: ir.Not{X: heard(heardAct)}, Body: []ir.Stmt{x}}}}
			}
		case ir.Set:
			s = c.set(x)
		}
		return []ir.Stmt{s}
	})
}

func (c Calls) set(s ir.Set) ir.Stmt {
	dst, _ := s.Dst.(*ir.Var)
	switch apply, _ := s.X.(ir.Apply); {
	case dst == nil:
	case dst.Type == ir.BoolType:
		s.X = c.question(s.X)
	case apply.Func == ir.StatusOf:
		s.X = ir.Apply{Func: ir.StatusOf, Args: []ir.Expr{c.question(apply.Args[0])}}
	case isTask(s) && c[firstOperand(s.X)]:
		answer := ir.Set{Dst: dst, X: ir.Apply{Func: HeardStatus}}
		return ir.Switch{Cases: []ir.Case{{If: heard(heardTask), Body: []ir.Stmt{answer}}}, Default: []ir.Stmt{s}}
	}
	return s
}

// question takes a condition apart as search.test does.
func (c Calls) question(condition ir.Expr) ir.Expr {
	if isQuestion(condition) {
		if !c[firstOperand(condition)] {
			return condition
		}
		return ir.Binary{X: heard(heardYes), Op: ir.Or, Y: ir.Binary{X: ir.Not{X: heard(heardNo)}, Op: ir.And, Y: condition}}
	}
	switch x := condition.(type) {
	case ir.Not:
		return ir.Not{X: c.question(x.X)}
	case ir.Binary:
		if x.Op == ir.And || x.Op == ir.Or {
			return ir.Binary{X: c.question(x.X), Op: x.Op, Y: c.question(x.Y)}
		}
	}
	return condition
}
