package lower

import (
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/runtime/bt"
)

// wrap returns the one child of a node that runs exactly when that child does.
func (n *node) wrap() *node {
	child := n.children[0]
	n.cancel, n.holds = child.cancel, child.holds
	return child
}

// translate lowers a node that only changes how its child ended. With no child it gives onSuccess.
func translate(onSuccess, onFailure bt.Status) func(*node) {
	return func(n *node) {
		if len(n.children) == 0 {
			n.results, n.tick = oneOf(onSuccess), set(status, ir.StatusConst(onSuccess))
			return
		}
		child := n.wrap()
		n.inherit(bt.Success, bt.Failure)
		var cases []ir.Case
		for _, pair := range [][2]bt.Status{{bt.Success, onSuccess}, {bt.Failure, onFailure}} {
			from, to := pair[0], pair[1]
			if child.may(from) {
				n.results |= oneOf(to)
			}
			if from != to {
				cases = append(cases, ir.Case{If: child.returned(from), Body: set(status, ir.StatusConst(to))})
			}
		}
		after := choose(cases, nil)
		n.tick, n.windDown = block(child.tick, after), block(child.windDown, after)
	}
}

func timeout(n *node) {
	child := n.wrap()
	n.inherit()
	n.results |= oneOf(bt.Failure)
	deadline, start := n.deadline()
	unlessLate := func(tick []ir.Stmt) []ir.Stmt {
		return ifElse(binary(ir.Now, ir.Less, deadline), tick, block(child.cancelIfRunning(), set(status, failure)))
	}
	n.tick, n.windDown = n.begin(start, unlessLate(child.tick)), unlessLate(child.windDown)
}

func commit(n *node) {
	child := n.wrap()
	n.inherit()
	n.hold()
	n.tick, n.windDown = child.tick, child.tick
}

func state(n *node) {
	child := n.wrap()
	n.inherit()
	value := n.structValue()
	leave := n.hook(string(ir.Exit), run(value.method(ir.Exit, nil)))
	enter := value.open(ir.Enter)
	exit := block(leave.run(), value.release())
	ifEnded := when(not(child.returned(bt.Running)), exit)
	n.tick = n.begin(enter.then(leave.set()), child.tick, ifEnded)
	n.windDown = block(child.windDown, ifEnded)
	n.cancel = block(child.cancel, exit)
}
