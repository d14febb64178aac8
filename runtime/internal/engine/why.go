package engine

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/state"
	"github.com/btgen/btgen/runtime/internal/value"
)

// why words a record, if it is one of the tree that the agent now has. The record may be nil.
func (r *record) why(l *state.Layout, outline func() bt.Outline) bt.Why {
	if r == nil || r.top.Layout != l {
		return bt.Why{}
	}
	lines := map[string]bt.Line{}
	for _, line := range outline() {
		lines[line.ID] = line
	}
	return bt.Why{Tree: l.Shape.Name, Now: r.now, Status: r.status, Cause: r.cause, Steps: r.top.appendSteps(nil, lines)}
}

func (t *treeRecord) appendSteps(steps []bt.Step, lines map[string]bt.Line) []bt.Step {
	for node, v := range t.visits {
		if !t.Shape.Nodes[node].Written() {
			continue
		}
		line, known := lines[t.site.id(node)]
		if !known { // its tree has left the socket
			line = t.site.line(t.Layout, node)
		}
		step := bt.Step{Line: line}
		if line.Out {
			step.Cause = t.past[node].failure
		}
		switch {
		case v != nil:
			steps = append(steps, v.step(step))
			for _, inner := range v.plugged {
				steps = inner.appendSteps(steps, lines)
			}
		case line.Out && t.visits[t.Shape.Nodes[node].Parent] != nil:
			steps = append(steps, step)
		}
	}
	return steps
}

func (v *visit) step(s bt.Step) bt.Step {
	s.Results, s.Remembered, s.Error = slices.Clone(v.results), v.remembered, v.err
	s.CutShort = v.entered
	s.Stopping, s.Stopped, s.For, s.Cause = v.stopping, v.stopped, v.stopFor, cmp.Or(v.cause, s.Cause)
	for _, a := range v.askings {
		s.Answers = append(s.Answers, v.answer(a))
	}
	if s.Values == "" {
		values := make([]string, len(v.variables))
		for k, variable := range v.variables {
			values[k] = variable.name + " = " + show(variable.value)
		}
		s.Values = strings.Join(values, ", ")
	}
	return s
}

func (v *visit) answer(a *asking) bt.Answer {
	row := v.row()
	answer := bt.Answer{Text: row.When, Yes: a.passes, Remembered: a.remembered, Error: a.err}
	if a.own {
		answer.Text = row.Name
	}
	for _, p := range a.parts {
		part := bt.Answer{Text: row.Parts[p.part].Text, Yes: p.yes, Remembered: p.remembered}
		for _, x := range p.values {
			part.Values = append(part.Values, show(x))
		}
		answer.Parts = append(answer.Parts, part)
	}
	return answer
}

// show goes by way of an address, without which the fields that a struct does not export would lose their String methods.
func show(x any) string {
	if x == nil {
		return "nil"
	}
	held := reflect.New(reflect.TypeOf(x)).Elem()
	held.Set(reflect.ValueOf(x))
	return value.Show(held)
}
