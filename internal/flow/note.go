package flow

import (
	"slices"

	"github.com/btgen/btgen/internal/ir"
)

// Notes are for whoever explains a tick. They take no part in any decision here, so a tree has the same routes with them as without.

// answer returns the answer of a condition, if the facts settle it.
func (f facts) answer(condition ir.Expr) (passes, known bool) {
	c, known := f.reduce(ir.WithoutNotes(condition)).(ir.Const)
	return c.Value != 0, known
}

// notesOf returns what is left to do for a condition whose answer is known.
func (f facts) notesOf(condition ir.Expr) []ir.Stmt {
	if condition = f.reduce(condition); !ir.HasNotes(condition) {
		return nil
	}
	if not, ok := condition.(ir.Not); ok {
		condition = not.X
	}
	return []ir.Stmt{ir.Run{X: condition}}
}

// noted returns a test of the result of a call, with the call's note if it has one.
func noted(call ir.Call, test ir.Expr) ir.Expr {
	switch {
	case call.Note == ir.Note{}:
		return test
	case call.Dst.Type == ir.DataType:
		return ir.Noted{Note: call.Note, X: test, Value: call.Dst}
	}
	return ir.Noted{Note: call.Note, X: test}
}

// noteResult notes the result of a call that has returned no error.
func (b *builder) noteResult(call ir.Call, ways []way) []way {
	if call.Note == (ir.Note{}) {
		return ways
	}
	test := ir.Bool(true)
	if call.Dst.Type == ir.BoolType {
		test = call.Dst
	}
	yes, no := b.branch(noted(call, test), ways)
	return append(yes, no...)
}

// Answer is a note whose answer is known beforehand.
type Answer struct {
	ir.Note
	Yes bool
}

// Answers takes from the start of a leg the notes whose answers are known.
func (l Leg) Answers() (answers []Answer, rest Leg) {
	for ; len(l.Stmts) > 0; l.Stmts = l.Stmts[1:] {
		run, _ := l.Stmts[0].(ir.Run)
		note, _ := run.X.(ir.Noted)
		yes, known := note.X.(ir.Const)
		if !known || note.Value != nil {
			break
		}
		answers = append(answers, Answer{note.Note, yes.Value != 0})
	}
	return answers, l
}

// HasNotes reports whether the leg notes anything.
func (l Leg) HasNotes() bool {
	return slices.ContainsFunc(l.Stmts, func(s ir.Stmt) bool { return slices.ContainsFunc(Reads(s), ir.HasNotes) })
}

// WithoutNotes returns the leg for the agents that nobody explains.
func (l Leg) WithoutNotes() Leg {
	plain := func(x ir.Expr) ir.Expr { return facts{}.reduce(ir.WithoutNotes(x)) }
	stmts := make([]ir.Stmt, 0, len(l.Stmts))
	for _, s := range l.Stmts {
		switch x := s.(type) {
		case ir.Run:
			if s = (ir.Run{X: plain(x.X)}); ir.HasNotes(x.X) && pure(plain(x.X)) {
				continue
			}
		case Try:
			x.Shows = false
			s = x
		case *Exit:
			exit := *x
			exit.If, s = plain(x.If), &exit
		}
		stmts = append(stmts, s)
	}
	l.Stmts = stmts
	return l
}
