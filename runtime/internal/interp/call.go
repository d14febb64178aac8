package interp

import (
	"time"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/ir"
	"github.com/btgen/btgen/runtime/bt"
)

// leaf calls a leaf or a method for one agent.
func (c *compiler[W, A]) leaf(x ir.Eval) func(*frame[W, A], lane) (Word, error) {
	leaf := leafOf[W, A](x.Operand)
	if x.Method != "" {
		method, value, extra := leaf.Struct.Methods[x.Method], c.object(x.Value), c.extra(x.Extra)
		return func(f *frame[W, A], l lane) (Word, error) {
			return method(value(f, l), f.world, f.agents[l], extra(f, l))
		}
	}
	call, task, toFloat := leaf.Call, c.task(x.Extra), becomesFloat(x)
	return func(f *frame[W, A], l lane) (Word, error) {
		result, err := call(f.world, f.agents[l], task(f, l))
		if toFloat {
			result = FloatWord(float64(result))
		}
		return result, err
	}
}

func becomesFloat(x ir.Eval) bool { return x.As == ir.FloatType && x.Operand.Result != dsl.Float }

// task takes an application of NewTask, or nil for a leaf that wants none.
func (c *compiler[W, A]) task(x ir.Expr) func(*frame[W, A], lane) bt.Task {
	if x == nil {
		return func(*frame[W, A], lane) bt.Task { return bt.Task{} }
	}
	args := x.(ir.Apply).Args
	start, first, interrupted := c.scalar(args[1]), c.scalar(args[2]), c.scalar(args[3])
	return func(f *frame[W, A], l lane) bt.Task {
		return bt.NewTask(f.now, time.Duration(start(f, l)), first(f, l) != 0, interrupted(f, l) != 0)
	}
}

func (c *compiler[W, A]) extra(x ir.Expr) func(*frame[W, A], lane) Extra {
	switch apply, _ := x.(ir.Apply); {
	case x == nil || apply.Func == ir.NewTask:
		task := c.task(x)
		return func(f *frame[W, A], l lane) Extra { return Extra{Children: bt.Children{Task: task(f, l)}} }
	case apply.Func == ir.NewChildren:
		task, count, k := c.task(apply.Args[0]), constant(apply.Args[1]), c.callback(apply.Args[2].(ir.Callback).Proc)
		return func(f *frame[W, A], l lane) Extra {
			f.caller = l // custom nodes inside this one are ticked for the same agent
			return Extra{Children: bt.NewChildren(task(f, l), count, f.callbacks[k])}
		}
	}
	outcome := c.scalar(x)
	return func(f *frame[W, A], l lane) Extra { return Extra{Outcome: bt.Outcome(outcome(f, l))} }
}

// callback returns the index of a procedure among a frame's callbacks.
func (c *compiler[W, A]) callback(p *ir.Proc) int {
	body, opRegister, childRegister := c.proc(p), c.local(p.Params[0]), c.local(p.Params[1])
	c.callbacks = append(c.callbacks, func(f *frame[W, A], op bt.ChildOp, child int) bt.Status {
		*f.register(opRegister), *f.register(childRegister) = Word(op), Word(child)
		body(f, f.alone(f.caller))
		return bt.Status(*f.register(statusRegister))
	})
	return len(c.callbacks) - 1
}

func (c *compiler[W, A]) call(s ir.Call) step[W, A] {
	store, onError := inTurn[W, A](), c.block(s.OnError)
	if s.Dst != nil {
		store = c.store(s.Dst)
	}
	if s.Method == "" && s.Operand.Batch {
		return either(c.batchCall(s), store, onError)
	}
	leaf := c.leaf(s.Eval)
	call := evaluate(s.Eval, func(f *frame[W, A], l lane) Word {
		result, err := leaf(f, l)
		f.raised[l] = bt.Raised(f.run, s.Node, f.agents[l], err)
		return result
	})
	raised := scalarSieve(func(f *frame[W, A], l lane) Word { return BoolWord(f.raised[l]) })
	return inTurn(call, either(raised.filter(false), store, onError))
}

// batchCall leaves a batch leaf's results in the frame's values. It passes all agents, or after an error none.
func (c *compiler[W, A]) batchCall(s ir.Call) filter[W, A] {
	call, task, toFloat := leafOf[W, A](s.Operand).Batch, c.task(s.Extra), becomesFloat(s.Eval)
	return func(f *frame[W, A], list []lane) int {
		n := len(list)
		agents, tasks, results := f.called[:n:n], f.tasks[:0:n], f.results[:n]
		for k, l := range list {
			agents[k] = f.agents[l]
		}
		if s.Extra != nil {
			for rest := list; len(rest) > 0; {
				cohort := f.next(&rest)
				for _, l := range cohort {
					tasks = append(tasks, task(f, l))
				}
			}
		}
		if bt.RaisedAll(f.run, s.Node, agents, call(f.run, f.world, agents, tasks, results)) {
			return 0
		}
		for k, l := range list {
			if f.values[l] = results[k]; toFloat {
				f.values[l] = FloatWord(float64(results[k]))
			}
		}
		return n
	}
}
