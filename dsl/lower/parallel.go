package lower

import (
	"github.com/btgen/btgen/dsl/ir"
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
		}
		n.followAllChildren()

		first := n.local("first", ir.BoolType)
		starting := ir.Expr(first)
		if !n.runs() {
			starting = yes
		}
		n.tick = block(
			only(n.runs(), set(first, n.starting()), when(first, n.resetChildren())),
			n.tickSideBySide(goOn, func(child *node) []ir.Stmt { return child.tick }, starting),
		)
		n.windDown = n.tickSideBySide(goOn, func(child *node) []ir.Stmt { return child.windDown }, no)
	}
}

func (n *node) tickSideBySide(goOn bt.Status, tick func(*node) []ir.Stmt, starting ir.Expr) []ir.Stmt {
	// Status stays Running until a child settles the node.
	var steps chain
	steps.add(true, set(status, running))
	anyRunning := no
	for _, child := range n.children {
		steps.add(child.results&^oneOf(bt.Running, goOn) == 0, when(or(starting, child.running()),
			tick(child),
			when(child.mayEndRunning(), n.clear(child)),
			when(child.returned(goOn), set(status, running)),
		))
		anyRunning = or(anyRunning, child.running())
	}
	var allEnded []ir.Stmt
	if goOn != 0 {
		allEnded = when(not(anyRunning), set(status, ir.StatusConst(goOn)))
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
