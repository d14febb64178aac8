package interp

import (
	"reflect"

	"github.com/btgen/btgen/internal/flow"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/engine"
)

// noted evaluates a condition, and notes its answer.
func (c *compiler[W, A]) noted(x ir.Noted) expr[W, A] {
	test := c.expr(x.X)
	if x.Value == nil {
		return func(f *frame[W, A]) Word { return BoolWord(f.run.Asked(x.Node, x.Part, test(f) != 0)) }
	}
	address, t := c.address(x.Value), dataType(x.Value)
	return func(f *frame[W, A]) Word {
		found := test(f) != 0
		if found && f.run.Explains() {
			f.run.Show(reflect.NewAt(t, address(f)).Elem().Interface())
		}
		return BoolWord(f.run.Asked(x.Node, x.Part, found))
	}
}

// branchNoted is branch for a condition with a note.
func (c *compiler[W, A]) branchNoted(x ir.Noted, yes, no *op[W, A]) *op[W, A] {
	if x.Value != nil {
		return &op[W, A]{kind: ifExpr, expr: c.noted(x), next: yes, other: no}
	}
	return c.branch(x.X,
		&op[W, A]{kind: noteAnswer, node: x.Node, lo: x.Part, bits: 1, next: yes},
		&op[W, A]{kind: noteAnswer, node: x.Node, lo: x.Part, next: no})
}

// leg compiles a part of a route's leg twice, so that only an agent who is explained pays for its notes.
func (c *compiler[W, A]) leg(part flow.Leg) (leg engine.Leg) {
	answers, part := part.Answers()
	for _, a := range answers {
		leg.Notes = append(leg.Notes, engine.Note{Node: a.Node, Part: a.Part, Yes: a.Yes})
	}
	counts, only := part.Counts()
	for _, count := range counts {
		leg.Counts = append(leg.Counts, engine.Count{From: count.From, To: count.To, Status: bt.Status(constant(count.Status))})
	}
	if plain := part.WithoutNotes(); !only && len(plain.Stmts) > 0 {
		leg.Loop = c.loop(plain.Stmts)
	}
	if part.HasNotes() {
		leg.Explained = c.loop(part.Stmts)
	}
	return leg
}
