package flow

import (
	"cmp"
	"maps"
	"slices"

	"github.com/btgen/btgen/internal/ir"
)

// variables is a set of locals.
type variables map[*ir.Var]bool

func (vs variables) addReads(exprs ...ir.Expr) {
	for _, x := range exprs {
		ir.Inspect(x, func(x ir.Expr) {
			if v, ok := x.(*ir.Var); ok && v.Slot == ir.Local {
				vs[v] = true
			}
		})
	}
}

// simplify drops assignments to locals that nothing reads, and the blocks and tests that are then empty.
func (f *Func) simplify(g *Graph) {
	for changed := true; changed; {
		f.findLive(g)
		for _, b := range f.Blocks {
			b.Stmts = g.sweep(b, b.liveAtEnd())
		}
		changed = f.skipEmpty()
	}
	f.dropUnreached()
	f.mergeTwins()
}

func (f *Func) dropUnreached() {
	reached := map[*Block]bool{}
	var visit func(b *Block)
	visit = func(b *Block) {
		if !reached[b] {
			reached[b] = true
			for _, next := range b.Next() {
				visit(next)
			}
		}
	}
	visit(f.Blocks[0])
	f.Blocks = slices.DeleteFunc(f.Blocks, func(b *Block) bool { return !reached[b] })
}

func (f *Func) findLive(g *Graph) {
	for _, b := range f.Blocks {
		b.live = nil
	}
	for settled := false; !settled; {
		settled = true
		for _, b := range slices.Backward(f.Blocks) {
			live := b.liveAtEnd()
			g.sweep(b, live)
			settled, b.live = settled && len(live) == len(b.live), live
		}
	}
}

func (b *Block) liveAtEnd() variables {
	live := variables{}
	for _, next := range b.Next() {
		maps.Copy(live, next.live)
	}
	live.addReads(b.If, b.Result)
	return live
}

// sweep turns live from the locals that are read after a block into those read from its start on.
// It returns the statements that are needed.
func (g *Graph) sweep(b *Block, live variables) (needed []ir.Stmt) {
	for _, s := range slices.Backward(b.Stmts) {
		switch s := s.(type) {
		case ir.Set:
			if v, whole := s.Dst.(*ir.Var); whole && v.Slot == ir.Local {
				if !live[v] && pure(s.X) {
					continue
				}
				delete(live, v)
			} else if first, ok := s.Dst.(ir.Index); ok && first.At == ir.Expr(ir.Const{Type: ir.IndexType}) {
				delete(live, first.Array) // a local array is filled from its start, and only then read
				live.addReads(s.X)
				needed = append(needed, s)
				continue
			}
		case Try:
			delete(live, s.Dst)
			delete(live, cmp.Or(s.Found, g.Err))
		case *Batch:
			delete(live, s.Dst)
			delete(live, g.Status)
		case *Invoke:
			if s.Func.Result || s.Waits {
				delete(live, g.Status)
			}
		}
		live.addReads(Reads(s)...)
		needed = append(needed, s)
	}
	slices.Reverse(needed)
	return needed
}

// skipEmpty makes jumps go past blocks that do nothing, and reports whether a test has become needless.
func (f *Func) skipEmpty() (changed bool) {
	target := func(b *Block) *Block {
		for b != nil && b.If == nil && b.Yes != nil && !slices.ContainsFunc(b.Stmts, doesSomething) {
			b = b.Yes
		}
		return b
	}
	for _, b := range slices.Backward(f.Blocks) {
		if b.Yes, b.No = target(b.Yes), target(b.No); b.If == nil || !alike(b.Yes, b.No) {
			continue
		}
		if !pure(b.If) {
			b.Stmts = append(b.Stmts, ir.Run{X: b.If})
		}
		b.If, b.No, changed = nil, nil, true
	}
	return changed
}

// alike reports whether it makes no difference which of two blocks runs.
func alike(a, b *Block) bool {
	justReturns := func(b *Block) bool { return b.Yes == nil && !slices.ContainsFunc(b.Stmts, doesSomething) }
	return a == b || justReturns(a) && justReturns(b) && a.Result == b.Result && a.wake == b.wake
}

func doesSomething(s ir.Stmt) bool {
	_, comment := s.(ir.Comment)
	return !comment
}

// mergeTwins keeps only the last of several blocks that make the same few assignments and counts, and then go the same way.
// Those that do nothing but return are left, since a jump is no shorter, unless the tick may be taken up there.
func (f *Func) mergeTwins() {
	type twin struct {
		stmts  [maxCounts + 1]ir.Stmt
		next   *Block
		result ir.Expr
	}
	kept, instead := map[twin]*Block{}, map[*Block]*Block{}
	afterCall := map[*Block]bool{}
	for _, b := range f.Blocks {
		switch b.last().(type) {
		case *Batch, *Invoke:
			afterCall[b.Yes] = f.Waits
		}
	}
	for _, b := range slices.Backward(f.Blocks[1:]) {
		key := twin{next: cmp.Or(instead[b.Yes], b.Yes), result: b.Result}
		if b.If != nil || b.wake != nil || len(b.Stmts) > len(key.stmts) || slices.ContainsFunc(b.Stmts, isInvolved) ||
			b.Yes == nil && len(b.Stmts) < 2 && !afterCall[b] {
			continue
		}
		copy(key.stmts[:], b.Stmts)
		kept[key] = cmp.Or(kept[key], b)
		instead[b] = kept[key]
	}
	for _, b := range f.Blocks {
		b.Yes, b.No = cmp.Or(instead[b.Yes], b.Yes), cmp.Or(instead[b.No], b.No)
	}
	f.dropUnreached()
}

// isInvolved reports whether a statement is more than a count or the assignment of a constant.
func isInvolved(s ir.Stmt) bool {
	_, counts := s.(Count)
	set, _ := s.(ir.Set)
	_, whole := set.Dst.(*ir.Var)
	return !counts && (!whole || !isConst(set.X))
}
