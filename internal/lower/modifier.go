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
		n.tick = block(child.tick, choose(cases, nil))
	}
}

func timeout(n *node) {
	child := n.wrap()
	n.inherit()
	n.results |= oneOf(bt.Failure)
	deadline, start := n.deadline()
	n.tick = n.begin(start, ifElse(binary(ir.Now, ir.Less, deadline), child.tick, block(child.cancelIfRunning(), set(status, failure))))
}

func commit(n *node) {
	child := n.wrap()
	n.inherit()
	n.hold()
	n.tick = n.fixing(false).block(child.tick)
}

func state(n *node) {
	child := n.wrap()
	n.inherit()
	value := n.structValue()
	leave := n.hook(string(ir.Exit), run(value.method(ir.Exit, nil)))
	enter := value.open(ir.Enter)
	exit := block(leave.run(), value.release())
	n.tick = n.begin(enter.then(leave.set()), child.tick, when(not(child.returned(bt.Running)), exit))
	n.cancel = block(child.cancel, exit)
}
