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
		n.windDownChild(func(*node) []ir.Stmt { return ended(between) })

		// The next run begins at once only after one that began on an earlier tick.
		resumed := n.local("resumed", ir.BoolType)
		n.tick = block(child.tick, ended(between))
		if child.runs() {
			n.tick = block(set(resumed, child.running()), child.tick, ended(block(between, set(again, resumed))))
		}
		if n.Cond != nil {
			n.results |= oneOf(bt.Success)
			n.tick = n.askOrRecall(recalled, child.running(), n.tick, block(
				set(status, success),
				only(len(child.cancel) > 0 || !never(child.holds), when(child.running(), n.stop(child.holds, child.windDown, child.cancel, bt.Success))),
			))
		}
		first := start{code: recalled.forget()}
		if n.Kind == dsl.Every {
			first = n.onBeats(between)
		}
		if child.runs() {
			n.tick = block(set(status, running), set(again, yes), loop(again, set(again, no), n.tick))
		}
		n.tick = n.begin(first, n.tick)
	}
}

// onBeats lets the tick of an Every start its child only at or after a beat, and otherwise wait.
func (n *node) onBeats(wait []ir.Stmt) start {
	child, beat := n.children[0], n.keepTime("beat")
	period, read := n.length(n.Arg, "period")
	n.tick = ifElse(and(child.starting(), binary(ir.Now, ir.Less, beat)), wait,
		block(when(child.starting(), set(beat, apply(ir.NextBeat, beat, period, ir.Now))), n.tick))
	return read.then(set(beat, ir.Now))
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
		waiting, wait := no, []ir.Stmt(nil)
		if n.Delay != nil {
			retryAt := n.keepTime("retryAt")
			delay, read := n.length(n.Delay, "delay")
			first, ranOnce = first.and(read).then(set(retryAt, ir.Now)), block(ranOnce, set(retryAt, apply(ir.After, ir.Now, delay)))
			waiting, wait = and(child.starting(), binary(ir.Now, ir.Less, retryAt)), block(n.restHere(), set(status, running))
		}
		n.windDownChild(func(*node) []ir.Stmt {
			return when(child.returned(goOn), ranOnce, when(more, set(status, running)))
		})
		n.tick = n.begin(first,
			set(status, ir.StatusConst(goOn)),
			loop(and(is(goOn), more), ifElse(waiting, wait, block(child.tick, when(child.returned(goOn), ranOnce)))),
		)
	}
}
