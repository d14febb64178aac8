package lower

import (
	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/ir"
)

// ask evaluates a condition of the node, and runs one of two pieces of code.
// An error in any leaf ends the asking, and the condition does not pass.
func (n *node) ask(c *dsl.Condition, passes, fails []ir.Stmt) []ir.Stmt {
	before, x := n.condition(c)
	return block(before, ifElse(x, passes, fails))
}

// condition returns an expression for c, and the code that must run before it.
func (n *node) condition(c *dsl.Condition) ([]ir.Stmt, ir.Expr) {
	if !fallible(c) {
		return n.formula(c, yes, nil)
	}
	sound := n.temporary("noError", ir.BoolType)
	before, x := n.formula(c, sound, set(sound, no))
	return block(set(sound, yes), before), and(sound, x)
}

func fallible(c *dsl.Condition) bool {
	return c != nil && (c.Operand != nil && c.Operand.MayFail() || fallible(c.X) || fallible(c.Y))
}

// part is formula for a condition without operators.
func (n *node) part(c *dsl.Condition, onError []ir.Stmt) ([]ir.Stmt, ir.Expr) {
	switch c.Op {
	case dsl.Ask:
		return n.value(c.Operand, ir.BoolType, onError)
	case dsl.IsKind:
		if c.Operand.Batch {
			ok := n.temporary(temporaryNames[ir.BoolType], ir.BoolType)
			return n.call(ok, ir.Eval{Operand: c.Operand, As: ir.BoolType, Equals: c.Kind}, onError), ok
		}
		before, kind := n.value(c.Operand, ir.ByteType, onError)
		return before, binary(kind, ir.Equal, ir.Eval{Operand: c.Kind, As: ir.ByteType})
	case dsl.Found:
		return n.find(c.Operand, onError)
	}
	return nil, apply(ir.Plugged, ir.TheRun, n.plugTable(), ir.Text(c.Key))
}

func (n *node) formula(c *dsl.Condition, sound ir.Expr, onError []ir.Stmt) ([]ir.Stmt, ir.Expr) {
	switch c.Op {
	case dsl.Ask, dsl.IsKind, dsl.Found, dsl.Plugged:
		before, x := n.part(c, onError)
		return n.notePart(c, sound, before, x)
	case dsl.Not:
		before, x := n.formula(c.X, sound, onError)
		return before, not(x)
	}
	beforeX, x := n.formula(c.X, sound, onError)
	beforeY, y := n.formula(c.Y, sound, onError)
	ok := n.temporary(temporaryNames[ir.BoolType], ir.BoolType)
	op, undecided := ir.And, ir.Expr(ok)
	if c.Op == dsl.Or {
		op, undecided = ir.Or, not(ok)
	}
	if len(beforeY) == 0 && !fallible(c.X) {
		return beforeX, binary(x, op, y)
	}
	keep := func(x ir.Expr) []ir.Stmt { return only(x != ir.Expr(ok), set(ok, x)) }
	// After an error Y is not asked, and "ok" is left over from earlier. Even testing it would reorder a batch.
	return block(beforeX, keep(x), when(and(sound, undecided), beforeY, keep(y))), ok
}

// find leaves an operand's value in the when's variable, and tests whether it gave one. Giving none is no error.
func (n *node) find(op *dsl.Operand, onError []ir.Stmt) ([]ir.Stmt, ir.Expr) {
	ok, leaf := n.temporary(temporaryNames[ir.BoolType], ir.BoolType), ir.Eval{Operand: op, Node: n.blamed(op), As: ir.DataType}
	before, sound := n.steps(&leaf)
	call := invoke(n.found, leaf, block(set(ok, no), only(op.Fallible, onError)))
	return block(set(ok, yes), before, ifElse(sound, call, block(set(ok, no), onError))), ok
}
