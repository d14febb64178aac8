package lower

import (
	"hash/crc32"
	"strconv"
	"strings"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
)

// This file lowers on: and every:.

// remembering is what the nodes of a tree share of signals and answers.
type remembering struct {
	signals map[dsl.Signal]bit
	readers map[*dsl.Variable][]*answer // of the whens that mention each
}

func newRemembering() remembering {
	return remembering{signals: map[dsl.Signal]bit{}, readers: map[*dsl.Variable][]*answer{}}
}

// answer is the last answer of some conditions, or of a task, for which "no" means running. nil remembers nothing.
type answer struct {
	*dsl.Memory
	no, yes bit
	told    bit     // an audit has reported it
	doubted bit     // and no signal has come since
	staleAt *ir.Var // nil without every:
	value   *ir.Var // of a when's variable

	ask, audit []ir.Stmt
}

func (n *node) newAnswer(memory *dsl.Memory, life shape.Life, audited bool) *answer {
	a := &answer{Memory: memory}
	if audited && memory.Every == nil {
		a.no = n.flags(4)
		a.told, a.doubted = bit{a.no.slot, a.no.mask << 2}, bit{a.no.slot, a.no.mask << 3}
	} else {
		a.no = n.flags(2)
	}
	a.yes = bit{a.no.slot, a.no.mask << 1}

	slots, slot := []*ir.Var{a.no.slot}, n.slot
	if life == shape.Lasting {
		slot = n.ownSlot
	}
	if memory.Every != nil {
		a.staleAt = slot(ir.Var{Name: "askAt", Type: ir.TimeType})
		slots = append(slots, a.staleAt)
	}
	piece := shape.Piece{Name: "answer", Type: shape.Answer, Life: life, Mask: uint8(a.either().mask | a.told.mask | a.doubted.mask), Key: digest(memory.Text)}
	for _, signal := range memory.On {
		piece.On = append(piece.On, string(signal))
	}
	n.keepIn(piece, slots...)
	return a
}

// digest tells a question from an edited one, since the names in a snapshot are cut short. Layout is no edit.
func digest(text string) string {
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(strings.NewReplacer(" ", "", ",", "").Replace(text)))), 36)
}

func (a *answer) either() bit { return bit{a.no.slot, a.no.mask | a.yes.mask} }

func (a *answer) forget() []ir.Stmt {
	if a == nil {
		return nil
	}
	return bit{a.no.slot, a.either().mask | a.told.mask}.clear()
}

// stands tests whether the answer is to be used. A yes is only while yesStands.
func (a *answer) stands(yesStands ir.Expr) ir.Expr {
	known := or(a.no.isSet(), and(a.yes.isSet(), yesStands))
	if a.staleAt == nil {
		return known
	}
	return and(known, binary(ir.Now, ir.Less, a.staleAt))
}

// renew returns what is done before each asking.
func (n *node) renew(a *answer) start {
	forget := start{code: a.forget()}
	if a.Every == nil {
		return forget
	}
	return forget.and(n.amount(a.Every, ir.DurationType, func(length ir.Expr) []ir.Stmt {
		return set(a.staleAt, apply(ir.After, ir.Now, length))
	}))
}

// answerOf asks conditions, and runs the code for their answer. After an error it runs neither.
func (n *node) answerOf(c *dsl.Condition, passes, fails []ir.Stmt) []ir.Stmt {
	sound := yes
	if fallible(c) {
		sound = n.temporary("noError", ir.BoolType)
	}
	before, x := n.formula(c, sound, only(fallible(c), set(sound, no)))
	return block(only(fallible(c), set(sound, yes)), before, when(sound, ifElse(x, passes, fails)))
}

// question writes how conditions are asked for an answer, and how an audit asks them again. blamed is as in ir.Eval.
func (n *node) question(a *answer, c *dsl.Condition, blamed int) {
	var keep []ir.Stmt
	same := yes
	if a.value != nil {
		keep, same = set(a.value, n.found), n.foundAgain(a.value)
	}
	ask := n.proc("ask", false, n.renew(a).always(n.answerOf(c, block(a.yes.set(), keep), a.no.set())))
	ask.Rare, a.ask = true, do(ask)
	if a.told.slot == nil {
		return
	}
	defer n.unnoted()()
	missed := block(bit{a.no.slot, a.told.mask | a.doubted.mask}.set(), run(apply(ir.Missed, ir.TheRun, place(blamed), ir.TheAgent, a.no.slot, number(a.doubted.mask))))
	mute := func(on bool) []ir.Stmt { return run(apply(ir.Mute, ir.TheRun, boolean(on))) }
	audit := n.proc("audit", false, when(not(a.told.isSet()),
		mute(true),
		n.answerOf(c, when(or(a.no.isSet(), not(same)), missed), when(a.yes.isSet(), missed)),
		mute(false),
	))
	audit.Rare, audit.Alone, n.Audits = true, true, true
	a.audit = when(apply(ir.Auditing, ir.TheRun), do(audit))
}

// recall asks the conditions unless their answer stands. After it the bit yes says whether they pass.
func (a *answer) recall(yesStands ir.Expr) []ir.Stmt {
	return ifElse(a.stands(yesStands), a.audit, a.ask)
}

// rememberCond returns the answer of a node's own conditions, which lasts no longer than its run.
func (n *node) rememberCond() *answer {
	if n.Memory == nil {
		return nil
	}
	a := n.newAnswer(n.Memory, shape.ForRun, true)
	n.question(a, n.Cond, n.id)
	return a
}

// askOrRecall is ask for the node's own conditions. Without any it passes.
func (n *node) askOrRecall(a *answer, yesStands ir.Expr, passes, fails []ir.Stmt) []ir.Stmt {
	switch {
	case n.Cond == nil:
		return passes
	case a == nil:
		return n.ask(n.Cond, passes, fails)
	}
	return block(a.recall(yesStands), ifElse(noted(n.ownRecalled, a.yes.isSet()), passes, fails))
}

// remember makes a task remember that it is running, and returns what wraps a call that may then be left out.
// A task that is interrupted is always called.
func (t *userTask) remember(interrupted ir.Expr) func(call []ir.Stmt) []ir.Stmt {
	if t.Memory == nil || t.isJob() {
		return func(call []ir.Stmt) []ir.Stmt { return call }
	}
	a, goOn := t.newAnswer(t.Memory, shape.ForRun, false), block(t.rest, set(status, running))
	t.start, t.beforeCall, t.rest = t.start.then(a.forget()), t.renew(a), block(t.rest, a.no.set())
	return func(call []ir.Stmt) []ir.Stmt {
		return ifElse(and(not(interrupted), t.decision(shape.Skips, a.stands(no))), goOn, call)
	}
}

// rememberWhen gives a branch the answer of its when, which it forgets when it ends.
func (n *node) rememberWhen() {
	if n.When.Memory == nil {
		return
	}
	a, asked := n.newAnswer(n.When.Memory, shape.Lasting, true), withoutCooldown(n.When.Cond)
	if n.recalled = a; n.found != nil {
		a.value = n.keep(shape.Piece{Name: shape.FoundPiece, Type: shape.Value, Life: shape.ForParentRun}, ir.Var{Type: ir.DataType, Of: n.found.Of})
		n.above.owned, n.mustClear[a.value] = append(n.above.owned, a.value), true
	}
	leave := n.enterWhen()
	n.question(a, asked, -n.id)
	leave()
	n.noteReads(a, asked)

	end := hook{code: a.forget()}
	if n.runs() {
		end = n.hookAt(n.flags(1), shape.ForgetHook, end.code)
	}
	n.tick = block(when(n.starting(), end.set()), n.tick)
	n.atEnd(end.run(), end.run())
}

// recallWhen is whenPasses for a when that is remembered.
func (n *node) recallWhen(allowed ir.Expr) ([]ir.Stmt, ir.Expr) {
	a := n.recalled
	before := when(allowed, a.recall(or(n.running(), n.out.isSet())))
	if a.value != nil {
		before = block(before, set(n.found, a.value))
	}
	return before, and(ir.WithoutNotes(allowed), noted(n.whenRecalled, a.yes.isSet()))
}

// noteReads notes the variables that the conditions of a when mention, but for its own.
func (n *node) noteReads(a *answer, c *dsl.Condition) {
	var note func(op *dsl.Operand)
	note = func(op *dsl.Operand) {
		if op == nil {
			return
		}
		for _, v := range op.Reads {
			if readers := n.readers[v]; v != n.When.Var && (len(readers) == 0 || readers[len(readers)-1] != a) {
				n.readers[v] = append(readers, a)
			}
		}
		for _, step := range op.Steps {
			note(step.If)
			note(step.Value)
		}
	}
	if c != nil {
		note(c.Operand)
		n.noteReads(a, c.X)
		n.noteReads(a, c.Y)
	}
}

// forgetReaders follows the setting of a variable, which may be nil.
func (l *lowering) forgetReaders(v *dsl.Variable) (code []ir.Stmt) {
	for _, a := range l.readers[v] {
		code = append(code, a.forget()...)
	}
	return code
}
