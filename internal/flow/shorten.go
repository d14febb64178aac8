package flow

import (
	"slices"

	"github.com/btgen/btgen/internal/ir"
)

// After Shorten, a graph has these expressions too.
type (
	// Counted counts a status, and is that status.
	Counted struct {
		ir.Expr
		Count Count
	}

	// Returned runs a function that cannot leave the agent waiting, and is its result.
	Returned struct {
		ir.Expr
		Call *Invoke
	}
)

// Ended is the ir.Func that is ir.Checked, and counts its result.
const Ended ir.Func = "Ended"

// Shorten rewrites the graph to take fewer lines of Go. It passes statuses straight to where they are used.
func (g *Graph) Shorten() {
	for _, f := range g.Funcs {
		sources := f.sources()
		for _, b := range slices.Backward(f.Blocks) {
			if call, ok := b.last().(*Invoke); ok && call.Func.Result && !call.Waits && !call.Alone {
				b.Stmts[len(b.Stmts)-1] = ir.Set{Dst: g.Status, X: Returned{Call: call}}
			}
			if next := b.Yes; b.If == nil && next != nil && sources[next] == 1 {
				b.Stmts, b.If, b.Yes, b.No, b.Result, b.Answered = slices.Concat(b.Stmts, next.Stmts), next.If, next.Yes, next.No, next.Result, next.Answered
			}
		}
		f.dropUnreached()
		for _, b := range f.Blocks {
			b.Stmts = g.joinCounts(b.Stmts)
			g.useStatusDirectly(b)
		}
		f.joinTests()
	}
	for _, route := range g.Routes {
		for k, leg := range route.Legs {
			route.Legs[k].Stmts = g.joinCounts(leg.Stmts)
		}
	}
}

// joinCounts makes one statement of a count and the assignment of the status next to it.
func (g *Graph) joinCounts(stmts []ir.Stmt) (joined []ir.Stmt) {
	for ; len(stmts) > 0; stmts = stmts[1:] {
		if len(stmts) > 1 {
			if x := g.withCount(stmts[0], stmts[1]); x != nil {
				joined, stmts = append(joined, ir.Set{Dst: g.Status, X: x}), stmts[1:]
				continue
			}
		}
		joined = append(joined, stmts[0])
	}
	return joined
}

// withCount returns an expression that does two statements and is the status after them, or nil.
func (g *Graph) withCount(first, second ir.Stmt) ir.Expr {
	count, counts := first.(Count)
	if set, _ := second.(ir.Set); counts && set.Dst == ir.Expr(g.Status) && isConst(set.X) && set.X == count.Status {
		return Counted{Count: count}
	}
	set, _ := first.(ir.Set)
	if check, _ := set.X.(ir.Apply); check.Func == ir.Checked {
		node := int(check.Args[1].(ir.Const).Value)
		if count, _ := second.(Count); count == (Count{From: node, To: node, Status: g.Status}) {
			return ir.Apply{Func: Ended, Args: check.Args}
		}
	}
	return nil
}

// useStatusDirectly moves a block's last statement into its return or its test, if it only gives that the status.
func (g *Graph) useStatusDirectly(b *Block) {
	count, counts := b.last().(Count)
	set, _ := b.last().(ir.Set)
	test, _ := b.If.(ir.Binary)
	switch {
	case counts && b.Result == count.Status:
		b.Result = Counted{Count: count}
	case counts && count.Status == ir.Expr(g.Status) && test.X == count.Status:
		b.If = ir.Binary{X: Counted{Count: count}, Op: test.Op, Y: test.Y}
	case set.Dst != ir.Expr(g.Status):
		return
	case b.Result == set.Dst:
		b.Result = set.X
	case test.X == set.Dst && !b.Yes.live[g.Status] && !b.No.live[g.Status]:
		b.If = ir.Binary{X: set.X, Op: test.Op, Y: test.Y}
	default:
		return
	}
	b.Stmts = b.Stmts[:len(b.Stmts)-1]
}

// sources counts the ways to each block.
func (f *Func) sources() map[*Block]int {
	sources := map[*Block]int{}
	for _, e := range f.Entries {
		sources[e.Block]++
	}
	for _, b := range f.Blocks {
		for _, next := range b.Next() {
			sources[next]++
		}
	}
	return sources
}

// joinTests makes one test, with && or ||, of two in a row that can lead to the same block.
func (f *Func) joinTests() {
	sources := f.sources()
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
		if b.Yes = second.Yes; implies(second.If, b.If) {
			b.If = second.If
		} else {
			b.If = ir.Binary{X: b.If, Op: ir.And, Y: second.If}
		}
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

// implies reports whether x begins by testing for a part of the places that y tests for.
func implies(x, y ir.Expr) bool {
	if both, ok := x.(ir.Binary); ok && both.Op == ir.And {
		return implies(both.X, y)
	}
	part, ok := x.(ir.Within)
	whole, _ := y.(ir.Within)
	return ok && part.At == whole.At && whole.Lo <= part.Lo && part.Hi <= whole.Hi
}

func (b *Block) invert() { b.If, b.Yes, b.No = ir.Negate(b.If), b.No, b.Yes }
