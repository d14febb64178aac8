package inspect

import (
	"slices"

	"github.com/btgen/btgen/runtime/internal/label"
)

const maxChanges = 500

// timeline is what the agent that a viewer follows has done.
type timeline struct {
	Pin      int    `json:"pin"`
	Name     string `json:"name"`
	Position int    `json:"position"`
	Current  moment `json:"current"`
	// Changes holds the last moments that differed from the one before. Stories share
	// its array, which is safe because each only appends beyond what the others see.
	Changes []moment `json:"changes"`
}

// moment is an agent after one tick.
type moment struct {
	Number int         `json:"number"` // of the change that it is, or has not changed since
	Now    float64     `json:"now"`
	State  string      `json:"state"` // running, paused, gone, or how its tree ended
	Marks  []mark      `json:"marks,omitempty"`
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

// continued returns the timeline, which may be nil, after one more tick.
func (s *timeline) continued(t tick, agent *pin) *timeline {
	var next timeline
	if s != nil {
		if next = *s; s.Position == gone {
			return s
		}
	}
	now := observe(t, agent.position)
	if now.Number = next.Current.Number; s == nil || !now.same(next.Current) {
		now.Number++
		next.Changes = append(next.Changes[max(0, len(next.Changes)+1-maxChanges):], now)
	}
	next.Pin, next.Position, next.Current = agent.number, agent.position, now
	if agent.position != gone {
		next.Name = label.Plain(t.Name(agent.position))
	}
	return &next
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

// since returns the timeline without the changes that a page has already.
func (s *timeline) since(pin, number int) *timeline {
	if s == nil || s.Pin != pin {
		return s
	}
	rest := *s
	missing := s.Current.Number - min(max(number, 0), s.Current.Number)
	rest.Changes = s.Changes[max(0, len(s.Changes)-missing):]
	return &rest
}
