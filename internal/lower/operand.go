package lower

import (
	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
)

// direct reports whether an operand, once its steps have run, can be evaluated inside an expression.
func direct(op *dsl.Operand) bool { return !op.Batch && !op.Fallible && !op.Optional }

// call sets dst, if not nil, to the result of a leaf, or runs onError.
func (n *node) call(dst *ir.Var, leaf ir.Eval, onError ...[]ir.Stmt) []ir.Stmt {
	leaf.Node = n.blamed(leaf.Operand)
	before, sound := n.steps(&leaf)
	return block(before, ifElse(sound, invoke(dst, leaf, block(onError...)), block(onError...)))
}

// invoke is call for a leaf whose steps have run.
func invoke(dst *ir.Var, leaf ir.Eval, onError []ir.Stmt) []ir.Stmt {
	switch op := leaf.Operand; {
	case !direct(op):
		return []ir.Stmt{ir.Call{Eval: leaf, Dst: dst, OnError: only(op.Fallible || op.Optional, onError)}}
	case dst == nil:
		return run(leaf)
	}
	return set(dst, leaf)
}

// steps gives a leaf its scope, and returns the code of its steps and a test of whether none of them failed.
func (n *node) steps(leaf *ir.Eval) (code []ir.Stmt, sound ir.Expr) {
	if sound = yes; leaf.Method != "" {
		return nil, sound
	}
	if leaf.Operand.StepsMayFail() {
		sound = n.temporary("evaluated", ir.BoolType)
		code = set(sound, yes)
	}
	count := 0
	var runSteps func(leaf *ir.Eval) []ir.Stmt
	runSteps = func(leaf *ir.Eval) (code []ir.Stmt) {
		for _, step := range leaf.Operand.Steps {
			count++
			result := n.localAt(localKey{name: "part", index: count, of: step.Var.Type}, ir.DataType)
			part, due := ir.Eval{Operand: step.Value, Node: leaf.Node, As: ir.DataType, Scope: leaf.Scope}, sound
			if step.If != nil {
				due = and(due, ir.Eval{Operand: step.If, Node: leaf.Node, As: ir.BoolType, Scope: leaf.Scope})
			}
			before := runSteps(&part)
			code = append(code, when(due, before, when(or(boolean(!step.Value.StepsMayFail()), sound), invoke(result, part, set(sound, no))))...)
			leaf.Scope = leaf.Scope.With(step.Var, result)
		}
		return code
	}
	leaf.Scope = n.scope
	return block(code, runSteps(leaf)), sound
}

// value returns an expression for a leaf's result, and the code that must run before it.
// The result has no meaning if onError ran.
func (n *node) value(op *dsl.Operand, t ir.Type, onError ...[]ir.Stmt) ([]ir.Stmt, ir.Expr) {
	leaf := ir.Eval{Operand: op, Node: n.blamed(op), As: t, Scope: n.scope}
	if direct(op) && len(op.Steps) == 0 {
		return nil, leaf
	}
	key := localKey{name: temporaryNames[t]}
	if t == ir.DataType {
		key.of = op.Type
	}
	result := n.localAt(key, t)
	return n.call(result, leaf, onError...), result
}

var temporaryNames = map[ir.Type]string{
	ir.BoolType: "ok", ir.FloatType: "number", ir.CountType: "count", ir.DurationType: "length", ir.ByteType: "kind",
	ir.DataType: "elements", ir.BehaviorType: "behavior",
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

// and is then for code that may fail too.
func (s start) and(next start) start {
	return start{code: s.then(next.code).code, mayFail: s.mayFail || next.mayFail}
}

// always returns code that runs s and then, unless that failed, rest.
func (s start) always(rest ...[]ir.Stmt) []ir.Stmt {
	return block(only(s.mayFail, set(status, running)), s.then(rest...).code)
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
	return start{code: block(read, when(or(boolean(!op.MayFail()), is(bt.Running)), check)), mayFail: true}
}

// length reads a length that the node needs later in its run.
func (n *node) length(op *dsl.Operand, name string) (length ir.Expr, read start) {
	read = n.amount(op, ir.DurationType, func(x ir.Expr) []ir.Stmt {
		if length = x; op.Const {
			return nil
		}
		length = n.keep(shape.Piece{Name: name, Type: shape.Length}, ir.Var{Type: ir.DurationType})
		return set(length, x)
	})
	return length, read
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
	if op == n.Score || op == n.Weight || n.When != nil && belongs(op, n.When) {
		return -n.id
	}
	return n.id
}

func belongs(op *dsl.Operand, to *dsl.When) bool {
	return asks(to.Cond, op) || to.Cooldown != nil && op == to.Cooldown.Length || to.Memory != nil && op == to.Memory.Every
}

func asks(c *dsl.Condition, op *dsl.Operand) bool {
	return c != nil && (c.Operand == op || asks(c.X, op) || asks(c.Y, op))
}
