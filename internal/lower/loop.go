package lower

import (
	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
)

// endless lowers the endless loops. They return onSuccess or onFailure after a run of the child, and go on if that is Running.
func endless(onSuccess, onFailure bt.Status) func(*node) {
	return func(n *node) {
		child := n.children[0]
		n.followChildren()
		n.results = oneOf(bt.Running, onSuccess, onFailure)
		between := block(n.restHere(), set(status, running))
		again := n.local("again", ir.BoolType)
		recalled := n.rememberCond()
		ended := func(goOn []ir.Stmt) []ir.Stmt {
			goOn = block(recalled.forget(), goOn)
			switch {
			case onSuccess == onFailure:
				return when(not(child.returned(bt.Running)), goOn)
			case onFailure == bt.Running:
				return when(child.returned(bt.Failure), goOn)
			}
			return choose([]ir.Case{
				{If: child.returned(bt.Success), Body: goOn},
				{If: and(boolean(onFailure != bt.Failure), child.returned(bt.Failure)), Body: set(status, ir.StatusConst(onFailure))},
			}, nil)
		}
		var stop []ir.Stmt
		if n.Cond != nil {
			n.results |= oneOf(bt.Success)
			stop = only(len(child.cancel) > 0 || !never(child.holds), when(child.running(), n.stop(child.holds, child.windDown(), child.cancel, bt.Success)))
		}

		// The next run begins at once only after one that began on an earlier tick.
		resumed := n.local("resumed", ir.BoolType)
		turn := block(child.tick, ended(between))
		if child.runs() {
			turn = block(set(resumed, child.running()), child.tick, ended(block(between, set(again, resumed))))
		}
		first := start{code: recalled.forget()}
		n.tick = n.ifChosen(child, turn, func(choose []ir.Stmt) []ir.Stmt {
			choose = n.askOrRecall(recalled, child.running(), choose, block(set(status, success), stop))
			if n.Kind == dsl.Every {
				first, choose = n.onBeats(choose, between)
			}
			return choose
		})
		if child.runs() {
			n.tick = block(set(again, yes), loop(again, set(again, no), n.tick))
		}
		n.tick = n.begin(first, set(status, running), n.tick)
	}
}

// onBeats lets an Every start its child only at or after a beat, and otherwise wait.
func (n *node) onBeats(goOn, wait []ir.Stmt) (start, []ir.Stmt) {
	child, beat := n.children[0], n.keepTime("beat")
	period, read := n.length(n.Arg, "period")
	return read.then(set(beat, ir.Now)), ifElse(and(child.starting(), binary(ir.Now, ir.Less, beat)), wait,
		block(when(child.starting(), set(beat, apply(ir.NextBeat, beat, period, ir.Now))), goOn))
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
		if child.runs() || n.Delay != nil {
			ranOnce = block(ranOnce, n.restHere())
		}
		first := n.amount(n.Arg, ir.CountType, func(count ir.Expr) []ir.Stmt { return set(left, count) })
		waiting := n.holdsBack(child)
		if n.Delay != nil {
			retryAt := n.keepTime("retryAt")
			delay, read := n.length(n.Delay, "delay")
			first, ranOnce = first.and(read).then(set(retryAt, ir.Now)), block(ranOnce, set(retryAt, apply(ir.After, ir.Now, delay)))
			waiting = and(child.starting(), or(windingDown, binary(ir.Now, ir.Less, retryAt)))
		}
		var wait []ir.Stmt
		if n.runs() {
			wait = block(n.restHere(), set(status, running))
		}
		n.tick = n.begin(first,
			set(status, ir.StatusConst(goOn)),
			loop(and(is(goOn), more), ifElse(waiting, wait, block(child.tick, when(child.returned(goOn), ranOnce)))),
		)
	}
}
