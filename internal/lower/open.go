package lower

import (
	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
)

// host lowers a node that runs another tree, and returns the slot that holds it and a tick of it.
func (n *node) host() (*ir.Var, func(asked ir.Expr) []ir.Stmt) {
	n.results = anyResult
	rest := n.restHere()
	slot := n.keep(shape.Piece{Name: "socket", Type: shape.Socket, Life: shape.Lasting, Key: n.Key}, ir.Var{Type: ir.SocketType})
	n.cancel = run(apply(ir.CancelSocket, ir.TheRun, slot, ir.TheWorld, ir.TheAgent, ir.Now))
	n.abandon = n.cancel // which goes by the other tree's own bits
	n.holds = and(n.running(), apply(ir.SocketHolds, slot))
	return slot, func(asked ir.Expr) []ir.Stmt {
		inner := apply(ir.TickSocket, ir.TheRun, place(n.id), n.plugTable(), slot, ir.TheWorld, ir.TheAgent, ir.Now, asked)
		return block(set(status, inner), when(is(bt.Running), rest))
	}
}

func (n *node) load(slot *ir.Var, behavior ir.Expr) []ir.Stmt {
	return run(apply(ir.Load, ir.TheRun, n.plugTable(), slot, behavior))
}

func socket(n *node) {
	slot, tick := n.host()
	lookUp := func(f ir.Func) ir.Expr { return apply(f, ir.TheRun, n.plugTable(), slot, ir.Text(n.Key)) }
	n.tick = block(
		set(status, failure),
		when(and(not(windingDown), lookUp(ir.Swapped)),
			when(n.running(), n.stop(n.holds, tick(yes), n.cancel, bt.Failure)),
			when(not(is(bt.Running)), n.load(slot, lookUp(ir.PluggedInto))),
		),
		when(not(is(bt.Running)), tick(windingDown)),
	)
}

func custom(n *node) {
	if n.Arg.Result == dsl.Behavior {
		slot, tick := n.host()
		before, behavior := n.value(n.Arg, ir.BehaviorType, set(status, failure))
		n.tick = n.begin(start{code: before, mayFail: n.Arg.MayFail()}.then(n.load(slot, behavior)), tick(windingDown))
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
	children := apply(ir.NewChildren, t.info(windingDown), number(len(n.children)), n.childCallback(sleep))
	n.tick = n.begin(t.start, t.tick(children, cancelChildren))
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

// whileMade runs code with the value of made. A promise holds only for as long as the node is asked to stop, or is not.
func whileMade(code func(made ir.Expr) []ir.Stmt) []ir.Stmt {
	return ifElse(windingDown, code(number(2)), code(number(1)))
}

// kept returns what the node's Tick has promised to do.
func (p promise) kept() []ir.Stmt {
	code := whileMade(func(made ir.Expr) []ir.Stmt {
		return when(not(and(binary(p.made, ir.Equal, made), binary(ir.Now, ir.Less, p.until))), wake(p.id))
	})
	for _, child := range p.children {
		code = block(code, when(child.running(), child.tick))
	}
	return block(code, set(status, running))
}

// childCallback returns what the methods of a custom node's bt.Children do.
func (n *node) childCallback(sleep promise) ir.Expr {
	op, index := n.local("op", ir.ChildOpType), n.local("child", ir.CountType)
	calls := func(which shape.ChildCall) ir.Expr {
		return binary(op, ir.Equal, ir.Const{Type: ir.ChildOpType, Value: int64(which)})
	}
	cases := []ir.Case{{If: calls(shape.SleepUntil), Body: block(
		whileMade(func(made ir.Expr) []ir.Stmt { return set(sleep.made, made) }),
		set(sleep.until, apply(ir.Promise, ir.TheRun, index)),
	)}}
	for k, child := range n.children {
		stop := block(n.stop(child.holds, child.windDown(), child.cancel, bt.Failure), when(not(is(bt.Running)), n.clear(child)))
		tick := ifElse(n.holdsBack(child), set(status, running), block(child.tick, when(child.mayEndRunning(), n.clear(child))))
		cases = append(cases, ir.Case{If: binary(index, ir.Equal, number(k)), Body: ifElse(calls(shape.TickChild), tick, when(child.running(), choose([]ir.Case{
			{If: calls(shape.ChildRunning), Body: set(status, success)},
			{If: calls(shape.ChildHolds), Body: set(status, apply(ir.StatusOf, child.holds))},
			{If: and(calls(shape.StopChild), boolean(!never(child.holds))), Body: stop},
		}, block(child.cancel, n.clear(child)))))})
	}
	proc := n.proc("children", true, set(status, failure), choose(cases, nil))
	proc.Params, n.standIns[proc] = []*ir.Var{op, index}, sleep.kept()
	return ir.Callback{Proc: proc}
}
