package lower

import "github.com/btgen/btgen/internal/ir"

// A node that runs and is asked to stop winds down: what runs in it goes on, no when is asked, and nothing new starts.
// That is its tick with ir.WindingDown set. Only a node that runs is ticked so, and most rules need not look at it.

// windDown returns the code by which a parent asks the node to stop. One that does not hold is canceled instead.
func (n *node) windDown() []ir.Stmt {
	if never(n.holds) {
		return nil
	}
	return do(n.proc("windDown", true, n.fixing(true).block(n.tick)))
}

// holdsBack tests whether a child may not be ticked, since that would start it while the node winds down.
func (n *node) holdsBack(child *node) ir.Expr {
	return and(boolean(n.runs()), and(child.starting(), windingDown))
}

// unlessWaiting returns the tick of a node that rests at itself only if its child has ended while it wound down.
func (n *node) unlessWaiting(tick ...[]ir.Stmt) []ir.Stmt {
	waits := and(boolean(n.span.lo == n.id), and(windingDown, span{n.id, n.id}.has(n.at)))
	return ifElse(waits, set(status, running), block(tick...))
}

// ifChosen runs a child's turn if the code that consider returns runs choose. While the node winds down, it does if the child runs.
func (n *node) ifChosen(child *node, turn []ir.Stmt, consider func(choose []ir.Stmt) []ir.Stmt) []ir.Stmt {
	chosen := n.local("chosen", ir.BoolType)
	return block(
		set(chosen, no),
		ifElse(and(boolean(n.runs()), windingDown), when(child.running(), set(chosen, yes)), consider(set(chosen, yes))),
		when(chosen, turn),
	)
}
