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

func (n *node) load(slot *ir.Var, behavior ir.Expr) []ir.Stmt {
	return run(apply(ir.Load, ir.TheRun, n.plugTable(), slot, behavior))
}

func socket(n *node) {
	slot, tick := n.host()
	lookUp := func(f ir.Func) ir.Expr { return apply(f, ir.TheRun, n.plugTable(), slot, ir.Text(n.Key)) }
	n.tick = block(
		set(status, failure),
		when(lookUp(ir.Swapped),
			when(n.running(), n.stop(n.holds, n.windDown, n.cancel, bt.Failure)),
			when(not(is(bt.Running)), n.load(slot, lookUp(ir.PluggedInto))),
		),
		when(not(is(bt.Running)), tick),
	)
}

func custom(n *node) {
	if n.Arg.Result == dsl.Behavior {
		slot, tick := n.host()
		before, behavior := n.value(n.Arg, ir.BehaviorType, set(status, failure))
		n.tick = n.begin(start{code: before, mayFail: n.Arg.MayFail()}.then(n.load(slot, behavior)), tick)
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
	sleep := n.newPromise()
	t.beforeCall.code = sleep.withdraw()
	tick := func(first ir.Expr, asked bool) []ir.Stmt {
		children := apply(ir.NewChildren, t.info(first, asked), number(len(n.children)), n.childCallback(asked, sleep))
		return t.tick(children, cancelChildren)
	}
	n.tick, n.windDown = n.begin(t.start, tick(n.starting(), false)), tick(no, true)
	t.endFirst()
}

// promise is what a custom node's last Tick has said with Sleep. It is not saved, since waking early changes nothing.
type promise struct {
	*node
	made, until *ir.Var
}

func (n *node) newPromise() promise {
	return promise{n, n.slot(ir.Var{Name: "promised", Type: ir.ByteType}), n.slot(ir.Var{Name: "sleepsUntil", Type: ir.TimeType})}
}

func (p promise) withdraw() []ir.Stmt {
	withdraw := p.proc("withdraw", false, set(p.made, number(0)))
	p.standIns[withdraw] = nil
	return do(withdraw)
}

// madeWhile is the value of made. A promise holds only for as long as the node is asked to stop, or is not.
func madeWhile(asked bool) ir.Expr {
	if asked {
		return number(2)
	}
	return number(1)
}

// kept returns what the node's Tick has promised to do.
func (p promise) kept(asked bool) []ir.Stmt {
	code := when(not(and(binary(p.made, ir.Equal, madeWhile(asked)), binary(ir.Now, ir.Less, p.until))), wake(p.id))
	for _, child := range p.children {
		code = block(code, when(child.running(), ifElse(boolean(asked), child.windDown, child.tick)))
	}
	return block(code, set(status, running))
}

// childCallback returns what the methods of a custom node's bt.Children do.
func (n *node) childCallback(asked bool, sleep promise) ir.Expr {
	op, index := n.local("op", ir.ChildOpType), n.local("child", ir.CountType)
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
			on(shape.StopChild, when(child.running(), n.stop(child.holds, child.windDown, child.cancel, bt.Failure), when(not(is(bt.Running)), n.clear(child)))),
			on(shape.CancelChild, when(child.running(), child.cancel, n.clear(child))),
			on(shape.ChildRunning, set(status, apply(ir.StatusOf, child.running()))),
			on(shape.ChildHolds, set(status, apply(ir.StatusOf, child.holds))),
		}, nil)}
	}
	sleeps := on(shape.SleepUntil, set(sleep.made, madeWhile(asked)), set(sleep.until, apply(ir.Promise, ir.TheRun, index)))
	proc := n.proc("children", true, set(status, failure), choose(append([]ir.Case{sleeps}, cases...), nil))
	proc.Params, n.standIns[proc] = []*ir.Var{op, index}, sleep.kept(asked)
	return ir.Callback{Proc: proc}
}
