package flow

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/runtime/bt"
)

// maxCounts is how many Count statements a way may have to itself before it is joined with others.
const maxCounts = 2

// builder makes the blocks of one function.
//
// It follows each way through the code separately for as long as the way only sets and tests locals
// whose values are known. So a node's result leads straight to the code that deals with it.
type builder struct {
	*Graph
	plan  *plan
	fn    *Func
	title string // the last comment, after which blocks are named
	node  int
	clock int
	alone bool // in a procedure that runs Alone, and is written in place
}

// way is a block that has no jump yet, and what is known at its end.
type way struct {
	block *Block
	facts facts
}

func build(g *Graph, p *plan, fn *Func) {
	b := &builder{Graph: g, plan: p, fn: fn, node: fn.Node, title: "end"}
	fn.Waits = p.waits[fn.Proc] && p.gathered[fn.Proc]
	for _, w := range b.block(fn.Body, []way{b.open("", facts{})}) {
		if fn.Result {
			w.block.Result = w.facts.reduce(g.Status)
		}
	}
	slices.SortStableFunc(fn.Blocks[1:], func(x, y *Block) int { return cmp.Compare(x.order, y.order) })
}

func (b *builder) open(note string, known facts) way {
	b.clock++
	block := &Block{Node: b.node, Title: b.title, Note: note, order: b.clock}
	b.fn.Blocks = append(b.fn.Blocks, block)
	return way{block, known}
}

// join makes one way of several, to which code is about to be added.
func (b *builder) join(ways []way) way {
	if len(ways) == 1 {
		b.clock++
		ways[0].block.order = b.clock
		return ways[0]
	}
	return b.jump(ways)
}

// jump ends ways with a jump to a new block.
func (b *builder) jump(ways []way) way {
	known, note := meet(ways), ""
	if status, ok := known.constant(b.Status); ok && status == int64(bt.Failure) {
		note = "failed"
	} else if ok && status == int64(bt.Running) {
		note = "running"
	}
	joined := b.open(note, known)
	for _, w := range ways {
		w.jumpTo(joined)
	}
	return joined
}

// jumpTo ends a way, with the assignments that it has put off and that the next cannot do without.
func (w way) jumpTo(next way) {
	needed := variables{}
	for v, known := range w.facts {
		if known.unstored && !next.facts[v].unstored {
			needed[v] = true
		}
	}
	for _, v := range needed.sorted() {
		if _, known := next.facts.constant(v); !known {
			w.add(ir.Set{Dst: v, X: w.facts.reduce(v)})
		}
	}
	w.block.Yes = next.block
}

func (w way) add(s ir.Stmt) { w.block.Stmts = append(w.block.Stmts, s) }

// block adds statements to ways, and returns those that go on after them.
func (b *builder) block(block []ir.Stmt, ways []way) []way {
	for _, s := range block {
		if len(ways) == 0 {
			break
		}
		ways = b.stmt(s, ways)
	}
	return ways
}

func (b *builder) stmt(s ir.Stmt, ways []way) (after []way) {
	switch s := s.(type) {
	case ir.Comment:
		b.title = string(s)
		w := b.join(ways)
		if len(w.block.Stmts) == 0 && w.block.Note != "yes" && w.block.Note != "no" {
			w.block.Node, w.block.Title, w.block.Note = b.node, b.title, ""
		}
		w.add(s)
		return []way{w}
	case ir.Count:
		return b.count(s.Node, ways)
	case ir.Wake:
		end := b.open("", facts{}).block
		end.wake, end.Result = &s, noStatus
		for _, w := range ways {
			w.block.Yes = end
		}
		return nil
	case ir.Set:
		return b.set(s, ways)
	case ir.Switch:
		for _, c := range s.Cases {
			var yes []way
			yes, ways = b.branch(c.If, ways)
			after = append(after, b.block(c.Body, yes)...)
		}
		return append(after, b.block(s.Default, ways)...)
	case ir.Steps:
		for _, step := range s.Steps[:len(s.Steps)-1] {
			var done []way
			ways, done = b.branch(ir.Binary{X: b.Status, Op: ir.Equal, Y: s.While}, b.block(step, ways))
			after = append(after, done...)
		}
		after = append(after, b.block(s.Steps[len(s.Steps)-1], ways)...)
		b.title = b.Shape.Nodes[b.node].Name
		return after
	case ir.Loop:
		return b.loop(s, ways)
	case ir.Do:
		return b.do(s.Proc, ways)
	case ir.Call:
		return b.call(s, ways)
	case ir.Run:
		w := b.join(ways)
		w.add(ir.Run{X: b.use(w, s.X)})
		return []way{w}
	}
	panic(fmt.Sprintf("flow: unknown statement %T", s))
}

// use returns an expression that is about to be evaluated, less what is known.
func (b *builder) use(w way, x ir.Expr) ir.Expr {
	x = w.facts.reduce(x)
	for _, proc := range callbacks(x) {
		b.function(proc)
		w.facts.forgetSlots()
	}
	return x
}

func (b *builder) set(s ir.Set, ways []way) []way {
	dst, whole := s.Dst.(*ir.Var)
	to := func(x ir.Expr, ways []way) []way { return b.block([]ir.Stmt{ir.Set{Dst: dst, X: x}}, ways) }
	if apply, _ := s.X.(ir.Apply); apply.Func == ir.StatusOf && (!pure(s.X) || readsLocals(s.X) || ir.HasNotes(s.X)) {
		yes, no := b.branch(apply.Args[0], ways)
		return append(to(ir.StatusConst(bt.Success), yes), to(ir.StatusConst(bt.Failure), no)...)
	}
	if whole && dst.Type == ir.BoolType && dst.Slot == ir.Local && (!pure(s.X) || ir.HasNotes(s.X)) {
		yes, no := b.branch(s.X, ways)
		return append(to(ir.Bool(true), yes), to(ir.Bool(false), no)...)
	}
	var free, rest []way
	for _, w := range ways {
		if c, known := w.facts.reduce(s.X).(ir.Const); known && whole && dst.Slot == ir.Local {
			if !w.facts.assign(dst, c) {
				w.facts[dst] = bounds{lo: c.Value, hi: c.Value, unstored: true}
			}
			free = append(free, w)
		} else {
			rest = append(rest, w)
		}
	}
	if len(rest) == 0 {
		return free
	}
	w := b.join(rest)
	if s.X = b.use(w, s.X); !whole || !w.facts.assign(dst, s.X) {
		w.add(s)
	}
	return append(free, w)
}

// count adds a node to the run of nodes that a way has just counted, if it can.
func (b *builder) count(node int, ways []way) (after []way) {
	var statuses []ir.Expr
	alike := map[ir.Expr][]way{}
	for _, w := range ways {
		status := w.facts.reduce(b.Status)
		last, n := lastCount(w.block)
		switch {
		case last != nil && b.extends((*last).(Count), node, status):
			*last, after = Count{From: (*last).(Count).From, To: node, Status: status}, append(after, w)
		case 0 < n && n < maxCounts:
			w.add(Count{From: node, To: node, Status: status})
			after = append(after, w)
		default:
			if alike[status] == nil {
				statuses = append(statuses, status)
			}
			alike[status] = append(alike[status], w)
		}
	}
	for _, status := range statuses {
		w := alike[status][0]
		if len(alike[status]) > 1 {
			w = b.jump(alike[status])
		}
		w.add(Count{From: node, To: node, Status: status})
		after = append(after, w)
	}
	return after
}

// extends reports whether a node's count can be made a part of the one before it. That of a leaf is better joined with its check.
func (b *builder) extends(before Count, node int, status ir.Expr) bool {
	return before.Status == status && b.Shape.WrittenParent(before.To) == node && (isConst(status) || len(b.Nodes[before.From].Children) > 0)
}

// lastCount returns the last of the Counts with which a block ends, and how many they are.
func lastCount(block *Block) (last *ir.Stmt, n int) {
	for k, s := range slices.Backward(block.Stmts) {
		if _, counts := s.(Count); counts {
			last, n = cmp.Or(last, &block.Stmts[k]), n+1
		} else if set, ok := s.(ir.Set); !ok || !isConst(set.X) {
			break
		}
	}
	return last, n
}

// branch tests a condition, on those ways only that cannot know its answer.
func (b *builder) branch(condition ir.Expr, ways []way) (yes, no []way) {
	switch x := condition.(type) {
	case ir.Not:
		no, yes = b.branch(x.X, ways)
		return yes, no
	case ir.Binary:
		if x.Op == ir.And && readsLocals(x) {
			yes, no = b.branch(x.X, ways)
			yes, failed := b.branch(x.Y, yes)
			return yes, append(no, failed...)
		}
		if x.Op == ir.Or && readsLocals(x) {
			yes, no = b.branch(x.X, ways)
			passed, no := b.branch(x.Y, no)
			return append(yes, passed...), no
		}
	}
	var unknown []way
	for _, w := range ways {
		passes, known := w.facts.answer(condition)
		if !known {
			unknown = append(unknown, w)
		} else if w.block.Stmts = append(w.block.Stmts, w.facts.notesOf(condition)...); passes {
			yes = append(yes, w)
		} else {
			no = append(no, w)
		}
	}
	if len(unknown) == 0 {
		return yes, no
	}
	w := b.join(unknown)
	w.block.If = b.use(w, condition)
	var notes [2]string
	if !pure(condition) {
		notes = [2]string{"yes", "no"}
	} else if condition == ir.Expr(ir.Binary{X: b.Status, Op: ir.Equal, Y: ir.StatusConst(bt.Running)}) {
		notes[1] = "ended"
	}
	passed, failed := b.open(notes[0], w.facts.assuming(w.block.If, true)), b.open(notes[1], w.facts.assuming(w.block.If, false))
	w.block.Yes, w.block.No = passed.block, failed.block
	return append(yes, passed), append(no, failed)
}

// loop tests the condition before the body and again after it, so that each test can be decided on its own.
func (b *builder) loop(s ir.Loop, ways []way) []way {
	entering, after := b.branch(s.While, ways)
	if len(entering) == 0 {
		return after
	}
	top := b.open("again", meet(entering))
	b.forgetAssigned(top.facts, s.Body)
	for _, w := range entering {
		w.jumpTo(top)
	}
	body := way{top.block, top.facts.assuming(s.While, true)}
	again, done := b.branch(s.While, b.block(s.Body, []way{body}))
	for _, w := range again {
		w.jumpTo(top)
	}
	return append(after, done...)
}

func (b *builder) forgetAssigned(known facts, block []ir.Stmt) {
	known.forgetSlots()
	delete(known, b.Status)
	ir.Walk(block, func(s ir.Stmt) {
		switch s := s.(type) {
		case ir.Set:
			dst, _ := s.Dst.(*ir.Var)
			delete(known, dst)
		case ir.Call:
			delete(known, s.Dst)
		case ir.Do:
			if !b.plan.isFunction[s.Proc] {
				b.forgetAssigned(known, s.Proc.Body)
			}
		}
	})
}
