package inspect

import "crypto/rand"

// pin keeps track of one agent as others are born, die and change places.
type pin struct {
	// id is random, since an address may outlive the program and must not lead to another agent then.
	id       string
	key      any // nil in a batch that goes by position
	position int // gone, or where it was last seen
}

const gone = -1

func pinAt(t tick, position int) pin { return pin{rand.Text()[:8], t.Key(position), position} }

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
