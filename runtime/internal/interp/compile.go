package interp

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/btgen/btgen/internal/flow"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/runtime/bt"
)

// compiler turns one graph into instructions.
type compiler[W, A any] struct {
	*flow.Graph
	program    *Program[W, A]
	offsets    []uintptr // by slot
	locals     map[*ir.Var]int
	data       map[*ir.Var]*dataLocal
	blocks     map[*flow.Block]*op[W, A]
	predicates map[*ir.Predicate]expr[W, A]
	end, stay  *op[W, A]
}

// stepsLocal holds the steps that an agent has taken, while it waits for a batch leaf.
const stepsLocal = 0

const allBits = math.MaxUint8

func newCompiler[W, A any](g *flow.Graph, offsets []uintptr, size uintptr) *compiler[W, A] {
	return &compiler[W, A]{
		Graph: g, program: &Program[W, A]{size: size, width: stepsLocal + 1}, offsets: offsets,
		end: &op[W, A]{kind: returnOp}, stay: &op[W, A]{kind: stayOp},
		locals: map[*ir.Var]int{}, data: map[*ir.Var]*dataLocal{}, blocks: map[*flow.Block]*op[W, A]{}, predicates: map[*ir.Predicate]expr[W, A]{},
	}
}

// local returns the word of a local, or the first of an array's.
func (c *compiler[W, A]) local(v *ir.Var) int {
	if _, ok := c.locals[v]; !ok {
		c.locals[v], c.program.width = c.program.width, c.program.width+max(v.Len, 1)
	}
	return c.locals[v]
}

// slot returns the offset of x, if it is a slot of type t.
func (c *compiler[W, A]) slot(x ir.Expr, t ir.Type) (uintptr, bool) {
	if v, ok := x.(*ir.Var); ok && v.Slot != ir.Local && v.Type == t {
		return c.offsets[v.Slot], true
	}
	return 0, false
}

// start returns the first instruction of a function, which it compiles if that is new.
func (c *compiler[W, A]) start(fn *flow.Func) *op[W, A] {
	if c.blocks[fn.Blocks[0]] != nil {
		return c.blocks[fn.Blocks[0]]
	}
	loops := map[*flow.Block]*op[W, A]{}
	target := func(b *flow.Block) *op[W, A] {
		if c.blocks[b] == nil && loops[b] == nil {
			loops[b] = c.limit(b.Node, nil)
		}
		return cmp.Or(c.blocks[b], loops[b])
	}
	for _, b := range slices.Backward(fn.Blocks) {
		next := c.end
		switch {
		case b.If != nil:
			next = c.branch(b.If, target(b.Yes), target(b.No))
		case b.Yes != nil:
			next = target(b.Yes)
		case b.Result != nil:
			next = c.set(ir.Set{Dst: c.Status, X: b.Result}, next)
		case fn.Waits:
			next = &op[W, A]{kind: setStatus, next: next}
		}
		if c.blocks[b] = c.stmts(b.Stmts, next); loops[b] != nil {
			loops[b].next = c.blocks[b]
		}
	}
	return c.blocks[fn.Blocks[0]]
}

// limit goes wherever code can be reached more than once in a tick.
func (c *compiler[W, A]) limit(node int, next *op[W, A]) *op[W, A] {
	c.program.mayRunLong = true
	return &op[W, A]{kind: limitOp, node: node, next: next}
}

func (c *compiler[W, A]) stmts(stmts []ir.Stmt, next *op[W, A]) *op[W, A] {
	for _, s := range slices.Backward(stmts) {
		next = c.stmt(s, next)
	}
	return next
}

func do[W, A any](code func(*frame[W, A]), next *op[W, A]) *op[W, A] {
	return &op[W, A]{kind: doOp, next: next, expr: func(f *frame[W, A]) Word { code(f); return 0 }}
}

func (c *compiler[W, A]) stmt(s ir.Stmt, next *op[W, A]) *op[W, A] {
	switch s := s.(type) {
	case ir.Comment:
		return next
	case ir.Set:
		return c.set(s, next)
	case ir.Run:
		if o := c.direct(s.X, actLeaf, actCall); o != nil {
			o.next = next
			return o
		}
		return &op[W, A]{kind: doOp, expr: c.expr(s.X), next: next}
	case flow.Count:
		status, _ := s.Status.(ir.Const)
		return &op[W, A]{kind: countNode, node: s.From, hi: s.To, status: bt.Status(status.Value), next: next}
	case flow.Try:
		return c.try(s, next)
	case *flow.Batch:
		return c.batchLeafForOne(s, next)
	case *flow.Invoke:
		return c.invoke(s, next)
	case *flow.Exit:
		return c.branch(s.If, &op[W, A]{kind: leaveOp, next: c.exit(s)}, next)
	}
	panic(fmt.Sprintf("interp: unknown statement %T", s))
}

func (c *compiler[W, A]) invoke(s *flow.Invoke, next *op[W, A]) *op[W, A] {
	start := c.start(s.Func)
	if s.Func.Result && s.Func.Shared {
		start = c.limit(s.Func.Node, start)
	}
	switch {
	case s.Waits:
		call := c.invokeWaiting(start, next)
		if s.Func.Back == nil {
			return call
		}
		return c.set(ir.Set{Dst: s.Func.Back, X: ir.Const{Value: int64(s.After.Number)}}, call)
	case s.Alone || !s.Func.Result:
		keepsStatus := !s.Func.Result // which is a local of each function in generated code
		return do(func(f *frame[W, A]) {
			status := f.status
			f.run.Alone++
			f.exec(start)
			if f.run.Alone--; keepsStatus {
				f.status = status
			}
		}, next)
	}
	return &op[W, A]{kind: invokeOp, other: start, next: next}
}

// branch compiles a condition to jumps.
func (c *compiler[W, A]) branch(condition ir.Expr, yes, no *op[W, A]) *op[W, A] {
	o := &op[W, A]{next: yes, other: no}
	switch x := condition.(type) {
	case ir.Not:
		return c.branch(x.X, no, yes)
	case ir.Noted:
		return c.branchNoted(x, yes, no)
	case *ir.Var:
		if offset, ok := c.byteSlot(x); ok {
			o.kind, o.offset, o.mask = ifBits, offset, allBits
			return o
		}
	case ir.Within:
		if offset, ok := c.slot(x.At, ir.PlaceType); ok {
			o.kind, o.offset, o.lo, o.hi = ifWithin, offset, x.Lo, x.Hi
			return o
		}
	case ir.Eval:
		if call := c.direct(x, ifLeaf, ifCall); call != nil {
			call.next, call.other = yes, no
			return call
		}
	case ir.Apply:
		if x.Func == flow.Raised {
			o.kind, o.expr = ifExpr, c.expr(x)
			return &op[W, A]{kind: ifErr, next: o, other: no}
		}
	case ir.Binary:
		switch x.Op {
		case ir.And:
			return c.branch(x.X, c.branch(x.Y, yes, no), no)
		case ir.Or:
			return c.branch(x.X, yes, c.branch(x.Y, yes, no))
		case ir.NotEqual, ir.NotLess:
			return c.branch(ir.Negate(x), no, yes)
		}
		if c.comparison(x, o) {
			return o
		}
	}
	o.kind, o.expr = ifExpr, c.expr(condition)
	return o
}

// comparison makes o an instruction for x, if there is a kind for it.
func (c *compiler[W, A]) comparison(x ir.Binary, o *op[W, A]) bool {
	if offset, ok := c.slot(x.Y, ir.TimeType); ok && x.X == ir.Expr(ir.Now) && x.Op == ir.Less {
		o.kind, o.offset = ifBefore, offset
		return true
	}
	right, constant := x.Y.(ir.Const)
	if !constant || x.Op != ir.Equal {
		return false
	}
	if x.X == ir.Expr(c.Status) {
		o.kind, o.status = ifStatus, bt.Status(right.Value)
		return true
	}
	subject, mask := x.X, uint8(allBits)
	if masked, ok := subject.(ir.Binary); ok && masked.Op == ir.BitAnd {
		subject, mask = masked.X, uint8(masked.Y.(ir.Const).Value)
	}
	offset, ok := c.slot(subject, ir.ByteType)
	if ok = ok && right.Value == 0; ok {
		o.kind, o.offset, o.mask, o.next, o.other = ifBits, offset, mask, o.other, o.next
	}
	return ok
}
