package lower

import (
	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/ir"
	"github.com/btgen/btgen/runtime/bt"
)

// direct reports whether an operand can be evaluated inside an expression.
func direct(op *dsl.Operand) bool { return !op.Batch && !op.Fallible }

// call sets dst, if not nil, to the result of a leaf, or runs onError.
func (n *node) call(dst *ir.Var, leaf ir.Eval, onError ...[]ir.Stmt) []ir.Stmt {
	leaf.Node = n.blamed(leaf.Operand)
	switch op := leaf.Operand; {
	case !direct(op):
		return []ir.Stmt{ir.Call{Eval: leaf, Dst: dst, OnError: only(op.Fallible, onError...)}}
	case dst == nil:
		return run(leaf)
	}
	return set(dst, leaf)
}

// value returns an expression for a leaf's result, and the code that must run before it.
// The result has no meaning if onError ran.
func (n *node) value(op *dsl.Operand, t ir.Type, onError ...[]ir.Stmt) ([]ir.Stmt, ir.Expr) {
	leaf := ir.Eval{Operand: op, Node: n.blamed(op), As: t}
	if direct(op) {
		return nil, leaf
	}
	result := n.temporary(temporaryNames[t], t)
	return n.call(result, leaf, onError...), result
}

var temporaryNames = map[ir.Type]string{
	ir.BoolType: "ok", ir.FloatType: "number", ir.CountType: "count", ir.DurationType: "length", ir.ByteType: "kind",
}

// start is what a node does on its first tick, before anything else.
type start struct {
	code    []ir.Stmt
	mayFail bool // and then code leaves status Failure, or else anything but that
}

// then returns a start that goes on with code, unless it has failed.
func (s start) then(code ...[]ir.Stmt) start {
	s.code = block(s.code, when(or(boolean(!s.mayFail), not(is(bt.Failure))), code...))
	return s
}

// begin returns a tick that runs s if the node is starting, and then, unless that failed, rest.
func (n *node) begin(s start, rest ...[]ir.Stmt) []ir.Stmt {
	if !s.mayFail {
		return block(when(n.starting(), s.code), block(rest...))
	}
	n.results |= oneOf(bt.Failure)
	return block(set(status, running), when(n.starting(), s.code), when(is(bt.Running), rest...))
}

// amount reads a length or a count, and hands it to use unless it is negative.
func (n *node) amount(op *dsl.Operand, t ir.Type, use func(ir.Expr) []ir.Stmt) start {
	if op.Const && !op.Declared {
		value := op.Count
		if t == ir.DurationType {
			value = int64(op.Length)
		}
		return start{code: use(ir.Const{Type: t, Value: value})}
	}
	as, fail := t, set(status, failure)
	if t == ir.DurationType && op.Result != dsl.Duration {
		as = ir.FloatType
	}
	read, x := n.value(op, as, fail)
	if as != t {
		x = apply(ir.Seconds, x)
	}
	if op.Const { // the Go compiler refuses a negative one
		return start{code: use(x)}
	}
	amount := n.temporary(temporaryNames[t], t)
	check := block(
		only(x != ir.Expr(amount), set(amount, x)),
		ifElse(binary(amount, ir.Less, number(0)), block(n.report(ir.BadAmount, op), fail), use(amount)),
	)
	return start{code: block(read, when(or(boolean(!op.Fallible), is(bt.Running)), check)), mayFail: true}
}

// deadline returns a slot that the node's start sets to the end of its length.
func (n *node) deadline() (*ir.Var, start) {
	deadline := n.keepTime("deadline")
	return deadline, n.amount(n.Arg, ir.DurationType, func(length ir.Expr) []ir.Stmt {
		return set(deadline, apply(ir.After, ir.Now, length))
	})
}

func (n *node) report(f ir.Func, op *dsl.Operand) []ir.Stmt {
	return run(apply(f, ir.TheRun, place(n.blamed(op)), ir.TheAgent))
}

// blamed returns what an operand's error is recorded against: the node's number, negated for its when or score.
func (n *node) blamed(op *dsl.Operand) int {
	if op == n.Score || n.When != nil && (asks(n.When.Cond, op) || n.When.Cooldown != nil && op == n.When.Cooldown.Length) {
		return -n.id
	}
	return n.id
}

func asks(c *dsl.Condition, op *dsl.Operand) bool {
	return c != nil && (c.Operand == op || asks(c.X, op) || asks(c.Y, op))
}
