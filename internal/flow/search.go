package flow

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/runtime/bt"
)

// search looks for a place's route. At each test that it cannot decide it tries the likelier way first.
type search struct {
	*Graph
	fixed    facts          // what the route must not change
	distance map[*Block]int // to a block that makes the agent rest at the place, plus one
	steps    int
}

// path is where a search has got to.
type path struct {
	fn      *Func
	facts   facts
	callers []*Invoke
	stmts   []ir.Stmt
}

func newSearch(g *Graph, place int, goals []goal) *search {
	s := &search{Graph: g, fixed: facts{g.At: exactly(int64(place)), ir.WindingDown: exactly(0)}, distance: map[*Block]int{}}
	for _, field := range g.Shape.BranchFields(place) {
		s.fixed[g.slots[field]] = bounds{}
	}
	for _, to := range goals {
		for s.measure(to); len(to.fn.calls) == 1; s.measure(to) {
			to = goal{to.fn.calls[0].caller, to.fn.calls[0].block}
		}
	}
	return s
}

// measure finds the distances to a goal within its function. Only a loop leads back, so one pass will do.
func (s *search) measure(to goal) {
	s.distance[to.block] = 1
	for _, b := range slices.Backward(to.fn.Blocks[:slices.Index(to.fn.Blocks, to.block)]) {
		for _, next := range b.Next() {
			if d := s.distance[next]; d > 0 && (s.distance[b] == 0 || d+1 < s.distance[b]) && !slices.ContainsFunc(b.Stmts, s.moves) {
				s.distance[b] = d + 1
			}
		}
	}
}

// moves reports whether a statement puts the agent in another place. No route leads through one.
func (s *search) moves(stmt ir.Stmt) bool {
	set, _ := stmt.(ir.Set)
	to, known := set.X.(ir.Const)
	return known && set.Dst == ir.Expr(s.At) && to.Value != s.fixed[s.At].lo
}

func (s *search) run() ([]ir.Stmt, bool) {
	return s.follow(s.Tick.Blocks[0], path{fn: s.Tick, facts: maps.Clone(s.fixed)})
}

// follow goes on from the start of a block. It may change the path's facts.
func (s *search) follow(b *Block, t path) (route []ir.Stmt, stays bool) {
	if s.steps++; s.steps > maxSearch || len(t.stmts) > maxRoute {
		return nil, false
	}
	for _, stmt := range b.Stmts {
		switch stmt := stmt.(type) {
		case *Batch:
			return s.batch(stmt, b.Yes, t)
		case *Invoke:
			if !stmt.Func.Result || len(stmt.Func.calls) != 1 || stmt.Func.calls[0] != stmt {
				return nil, false
			}
			t.fn, t.callers = stmt.Func, append(slices.Clip(t.callers), stmt)
			return s.follow(t.fn.Blocks[0], t)
		}
		if !s.step(stmt, &t) {
			return nil, false
		}
	}
	switch {
	case b.If != nil:
		return s.branch(b, t)
	case b.Yes != nil:
		return s.follow(b.Yes, t)
	}
	result := t.facts.reduce(b.Result)
	if len(t.callers) == 0 {
		return t.stmts, result == ir.Expr(ir.StatusConst(bt.Running))
	}
	call := t.callers[len(t.callers)-1]
	t.fn, t.callers = call.caller, t.callers[:len(t.callers)-1]
	t.facts.assign(s.Status, result)
	return s.follow(call.block.Yes, t)
}

func (t *path) add(s ir.Stmt) { t.stmts = append(slices.Clip(t.stmts), s) }

// step takes one statement, and reports whether a route may have it.
func (s *search) step(stmt ir.Stmt, t *path) bool {
	switch stmt := stmt.(type) {
	case Count:
		stmt.Status = t.facts.reduce(stmt.Status)
		t.add(stmt)
	case ir.Run:
		if f, _ := stmt.X.(ir.Apply); f.Func == ir.StopIfStrict { // it must follow its error with no other agent in between
			return false
		}
		t.add(ir.Run{X: s.use(stmt.X, t)})
	case Try:
		stmt.Eval = s.use(stmt.Eval, t).(ir.Eval)
		delete(t.facts, stmt.Dst)
		delete(t.facts, stmt.Found)
		t.add(stmt)
	case ir.Set:
		stmt.X = s.use(stmt.X, t)
		dst, whole := stmt.Dst.(*ir.Var)
		if !whole {
			return false
		}
		if t.facts.assign(dst, stmt.X) || dst.Slot == ir.Local && isConst(stmt.X) {
			return true
		}
		t.add(stmt)
		_, fixed := s.fixed[dst]
		return !fixed
	}
	return true
}

// use reduces an expression that is about to be evaluated. A custom node's children have slots of their own.
func (s *search) use(x ir.Expr, t *path) ir.Expr {
	if x = t.facts.reduce(x); len(callbacks(x)) > 0 {
		t.facts.forgetSlots()
		maps.Copy(t.facts, s.fixed)
	}
	return x
}

func (s *search) branch(b *Block, t path) ([]ir.Stmt, bool) {
	condition := s.use(b.If, &t)
	to := map[bool]*Block{true: b.Yes, false: b.No}
	if passes, known := t.facts.answer(condition); known {
		t.stmts = append(slices.Clip(t.stmts), t.facts.notesOf(condition)...)
		return s.follow(to[passes], t)
	}
	if f, _ := condition.(ir.Apply); f.Func == ir.Auditing { // an audit takes no routes
		return s.follow(b.No, t)
	}
	likely := s.likely(t.facts.reduce(ir.WithoutNotes(condition)), b, t.facts)
	for _, passes := range []bool{likely, !likely} {
		exit := s.exit(to[!passes], t, t.facts.assuming(condition, !passes))
		if exit == nil {
			continue
		}
		if exit.If = condition; passes {
			exit.If = ir.Negate(condition)
		}
		on := t
		on.facts = t.facts.assuming(condition, passes)
		on.add(exit)
		if route, stays := s.follow(to[passes], on); stays {
			return route, true
		}
	}
	return nil, false
}

// likely guesses a condition for an agent that stays: what runs beside the place goes on running,
// no leaf returns an error, and the tick takes the shortest way to the place.
func (s *search) likely(condition ir.Expr, b *Block, known facts) bool {
	switch x := condition.(type) {
	case ir.Within:
		return true
	case ir.Apply:
		if x.Func == Raised {
			return false
		}
	case ir.Binary:
		if x.X == ir.Expr(s.Status) && x.Y == ir.Expr(ir.StatusConst(bt.Running)) {
			return x.Op == ir.Equal
		}
		if x.X == ir.Expr(ir.Now) {
			return x.Op == ir.Less
		}
	}
	return s.nearness(pastKnown(b.Yes, known)) <= s.nearness(pastKnown(b.No, known))
}

func (s *search) nearness(b *Block) int { return cmp.Or(s.distance[b], math.MaxInt) }

// exit returns the way off a path to a block, or nil if that needs a local whose value is not known.
func (s *search) exit(to *Block, t path, known facts) *Exit {
	exit, needed := &Exit{fn: t.fn, block: to}, variables{}
	for _, call := range t.callers {
		maps.Copy(needed, call.block.Yes.live)
	}
	delete(needed, s.Status)
	maps.Copy(needed, to.live)
	for _, v := range needed.sorted() {
		switch x := known.reduce(v); {
		case v == s.Status:
			exit.Status = x
		case isConst(x), v.Type == ir.DataType:
			exit.Locals = append(exit.Locals, ir.Set{Dst: v, X: x})
		default:
			return nil
		}
	}
	return exit
}

// batch goes on after a batch leaf, with each answer in turn.
func (s *search) batch(call *Batch, after *Block, t path) ([]ir.Stmt, bool) {
	exit := s.exit(after, t, t.facts)
	// A leg's locals end with it.
	if call.Entry == nil || call.Dst != nil || exit == nil || readsLocals(call.Eval) ||
		slices.ContainsFunc(exit.Locals, func(set ir.Set) bool { return !isConst(set.X) }) {
		return nil, false
	}
	exit.batch, exit.Status = call, nil
	knowing := func(answer uint8) facts {
		known := maps.Clone(t.facts)
		known[s.Status] = exactly(int64(answer))
		return known
	}
	answers := []uint8{0}
	switch call.As {
	case ir.StatusType:
		answers = []uint8{uint8(bt.Running), uint8(bt.Success), uint8(bt.Failure)}
	case ir.BoolType:
		if answers = []uint8{0, 1}; s.nearness(pastKnown(after, knowing(1))) < s.nearness(pastKnown(after, knowing(0))) {
			answers = []uint8{1, 0}
		}
	}
	for _, answer := range answers {
		on := t
		on.facts = knowing(answer)
		on.add(wait{exit: exit, want: answer})
		if route, stays := s.follow(after, on); stays {
			return route, true
		}
	}
	return nil, false
}

// pastKnown returns the first block from b on that does more than a test whose answer is known.
func pastKnown(b *Block, known facts) *Block {
	for len(b.Stmts) == 0 {
		passes, ok := known.answer(b.If)
		if !ok {
			break
		}
		if passes {
			b = b.Yes
		} else {
			b = b.No
		}
	}
	return b
}
