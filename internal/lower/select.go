package lower

import (
	"slices"

	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
)

// selector is a Select or a Switch being lowered.
type selector struct {
	*node
	outs   []*ir.Var
	outFor map[*node]*ir.Var // for a branch whose when has a variable, the value that it failed with
	open   *ir.Var           // of a Switch: no branch has been ticked yet
	// cancelRunning cancels the running branch, even if it holds.
	cancelRunning []ir.Stmt
	// stopRunning stops the running branch. Status is Failure before it, and Running after it if the branch holds.
	stopRunning []ir.Stmt
	held        *ir.Var
	// stopFrom has, for each branch, where it takes any code to stop that one or a later one. lastHolding is the last that may hold, or -1.
	stopFrom    []span
	lastHolding int
	// waits says that the Select is winding down and has no branch left that runs. It is nil if that cannot be.
	waits *ir.Var
}

func selectNode(n *node) {
	s := &selector{node: n, outFor: map[*node]*ir.Var{}}
	s.assignOutBits()
	s.follow()
	var wait []ir.Stmt
	if slices.ContainsFunc(n.children, func(branch *node) bool { return branch.runs() && branch.may(bt.Failure) }) {
		s.waits = n.local("waits", ir.BoolType)
		wait = when(s.waits, n.titled(n.Name+" winds down", n.restHere()))
	}
	var allIn []ir.Stmt
	for _, out := range s.outs {
		allIn = append(allIn, set(out, number(0))...)
	}
	n.tick = block(when(n.starting(), allIn), s.goDown(), wait, s.recheckOut())
}

func switchNode(n *node) {
	s := &selector{node: n, open: n.local("open", ir.BoolType)}
	s.follow()
	n.tick = block(set(s.open, yes), s.goDown())
}

func (s *selector) follow() {
	s.inherit()
	s.results |= oneOf(bt.Failure)
	for _, branch := range s.children {
		branch.endBinding(s.outFor[branch])
	}
	s.followChildren()
}

// goDown goes through the branches until one settles the tick.
func (s *selector) goDown() []ir.Stmt {
	s.planStop()
	var steps chain
	steps.add(true, set(status, failure))
	if s.held != nil {
		steps.add(true, set(s.held, no))
	}
	for k := range s.children {
		if s.open != nil {
			steps.add(false, when(s.open, s.branch(k)))
		} else {
			steps.add(false, s.branch(k))
		}
	}
	if s.waits == nil {
		return steps.while(bt.Failure)
	}
	steps.add(false, s.waitIfWindingDown())
	return block(set(s.waits, no), steps.while(bt.Failure))
}

func (s *selector) waitIfWindingDown() []ir.Stmt {
	return only(s.waits != nil, when(windingDown, set(s.waits, yes), set(status, running)))
}

// assignOutBits gives a bit to each branch that can fail, if the Select can outlast that tick.
func (s *selector) assignOutBits() {
	mayBeOut := func(branch *node) bool {
		return s.runs() && branch.may(bt.Failure) && (branch.When == nil || branch.When.Signal == "")
	}
	if !slices.ContainsFunc(s.children, mayBeOut) {
		return
	}
	slot := s.slot
	if slices.ContainsFunc(s.children, (*node).letInBySignal) { // which does not ask whether the Select runs
		slot = s.ownSlot
	}
	for k, branch := range s.children {
		if k%8 == 0 {
			s.outs = append(s.outs, slot(ir.Var{Name: "out", Type: ir.ByteType}))
		}
		if mayBeOut(branch) {
			branch.out = bit{s.outs[k/8], 1 << (k % 8)}
			branch.row().Flags |= shape.MayBeOut
		}
		if mayBeOut(branch) && branch.bound != nil {
			piece := shape.Piece{Name: shape.OutForPiece, Type: shape.Value, Life: shape.ForParentRun}
			s.outFor[branch] = branch.keep(piece, ir.Var{Name: "outFor", Type: ir.DataType, Of: branch.bound.Of})
			s.owned, s.mustClear[s.outFor[branch]] = append(s.owned, s.outFor[branch]), true
		}
	}
	s.keepIn(shape.Piece{Name: "out", Type: shape.Branches}, s.outs...)
}

// putOut puts a branch that has just failed out, if its when still passes, and with the same value.
func (s *selector) putOut(branch *node) []ir.Stmt {
	out := branch.out
	if out.slot == nil { // nothing depends on the answer, unless that is remembered
		if s.open != nil || branch.recalled == nil || branch.When.Signal != "" {
			return nil
		}
		return branch.askWhen(nil, nil)
	}
	return block(branch.askWhen(when(branch.foundAgain(s.outFor[branch]), out.set()), nil), when(not(out.isSet()), s.forget(branch)))
}

// forget lets go of the value that a branch has failed with, when it is not out.
func (s *selector) forget(branch *node) []ir.Stmt {
	slot := s.outFor[branch]
	return only(slot != nil && !slot.Of.Plain, set(slot, ir.Zero{}))
}

func (s *selector) letIn(branch *node) []ir.Stmt {
	if forget := s.forget(branch); len(forget) > 0 {
		return when(branch.out.isSet(), branch.out.clear(), forget)
	}
	return branch.out.clear()
}

// backIn lets an out branch in whose when has just passed with another value than it failed with.
func (s *selector) backIn(branch *node) []ir.Stmt {
	return when(and(branch.out.isSet(), not(branch.foundAgain(s.outFor[branch]))), s.letIn(branch))
}

func (s *selector) planStop() {
	s.stopFrom, s.lastHolding = make([]span, len(s.children)+1), -1
	for k, branch := range slices.Backward(s.children) {
		if s.stopFrom[k] = s.stopFrom[k+1].join(branch.stopping()); !never(branch.holds) {
			s.lastHolding = max(s.lastHolding, k)
		}
	}
	leave := set(s.at, nowhere)
	s.cancelRunning = leave
	if len(s.cancel) > 0 {
		s.cancel = do(s.proc("cancel", false, s.cancel, leave))
		s.cancelRunning = s.cancel
	}
	if never(s.holds) {
		s.stopRunning = s.cancelRunning
		return
	}
	s.markRepeats() // a branch that ends as it winds down may start again at once
	s.held = s.local("held", ir.BoolType)
	windDown := s.forChildAt((*node).holding, func(branch *node) []ir.Stmt {
		return only(!never(branch.holds), branch.windDown(), when(not(is(bt.Running)), s.forget(branch)))
	})
	s.stopRunning = block(
		do(s.proc("stop", true, set(status, failure), s.stop(s.holds, windDown, s.cancel, bt.Failure), when(not(is(bt.Running)), leave))),
		ifElse(is(bt.Running), set(s.held, yes), set(status, failure)),
	)
}

// branch is the step for one branch. It leaves status Failure to go on down.
func (s *selector) branch(k int) []ir.Stmt {
	branch := s.children[k]
	turn := block(
		branch.tick,
		only(s.open != nil, set(s.open, no)),
		when(branch.returned(bt.Failure), only(s.runs(), set(s.at, nowhere)), s.putOut(branch), only(branch.runs(), s.waitIfWindingDown())),
	)
	unwanted := s.local("unwanted", ir.BoolType)
	return block(
		set(unwanted, no),
		s.ifChosen(branch, turn, func(choose []ir.Stmt) []ir.Stmt { return s.consider(k, choose, set(unwanted, yes)) }),
		when(unwanted, s.letIn(branch), when(branch.stopping().has(s.at), s.stopRunning)),
	)
}

// consider asks the when of a branch. If that passes, it stops what runs below, and runs choose if it is then the branch's turn.
func (s *selector) consider(k int, choose, unwanted []ir.Stmt) []ir.Stmt {
	branch := s.children[k]
	out := branch.out
	below, mayHold := s.stopFrom[k+1], k < s.lastHolding
	makeWay := s.stopRunning
	if branch.When != nil && branch.When.Force {
		makeWay, mayHold = s.cancelRunning, false
	}
	wanted := block(
		when(below.has(s.at), makeWay),
		when(and(or(boolean(!mayHold), is(bt.Failure)), or(boolean(below.empty()), branch.signaled())), branch.bind(), choose),
	)
	code := block(s.backIn(branch), when(not(out.isSet()), wanted))
	if branch.When == nil {
		return code
	}
	if branch.bound == nil || !branch.runs() {
		return block(branch.title(branch.When.Text), branch.askWhen(code, unwanted))
	}
	passes := s.local("passes", ir.BoolType)
	ask := func() []ir.Stmt { return branch.askWhen(set(passes, yes), set(passes, no)) }
	return block(
		branch.title(branch.When.Text),
		ask(),
		when(and(passes, and(branch.running(), not(branch.foundAgain(branch.bound)))), s.stopRunning, when(is(bt.Failure), ask())),
		when(is(bt.Failure), ifElse(passes, code, unwanted)),
	)
}

// recheckOut asks the when of each out branch below the one that runs on.
func (s *selector) recheckOut() []ir.Stmt {
	var code []ir.Stmt
	var above span
	for _, branch := range s.children {
		if out := branch.out; branch.When != nil {
			code = append(code, when(and(out.isSet(), above.has(s.at)), branch.askWhen(s.backIn(branch), s.letIn(branch)))...)
		}
		above = above.join(branch.span)
	}
	if len(code) == 0 {
		return nil
	}
	due := no
	for _, out := range s.outs {
		due = or(due, binary(out, ir.NotEqual, number(0)))
	}
	if due = and(is(bt.Running), and(due, not(windingDown))); s.held != nil {
		due = and(not(s.held), due)
	}
	recheck := s.proc("recheck", false, code)
	recheck.Rare, s.standIns[recheck] = true, code
	return when(due, do(recheck))
}
