package inspect

import (
	"slices"

	"github.com/btgen/btgen/runtime/bt"
)

// moment is an agent after one tick.
type moment struct {
	Number int     `json:"number"` // of the change that it is, or has not changed since
	Now    float64 `json:"now"`
	State  string  `json:"state"` // running, paused, gone, or how its tree ended
	Asleep bool    `json:"asleep,omitempty"`
	// Explained is the time of the tick that the marks tell of, if there is one. It is before Now if this tick left the agent out.
	Explained *float64    `json:"explained,omitempty"`
	Marks     []mark      `json:"marks,omitempty"`
	Move      *move       `json:"move,omitempty"`
	Errors    []leafError `json:"errors,omitempty"`

	lasting []bt.Line // what outlasts the tick
	endings []ending
}

// ending is a node that has returned a status or, with none, has been stopped.
type ending struct {
	id     string
	status bt.Status
}

func observe(t tick, position int) moment {
	m := moment{Now: t.now, State: "running"}
	switch {
	case position == gone:
		m.State = "gone"
		return m
	case t.Outcome(position) != 0:
		m.State = t.Outcome(position).String()
	case t.Paused(position):
		m.State = "paused"
	default:
		m.Asleep = t.Asleep(position)
	}
	outline, why := t.Outline(position), t.Why(position)
	if m.Marks = newMarks(outline, why.Steps); why.Status != 0 {
		m.Explained = new(why.Now.Seconds())
	}
	for _, line := range outline {
		if line.Cooling = min(line.Cooling, 1); lasts(line) { // a cooldown that runs down is no change
			m.lasting = append(m.lasting, line)
		}
	}
	for _, step := range why.Steps {
		for _, status := range step.Results {
			if status != bt.Running {
				m.endings = append(m.endings, ending{step.ID, status})
			}
		}
		if step.Stopped || step.Stopping {
			m.endings = append(m.endings, ending{id: step.ID})
		}
	}
	for _, e := range t.errors {
		// A single tree does not know its agent, and all errors are its own.
		if agent := t.Agent(position); agent == nil || agent == e.Agent {
			m.Errors = append(m.Errors, newLeafError(e))
		}
	}
	return m
}

func lasts(l bt.Line) bool {
	return l.Running || l.Out || l.Cooling > 0 || l.Successes > 0 || l.Values != ""
}

// changedFrom reports whether the moment belongs in the history. An act does, but not again while it runs in every tick.
func (m moment) changedFrom(last moment) bool {
	return m.State != last.State || m.Move != nil || !slices.Equal(m.Errors, last.Errors) || !slices.Equal(m.lasting, last.lasting) ||
		slices.ContainsFunc(m.endings, func(e ending) bool { return !slices.Contains(last.endings, e) })
}
