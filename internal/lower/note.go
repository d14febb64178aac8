package lower

import (
	"fmt"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
)

// This file marks the tests whose answers explain a tick. What the nodes return is already noted by ir.Count.

// noting has the notes of a node's conditions.
type noting struct {
	parts                                map[*dsl.Condition]ir.Note
	times, whenSignal, ownSignal, cooled ir.Note
	whenRecalled, ownRecalled            ir.Note
}

func (n *node) addPart(text string, flags shape.PartFlags) ir.Note {
	n.row().Parts = append(n.row().Parts, shape.Part{Text: text, Flags: flags})
	return ir.Note{Node: n.id, Part: len(n.row().Parts) - 1}
}

// listParts lists the parts of the node's conditions. It copies those, since a tree that is built in Go may use one in several places.
func (n *node) listParts() {
	if n.When == nil && n.Cond == nil && n.Signal == "" {
		return
	}
	n.Node, n.parts = new(*n.Node), map[*dsl.Condition]ir.Note{}
	if n.When != nil {
		n.When = new(*n.When)
		n.listWhen()
	}
	if n.Kind == dsl.WaitUntil && n.Signal != "" {
		n.ownSignal = n.addPart(signalText(n.Signal), shape.Own|moreIf(n.Cond != nil))
	}
	if n.Cond != nil && (n.Kind == dsl.RepeatWhile || n.Signal != "" || n.Memory != nil || !plain(n.Cond)) {
		n.Cond, n.ownRecalled = n.listCondition(n.Cond, n.Memory, shape.Own)
	}
}

// plain reports whether a condition has nothing to tell beside the result of its node.
func plain(c *dsl.Condition) bool {
	return c.X == nil && (c.Operand == nil || !c.Operand.Compares)
}

func signalText(s dsl.Signal) string { return fmt.Sprintf("signal: %q", s) }

func moreIf(follows bool) shape.PartFlags {
	if follows {
		return shape.MoreIfYes
	}
	return 0
}

// listWhen lists the parts of a when, in the order that they are looked at.
func (n *node) listWhen() {
	w := n.When
	if w.Times != nil {
		n.times = n.addPart(fmt.Sprint("times: ", w.Times.Count), moreIf(w.Signal != "" || w.Cond != nil))
	}
	if w.Signal != "" {
		n.whenSignal = n.addPart(signalText(w.Signal), moreIf(w.Cond != nil))
	}
	if w.Cooldown != nil {
		n.cooled = n.addPart(cooldownText(w.Cond), moreIf(w.Cond.Asks()))
	}
	if w.Cond.Asks() {
		w.Cond, n.whenRecalled = n.listCondition(w.Cond, w.Memory, 0)
	}
}

func cooldownText(c *dsl.Condition) string {
	switch c.Op {
	case dsl.Cooled:
		return c.Text
	case dsl.And:
		return cooldownText(c.X) + cooldownText(c.Y)
	}
	return ""
}

// listCondition returns the copy of a condition and, if it has a memory, the note of what that says.
func (n *node) listCondition(c *dsl.Condition, memory *dsl.Memory, flags shape.PartFlags) (*dsl.Condition, ir.Note) {
	if memory == nil {
		return n.listFormula(c, flags), ir.Note{}
	}
	c = n.listFormula(c, flags|shape.MoreIfYes|shape.MoreIfNo)
	return c, n.addPart("", flags|shape.Recalls)
}

// listFormula copies c. flags say what its answer means.
func (n *node) listFormula(c *dsl.Condition, flags shape.PartFlags) *dsl.Condition {
	switch c = new(*c); c.Op {
	case dsl.Cooled:
	case dsl.And:
		c.X = n.listFormula(c.X, flags|moreIf(c.Y.Asks()))
		c.Y = n.listFormula(c.Y, flags)
	case dsl.Or:
		c.X = n.listFormula(c.X, flags|shape.MoreIfNo)
		c.Y = n.listFormula(c.Y, flags)
	case dsl.Not:
		const either = shape.MoreIfYes | shape.MoreIfNo
		if more := flags & either; more != 0 && more != either {
			flags ^= either
		}
		c.X = n.listFormula(c.X, flags^shape.Negated)
	default:
		n.parts[c] = n.addPart(c.Text, flags)
	}
	return c
}

// noted returns x with a note, unless there is none or x is known.
func noted(note ir.Note, x ir.Expr) ir.Expr {
	if note == (ir.Note{}) || always(x) || never(x) {
		return x
	}
	return ir.Noted{Note: note, X: x}
}

// decision returns x with a note that is not part of a condition.
func (n *node) decision(what shape.PartFlags, x ir.Expr) ir.Expr {
	if never(x) {
		return x
	}
	for k, part := range n.row().Parts {
		if part.Flags == what {
			return noted(ir.Note{Node: n.id, Part: k}, x)
		}
	}
	return noted(n.addPart("", what), x)
}

// notePart adds its note to what part has returned for c. The note goes as near to the call as it can, so that an error leaves it out.
func (n *node) notePart(c *dsl.Condition, sound ir.Expr, before []ir.Stmt, x ir.Expr) ([]ir.Stmt, ir.Expr) {
	note, listed := n.parts[c]
	showing := func(x ir.Expr) ir.Expr {
		if leaf, ok := x.(ir.Eval); ok {
			leaf.Shows = leaf.Operand.Compares
			return leaf
		}
		return x
	}
	switch {
	case !listed:
		return before, x
	case len(before) == 0:
		return nil, noted(note, showing(x))
	case c.Op == dsl.IsKind && !c.Operand.Batch:
		return before, and(sound, noted(note, x))
	}
	return ir.Rewrite(before, func(s ir.Stmt) []ir.Stmt {
		if call, ok := s.(ir.Call); ok && call.Operand == c.Operand {
			call.Note, call.Shows = note, c.Operand.Compares
			return []ir.Stmt{call}
		}
		assign, _ := s.(ir.Set)
		if leaf, _ := assign.X.(ir.Eval); leaf.Operand == c.Operand {
			return set(assign.Dst, noted(note, showing(leaf)))
		}
		return []ir.Stmt{s}
	}), x
}

// unnoted leaves the notes out of the conditions that are lowered until restore is called.
func (n *node) unnoted() (restore func()) {
	parts := n.parts
	n.parts = nil
	return func() { n.parts = parts }
}
