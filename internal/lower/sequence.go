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
		inGap := no
		for k, child := range n.children {
			var wait []ir.Stmt
			if child.runs() && k+1 < len(n.children) {
				gap := n.children[k+1].gap
				wait = when(and(child.returned(goOn), windingDown), set(n.at, place(gap)), set(status, running))
				inGap = or(inGap, span{gap, gap}.has(n.at))
			}
			steps.add(child.results == oneOf(goOn), when(not(later[k+1].has(n.at)), child.tickIfWanted(wait)))
		}
		n.tick = ifElse(and(windingDown, inGap), set(status, running), steps.while(goOn))
	}
}

// ifNode settles on the first branch that is wanted.
func ifNode(n *node) {
	n.inherit()
	n.results |= oneOf(bt.Failure)
	n.followBranches()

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

// reactive lowers ReactiveSequence and ReactiveFallback, which go on to the next child after goOn.
func reactive(goOn bt.Status) func(*node) {
	return func(n *node) {
		n.inherit(goOn)
		n.results |= oneOf(goOn)
		n.followChildren()
		waitAfter := map[*node][]ir.Stmt{}
		for _, child := range n.children[:max(len(n.children)-1, 0)] {
			if child.runs() {
				waitAfter[child] = when(and(child.returned(goOn), windingDown), n.restHere(), set(status, running))
			}
		}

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
				waitAfter[child],
			)
			steps.add(child.results == oneOf(goOn), when(not(and(or(windingDown, and(boolean(mayHold), held)), later[k+1].has(was))), step))
		}
		cancel, now := n.proc("overtake", false, n.cancel), n.local("takenOver", ir.PlaceType)
		cancel.Rare = true
		n.tick = n.unlessWaiting(
			steps.while(goOn),
			when(and(binary(was, ir.Greater, reached), overtaken.has(was)), set(now, n.at), set(n.at, was), do(cancel), set(n.at, now)),
		)
	}
}
