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

// joinTests makes one test, with && or ||, of two in a row that can lead to the same block.
func (f *Func) joinTests() {
	sources := map[*Block]int{}
	for _, e := range f.Entries {
		sources[e.Block]++
	}
	for _, b := range f.Blocks {
		for _, next := range b.Next() {
			sources[next]++
		}
	}
	// absorb joins b with its Yes, if that is only a test that has b's No as one of its ways out.
	// A line of Go may call the leaves of only one node, so that a panic can be traced to that.
	absorb := func(b *Block) bool {
		second := b.Yes
		if sources[second] > 1 || len(second.Stmts) > 0 || second.If == nil || second.Answered || !pure(b.If) && !pure(second.If) {
			return false
		}
		if alike(second.Yes, b.No) {
			second.invert()
		}
		if !alike(second.No, b.No) {
			return false
		}
		if second.No == b.No {
			sources[b.No]--
		}
		b.If, b.Yes = ir.Binary{X: b.If, Op: ir.And, Y: second.If}, second.Yes
		return true
	}
	for _, b := range slices.Backward(f.Blocks) {
		if b.If != nil && !b.Answered && !absorb(b) {
			if b.invert(); !absorb(b) {
				b.invert()
			}
		}
	}
	f.dropUnreached()
}

func (b *Block) invert() { b.If, b.Yes, b.No = ir.Negate(b.If), b.No, b.Yes }
