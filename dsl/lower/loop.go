package lower

import (
	"github.com/btgen/btgen/dsl/ir"
	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
)

// endless lowers Forever, RepeatWhile and RepeatUntilFailure, which return onFailure when their child fails.
func endless(onFailure bt.Status) func(*node) {
	return func(n *node) {
		child := n.children[0]
		n.followChildren()
		n.results = oneOf(bt.Running, onFailure)
		between := block(n.restHere(), set(status, running))
		again := n.local("again", ir.BoolType)
		ended := func(goOn []ir.Stmt) []ir.Stmt {
			if onFailure == bt.Running {
				return when(not(child.returned(bt.Running)), goOn)
			}
			return choose([]ir.Case{
				{If: child.returned(bt.Success), Body: goOn},
				{If: and(boolean(onFailure != bt.Failure), child.returned(bt.Failure)), Body: set(status, ir.StatusConst(onFailure))},
			}, nil)
		}
		n.windDownChild(func(*node) []ir.Stmt { return ended(between) })

		// The next run begins at once only after one that began on an earlier tick.
		resumed := n.local("resumed", ir.BoolType)
		n.tick = block(child.tick, ended(between))
		if child.runs() {
			n.tick = block(set(resumed, child.running()), child.tick, ended(block(between, set(again, resumed))))
		}
		if n.Cond != nil {
			n.results |= oneOf(bt.Success)
			n.tick = n.ask(n.Cond, n.tick, block(
				set(status, success),
				only(len(child.cancel) > 0 || !never(child.holds), when(child.running(), stop(child.holds, child.windDown, child.cancel, bt.Success))),
			))
		}
		if child.runs() {
			n.tick = block(set(status, running), set(again, yes), loop(again, set(again, no), n.tick))
		}
	}
}

// counted lowers Repeat and Retry, which run their child again after goOn.
func counted(goOn bt.Status) func(*node) {
	return func(n *node) {
		child := n.children[0]
		n.inherit()
		n.results |= oneOf(goOn)
		n.followChildren()
		left := n.keep(shape.Piece{Name: "left", Type: shape.Count}, ir.Var{Type: ir.CountType})
		more := binary(left, ir.Greater, number(0))
		ranOnce := add(left, ir.Minus, 1)
		if child.runs() {
			ranOnce = block(ranOnce, n.restHere())
		}
		n.windDownChild(func(*node) []ir.Stmt {
			return when(child.returned(goOn), ranOnce, when(more, set(status, running)))
		})
		n.tick = n.begin(
			n.amount(n.Arg, ir.CountType, func(count ir.Expr) []ir.Stmt { return set(left, count) }),
			set(status, ir.StatusConst(goOn)),
			loop(and(is(goOn), more), child.tick, when(child.returned(goOn), ranOnce)),
		)
	}
}
