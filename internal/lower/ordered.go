package lower

import (
	"slices"

	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
)

// ordered lowers a Fallback whose order is fixed at its start, by the code that arrange returns.
// That may pass over the first children in the order, by counting them as tried.
func ordered(arrange func(n *node, order, tried *ir.Var) []ir.Stmt) func(*node) {
	return func(n *node) {
		n.inherit()
		n.results |= oneOf(bt.Failure)
		n.followChildren()
		if len(n.children) == 0 {
			n.tick = set(status, failure)
			return
		}
		order := n.slot(ir.Var{Name: "order", Type: ir.ByteType, Len: len(n.children)})
		tried := n.slot(ir.Var{Name: "tried", Type: ir.ByteType})
		n.keepIn(shape.Piece{Name: "order", Type: shape.Order}, order, tried)
		more := binary(tried, ir.Less, number(len(n.children)))

		var wait []ir.Stmt
		if n.runs() {
			wait = when(and(windingDown, more), n.restHere(), set(status, running))
		}

		cases := make([]ir.Case, len(n.children))
		for k, child := range n.children {
			cases[k] = ir.Case{If: binary(ir.Index{Array: order, At: tried}, ir.Equal, number(k)), Body: child.tick}
		}
		n.tick = n.unlessWaiting(
			when(n.starting(), set(tried, number(0)), arrange(n, order, tried)),
			set(status, failure),
			loop(and(is(bt.Failure), more), choose(cases, nil), when(is(bt.Failure), add(tried, ir.Plus, 1), wait)),
		)
	}
}

func byScore(n *node, order, _ *ir.Var) (code []ir.Stmt) {
	scores := n.localAt(localKey{name: "scores", length: len(n.children)}, ir.FloatType)
	for k, child := range n.children {
		var before []ir.Stmt
		score := apply(ir.NoScore)
		if child.Score != nil {
			before, score = child.value(child.Score, ir.FloatType, set(n.float(), score))
		}
		code = append(code, block(before, set(ir.Index{Array: scores, At: number(k)}, score))...)
	}
	return block(code, run(apply(ir.Rank, order, scores)))
}

func atRandom(n *node, order, tried *ir.Var) []ir.Stmt {
	if slices.ContainsFunc(n.children, func(child *node) bool { return child.Weight != nil }) {
		return byWeight(n, order, tried)
	}
	return shuffled(n, order)
}

func byWeight(n *node, order, tried *ir.Var) (code []ir.Stmt) {
	weights := n.localAt(localKey{name: "scores", length: len(n.children)}, ir.FloatType)
	for k, child := range n.children {
		var before []ir.Stmt
		weight := number(1)
		if child.Weight != nil {
			before, weight = child.value(child.Weight, ir.FloatType, set(n.float(), number(0)))
			weight = apply(ir.Weight, ir.TheRun, place(child.blamed(child.Weight)), ir.TheAgent, weight)
		}
		code = append(code, block(before, set(ir.Index{Array: weights, At: number(k)}, weight))...)
	}
	k := n.temporary("drawn", ir.ByteType)
	before, roll := n.value(n.Arg, ir.FloatType, set(n.float(), number(0)))
	return block(code,
		set(tried, apply(ir.WeightlessFirst, order, weights)),
		set(k, tried),
		loop(binary(k, ir.Less, number(len(n.children)-1)), before, run(apply(ir.Draw, order, weights, k, roll)), add(k, ir.Plus, 1)),
	)
}

func shuffled(n *node, order *ir.Var) []ir.Stmt {
	k := n.temporary("unshuffled", ir.ByteType)
	before, roll := n.value(n.Arg, ir.FloatType, set(n.float(), number(0)))
	return block(
		run(apply(ir.AsWritten, order)),
		set(k, number(len(n.children)-1)),
		loop(binary(k, ir.Greater, number(0)), before, run(apply(ir.Shuffle, order, k, roll)), add(k, ir.Minus, 1)),
	)
}

// float returns the temporary in which value leaves a number.
func (n *node) float() *ir.Var { return n.temporary(temporaryNames[ir.FloatType], ir.FloatType) }
