package lower

import (
	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/ir"
	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
)

// ask evaluates a condition of the node, and runs one of two pieces of code.
// An error in any leaf ends the asking, and the condition does not pass.
func (n *node) ask(c *dsl.Condition, passes, fails []ir.Stmt) []ir.Stmt {
	before, x := n.condition(c)
	return block(before, ifElse(x, passes, fails))
}

// askWhen is ask for the node's when. Without one it passes.
func (n *node) askWhen(passes, fails []ir.Stmt) []ir.Stmt {
	if n.When == nil {
		return passes
	}
	return n.ask(n.When.Cond, passes, fails)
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
	return c != nil && (c.Operand != nil && c.Operand.Fallible || fallible(c.X) || fallible(c.Y))
}

func (n *node) formula(c *dsl.Condition, sound ir.Expr, onError []ir.Stmt) ([]ir.Stmt, ir.Expr) {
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
	case dsl.Plugged:
		return nil, apply(ir.Plugged, ir.TheRun, n.plugTable(), ir.Text(c.Key))
	case dsl.Cooled:
		return nil, binary(ir.Now, ir.NotLess, n.ready)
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

// coolDown makes a branch with a cooldown start it whenever it ends.
func (n *node) coolDown() {
	cooldown := n.When.Cooldown
	if cooldown == nil {
		return
	}
	if n.ready = n.cooldowns[cooldown.Key]; n.ready == nil {
		n.ready = n.ownSlot(ir.Var{Name: "readyAt", Type: ir.TimeType})
		if cooldown.Key != "" {
			n.cooldowns[cooldown.Key] = n.ready
		}
	}
	n.keepIn(shape.Piece{Name: shape.CooldownPiece, Type: shape.Time, Life: shape.Lasting, Key: cooldown.Key}, n.ready)

	var length ir.Expr
	read := n.amount(cooldown.Length, ir.DurationType, func(x ir.Expr) []ir.Stmt {
		if length = x; cooldown.Length.Const {
			return nil
		}
		length = n.keep(shape.Piece{Name: "length", Type: shape.Length}, ir.Var{Name: "cooldown", Type: ir.DurationType})
		return set(length, x)
	})
	if read.mayFail {
		// The branch then fails without the tick that would have counted it.
		read.code = block(read.code, when(is(bt.Failure), n.count()))
	}
	end := hook{code: set(n.ready, apply(ir.After, ir.Now, length))}
	if n.runs() {
		end = n.hook(shape.CooldownHook, end.code)
	}
	read, cool := read.then(end.set()), end.run()
	ifEnded := when(not(n.returned(bt.Running)), cool)
	n.tick = n.begin(read, n.tick, ifEnded)
	n.windDown = block(n.windDown, ifEnded)
	n.cancel = only(n.runs(), n.cancel, cool)
}
