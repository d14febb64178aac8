package inspect

import (
	"strconv"

	"github.com/btgen/btgen/runtime/internal/label"
)

const (
	maxChanges = 500
	// marksAtOnce keeps an answer under a megabyte or so. The whole history of a large tree could take longer to arrive than a page waits.
	marksAtOnce = 5000
)

// timeline is what an agent has done since it was picked.
type timeline struct {
	Pin string `json:"pin"`
	// Address is text that finds the agent if its pin is lost. It never changes.
	Address  string `json:"address"`
	Name     string `json:"name"`
	ID       string `json:"id,omitempty"` // as text, since JavaScript's numbers have 53 bits
	Position int    `json:"position"`
	Move     *move  `json:"move,omitempty"` // the last
	Current  moment `json:"current"`
	// Changes holds the last moments that differed from the one before. Timelines share
	// its array, which is safe because each only appends beyond what the others see.
	Changes []moment `json:"changes"`
}

// move is a change of position that Remove has made.
type move struct {
	From int     `json:"from"`
	To   int     `json:"to"`
	At   float64 `json:"at"`
}

// continued returns the timeline, which may be nil, after one more tick.
func (s *timeline) continued(t tick, agent pin) *timeline {
	next := timeline{Pin: agent.id, Position: agent.position}
	if s != nil {
		if next = *s; s.Position == gone {
			return s
		}
	}
	now := observe(t, agent.position)
	if agent.position != gone {
		next.identify(t, agent)
		if agent.key == nil && agent.position != next.Position {
			now.Move = &move{next.Position, agent.position, t.now}
			next.Move = now.Move
		}
	}
	if now.Number = next.Current.Number; s == nil || now.changedFrom(next.Current) {
		now.Number++
		next.Changes = append(next.Changes[max(0, len(next.Changes)+1-maxChanges):], now)
	}
	next.Position, next.Current = agent.position, now
	return &next
}

// identify notes what the agent is called. One that has only a position keeps that name when it moves.
func (s *timeline) identify(t tick, agent pin) {
	if s.Name == "" || agent.key != nil {
		s.Name = label.Plain(t.Name(agent.position))
	}
	if ids := t.IDs(); ids != nil {
		s.ID = strconv.FormatUint(ids[agent.position], 10)
	}
	switch {
	case s.Address != "":
	case s.ID != "":
		s.Address = "id " + s.ID
	case s.Name != "":
		s.Address = s.Name
	default:
		s.Address = "position " + strconv.Itoa(agent.position)
	}
}

// since returns the timeline with only the next changes that a page lacks.
func (s *timeline) since(pin string, number int) *timeline {
	if s == nil {
		return nil
	}
	rest := *s
	if s.Pin == pin {
		missing := s.Current.Number - min(max(number, 0), s.Current.Number)
		rest.Changes = s.Changes[max(0, len(s.Changes)-missing):]
	}
	end := 0
	for marks := 0; end < len(rest.Changes) && marks < marksAtOnce; end++ {
		marks += len(rest.Changes[end].Marks)
	}
	rest.Changes = rest.Changes[:end]
	return &rest
}
