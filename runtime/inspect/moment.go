package inspect

import (
	"slices"

	"github.com/btgen/btgen/runtime/internal/label"
)

// moment is an agent after one tick.
type moment struct {
	Number int         `json:"number"` // of the change that it is, or has not changed since
	Now    float64     `json:"now"`
	State  string      `json:"state"` // running, paused, gone, or how its tree ended
	Asleep bool        `json:"asleep,omitempty"`
	Marks  []mark      `json:"marks,omitempty"`
	Move   *move       `json:"move,omitempty"`
	Errors []leafError `json:"errors,omitempty"`
}

// mark is a node about which there is something to say.
type mark struct {
	node
	Running   bool    `json:"running,omitempty"`
	Holding   bool    `json:"holding,omitempty"`
	Out       bool    `json:"out,omitempty"`
	Cooling   float64 `json:"cooling,omitempty"`
	Successes int     `json:"successes,omitempty"`
	Values    string  `json:"values,omitempty"`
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
	for _, l := range t.Outline(position) {
		if l.Running || l.Out || l.Cooling > 0 || l.Successes > 0 || l.Values != "" {
			n := newNode(l.ID, l.Plugged, l.When, l.Name, l.Depth)
			m.Marks = append(m.Marks, mark{n, l.Running, l.Holding, l.Out, l.Cooling.Seconds(), l.Successes, label.Plain(l.Values)})
		}
	}
	for _, e := range t.errors {
		// A single tree does not know its agent, and all errors are its own.
		if agent := t.Agent(position); agent == nil || agent == e.Agent {
			m.Errors = append(m.Errors, newMishap(e))
		}
	}
	return m
}

// same reports whether nothing has changed but the time.
func (m moment) same(other moment) bool {
	return m.State == other.State && slices.Equal(m.Errors, other.Errors) &&
		slices.EqualFunc(m.Marks, other.Marks, func(a, b mark) bool {
			if a.Cooling > 0 && b.Cooling > 0 {
				a.Cooling = b.Cooling
			}
			return a == b
		})
}
