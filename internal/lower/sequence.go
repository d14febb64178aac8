package lower

import (
	"slices"

	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/runtime/bt"
)

// sequence lowers Sequence and Fallback, which go on to the next child after goOn.
func sequence(goOn bt.Status) func(*node) {
	return func(n *node) {
		n.inherit(goOn)
		n.results |= oneOf(goOn)
		n.followBranches()
		for _, child := range n.children {
			child.atEnd(when(child.returned(bt.Success), n.forgetReaders(child.Var)), nil)
		}

		later := n.laterSpans()
		var steps chain
		steps.add(true, set(status, ir.StatusConst(goOn)))
		for k, child := range n.children {
			steps.add(child.results == oneOf(goOn), when(not(later[k+1].has(n.at)), child.tickIfWanted(nil)))
		}
		n.tick = steps.while(goOn)

		next := map[*node]*node{}
		for k := 1; k < len(n.children); k++ {
			next[n.children[k-1]] = n.children[k]
		}
		n.windDownChild(func(child *node) []ir.Stmt {
			if next[child] == nil {
				return nil
			}
			return when(child.returned(goOn), set(n.at, place(next[child].gap)), set(status, running))
		})
	}
}

// ifNode settles on the first branch that is wanted.
func ifNode(n *node) {
	n.inherit()
	n.results |= oneOf(bt.Failure)
	n.followBranches()
	n.windDownChild(func(*node) []ir.Stmt { return nil })

	open, later := n.local("open", ir.BoolType), n.laterSpans()
	n.tick = block(set(status, failure), set(open, yes))
	for k, child := range n.children {
		n.tick = append(n.tick, when(and(open, not(later[k+1].has(n.at))), child.tickIfWanted(set(open, no)))...)
	}
}

// followBranches is followChildren for children whose when is asked only once.
func (n *node) followBranches() {
	for _, child := range n.children {
		child.endBinding(nil)
	}
	n.followChildren()
}

// laterSpans returns, for each child, where "at" may be while it or a later one runs or is waited for.
func (n *node) laterSpans() []span {
	later := make([]span, len(n.children)+1)
	for k, child := range slices.Backward(n.children) {
		later[k] = later[k+1].join(child.reach())
	}
	return later
}

// tickIfWanted ticks a child that runs already, or whose when passes, and then runs after.
func (n *node) tickIfWanted(after []ir.Stmt) []ir.Stmt {
	if n.When == nil {
		return block(n.tick, after)
	}
	wanted := n.temporary("wanted", ir.BoolType)
	before, passes := n.whenPasses()
	if len(before) == 0 {
		return block(n.title(n.When.Text), when(or(n.running(), passes), n.tick, after))
	}
	return block(
		n.title(n.When.Text),
		set(wanted, n.running()),
		when(not(wanted), before, set(wanted, passes), only(n.bound != nil, when(wanted, n.takeFound()))),
		when(wanted, n.tick, after),
	)
}

// windDownChild winds the node down by winding down whichever child runs, and then running after.
// With none running it is waiting to start one, and goes on waiting.
func (n *node) windDownChild(after func(child *node) []ir.Stmt) {
	n.windDown = block(set(status, running), n.forRunningChild(func(child *node) []ir.Stmt {
		return block(child.windDown, after(child))
	}))
}

// reactive lowers ReactiveSequence and ReactiveFallback, which go on to the next child after goOn.
func reactive(goOn bt.Status) func(*node) {
	return func(n *node) {
		n.inherit(goOn)
		n.results |= oneOf(goOn)
		n.followChildren()
		n.windDownChild(func(child *node) []ir.Stmt {
			if child == n.children[len(n.children)-1] {
				return nil
			}
			return when(child.returned(goOn), n.restHere(), set(status, running))
		})

		// An earlier child overwrites "at", so "was" keeps the place of the running one until its turn.
		// If the tick does not reach that far, another child has taken over.
		was, reached, held := n.local("was", ir.PlaceType), n.local("reached", ir.PlaceType), n.local("held", ir.BoolType)
		var overtaken span // the children that take code to cancel, and that another may take over from
		later := make([]span, len(n.children)+1)
		for k, child := range slices.Backward(n.children) {
			if later[k] = later[k+1].join(child.span); k > 0 && len(child.cancel) > 0 {
				overtaken = overtaken.join(child.span)
			}
		}
		mayHold := !never(n.holds) && len(n.children) > 1

		var steps chain
		steps.add(true, set(was, n.at), only(mayHold, set(held, n.holds)), only(!overtaken.empty(), set(reached, nowhere)), set(status, ir.StatusConst(goOn)))
		for k, child := range n.children {
			step := block(
				only(child.runs() && child.span.lo > later[0].lo, set(n.at, was)),
				only(child.runs() && !overtaken.empty(), set(reached, place(child.span.hi))),
				child.tick,
			)
			steps.add(child.results == oneOf(goOn), when(not(and(and(boolean(mayHold), held), later[k+1].has(was))), step))
		}
		cancel, now := n.proc("overtake", false, n.cancel), n.local("takenOver", ir.PlaceType)
		cancel.Rare = true
		n.tick = block(
			steps.while(goOn),
			when(and(binary(was, ir.Greater, reached), overtaken.has(was)), set(now, n.at), set(n.at, was), do(cancel), set(n.at, now)),
		)
	}
}
