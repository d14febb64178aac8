package inspect

import (
	"slices"
	"sync/atomic"

	"github.com/btgen/btgen/runtime/internal/label"
)

const (
	maxFound = 12
	// searchStride is how many agents a search looks at in one tick, so that it causes no stutter.
	searchStride = 10_000
)

// viewer is one open page.
type viewer struct {
	id       string
	absences int

	// A request leaves these for the next tick.
	wantedNode  atomic.Pointer[string]
	wantedAgent atomic.Pointer[choice]
	// A tick leaves these for requests.
	search   atomic.Pointer[search]
	timeline atomic.Pointer[timeline]

	// The rest belongs to the goroutine that ticks.
	found    []*pin
	followed *pin
}

// choice names an agent by the number of a pin that a search made or, if that is 0, by position.
type choice struct{ pin, position int }

// pin keeps track of one agent as others are born, die and change places.
type pin struct {
	number   int
	key      any // nil in a batch that goes by position
	position int // gone, or where it was last seen
}

const gone = -1

// pins numbers the pins of all trees, so that a page that changes trees never takes one for another.
var pins atomic.Int32

func pinAt(t tick, position int) *pin {
	number := int(pins.Add(1))
	if position < 0 || position >= t.Len() {
		return &pin{number: number, position: gone}
	}
	return &pin{number, t.Key(position), position}
}

func (p *pin) isAt(t tick, position int) bool {
	return position < t.Len() && (p.key == nil && position == p.position || p.key != nil && p.key == t.Key(position))
}

// locate brings the pin's position up to date.
func (p *pin) locate(t tick) {
	switch {
	case p.position == gone:
	case p.isAt(t, p.position):
		p.key = t.Key(p.position) // a batch's first Sync gives ids to agents that had none
	default:
		p.position = t.Find(p.key)
	}
}

func (p *pin) removed(i, last int) {
	switch p.position {
	case i:
		p.position = gone
	case last:
		p.position = i
	}
}

func (v *viewer) removed(i, last int) {
	for _, p := range v.found {
		p.removed(i, last)
	}
	if v.followed != nil {
		v.followed.removed(i, last)
	}
}

func (v *viewer) ticked(t tick, single bool) {
	// A wish is taken back only once its answer is out, so that a request always sees one of them.
	agent, node := v.wantedAgent.Load(), v.wantedNode.Load()
	defer v.wantedAgent.CompareAndSwap(agent, nil)
	defer v.wantedNode.CompareAndSwap(node, nil)

	told := v.timeline.Load()
	switch {
	case agent != nil:
		v.followed, told = v.choose(t, *agent), nil
	case single && v.followed == nil:
		v.followed = pinAt(t, 0)
	}
	if v.followed != nil {
		v.followed.locate(t)
		v.timeline.Store(told.continued(t, v.followed))
	}

	if node != nil {
		v.found = nil
		v.search.Store(v.searchOn(t, search{Node: *node}))
	} else if s := v.search.Load(); s != nil && !s.Done {
		v.search.Store(v.searchOn(t, *s))
	}
}

func (v *viewer) choose(t tick, c choice) *pin {
	if c.pin == 0 {
		return pinAt(t, c.position)
	}
	chosen := pinAt(t, gone)
	if k := slices.IndexFunc(v.found, func(p *pin) bool { return p.number == c.pin }); k >= 0 {
		chosen.key, chosen.position = v.found[k].key, v.found[k].position
	}
	return chosen
}

// search is the agents that have been found running a node.
type search struct {
	Node   string       `json:"node"`
	Agents []foundAgent `json:"agents,omitempty"`
	Done   bool         `json:"done"`
	next   int          // the first position not yet looked at
}

type foundAgent struct {
	Pin  int    `json:"pin"`
	Name string `json:"name"`
}

// searchOn returns the search after one more stride.
func (v *viewer) searchOn(t tick, s search) *search {
	runs := t.Runs(s.Node)
	for end := min(s.next+searchStride, t.Len()); s.next < end && len(v.found) < maxFound; s.next++ {
		if runs(s.next) && !slices.ContainsFunc(v.found, func(p *pin) bool { return p.isAt(t, s.next) }) {
			p := pinAt(t, s.next)
			v.found = append(v.found, p)
			s.Agents = append(s.Agents, foundAgent{p.number, label.Plain(t.Name(s.next))})
		}
	}
	s.Done = s.next >= t.Len() || len(v.found) == maxFound
	return &s
}
