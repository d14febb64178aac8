package flow

import (
	"maps"
	"slices"

	"github.com/btgen/btgen/dsl/ir"
	"github.com/btgen/btgen/runtime/bt"
)

const (
	// A tree with more places gets no shortcuts. They would be most of its code, and few agents would share each.
	maxShortcuts = 256
	// These bound the size of one shortcut, and the search for it. A detour is into nodes that do not hold the place.
	maxShortcutSize, maxSearch, maxDetour = 80, 4000, 3
)

// GiveUp ends a shortcut, and leaves the agent to the whole tree. See bt.Shortcut.
type GiveUp struct {
	ir.Stmt
	Heard  string
	Status ir.Expr // nil unless a task was heard last
}

// Shortcuts returns, by place, the code of a tick that leaves an agent's state as it was, if there is such a tick.
// Wherever an agent turns off that way, the code gives up.
func Shortcuts(program *ir.Program) map[int][]ir.Stmt {
	var places []int
	for id, n := range program.Shape.Nodes {
		if n.Flags&(bt.Rests|bt.Gap) == bt.Rests && n.At == program.At.Slot {
			places = append(places, id)
		}
	}
	if len(places) > maxShortcuts || program.Shape.Wide {
		return nil
	}
	shortcuts := map[int][]ir.Stmt{}
	for _, place := range places {
		if code, stays := newSearch(program, place).shortcut(); stays {
			shortcuts[place] = code
		}
	}
	return shortcuts
}

// search runs a tick for one place, both ways at each test that it cannot decide.
type search struct {
	*ir.Program
	place int
	above map[int]bool // the place and the nodes that hold it
	steps int
}

func newSearch(program *ir.Program, place int) *search {
	s := &search{Program: program, place: place, above: map[int]bool{}}
	for id := place; id != 0; id = program.Shape.Nodes[id].Parent {
		s.above[id] = true
	}
	return s
}

// trail is what has happened on one way through the tick.
type trail struct {
	facts  facts
	tests  map[ir.Expr]bool // how those of the state came out
	heard  string
	counts []count
}

type count struct {
	node   int
	status int64
}

// agenda is the statements that are left to run.
type agenda struct {
	block  []ir.Stmt
	detour int
	next   *agenda
}

func (t *agenda) after(block ...ir.Stmt) *agenda { return &agenda{block, t.detour, t} }

// way goes on along a trail. It returns the code, and whether any agent can get to its end.
type way func(trail) (code []ir.Stmt, stays bool)

func (s *search) shortcut() (code []ir.Stmt, stays bool) {
	// Branches are seldom out, so one test of all their flags stands for a test at each.
	known := facts{s.At: {number: int64(s.place)}}
	var flags ir.Expr
	for _, n := range s.Shape.Nodes {
		for _, v := range n.Vars {
			slot := s.Slots[v.Slot]
			if _, seen := known[slot]; seen || v.Role != bt.OutVar || !s.above[n.Parent] {
				continue
			}
			if known[slot] = (value{}); flags == nil {
				flags = slot
			} else {
				flags = ir.Binary{X: flags, Op: ir.BitOr, Y: slot}
			}
		}
	}
	// Nothing has read the state yet when the tick notes the time, so that may be done twice.
	body, clock := s.Tick.Body, []ir.Stmt(nil)
	if set, ok := body[0].(ir.Set); ok && set.X == ir.Expr(ir.Now) {
		clock, body = body[:1], body[1:]
	}
	code, stays = s.run(&agenda{block: body}, trail{facts: known, tests: map[ir.Expr]bool{}})
	if flags != nil {
		code = unless(ir.Binary{X: flags, Op: ir.NotEqual, Y: ir.Const{Type: ir.ByteType}}, GiveUp{}, code)
	}
	return slices.Concat(clock, code), stays && size(code) <= maxShortcutSize
}

func (s *search) run(rest *agenda, t trail) (code []ir.Stmt, stays bool) {
	for rest != nil && len(rest.block) == 0 {
		rest = rest.next
	}
	if s.steps++; s.steps > maxSearch {
		return nil, false
	}
	if rest == nil {
		return s.end(t)
	}
	stmt := rest.block[0]
	rest = &agenda{rest.block[1:], rest.detour, rest.next}
	then := func(block ...ir.Stmt) way {
		return func(t trail) ([]ir.Stmt, bool) { return s.run(rest.after(block...), t) }
	}
	switch stmt := stmt.(type) {
	case ir.Comment:
		return s.run(rest, t)
	case ir.Count:
		status := t.facts.of(s.Status)
		t.counts = slices.DeleteFunc(slices.Clone(t.counts), func(c count) bool { return c.node == stmt.Node })
		t.counts = append(t.counts, count{stmt.Node, status.number})
		return s.run(rest, t)
	case ir.Do:
		inside := rest.after(stmt.Proc.Body...)
		if inside.detour += bt.Bit(!s.above[stmt.Proc.Node]); stmt.Proc.Verb == s.Tick.Verb && inside.detour <= maxDetour {
			return s.run(inside, t)
		}
	case ir.Switch:
		if len(stmt.Cases) == 0 {
			return then(stmt.Default...)(t)
		}
		return s.test(stmt.Cases[0].If, t, then(stmt.Cases[0].Body...), then(ir.Switch{Cases: stmt.Cases[1:], Default: stmt.Default}))
	case ir.Steps:
		if len(stmt.Steps) > 1 {
			later := ir.Case{If: ir.Binary{X: s.Status, Op: ir.Equal, Y: stmt.While}, Body: []ir.Stmt{ir.Steps{While: stmt.While, Steps: stmt.Steps[1:]}}}
			rest = rest.after(ir.Switch{Cases: []ir.Case{later}})
		}
		return then(stmt.Steps[0]...)(t)
	case ir.Loop:
		return s.test(stmt.While, t, then(append(slices.Clone(stmt.Body), stmt)...), then())
	case ir.Run:
		if isAct(stmt) {
			t.heard += string(heardAct)
			code, stays = s.run(rest, t)
			return append([]ir.Stmt{stmt}, code...), stays
		}
	case ir.Set:
		return s.set(stmt, t, then)
	}
	return nil, false
}

func (s *search) set(stmt ir.Set, t trail, then func(...ir.Stmt) way) (code []ir.Stmt, stays bool) {
	dst, whole := stmt.Dst.(*ir.Var)
	if !whole {
		return nil, false
	}
	to := func(x ir.Expr) way { return then(ir.Set{Dst: dst, X: x}) }
	_, known := t.facts.valueOf(stmt.X)
	switch apply, _ := stmt.X.(ir.Apply); {
	case known:
		if needless := t.facts.assign(dst, stmt.X); needless || !isSlot(dst) {
			return then()(t)
		}
	case dst.Type == ir.BoolType:
		return s.test(stmt.X, t, to(ir.Bool(true)), to(ir.Bool(false)))
	case apply.Func == ir.StatusOf:
		return s.test(apply.Args[0], t, to(ir.StatusConst(bt.Success)), to(ir.StatusConst(bt.Failure)))
	case isTask(stmt):
		stmt.X, t.heard = t.facts.settleTask(stmt.X), t.heard+string(heardTask)
		code, stays = to(ir.StatusConst(bt.Running))(t)
		ended := ir.Binary{X: dst, Op: ir.NotEqual, Y: ir.StatusConst(bt.Running)}
		return append([]ir.Stmt{stmt}, unless(ended, GiveUp{Heard: t.heard, Status: dst}, code)...), stays
	}
	return nil, false
}

// settleTask decides what is known of the bt.Task that a call is given.
func (f facts) settleTask(x ir.Expr) ir.Expr {
	switch x := x.(type) {
	case ir.Eval:
		if x.Extra != nil {
			x.Extra = f.settleTask(x.Extra)
		}
		return x
	case ir.Apply:
		x.Args = slices.Clone(x.Args)
		for k, arg := range x.Args {
			x.Args[k] = f.settleTask(arg)
		}
		return x
	case ir.Not, ir.Within:
		return f.decide(x)
	}
	return x
}

// test takes a condition apart, down to the user's questions and to tests of the state.
func (s *search) test(condition ir.Expr, t trail, yes, no way) (code []ir.Stmt, stays bool) {
	if isQuestion(condition) {
		return t.fork(condition, yes, no)
	}
	switch x := condition.(type) {
	case ir.Not:
		return s.test(x.X, t, no, yes)
	case ir.Test:
		if !pure(x.X) {
			return nil, false
		}
		return s.test(x.X, t, yes, no)
	case ir.Binary:
		second := func(t trail) ([]ir.Stmt, bool) { return s.test(x.Y, t, yes, no) }
		if x.Op == ir.And {
			return s.test(x.X, t, second, no)
		}
		if x.Op == ir.Or {
			return s.test(x.X, t, yes, second)
		}
	}
	switch condition = t.facts.decide(condition); {
	case condition == ir.Bool(true):
		return yes(t)
	case condition == ir.Bool(false):
		return no(t)
	case !pure(condition) || readsLocals(condition):
		return nil, false
	}
	if passed, tested := t.tests[condition]; tested {
		return s.test(ir.Bool(passed), t, yes, no)
	}
	return t.fork(condition, yes, no)
}

// fork follows both ways of a condition, and gives up on one that leads nowhere or makes the code too long.
func (t trail) fork(condition ir.Expr, yes, no way) ([]ir.Stmt, bool) {
	passed, failed := t, t
	if isQuestion(condition) {
		passed.facts, passed.heard, failed.heard = maps.Clone(t.facts), t.heard+string(heardYes), t.heard+string(heardNo)
	} else {
		passed, failed = t.assuming(condition, true), t.assuming(condition, false)
	}
	ifSo, staysIfSo := yes(passed)
	ifNot, staysIfNot := no(failed)
	if staysIfSo && staysIfNot && size(ifSo)+size(ifNot) < maxShortcutSize/2 {
		return []ir.Stmt{ir.Switch{Cases: []ir.Case{{If: condition, Body: ifSo}}, Default: ifNot}}, true
	}
	if staysIfSo && (!staysIfNot || size(ifSo) < size(ifNot)) {
		return unless(ir.Negate(condition), failed.giveUp(), ifSo), true
	}
	return unless(condition, passed.giveUp(), ifNot), staysIfNot
}

func (t trail) assuming(condition ir.Expr, passed bool) trail {
	t.facts, t.tests = t.facts.assuming(condition, passed), maps.Clone(t.tests)
	t.tests[condition] = passed
	return t
}

func (t trail) giveUp() GiveUp {
	if n := len(t.heard); n > 0 && t.heard[n-1] == heardTask {
		return GiveUp{Heard: t.heard, Status: ir.StatusConst(bt.Running)}
	}
	return GiveUp{Heard: t.heard}
}

// end finishes a trail. The runtime counts the place and the nodes above it as running, and the code counts any others.
func (s *search) end(t trail) (code []ir.Stmt, stays bool) {
	uncounted := maps.Clone(s.above)
	maps.DeleteFunc(uncounted, func(id int, _ bool) bool { return s.Shape.Nodes[id].Flags&bt.Implicit != 0 })
	for _, c := range t.counts {
		if !s.above[c.node] {
			code = append(code, Tally{Node: c.node, Status: ir.StatusConst(bt.Status(c.status))})
		} else if c.status == int64(bt.Running) {
			delete(uncounted, c.node)
		}
	}
	if len(code) > 0 {
		code = []ir.Stmt{ir.Switch{Cases: []ir.Case{{If: ir.Apply{Func: Counting}, Body: code}}}}
	}
	return code, len(uncounted) == 0
}

// Tally is an ir.Count of a status that is known.
type Tally struct {
	ir.Stmt
	Node   int
	Status ir.Const
}

// unless returns code that gives up if a condition passes. Several in a row become one Switch.
func unless(condition ir.Expr, giveUp GiveUp, code []ir.Stmt) []ir.Stmt {
	cases := []ir.Case{{If: condition, Body: []ir.Stmt{giveUp}}}
	if len(code) > 0 {
		if next, ok := code[0].(ir.Switch); ok && len(next.Default) == 0 && len(next.Cases[0].Body) == 1 {
			if _, givesUp := next.Cases[0].Body[0].(GiveUp); givesUp {
				cases, code = append(cases, next.Cases...), code[1:]
			}
		}
	}
	return append([]ir.Stmt{ir.Switch{Cases: cases}}, code...)
}

func size(code []ir.Stmt) (n int) {
	ir.Walk(code, func(ir.Stmt) { n++ })
	return n
}
