package lower

import (
	"cmp"

	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/runtime/bt"
)

// An agent is asleep when its next tick would do nothing. No node says when that is. Instead the tick itself is copied, with
// a Wake in place of each call of a leaf, each change to the state, and each start or end of a node. What is left only looks
// at the state and the time, and notes the first moment at which it would go another way. So sleep cannot change a result.

// quieting is the work on the quiet copy of a tick.
type quieting struct {
	starts map[*ir.Proc]ir.Expr // for the tick of each node, whether that would start it
	// standIns are copied in place of some procedures. Any other procedure that has no result is a change.
	standIns map[*ir.Proc][]ir.Stmt
	copies   map[*ir.Proc]*ir.Proc
}

func newQuieting() quieting {
	return quieting{starts: map[*ir.Proc]ir.Expr{}, standIns: map[*ir.Proc][]ir.Stmt{}, copies: map[*ir.Proc]*ir.Proc{}}
}

func wake(node int) []ir.Stmt { return []ir.Stmt{ir.Wake{Node: node}} }

func (q *quieting) quietProc(p *ir.Proc) *ir.Proc {
	if q.copies[p] == nil {
		var body []ir.Stmt
		starts := cmp.Or(q.starts[p], no)
		if !always(starts) {
			body = block(q.quiet(p.Body), when(not(is(bt.Running)), wake(0)))
		}
		body = block(when(starts, []ir.Stmt{ir.Wake{Node: p.Node, Starts: true}}), body)
		q.copies[p] = &ir.Proc{Verb: "quiet", Node: p.Node, Doc: procDocs["quiet"], Result: true, Quiet: true, Body: body}
	}
	return q.copies[p]
}

func (q *quieting) quiet(code []ir.Stmt) (copied []ir.Stmt) {
	for _, s := range code {
		copied = append(copied, q.quietStmt(s)...)
		if len(copied) > 0 {
			if _, leaves := copied[len(copied)-1].(ir.Wake); leaves {
				break
			}
		}
	}
	return copied
}

func (q *quieting) quietStmt(s ir.Stmt) []ir.Stmt {
	switch s := s.(type) {
	case ir.Count:
		return nil
	case ir.Comment, ir.Wake:
		return []ir.Stmt{s}
	case ir.Switch:
		code := q.quiet(s.Default)
		for k := len(s.Cases) - 1; k >= 0; k-- {
			c := withoutEffects(s.Cases[k].If)
			code = block(c.wakes(), ifElse(c.value, q.quiet(s.Cases[k].Body), code))
		}
		return code
	case ir.Steps:
		steps := make([][]ir.Stmt, len(s.Steps))
		for k, step := range s.Steps {
			steps[k] = q.quiet(step)
		}
		return []ir.Stmt{ir.Steps{While: s.While, Steps: steps}}
	case ir.Loop: // it goes round only after a child has ended
		return when(s.While, q.quiet(s.Body), when(s.While, wake(0)))
	case ir.Do:
		if standIn, ok := q.standIns[s.Proc]; ok {
			return q.quiet(standIn)
		}
		if s.Proc.Result {
			return block(do(q.quietProc(s.Proc)), when(not(is(bt.Running)), wake(0)))
		}
	case ir.Set:
		return q.quietSet(s)
	case ir.Call:
		return q.quietCall(s.Eval)
	}
	return wake(0)
}

func (q *quieting) quietCall(leaf ir.Eval) []ir.Stmt {
	if children, ok := leaf.Extra.(ir.Apply); ok && children.Func == ir.NewChildren {
		return q.quiet(q.standIns[children.Args[2].(ir.Callback).Proc])
	}
	return wake(leaf.Node)
}

func (q *quieting) quietSet(s ir.Set) []ir.Stmt {
	dst, whole := s.Dst.(*ir.Var)
	leaf, calls := s.X.(ir.Eval)
	switch f, _ := s.X.(ir.Apply); {
	case calls && dst == status:
		return q.quietCall(leaf)
	case f.Func == ir.PollJob:
		return set(status, apply(ir.JobWaits, f.Args[0], f.Args[1].(ir.Apply).Args[3]))
	case f.Func == ir.TickSocket:
		return ifElse(f.Args[7], wake(0), set(status, apply(ir.SocketWaits, ir.TheRun, f.Args[2], f.Args[3], ir.Now)))
	case !whole:
		return wake(0)
	case dst.Slot == ir.Local:
		x := withoutEffects(s.X)
		return block(x.wakes(), only(!always(x.reached), set(dst, x.value)))
	}
	return when(changes(dst, s.X), wake(0))
}

// changes tests whether an assignment would change a slot, or may.
func changes(slot *ir.Var, x ir.Expr) ir.Expr {
	switch x := x.(type) {
	case ir.Const, *ir.Var:
		if slot.Type == ir.PlaceType || slot.Type == ir.ByteType {
			return binary(slot, ir.NotEqual, x)
		}
	case ir.Binary:
		if x.X == ir.Expr(slot) && x.Op == ir.BitAndNot {
			return binary(binary(slot, ir.BitAnd, x.Y), ir.NotEqual, number(0))
		}
	}
	return yes
}

// effectless is an expression cut in two: whether evaluating it would have an effect, and its value if not.
type effectless struct {
	reached, value ir.Expr
	node           int // whose leaf would be called first
}

func (e effectless) wakes() []ir.Stmt { return when(e.reached, wake(e.node)) }

func withoutEffects(x ir.Expr) effectless {
	switch x := x.(type) {
	case ir.Eval:
		if x.Method == "" && !x.Operand.Const || x.Method != "" && x.Method != ir.Holds {
			return effectless{yes, no, x.Node}
		}
	case ir.Noted:
		return withoutEffects(x.X)
	case ir.Not:
		inner := withoutEffects(x.X)
		return effectless{inner.reached, not(inner.value), inner.node}
	case ir.Binary:
		return binaryWithoutEffects(x)
	case ir.Apply:
		switch x.Func {
		case ir.Auditing:
			return effectless{no, no, 0}
		case ir.StatusOf:
			inner := withoutEffects(x.Args[0])
			return effectless{inner.reached, apply(x.Func, inner.value), inner.node}
		case ir.Same, ir.Length, ir.Plugged, ir.Swapped, ir.SocketHolds:
		default:
			return effectless{yes, no, 0}
		}
	}
	return effectless{no, x, 0}
}

func binaryWithoutEffects(b ir.Binary) effectless {
	if b.X == ir.Expr(ir.Now) {
		before := apply(ir.Before, ir.TheRun, ir.Now, b.Y)
		return effectless{no, map[ir.Op]ir.Expr{ir.Less: before, ir.NotLess: not(before)}[b.Op], 0}
	}
	x, y := withoutEffects(b.X), withoutEffects(b.Y)
	switch node := cmp.Or(x.node, y.node); {
	case b.Op == ir.And:
		return effectless{or(x.reached, and(x.value, y.reached)), and(x.value, y.value), node}
	case b.Op == ir.Or:
		return effectless{or(x.reached, and(not(x.value), y.reached)), or(x.value, y.value), node}
	case never(x.reached) && never(y.reached):
		return effectless{no, b, 0}
	default:
		return effectless{yes, no, node}
	}
}
