package lower

import (
	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
)

// askWhen is ask for the node's when. Without one it passes.
func (n *node) askWhen(passes, fails []ir.Stmt) []ir.Stmt {
	before, x := n.whenPasses()
	return block(before, ifElse(x, passes, fails))
}

// whenPasses returns an expression for the node's when, and the code that must run before it.
// What needs no leaf is looked at first, wherever it is written, so that an agent can sleep while that says no.
func (n *node) whenPasses() ([]ir.Stmt, ir.Expr) {
	if n.When == nil {
		return nil, yes
	}
	allowed := and(noted(n.times, n.unspent), noted(n.whenSignal, n.signaled()))
	if n.When.Cooldown != nil {
		allowed = and(allowed, noted(n.cooled, binary(ir.Now, ir.NotLess, n.ready)))
	}
	switch {
	case !n.When.Cond.Asks():
		return nil, allowed
	case n.recalled != nil:
		return n.recallWhen(allowed)
	}
	defer n.enterWhen()()
	before, x := n.condition(withoutCooldown(n.When.Cond))
	if len(before) == 0 || always(allowed) {
		return before, and(allowed, x)
	}
	passes := n.temporary("allowed", ir.BoolType)
	return ifElse(allowed, block(before, set(passes, x)), set(passes, no)), passes
}

func withoutCooldown(c *dsl.Condition) *dsl.Condition {
	switch {
	case c.Op != dsl.And:
		return c
	case !c.X.Asks():
		return withoutCooldown(c.Y)
	case !c.Y.Asks():
		return withoutCooldown(c.X)
	}
	return &dsl.Condition{Op: dsl.And, X: withoutCooldown(c.X), Y: withoutCooldown(c.Y)}
}

// enterWhen gives the node the scope of its when, until leave is called.
// The later arguments see the value that was just returned, and not the one that the branch runs with.
func (n *node) enterWhen() (leave func()) {
	inside := n.scope
	if n.scope = n.outer; n.found != nil {
		n.scope = n.outer.With(n.When.Var, n.found)
	}
	return func() { n.scope = inside }
}

// countSuccesses makes a branch with "times" count how often it has succeeded.
func (n *node) countSuccesses() {
	if n.unspent = yes; n.When.Times == nil {
		return
	}
	count := n.keep(shape.Piece{Name: shape.SuccessesPiece, Type: shape.Count, Life: shape.Lasting}, ir.Var{Type: ir.CountType})
	n.amount(n.When.Times, ir.CountType, func(times ir.Expr) []ir.Stmt {
		n.unspent = binary(count, ir.Less, times)
		return nil
	})
	n.atEnd(when(n.returned(bt.Success), add(count, ir.Plus, 1)), nil)
}

// coolDown makes a branch with a cooldown start it when it ends.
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

	length, read := n.length(cooldown.Length, "length")
	if read.mayFail {
		// The branch then fails without the tick that would have counted it.
		read.code = block(read.code, when(is(bt.Failure), n.count()))
	}
	end := hook{code: set(n.ready, apply(ir.After, ir.Now, length))}
	if cooldown.AfterSuccess {
		n.tick = n.begin(read, n.tick)
		n.atEnd(when(n.returned(bt.Success), end.code), nil)
		return
	}
	if n.runs() || n.may(bt.Failure) || len(n.children) > 0 { // an error may cut a strict tick short inside it
		end = n.hook(shape.CooldownHook, end.code)
	}
	read, cool := read.then(end.set()), end.run()
	n.tick = n.begin(read, n.tick, when(not(n.returned(bt.Running)), cool))
	n.cancel = only(n.runs(), n.cancel, cool)
}
