package lower

import (
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/runtime/bt"
)

// sideBySide lowers All, Any and Race. A child that ends with anything but goOn settles them.
func sideBySide(goOn bt.Status) func(*node) {
	return func(n *node) {
		n.inherit()
		if goOn != 0 {
			n.results |= oneOf(goOn)
		}
		if n.may(bt.Running) {
			n.restHere()
		} else {
			n.span = span{} // its gaps are of no use
		}
		n.followAllChildren()

		// A child waits in its gap until it is first ticked. A migration puts a new child there too.
		var line []ir.Stmt
		for _, child := range n.children {
			line = append(line, set(child.at, place(child.gap))...)
		}
		n.tick = block(only(n.runs(), when(n.starting(), line)), n.tickSideBySide(goOn))
	}
}

// unfinished tests whether a child of a parallel node runs, or has yet to start.
func (n *node) unfinished() ir.Expr { return n.reach().has(n.at) }

// tickSideBySide ticks each child that has not ended.
func (n *node) tickSideBySide(goOn bt.Status) []ir.Stmt {
	// Status stays Running until a child settles the node.
	var steps chain
	steps.add(true, set(status, running))
	anyLeft := no
	for _, child := range n.children {
		due := or(boolean(!n.runs()), and(child.unfinished(), not(n.holdsBack(child))))
		steps.add(child.results&^oneOf(bt.Running, goOn) == 0, when(due,
			child.tick,
			when(and(boolean(n.runs()), not(child.returned(bt.Running))), n.clear(child)),
			when(child.returned(goOn), set(status, running)),
		))
		anyLeft = or(anyLeft, and(boolean(n.runs()), child.unfinished()))
	}
	var allEnded []ir.Stmt
	if goOn != 0 {
		allEnded = when(not(anyLeft), set(status, ir.StatusConst(goOn)))
	}
	return block(steps.while(bt.Running), ifElse(is(bt.Running), allEnded, n.cancel))
}

// clear marks a child of a node whose children run side by side as not running.
func (n *node) clear(child *node) []ir.Stmt {
	if child.at == n.at {
		return set(n.at, place(n.id))
	}
	return set(child.at, nowhere)
}

func (n *node) resetChildren() (code []ir.Stmt) {
	for _, child := range n.children {
		if child.runs() || child.at == n.at {
			code = append(code, n.clear(child)...)
		}
	}
	return code
}

// followAllChildren cancels and holds as children do that run side by side.
func (n *node) followAllChildren() {
	holds := no
	for _, child := range n.children {
		n.cancel = append(n.cancel, child.cancelIfRunning()...)
		holds = or(holds, child.holds)
	}
	n.holds = and(n.running(), holds) // the children's own slots mean nothing otherwise
}
