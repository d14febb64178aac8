package play

import (
	"errors"
	"slices"
	"time"

	"github.com/btgen/btgen/internal/conformance/model"
	"github.com/btgen/btgen/internal/conformance/probe"
	"github.com/btgen/btgen/internal/conformance/shape"
	"github.com/btgen/btgen/runtime/bt"
)

// Model is the model as a Subject.
type Model []*model.Agent

// NewModel returns the model of a tree for each agent of w.
func NewModel(tree *shape.Tree, w *probe.World) Model {
	m := make(Model, len(w.Inputs))
	for i := range m {
		m[i] = model.New(tree, w, i)
	}
	return m
}

// Tick ticks the agents one by one.
func (m Model) Tick(some []int, now time.Duration) error {
	var errs []error
	for i, agent := range m {
		if some != nil && !slices.Contains(some, i) {
			agent.SitOut()
		} else if agent.Tick(now); agent.Erred() {
			errs = append(errs, &bt.Error{Agent: i, Err: probe.ErrScripted})
		}
	}
	return errors.Join(errs...)
}

// Call makes a call on one agent.
func (m Model) Call(call Call, i int) {
	map[Call]func(){Cancel: m[i].Cancel, Restart: m[i].Restart, Reset: m[i].Reset, Pause: m[i].Pause, Resume: m[i].Resume}[call]()
}

// Signal sends a signal to one agent.
func (m Model) Signal(i int, s bt.Signal) { m[i].Signal(s) }

// Broadcast sends a signal to each agent.
func (m Model) Broadcast(s bt.Signal) {
	for _, agent := range m {
		agent.Signal(s)
	}
}

// Results returns what each agent says of its last tick.
func (m Model) Results() []Result {
	results := make([]Result, len(m))
	for i, agent := range m {
		results[i] = Result{agent.Status(), agent.Outcome(), agent.Finished()}
	}
	return results
}

// Record fills in what should come of a script's inputs and calls, by playing them to the model.
func Record(tree *shape.Tree, script *Script) {
	w := probe.NewWorld(script.Agents())
	w.Detailed, script.Detailed = true, true
	m := NewModel(tree, w)
	var written []*shape.Node // none with sockets, whose lines depend on what ran in them
	for n := range tree.Root.Walk() {
		if !n.Implicit && tree.Keys() == nil {
			written = append(written, n)
		}
	}
	for k := range script.Steps {
		step := &script.Steps[k]
		Player{World: w, Subject: m}.prepare(*step)
		_ = m.Tick(step.Some, step.Now) // each agent is asked below
		for i, result := range m.Results() {
			turn := &step.Turns[i]
			turn.Log, turn.Result, turn.Erred = slices.Clone(w.Logs[i]), result, m[i].Erred()
			turn.Missed, turn.Activity = m[i].Missed(), m[i].Activity()
			if i < outlined {
				turn.Marks = m.marks(i, written)
			}
		}
		step.Counts, step.Once = m.counts(written), m.calledOnce(tree.Root)
		if tree.Strict && slices.ContainsFunc(m, (*model.Agent).Erred) {
			step.Counts = nil // the nodes above the error gave no result
		}
	}
}

// outlined is how many agents have their outline checked, which is slow.
const outlined = 4

func (m Model) marks(i int, nodes []*shape.Node) (marks []Marks) {
	for _, n := range nodes {
		marks = append(marks, Marks{m[i].Running(n), m[i].Holds(n), m[i].Out(n), m[i].Cooling(n)})
	}
	return marks
}

func (m Model) counts(nodes []*shape.Node) (counts []Tally) {
	for _, n := range nodes {
		var by [4]int
		for _, agent := range m {
			by[agent.Visit(n).Status]++
		}
		counts = append(counts, Tally{by[bt.Success], by[bt.Running], by[bt.Failure]})
	}
	return counts
}

// calledOnce returns the batch leaves at and below n that had no excuse for a second call in the last tick.
func (m Model) calledOnce(n *shape.Node) (names []string) {
	if slices.ContainsFunc(m, func(agent *model.Agent) bool { return agent.Visit(n).WindingDown }) {
		return nil
	}
	switch n.Kind {
	case shape.Forever, shape.RepeatWhile, shape.RepeatUntilFailure, shape.RepeatUntilSuccess, shape.Every,
		shape.Repeat, shape.Retry, shape.ForEach, shape.Scored, shape.Random, shape.Socket, shape.Custom:
		return nil
	case shape.Task, shape.Act:
		return []string{n.Leaf.Name}
	case shape.Cond:
		for _, leaf := range (&shape.Node{Condition: n.Condition}).Leaves() {
			names = append(names, leaf.Name)
		}
	}
	for _, child := range n.Children {
		names = append(names, m.calledOnce(child)...)
	}
	return names
}
