package inspect

import (
	"slices"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/label"
)

const (
	maxFound = 12
	// searchStride is how many agents a search looks at in one tick, so that it causes no stutter.
	searchStride = 10_000
)

// nodeChoice names a node by its ID, which is empty for none.
type nodeChoice struct {
	id    string
	round int // differs each time that the user asks
}

// search looks for agents that run a node or have just run it. It goes on for as long as
// the node is chosen, since some nodes run seldom, and agents that die must be replaced.
type search struct {
	node   nodeChoice
	agents []candidate
	next   int  // the position to look at
	done   bool // it has looked at every agent once, or found enough
}

type candidate struct {
	pin
	name string
}

// found is what a page sees of a search.
type found struct {
	Node   string       `json:"node"`
	Round  int          `json:"round"`
	Agents []foundAgent `json:"agents,omitempty"`
	Done   bool         `json:"done"`
}

type foundAgent struct {
	Pin  string `json:"pin"`
	Name string `json:"name"`
	Gone bool   `json:"gone,omitempty"`
}

func (s *search) removed(i, last int) {
	for k := range s.agents {
		s.agents[k].removed(i, last)
	}
}

func (s *search) locate(t tick) {
	for k := range s.agents {
		s.agents[k].locate(t)
	}
}

// position returns where the agent with a pin is, or gone.
func (s *search) position(pin string) int {
	if k := slices.IndexFunc(s.agents, func(c candidate) bool { return c.id == pin }); k >= 0 {
		return s.agents[k].position
	}
	return gone
}

// advance does one tick's share of the search for a node, and returns nil if there is none.
func (s *search) advance(t tick, node nodeChoice) *found {
	if node != s.node {
		*s = search{node: node}
	}
	if node.id == "" {
		return nil
	}
	if runs := t.Runs(node.id); !s.done || s.missesAny(t, runs) {
		s.scan(t, runs)
	}
	for _, position := range t.Ended(node.id) {
		s.add(t, position)
	}
	s.done = s.done || s.vacancy() < 0

	f := &found{Node: node.id, Round: node.round, Done: s.done}
	for k := range s.agents {
		c := &s.agents[k]
		if c.position != gone {
			c.name = label.Plain(t.Name(c.position))
		}
		f.Agents = append(f.Agents, foundAgent{c.id, c.name, c.position == gone})
	}
	return f
}

// missesAny reports whether the counts have more agents at the node than the search has.
func (s *search) missesAny(t tick, runs func(int) bool) bool {
	running := 0
	for _, c := range s.agents {
		if c.position != gone && runs(c.position) {
			running++
		}
	}
	return slices.ContainsFunc(t.counts, func(c bt.Count) bool { return c.ID == s.node.id && c.Running > running })
}

func (s *search) scan(t tick, runs func(int) bool) {
	full := s.vacancy() < 0
	for end := min(s.next+searchStride, t.Len()); s.next < end && !full; s.next++ {
		if runs(s.next) {
			s.add(t, s.next)
			full = s.vacancy() < 0
		}
	}
	if s.next >= t.Len() {
		s.next, s.done = 0, true
	}
}

// vacancy returns the index for one more agent, or -1. It is that of one that has gone, so that the rest stay where they are.
func (s *search) vacancy() int {
	k := slices.IndexFunc(s.agents, func(c candidate) bool { return c.position == gone })
	if k < 0 && len(s.agents) < maxFound {
		return len(s.agents)
	}
	return k
}

func (s *search) add(t tick, position int) {
	k := s.vacancy()
	if k < 0 || slices.ContainsFunc(s.agents, func(c candidate) bool { return c.position == position }) {
		return
	}
	if k == len(s.agents) {
		s.agents = append(s.agents, candidate{})
	}
	s.agents[k].pin = pinAt(t, position)
}
