package interp

import (
	"slices"
	"time"
	"unsafe"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/flow"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/btimpl"
	"github.com/btgen/btgen/runtime/internal/engine"
	"github.com/btgen/btgen/runtime/internal/state"
)

// leaf calls a leaf or a method for one agent.
func (c *compiler[W, A]) leaf(x ir.Eval) func(*frame[W, A]) (Word, error) {
	leaf := leafOf[W, A](x.Operand)
	if x.Method != "" {
		return c.method(x, leaf.Struct.Methods[x.Method])
	}
	if leaf.Expr != nil {
		return c.computed(x, leaf.Expr)
	}
	call, task, toFloat := leaf.Call, c.task(x.Extra), becomesFloat(x)
	return func(f *frame[W, A]) (Word, error) {
		f.scratch.Node = x.Node
		result, err := call(f.world, f.agent, task(f))
		if toFloat {
			result = FloatWord(float64(result))
		}
		return result, err
	}
}

func becomesFloat(x ir.Eval) bool { return x.As == ir.FloatType && x.Operand.Result != dsl.Float }

func (c *compiler[W, A]) method(x ir.Eval, method Method[W, A]) func(*frame[W, A]) (Word, error) {
	offset := c.offset(x.Value)
	apply, _ := x.Extra.(ir.Apply)
	if apply.Func != ir.NewChildren {
		extra := c.extra(x.Extra)
		return func(f *frame[W, A]) (Word, error) {
			f.scratch.Node = x.Node
			return method(unsafe.Add(f.state, offset), f.world, f.agent, extra(f))
		}
	}
	task, count, fn := c.task(apply.Args[0]), constant(apply.Args[1]), c.FuncOf(apply.Args[2].(ir.Callback).Proc)
	params := [2]int{c.local(fn.Params[0]), c.local(fn.Params[1])}
	children := c.limit(x.Node, c.start(fn))
	return func(f *frame[W, A]) (Word, error) {
		outer, outerParams, outerCount := f.children, f.params, f.server.Count
		f.children, f.params, f.server.Count, f.scratch.Node = children, params, count, x.Node
		result, err := method(unsafe.Add(f.state, offset), f.world, f.agent, Extra{Children: bt.Children(state.NewChildren(task(f), &f.server))})
		f.children, f.params, f.server.Count = outer, outerParams, outerCount
		return result, err
	}
}

// task takes an application of NewTask, or nil for a leaf that wants none.
func (c *compiler[W, A]) task(x ir.Expr) func(*frame[W, A]) bt.Task {
	if x == nil {
		return func(*frame[W, A]) bt.Task { return bt.Task{} }
	}
	args := x.(ir.Apply).Args
	start, first, interrupted := c.expr(args[1]), c.expr(args[2]), constant(args[3]) != 0
	return func(f *frame[W, A]) bt.Task {
		return bt.NewTask(f.now, time.Duration(start(f)), first(f) != 0, interrupted)
	}
}

func (c *compiler[W, A]) extra(x ir.Expr) func(*frame[W, A]) Extra {
	if apply, _ := x.(ir.Apply); x == nil || apply.Func == ir.NewTask {
		task := c.task(x)
		return func(f *frame[W, A]) Extra { return Extra{Children: bt.Children{Task: task(f)}} }
	}
	outcome := c.expr(x)
	return func(f *frame[W, A]) Extra { return Extra{Outcome: bt.Outcome(outcome(f))} }
}

func (c *compiler[W, A]) try(s flow.Try, next *op[W, A]) *op[W, A] {
	if s.As == ir.DataType || s.As == ir.BehaviorType {
		return do(c.tryData(s), next)
	}
	if s.Dst == nil || s.Dst == c.Status {
		if call := c.directCall(s.Eval, leafOf[W, A](s.Operand)); call != nil {
			if s.Dst == nil {
				return &op[W, A]{kind: actCall, node: s.Node, call: call, next: next}
			}
			return thenTest(&op[W, A]{kind: tickCall, node: s.Node, call: call}, next)
		}
	}
	leaf, store := c.leaf(s.Eval), func(*frame[W, A], Word) {}
	if s.Dst != nil {
		store = c.store(s.Dst)
	}
	return &op[W, A]{kind: doOp, next: next, expr: func(f *frame[W, A]) (result Word) {
		result, f.err = leaf(f)
		store(f, result)
		return 0
	}}
}

// answer returns code that takes a batch leaf's result for the frame's agent, and returns the status that carries it.
func (c *compiler[W, A]) answer(s *flow.Batch) func(*frame[W, A], Word) bt.Status {
	switch {
	case s.Dst != nil:
		store, toFloat := c.store(s.Dst), becomesFloat(s.Eval)
		return func(f *frame[W, A], result Word) bt.Status {
			if toFloat {
				result = FloatWord(float64(result))
			}
			store(f, result)
			return btimpl.No
		}
	case s.Equals != nil:
		return func(_ *frame[W, A], result Word) bt.Status { return btimpl.Answer(result == s.Equals.Count) }
	}
	return func(_ *frame[W, A], result Word) bt.Status { return btimpl.NotErred(bt.Status(result)) }
}

// batchLeafForOne makes the agent wait for a batch leaf, or calls that for the agent alone.
func (c *compiler[W, A]) batchLeafForOne(s *flow.Batch, next *op[W, A]) *op[W, A] {
	call, task, answer := c.batchCall(s.Eval), c.task(s.Extra), c.answer(s)
	return &op[W, A]{kind: ifExpr, next: next, other: c.end, expr: func(f *frame[W, A]) Word {
		if s.Entry != nil && f.run.Gathers() {
			f.status = f.run.Wait(s.Entry.Number)
			return BoolWord(false)
		}
		f.scratch.Node = s.Node
		out := state.Pointer(&btimpl.OneOut[Word](f.run)[0])
		err := call(f, out, btimpl.OneAgent(f.run, f.agent), btimpl.OneTask(f.run, task(f)), nil)
		if f.status = answer(f, f.results[0]); btimpl.Raised(f.run, s.Node, f.agent, err) {
			f.status = btimpl.Erred
		}
		return BoolWord(true)
	}}
}

// batchLeafForAll calls a batch leaf for the agents of a chunk that wait for it.
func (c *compiler[W, A]) batchLeafForAll(s *flow.Batch) func(*frame[W, A], *engine.Chunk) {
	call, task, answer, size := c.batchCall(s.Eval), c.task(s.Extra), c.answer(s), c.program.size
	return func(f *frame[W, A], chunk *engine.Chunk) {
		var tasks []bt.Task
		if s.Extra != nil {
			tasks = chunk.Tasks()
			for k := range tasks {
				f.setCalled(k, size)
				tasks[k] = task(f)
			}
		}
		f.results = slices.Grow(f.results[:0], cap(chunk.List))[:len(chunk.List)]
		err := call(f, chunk.Numbers(), btimpl.Called[A](chunk, s.Node), tasks, chunk.List)
		if answers := chunk.Answers(); s.Dst == nil && s.Equals == nil {
			asStatuses(answers, f.results)
		} else {
			for k := range answers {
				f.locals = unsafe.Add(chunk.Locals, uintptr(chunk.CalledSlot(k))*chunk.LocalsSize)
				answers[k] = uint8(answer(f, f.results[k]))
			}
		}
		chunk.Raised(err)
	}
}

// asStatuses is answer for all the results of a batch leaf that gives statuses, bools or nothing.
func asStatuses(answers []uint8, results []Word) {
	for k, result := range results[:len(answers)] {
		answers[k] = uint8(btimpl.NotErred(bt.Status(result)))
	}
}
