package schema

import (
	"slices"

	"github.com/btgen/btgen/internal/shape"
)

// None is the counterpart of a node that has none.
const None = -1

// Match pairs the nodes of a saved tree with those of a tree that may have been edited since.
type Match struct {
	// To has the counterpart of each saved node, or None.
	To []int
	// From has the counterpart of each target node, or None.
	From []int
	// Resumes says for each saved node whether an agent in it can go on, as far as it and its ancestors decide.
	Resumes []bool

	saved, target side
	taken         []bool // by target node
}

// New matches two outlines, in time linear in their size. If either has BareNames,
// the packages of leaves are ignored.
func New(saved, target Outline) *Match {
	bare, kept := saved[0].Has(BareNames) || target[0].Has(BareNames), keptNames(saved, target)
	m := &Match{
		To: slices.Repeat([]int{None}, len(saved)), From: slices.Repeat([]int{None}, len(target)),
		Resumes: make([]bool, len(saved)), taken: make([]bool, len(target)),
		saved: newSide(saved, bare, kept), target: newSide(target, bare, kept),
	}
	m.pair(0, 0)
	for id, n := range saved {
		m.Resumes[id] = id == 0 || m.Resumes[n.Parent] && m.resumes(id)
	}
	return m
}

// pair makes two nodes counterparts, and matches what is below them.
func (m *Match) pair(s, t int) {
	m.To[s], m.From[t], m.taken[t] = t, s, true
	from, to := m.saved.Outline[s].Children, m.target.Outline[t].Children
	if m.inPlace(from, to) {
		for k := range from {
			m.pair(from[k], to[k])
		}
		return
	}
	// Of several children that look alike, those beside unchanged neighbors go together.
	for ; len(from) > 0 && len(to) > 0 && m.same(from[0], to[0]); from, to = from[1:], to[1:] {
		m.pair(from[0], to[0])
	}
	for ; len(from) > 0 && len(to) > 0 && m.same(from[len(from)-1], to[len(to)-1]); from, to = from[:len(from)-1], to[:len(to)-1] {
		m.pair(from[len(from)-1], to[len(to)-1])
	}
	m.pairBy(side.name, from, to)
	m.noteAnchors(from, to)
	for _, by := range clues {
		m.pairBy(by, from, to)
	}
	if n := &m.target.Outline[t]; !n.Has(SideBySide) && !n.Keeps(shape.Order) { // which need their children one for one
		m.pairBy(side.body, m.ungroup(nil, from), m.unwrap(nil, to))
	}
}

func (m *Match) same(s, t int) bool { return m.saved.exact(s) == m.target.exact(t) }

// inPlace reports whether children have the same shapes in the same order, and have not just changed places.
func (m *Match) inPlace(from, to []int) bool {
	if !slices.EqualFunc(from, to, func(s, t int) bool { return m.saved.shape(s) == m.target.shape(t) }) {
		return false
	}
	if m.namesMoved(from, to) {
		return false
	}
	balance := map[clue]int{}
	for k := range from {
		s, t := m.saved.name(from[k]), m.target.name(to[k])
		if s == (clue{}) || t == (clue{}) {
			s, t = m.saved.exact(from[k]), m.target.exact(to[k])
		}
		if s != t {
			balance[s]++
			balance[t]--
		}
	}
	for _, n := range balance {
		if n != 0 {
			return true
		}
	}
	return len(balance) == 0
}

// namesMoved reports whether a name that one child has lost has gone to another.
func (m *Match) namesMoved(from, to []int) bool {
	lost := map[clue]bool{}
	for k := range from {
		if name := m.saved.name(from[k]); name != (clue{}) && name != m.target.name(to[k]) {
			lost[name] = true
		}
	}
	for k := range to {
		if name := m.target.name(to[k]); lost[name] && name != m.saved.name(from[k]) {
			return true
		}
	}
	return false
}

// noteAnchors records, for the children on both sides, the last sibling up to each that is paired already.
func (m *Match) noteAnchors(from, to []int) {
	anchor := None
	for _, s := range from {
		if m.To[s] != None {
			anchor = m.To[s]
		}
		m.saved.anchors[s] = anchor
	}
	anchor = None
	for _, t := range to {
		if m.taken[t] {
			anchor = t
		}
		m.target.anchors[t] = anchor
	}
}

// unrelated reports whether two nodes have different names and stand in different places.
// One of those may be an edit to a node, but both together make it another node.
func (m *Match) unrelated(s, t int) bool {
	a, b := &m.saved.Outline[s], &m.target.Outline[t]
	return a.Has(Named) && b.Has(Named) && a.Label != b.Label && m.saved.anchors[s] != m.target.anchors[t]
}

// pairBy pairs nodes that are still free and give the same clue, in written order.
func (m *Match) pairBy(by func(side, int) clue, from, to []int) {
	free := map[clue][]int{}
	for _, t := range to {
		if c := by(m.target, t); c != (clue{}) {
			free[c] = append(free[c], t)
		}
	}
	for _, s := range from {
		c := by(m.saved, s)
		for ; m.To[s] == None && len(free[c]) > 0; free[c] = free[c][1:] {
			t := free[c][0]
			if !m.taken[t] && !m.unrelated(s, t) {
				m.pair(s, t)
				m.takeWrappers(t)
			} else if !m.taken[t] && m.target.anchors[t] > m.saved.anchors[s] {
				break // it may suit a later node
			}
		}
	}
}

// takeWrappers keeps the new nodes around a paired one from being paired themselves.
func (m *Match) takeWrappers(t int) {
	for t = m.target.Outline[t].Parent; !m.taken[t]; t = m.target.Outline[t].Parent {
		m.taken[t] = true
	}
}

// ungroup lists the free saved nodes, with the children of a grouping in its place.
func (m *Match) ungroup(list, from []int) []int {
	for _, s := range from {
		switch n := &m.saved.Outline[s]; {
		case m.To[s] != None:
		case n.Has(Grouping):
			list = m.ungroup(list, n.Children)
		default:
			list = append(list, s)
		}
	}
	return list
}

// unwrap lists the free target nodes, and what is inside those that an agent can be put into in mid-run.
func (m *Match) unwrap(list, to []int) []int {
	for _, t := range to {
		if m.taken[t] {
			continue
		}
		if list = append(list, t); !m.target.Outline[t].needs() {
			list = m.unwrap(list, m.target.Outline[t].Children)
		}
	}
	return list
}

// resumes reports whether a saved node's own state is all that its counterpart needs.
func (m *Match) resumes(id int) bool {
	s := &m.saved.Outline[id]
	if m.To[id] == None {
		return s.Has(Grouping)
	}
	t := &m.target.Outline[m.To[id]]
	if !fits(s, t) {
		return false
	}
	if !t.Has(SideBySide) || !t.Keeps(shape.Struct) {
		return true
	}
	// A custom node knows its children by number.
	return slices.EqualFunc(s.Children, t.Children, func(from, to int) bool { return m.To[from] == to })
}

// NewChildren returns the target nodes that a saved All, Any or Race has gained as children.
// An agent that goes on in that node must start them: they have not ended.
func (m *Match) NewChildren(id int) (children []int) {
	if to := m.To[id]; to != None && m.target.Outline[to].Has(SideBySide) {
		for _, child := range m.target.Outline[to].Children {
			if m.From[child] == None {
				children = append(children, child)
			}
		}
	}
	return children
}

// Alike reports whether a saved node and a target node are of one kind and have one leaf.
func (m *Match) Alike(s, t int) bool { return m.saved.keys[s].Identity == m.target.keys[t].Identity }
