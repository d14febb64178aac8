package lower

import (
	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
)

// host lowers a node that runs another tree, and returns the slot that holds it and a plain tick of it.
func (n *node) host() (*ir.Var, []ir.Stmt) {
	n.results = anyResult
	rest := n.restHere()
	slot := n.keep(shape.Piece{Name: "socket", Type: shape.Socket, Life: shape.Lasting, Key: n.Key}, ir.Var{Type: ir.SocketType})
	tick := func(asked bool) []ir.Stmt {
		inner := apply(ir.TickSocket, ir.TheRun, place(n.id), n.plugTable(), slot, ir.TheWorld, ir.TheAgent, ir.Now, boolean(asked))
		return block(set(status, inner), when(is(bt.Running), rest))
	}
	n.windDown = tick(true)
	n.cancel = run(apply(ir.CancelSocket, ir.TheRun, slot, ir.TheWorld, ir.TheAgent, ir.Now))
	n.abandon = n.cancel // which goes by the other tree's own bits
	n.holds = and(n.running(), apply(ir.SocketHolds, slot))
	return slot, tick(false)
}

func socket(n *node) {
	slot, tick := n.host()
	lookUp := func(f ir.Func) ir.Expr { return apply(f, ir.TheRun, n.plugTable(), slot, ir.Text(n.Key)) }
	n.tick = block(
		set(status, failure),
		when(lookUp(ir.Swapped),
			when(n.running(), stop(n.holds, n.windDown, n.cancel, bt.Failure)),
			when(not(is(bt.Running)), run(apply(ir.Load, slot, lookUp(ir.PluggedInto)))),
		),
		when(not(is(bt.Running)), tick),
	)
}

func custom(n *node) {
	if n.Arg.Result == dsl.Behavior {
		slot, tick := n.host()
		before, behavior := n.value(n.Arg, ir.BehaviorType, set(status, failure))
		n.tick = n.begin(start{code: before, mayFail: n.Arg.MayFail()}.then(run(apply(ir.Load, slot, behavior))), tick)
		return
	}
	t := n.newTask(true)
	t.start.code = block(n.resetChildren(), t.start.code)
	n.followAllChildren()
	if n.Arg.Struct.Holds {
		n.row().Flags |= shape.AsksHolds
		own := t.method(ir.Holds, nil)
		own.As = ir.BoolType
		n.holds = or(n.holds, and(n.running(), own))
	}
	cancelChildren := n.cancel
	n.cancel = block(cancelChildren, t.end(canceled))
	tick := func(first ir.Expr, asked bool) []ir.Stmt {
		children := apply(ir.NewChildren, t.info(first, asked), number(len(n.children)), n.childCallback(asked))
		return t.tick(children, cancelChildren)
	}
	n.tick, n.windDown = n.begin(t.start, tick(n.starting(), false)), tick(no, true)
}

// childCallback returns what the methods of a custom node's bt.Children do.
func (n *node) childCallback(asked bool) ir.Expr {
	op, index := n.local("op", ir.ChildOpType), n.local("child", ir.IndexType)
	on := func(which shape.ChildCall, code ...[]ir.Stmt) ir.Case {
		return ir.Case{If: binary(op, ir.Equal, ir.Const{Type: ir.ChildOpType, Value: int64(which)}), Body: block(code...)}
	}
	cases := make([]ir.Case, len(n.children))
	for k, child := range n.children {
		clearIfEnded := when(child.mayEndRunning(), n.clear(child))
		tick := block(child.tick, clearIfEnded)
		if asked {
			tick = ifElse(child.running(), block(child.windDown, clearIfEnded), set(status, running))
		}
		cases[k] = ir.Case{If: binary(index, ir.Equal, number(k)), Body: choose([]ir.Case{
			on(shape.TickChild, tick),
			on(shape.StopChild, when(child.running(), stop(child.holds, child.windDown, child.cancel, bt.Failure), when(not(is(bt.Running)), n.clear(child)))),
			on(shape.CancelChild, when(child.running(), child.cancel, n.clear(child))),
			on(shape.ChildRunning, set(status, apply(ir.StatusOf, child.running()))),
			on(shape.ChildHolds, set(status, apply(ir.StatusOf, child.holds))),
		}, nil)}
	}
	proc := n.proc("children", true, set(status, failure), choose(cases, nil))
	proc.Params = []*ir.Var{op, index}
	return ir.Callback{Proc: proc}
}
