package lower

import (
	"slices"

	"github.com/btgen/btgen/dsl/ir"
	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
)

// selector is a Select being lowered.
type selector struct {
	*node
	out  map[*node]bit
	outs []*ir.Var
	// stopRunning stops the running branch. Status is Failure before it, and Running after it if the branch holds.
	stopRunning []ir.Stmt
	held        *ir.Var
}

func selectNode(n *node) {
	n.inherit()
	n.results |= oneOf(bt.Failure)
	n.followChildren()
	s := &selector{node: n, out: map[*node]bit{}}
	s.assignOutBits()
	n.windDownChild(func(branch *node) []ir.Stmt {
		if !branch.may(bt.Failure) {
			return nil
		}
		return when(is(bt.Failure), n.restHere(), putOut(branch, s.out[branch]), set(status, running))
	})
	s.planStop()

	var allIn []ir.Stmt
	for _, out := range s.outs {
		allIn = append(allIn, set(out, number(0))...)
	}
	var steps chain
	steps.add(true, set(status, failure))
	if s.held != nil {
		steps.add(true, set(s.held, no))
	}
	for k := range n.children {
		steps.add(false, s.branch(k))
	}
	n.tick = block(when(n.starting(), allIn), steps.while(bt.Failure), s.recheckOut())
}

// assignOutBits gives a bit to each branch that can fail, if the Select can outlast that tick.
func (s *selector) assignOutBits() {
	mayBeOut := func(branch *node) bool { return s.runs() && branch.may(bt.Failure) }
	if !slices.ContainsFunc(s.children, mayBeOut) {
		return
	}
	for k, branch := range s.children {
		if k%8 == 0 {
			s.outs = append(s.outs, s.slot(ir.Var{Name: "out", Type: ir.ByteType}))
		}
		if mayBeOut(branch) {
			s.out[branch] = bit{s.outs[k/8], 1 << (k % 8)}
			branch.row().Flags |= shape.MayBeOut
		}
	}
	s.keepIn(shape.Piece{Name: "out", Type: shape.Branches}, s.outs...)
}

// putOut puts a branch that has just failed out, if its when still passes.
func putOut(branch *node, out bit) []ir.Stmt {
	if out.slot == nil {
		return nil
	}
	return branch.askWhen(out.set(), nil)
}

func (s *selector) planStop() {
	leave := set(s.at, nowhere)
	if never(s.holds) {
		s.stopRunning = block(do(s.proc("cancel", false, s.cancel)), leave)
		return
	}
	s.markRepeats() // a branch that ends as it winds down may start again at once
	s.held = s.local("held", ir.BoolType)
	windDown := s.forRunningChild(func(branch *node) []ir.Stmt { return only(!never(branch.holds), branch.windDown) })
	s.stopRunning = block(
		do(s.proc("stop", true, set(status, failure), stop(s.holds, windDown, s.cancel, bt.Failure))),
		ifElse(is(bt.Running), set(s.held, yes), block(leave, set(status, failure))),
	)
}

// stopping returns the span of those branches that take any code to stop, and whether one may hold.
func stopping(branches []*node) (s span, mayHold bool) {
	for _, branch := range branches {
		if len(branch.cancel) > 0 || !never(branch.holds) {
			s = s.join(branch.span)
		}
		mayHold = mayHold || !never(branch.holds)
	}
	return s, mayHold
}

// branch is the step for one branch. It leaves status Failure to go on down.
func (s *selector) branch(k int) []ir.Stmt {
	branch := s.children[k]
	out := s.out[branch]
	own, _ := stopping(s.children[k : k+1])
	below, mayHold := stopping(s.children[k+1:])
	wanted := block(
		when(below.has(s.at), s.stopRunning),
		when(or(boolean(!mayHold), is(bt.Failure)),
			branch.tick,
			when(branch.returned(bt.Failure), only(s.runs(), set(s.at, nowhere)), putOut(branch, out)),
		),
	)
	code := when(not(out.isSet()), wanted)
	if branch.When == nil {
		return code
	}
	unwanted := block(out.clear(), when(own.has(s.at), s.stopRunning))
	return block(branch.title(branch.When.Text), branch.askWhen(code, unwanted))
}

// recheckOut asks the when of each out branch below the one that runs on.
func (s *selector) recheckOut() []ir.Stmt {
	var code []ir.Stmt
	var above span
	for _, branch := range s.children {
		if out := s.out[branch]; branch.When != nil {
			code = append(code, when(and(out.isSet(), above.has(s.at)), branch.askWhen(nil, out.clear()))...)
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
	if due = and(is(bt.Running), due); s.held != nil {
		due = and(not(s.held), due)
	}
	recheck := s.proc("recheck", false, code)
	recheck.Rare = true
	return when(due, do(recheck))
}
