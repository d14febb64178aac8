package flow

import (
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
)

// savedStatus holds the status while that carries the answer of a batch leaf.
var savedStatus = &ir.Var{Name: "result", Type: ir.StatusType, Slot: ir.Local}

// found is the Found of every Try that has one.
var found = &ir.Var{Name: "found", Type: ir.BoolType, Slot: ir.Local, Serial: -1}

// aroundAnswer keeps the status over code that uses it for an answer. Most often it
// is known or not needed, and then both assignments are dropped.
func (b *builder) aroundAnswer(ways []way, code func(way) []way) (after []way) {
	w := b.join(b.stmt(ir.Set{Dst: savedStatus, X: b.Status}, []way{b.join(ways)}))
	for _, w := range code(w) { // one at a time, or they would be joined for it
		after = append(after, b.stmt(ir.Set{Dst: b.Status, X: savedStatus}, []way{w})...)
	}
	return after
}

// endWith ends a way's block with a statement that may change the status, and returns the way after it.
func (b *builder) endWith(w way, s ir.Stmt, note string, changesStatus bool) way {
	w.add(s)
	if changesStatus {
		delete(w.facts, b.Status)
	}
	after := b.open(note, w.facts)
	w.block.Yes = after.block
	return after
}

func (b *builder) do(proc *ir.Proc, ways []way) []way {
	if !b.plan.isFunction[proc] {
		defer func(title string, node int, alone bool) { b.title, b.node, b.alone = title, node, alone }(b.title, b.node, b.alone)
		b.node, b.alone = proc.Node, b.alone || proc.Alone
		return b.block(proc.Body, ways)
	}
	call := &Invoke{Func: b.function(proc), Alone: proc.Alone && !b.fn.Alone && b.plan.batches[proc], caller: b.fn}
	gathered := b.plan.gathered[b.fn.Proc] && !b.alone && !proc.Alone
	call.Waits = gathered && b.plan.waits[proc]
	if gathered {
		call.Func.calls = append(call.Func.calls, call)
	}
	invoke := func(w way) []way {
		w.facts.forgetSlots()
		call.block = w.block
		after := b.endWith(w, call, "done", proc.Result || call.Waits)
		if proc.Result {
			after.facts[b.Status] = anyStatus
		}
		return []way{after}
	}
	if proc.Result { // the blocks around the call are named after its node
		defer func(title string, node int) { b.title, b.node = title, node }(b.title, b.node)
		b.title, b.node = b.Shape.Nodes[proc.Node].Name, proc.Node
		w := b.join(ways)
		if len(ways) > 1 {
			w.block.Note = ""
		}
		return invoke(w)
	}
	if call.Waits {
		return b.aroundAnswer(ways, invoke)
	}
	return invoke(b.join(ways))
}

func (b *builder) call(s ir.Call, ways []way) []way {
	if isBatch(s) {
		return b.batch(s, ways)
	}
	w := b.join(ways)
	try := Try{Eval: b.use(w, s.Eval).(ir.Eval), Dst: s.Dst}
	if delete(w.facts, s.Dst); s.Operand.Optional {
		try.Found = found
		w.add(try)
		delete(w.facts, found)
		yes, no := b.branch(noted(s, found), []way{w})
		yes[0].block.Note, no[0].block.Note = "yes", "no"
		return append(b.block(s.OnError, no), yes...)
	}
	w.add(try)
	blamed := ir.Const{Type: ir.PlaceType, Value: int64(s.Node)}
	raised, fine := b.branch(ir.Apply{Func: Raised, Args: []ir.Expr{ir.TheRun, blamed, ir.TheAgent, b.Err}}, []way{w})
	raised[0].block.Note, fine[0].block.Note = "raised", ""
	return append(b.block(s.OnError, raised), b.noteResult(s, fine)...)
}

func (b *builder) batch(s ir.Call, ways []way) []way {
	b.HasBatchLeaves = true
	answerIs := func(answer int64) ir.Expr {
		return ir.Binary{X: b.Status, Op: ir.Equal, Y: ir.Const{Type: ir.StatusType, Value: answer}}
	}
	var raised []way
	call := func(w way) []way {
		batch := &Batch{Eval: b.use(w, s.Eval).(ir.Eval)}
		if s.Dst != nil && s.Dst != b.Status && s.Dst.Type != ir.BoolType {
			batch.Dst = s.Dst
		}
		delete(w.facts, s.Dst)
		fine := []way{b.endWith(w, batch, "called", true)}
		if s.Operand.Fallible {
			raised, fine = b.branch(answerIs(shape.Raised), fine)
		}
		if s.Dst == nil || s.Dst.Type != ir.BoolType {
			return fine
		}
		fine[0].block.Answered = true
		yes, no := b.branch(noted(s, answerIs(1)), fine)
		return append(b.stmt(ir.Set{Dst: s.Dst, X: ir.Bool(true)}, yes), b.stmt(ir.Set{Dst: s.Dst, X: ir.Bool(false)}, no)...)
	}
	if s.Dst == b.Status {
		fine := call(b.join(ways))
		return append(fine, b.block(s.OnError, raised)...)
	}
	fine := b.aroundAnswer(ways, call)
	return append(fine, b.block(append([]ir.Stmt{ir.Set{Dst: b.Status, X: savedStatus}}, s.OnError...), raised)...)
}
