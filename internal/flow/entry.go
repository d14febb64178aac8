package flow

import (
	"cmp"
	"maps"
	"slices"

	"github.com/btgen/btgen/internal/ir"
)

// entry returns the entry at a block, which it makes if there is none. The function's callers get entries to return to.
func (g *Graph) entry(f *Func, b *Block, batch *Batch) *Entry {
	if k := slices.IndexFunc(f.Entries, func(e *Entry) bool { return e.Block == b && e.Batch == batch }); k >= 0 {
		return f.Entries[k]
	}
	e := &Entry{Func: f, Block: b, Batch: batch}
	g.Entries, f.Entries = append(g.Entries, e), append(f.Entries, e)
	if len(f.Entries) > 1 {
		return e
	}
	for _, call := range f.calls {
		call.After = g.entry(call.caller, call.block.Yes, nil)
	}
	if len(f.calls) == 1 {
		f.After = f.calls[0].After
	} else if f != g.Tick {
		f.Back = &ir.Var{Name: "back", Type: ir.EntryType, Slot: ir.Local}
		g.Kept = append(g.Kept, f.Back)
	}
	return e
}

// enterAfterBatchLeaves makes an entry after each batch leaf that a batch's agents can wait for, and orders them.
//
// A batch always calls the first leaf that has agents waiting. In written order, that leaf then has all who will
// get there. Leaves in functions with several callers, such as hooks, lie on the way to many others, and go first.
func (g *Graph) enterAfterBatchLeaves() {
	var shared, inOrder []*Entry
	seen := map[*Func]bool{}
	var visit func(f *Func, list *[]*Entry)
	visit = func(f *Func, list *[]*Entry) {
		if !f.Waits || seen[f] {
			return
		}
		if seen[f] = true; len(f.calls) > 1 {
			list = &shared
		}
		for _, b := range f.Blocks {
			switch s := b.last().(type) {
			case *Batch:
				s.Entry = g.entry(f, b.Yes, s)
				*list = append(*list, s.Entry)
			case *Invoke:
				if s.Waits {
					visit(s.Func, list)
				}
			}
		}
	}
	visit(g.Tick, &inOrder)
	others := slices.DeleteFunc(g.Entries, func(e *Entry) bool { return e.Batch != nil })
	g.Entries, g.Gathers = slices.Concat(shared, inOrder, others), len(shared)+len(inOrder) > 0
}

func (b *Block) last() ir.Stmt {
	if len(b.Stmts) == 0 {
		return nil
	}
	return b.Stmts[len(b.Stmts)-1]
}

// keepLocals numbers the entries, and finds the locals that they need.
func (g *Graph) keepLocals() {
	rank := map[*Func]int{}
	for k, f := range g.Funcs {
		rank[f] = k
	}
	inCode := func(a, b *Entry) int { return cmp.Or(rank[a.Func]-rank[b.Func], a.Block.order-b.Block.order) }
	if k := slices.IndexFunc(g.Entries, func(e *Entry) bool { return e.Batch == nil }); k >= 0 {
		slices.SortStableFunc(g.Entries[k:], inCode)
	}
	for k, e := range g.Entries {
		e.Number = k + 1
		for _, v := range e.Block.live.sorted() {
			if v != g.Status {
				e.Func.keep(g, v)
			}
		}
		if e.Batch != nil && e.Batch.Dst != nil {
			e.Func.keep(g, e.Batch.Dst)
		}
		if arguments := (variables{}); e.Batch != nil {
			arguments.addReads(e.Batch.Eval)
			for _, v := range arguments.sorted() {
				e.Func.keep(g, v)
			}
		}
	}
	for _, f := range g.Funcs {
		slices.SortStableFunc(f.Entries, inCode)
	}
}

func (f *Func) keep(g *Graph, v *ir.Var) {
	if f.Kept[v] = true; !slices.Contains(g.Kept, v) {
		g.Kept = append(g.Kept, v)
	}
}

// sorted returns the locals in an order that is the same in every run.
func (vs variables) sorted() []*ir.Var {
	return slices.SortedFunc(maps.Keys(vs), func(a, b *ir.Var) int { return cmp.Or(cmp.Compare(a.Name, b.Name), a.Serial-b.Serial) })
}
