package lower

import (
	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
)

// variables is what a node knows of the tree's variables.
type variables struct {
	outer *ir.Scope // around the node
	scope *ir.Scope // inside it, with the variables of its when and its ForEach

	bound, each *ir.Var // the slots of those two
	found       *ir.Var // the local in which its when leaves the value that it has just returned
	// takers are the slots that get the node's value: its own variable, and those of the nodes that end with it.
	takers []*ir.Var
	// owned are the slots whose values are let go of when the node's run ends.
	owned []*ir.Var
}

// variableSlot returns a slot for a variable, which the nodes that are lowered next do not get.
func (l *lowering) variableSlot(v *dsl.Variable) *ir.Var {
	return l.slot(ir.Var{Name: fieldName(v.Name), Type: ir.DataType, Of: v.Type})
}

// declare makes room for the variables that the node's children see.
func (n *node) declare() {
	n.scope = n.outer
	keep := func(v *dsl.Variable) *ir.Var {
		slot := n.keepIn(shape.Piece{Name: v.Name, Type: shape.Variable}, n.variableSlot(v))
		n.scope = n.scope.With(v, slot)
		return slot
	}
	if n.When != nil && n.When.Var != nil {
		v := n.When.Var
		n.bound, n.found = keep(v), n.localAt(localKey{name: fieldName(v.Name), depth: n.depth, of: v.Type}, ir.DataType)
	}
	if n.Each != nil {
		n.each = keep(n.Each)
		n.owned = append(n.owned, n.each)
	}
	if n.Var != nil {
		n.keepIn(shape.Piece{Name: n.Var.Name, Type: shape.Variable, Life: shape.ForLaterSiblings}, n.takers[0])
	}
}

// atEnd adds code that runs however the node's run ends, after all else.
func (n *node) atEnd(ended, canceled []ir.Stmt) {
	n.tick = block(n.tick, when(not(n.returned(bt.Running)), ended))
	n.cancel = only(n.runs(), n.cancel, canceled)
}

func (n *node) releaseOwned() {
	var code []ir.Stmt
	for _, slot := range n.owned {
		code = append(code, n.release(slot)...)
	}
	n.atEnd(code, code)
}

// endBinding ends the scope of the variable of a branch's when. failedWith, unless nil, gets its value after a failure.
func (n *node) endBinding(failedWith *ir.Var) {
	if n.bound == nil {
		return
	}
	release := n.release(n.bound)
	n.atEnd(block(only(failedWith != nil, when(n.returned(bt.Failure), set(failedWith, n.bound))), release), release)
}

// bind gives a branch that starts the value that its when has just returned.
func (n *node) bind() []ir.Stmt {
	return only(n.bound != nil, when(n.starting(), n.takeFound()))
}

func (n *node) takeFound() []ir.Stmt {
	if n.bound == nil {
		return nil
	}
	return block(set(n.bound, n.found), n.forgetReaders(n.When.Var))
}

// foundAgain tests whether the when of a branch has just returned the value that a slot holds.
func (n *node) foundAgain(slot *ir.Var) ir.Expr {
	if slot == nil {
		return yes
	}
	return apply(ir.Same, n.found, slot)
}

func let(n *node) {
	n.results = oneOf(bt.Success)
	if n.Arg.MayFail() || n.Arg.Optional {
		n.results |= oneOf(bt.Failure)
	}
	n.tick = block(set(status, success), n.call(n.takers[0], ir.Eval{Operand: n.Arg, As: ir.DataType}, set(status, failure)))
}

// forEach keeps how many elements it has taken, and the list or the number that it takes them from.
func forEach(n *node) {
	child := n.children[0]
	n.inherit()
	n.results |= oneOf(bt.Success)
	n.followChildren()
	var between []ir.Stmt
	if child.runs() {
		between = n.restHere()
	}
	taken := n.keep(shape.Piece{Name: "taken", Type: shape.Count}, ir.Var{Type: ir.CountType})
	read, length, take := n.elements(taken)
	more := binary(taken, ir.Less, length)

	n.tick = n.begin(read.then(set(taken, number(0))),
		set(status, success),
		loop(and(is(bt.Success), or(child.running(), more)), ifElse(n.holdsBack(child), set(status, running), block(
			when(child.starting(), take, n.forgetReaders(n.Each), add(taken, ir.Plus, 1)),
			child.tick,
			when(child.returned(bt.Success), between),
		))),
	)
}

// elements returns how a ForEach reads its argument, how many elements that has, and the code that takes one.
func (n *node) elements(index *ir.Var) (read start, length ir.Expr, take []ir.Stmt) {
	if n.Arg.Result != dsl.List {
		read = n.amount(n.Arg, ir.CountType, func(count ir.Expr) []ir.Stmt {
			if length = count; n.Arg.Const {
				return nil
			}
			length = n.keep(shape.Piece{Name: "total", Type: shape.Count}, ir.Var{Type: ir.CountType})
			return set(length, count)
		})
		return read, length, run(apply(ir.Number, n.each, index))
	}
	list := n.keep(shape.Piece{Name: "the list", Type: shape.Value}, ir.Var{Name: "list", Type: ir.ListType, Of: n.Arg.Type})
	n.owned = append(n.owned, list)
	before, elements := n.value(n.Arg, ir.DataType, set(status, failure))
	read = start{code: before, mayFail: n.Arg.MayFail()}.then(run(apply(ir.Fill, list, elements)))
	return read, apply(ir.Length, list), run(apply(ir.Element, n.each, list, index))
}
