package inspect

import (
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/label"
)

// mark is a node about which there is something to say: a bt.Step, as the page gets it.
type mark struct {
	node
	Running   bool    `json:"running,omitempty"`
	Holding   bool    `json:"holding,omitempty"`
	Out       bool    `json:"out,omitempty"`
	Cooling   float64 `json:"cooling,omitempty"`
	Successes int     `json:"successes,omitempty"`
	Values    string  `json:"values,omitempty"`

	Results    []string    `json:"results,omitempty"`
	Answers    []condition `json:"answers,omitempty"`
	Remembered bool        `json:"remembered,omitempty"`
	Error      string      `json:"error,omitempty"`
	Stopping   bool        `json:"stopping,omitempty"`
	Stopped    bool        `json:"stopped,omitempty"`
	For        cause       `json:"for,omitzero"`
	Cause      cause       `json:"cause,omitzero"`
}

// condition is a bt.Answer.
type condition struct {
	Text       string      `json:"text"`
	Yes        bool        `json:"yes,omitempty"`
	Remembered bool        `json:"remembered,omitempty"`
	Values     []string    `json:"values,omitempty"`
	Error      string      `json:"error,omitempty"`
	Parts      []condition `json:"parts,omitempty"`
}

// cause is a bt.Cause.
type cause struct {
	ID    string  `json:"id"`
	Name  string  `json:"name"`
	At    float64 `json:"at"`
	Error string  `json:"error,omitempty"`
}

// newMarks returns the steps of a tick, among the lines that the tick did not reach and that have something to show.
func newMarks(outline bt.Outline, steps []bt.Step) (marks []mark) {
	// A tree that has left its socket has steps and no lines. Those go after the last step that has one.
	stepsAt := make(map[string][]bt.Step, len(steps))
	lines := make(map[string]*bt.Line, len(outline))
	for k := range outline {
		lines[outline[k].ID] = &outline[k]
	}
	at := ""
	for _, step := range steps {
		if lines[step.ID] != nil {
			at = step.ID
		}
		// A branch that took over has its when in its own row.
		if other := lines[step.For.ID]; other != nil && step.For.Name == label.Node("", other.When, other.Name) {
			step.For.Name = other.Name
		}
		stepsAt[at] = append(stepsAt[at], step)
	}
	for _, line := range outline {
		if stepsAt[line.ID] == nil && lasts(line) {
			marks = append(marks, newMark(bt.Step{Line: line}))
		}
		for _, step := range stepsAt[line.ID] {
			marks = append(marks, newMark(step))
		}
	}
	return marks
}

var resultWords = map[bt.Status]string{bt.Success: "succeeded", bt.Failure: "failed", bt.Running: "running"}

func newMark(s bt.Step) mark {
	return mark{
		node:    newNode(s.ID, s.Plugged, s.When, s.Name, s.Depth),
		Running: s.Running, Holding: s.Holding, Out: s.Out, Cooling: s.Cooling.Seconds(), Successes: s.Successes, Values: label.Plain(s.Values),
		Results: each(s.Results, func(status bt.Status) string { return resultWords[status] }),
		Answers: each(s.Answers, newCondition), Remembered: s.Remembered, Error: label.Plain(s.Error),
		Stopping: s.Stopping, Stopped: s.Stopped, For: newCause(s.For), Cause: newCause(s.Cause),
	}
}

func newCondition(a bt.Answer) condition {
	return condition{label.Plain(a.Text), a.Yes, a.Remembered, each(a.Values, label.Plain), label.Plain(a.Error), each(a.Parts, newCondition)}
}

func newCause(c bt.Cause) cause {
	return cause{c.ID, label.Plain(c.Name), c.At.Seconds(), label.Plain(c.Error)}
}

func each[From, To any](items []From, convert func(From) To) (converted []To) {
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}
