package peers

import "github.com/btgen/btgen/runtime/bt"

// A node is a node of the textbook interpreter, which has a tree for each agent.
type node interface {
	Tick(*cursor) bt.Status
	Reset()
}

func interpreter(c *cursor, n int) func() error {
	trees := make([]node, n)
	for i := range trees {
		trees[i] = &selector{branches: []branch{
			{hurt, leaf(flee)},
			{sees, &sequence{children: []node{leaf(chase), leaf(shoot), &timer{}}}},
			{remembers, leaf(search)},
			{nil, leaf(patrol)},
		}}
	}
	return func() error {
		for i, tree := range trees {
			c.agent = i
			tree.Tick(c)
		}
		return nil
	}
}

func (l leaf) Tick(c *cursor) bt.Status { return l(c) }
func (l leaf) Reset()                   {}

type branch struct {
	when leaf
	node node
}

type selector struct {
	branches []branch
	last     int
}

func (s *selector) Tick(c *cursor) bt.Status {
	for k, b := range s.branches {
		if b.when != nil && b.when(c) != bt.Success {
			continue
		}
		if k != s.last {
			s.Reset()
			s.last = k
		}
		if status := b.node.Tick(c); status != bt.Failure {
			return status
		}
	}
	return bt.Failure
}

func (s *selector) Reset() { s.branches[s.last].node.Reset() }

type sequence struct {
	children []node
	at       int
}

func (s *sequence) Tick(c *cursor) bt.Status {
	for ; s.at < len(s.children); s.at++ {
		switch s.children[s.at].Tick(c) {
		case bt.Running:
			return bt.Running
		case bt.Failure:
			s.at = 0
			return bt.Failure
		}
	}
	s.at = 0
	return bt.Success
}

func (s *sequence) Reset() {
	s.children[s.at].Reset()
	s.at = 0
}
