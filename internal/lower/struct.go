package lower

import (
	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
)

// structValue is the user's struct in a node's state. Without one, value is nil.
type structValue struct {
	*node
	value *ir.Var
	keeps hook // puts the kept fields away
}

func (n *node) structValue() *structValue {
	value := n.keep(shape.Piece{Name: "struct", Type: shape.Struct}, ir.Var{Name: fieldName(n.Arg.Name), Type: ir.ValueType, Value: n.Arg})
	return &structValue{node: n, value: value}
}

// open makes the struct afresh, and calls its first method if it has one. The node's other hooks have been declared.
func (v *structValue) open(first ir.Method) start {
	fail := set(status, failure)
	literal := ir.Eval{Operand: v.Arg, Node: v.id, As: ir.ValueType}
	before, sound := v.steps(&literal)
	made := start{code: block(before, ifElse(sound, block(set(v.value, literal), v.takeKept()), fail)), mayFail: !always(sound)}

	s, call := v.Arg.Struct, v.method(first, nil)
	called := start{code: only(s.Start, run(call)), mayFail: s.StartFallible || s.StartRefuses}
	var ok *ir.Var
	if s.StartRefuses {
		call.As, ok = ir.BoolType, v.temporary(temporaryNames[ir.BoolType], ir.BoolType)
		called.code = set(ok, call)
	}
	if s.StartFallible {
		called.code = []ir.Stmt{ir.Call{Eval: call, Dst: ok, OnError: fail}}
	}
	if s.StartRefuses {
		called.code = block(called.code, when(and(not(is(bt.Failure)), not(ok)), fail))
	}
	if called.mayFail {
		called.code = block(called.code, when(is(bt.Failure), v.release()))
	}
	return made.and(called)
}

// takeKept gives a new struct its kept fields. Between runs they are in one more struct of its type for each lifetime.
func (v *structValue) takeKept() (take []ir.Stmt) {
	var putAway []ir.Stmt
	keep := func(on *node, piece shape.Piece, move ir.Func) *ir.Var {
		kept := on.keep(piece, ir.Var{Name: "kept", Type: ir.ValueType, Value: v.Arg})
		take = block(take, run(apply(move, v.value, kept)))
		putAway = block(putAway, run(apply(move, kept, v.value)))
		return kept
	}
	if v.Arg.Struct.Keeps {
		keep(v.node, shape.Piece{Name: "kept fields", Type: shape.Value, Life: shape.Lasting}, ir.CopyKept)
	}
	if v.Arg.Struct.KeepsForParent {
		branch := v.node
		for branch.above != nil && branch.above.Kind == dsl.Subtree {
			branch = branch.above
		}
		kept := keep(branch, shape.Piece{Name: "fields kept for the parent", Type: shape.Value, Life: shape.ForParentRun}, ir.CopyKeptForParent)
		if v.mustClear[kept] = true; branch.above != nil {
			branch = branch.above
		}
		branch.owned = append(branch.owned, kept)
	}
	if len(putAway) > 0 {
		v.keeps = v.hook(shape.KeepHook, putAway)
	}
	return block(take, v.keeps.set())
}

func (v *structValue) method(name ir.Method, extra ir.Expr) ir.Eval {
	return ir.Eval{Operand: v.Arg, Node: v.id, Method: name, Value: v.value, Extra: extra}
}

func (v *structValue) release() []ir.Stmt { return block(v.keeps.run(), v.lowering.release(v.value)) }

// give copies a struct that has succeeded to the variables that take it.
func (v *structValue) give() (code []ir.Stmt) {
	for _, slot := range v.takers {
		code = append(code, set(slot, v.value)...)
	}
	return only(len(code) > 0, when(is(bt.Success), only(v.Arg.Struct.Work, run(apply(ir.EndWork, v.value))), code))
}
