package schema

import (
	"hash/maphash"
	"slices"
)

// None is the counterpart of a node that has none.
const None = -1

// Match pairs the nodes of a saved tree with those of a tree that may have been edited since.
type Match struct {
	// To has the counterpart of each saved node, or None.
	To []int
	// Resumes says for each saved node whether an agent in it can go on, as far as it and its ancestors decide.
	Resumes []bool

	saved, target side
	taken         []bool // by target node
}

// side is an outline with digests of each node's subtree.
type side struct {
	Outline
	digests []digest
}

type digest struct {
	written     uint64 // everything but the node's own when
	shape       uint64 // identities alone
	first, last Identity
}

var seed = maphash.MakeSeed()

func newSide(o Outline) side {
	digests := make([]digest, len(o))
	for id, n := range slices.Backward(o) {
		shape := maphash.Comparable(seed, n.Identity)
		d := digest{mix(shape, 0, n.Label), shape, n.Identity, n.Identity}
		for k, child := range n.Children {
			c := digests[child]
			d.written, d.shape, d.last = mix(d.written, c.written, o[child].When), mix(d.shape, c.shape, ""), c.last
			if k == 0 {
				d.first = c.first
			}
		}
		digests[id] = d
	}
	return side{o, digests}
}

func mix(a, b uint64, text string) uint64 {
	return maphash.Comparable(seed, [...]uint64{a, b, maphash.String(seed, text)})
}

// clue is something that suggests that two nodes are the same. The zero value suggests nothing.
type clue struct {
	node, leaf Identity
	digest     uint64
	text       string
}

func (s side) exact(id int) clue {
	return clue{node: s.Outline[id].Identity, digest: s.digests[id].written, text: s.Outline[id].When}
}

func (s side) body(id int) clue {
	return clue{node: s.Outline[id].Identity, digest: s.digests[id].written}
}

func (s side) name(id int) clue {
	if !s.Outline[id].Has(Named) {
		return clue{}
	}
	return clue{node: s.Outline[id].Identity, text: s.Outline[id].Label}
}

func (s side) guard(id int) clue {
	if s.Outline[id].When == "" {
		return clue{}
	}
	return clue{node: s.Outline[id].Identity, text: s.Outline[id].When}
}

func (s side) shape(id int) clue {
	return clue{node: s.Outline[id].Identity, digest: s.digests[id].shape}
}
func (s side) first(id int) clue {
	return clue{node: s.Outline[id].Identity, leaf: s.digests[id].first}
}
func (s side) last(id int) clue { return clue{node: s.Outline[id].Identity, leaf: s.digests[id].last} }
func (s side) kind(id int) clue { return clue{node: s.Outline[id].Identity} }

// clues are tried from the surest down.
var clues = []func(side, int) clue{side.name, side.exact, side.body, side.guard, side.shape, side.first, side.last, side.kind}

// New matches two outlines, in time linear in their size.
func New(saved, target Outline) *Match {
	m := &Match{
		To: slices.Repeat([]int{None}, len(saved)), Resumes: make([]bool, len(saved)),
		saved: newSide(saved), target: newSide(target), taken: make([]bool, len(target)),
	}
	m.pair(0, 0)
	for id, n := range saved {
		m.Resumes[id] = id == 0 || m.Resumes[n.Parent] && m.resumes(id)
	}
	return m
}

// pair makes two nodes counterparts, and matches what is below them.
func (m *Match) pair(s, t int) {
	m.To[s], m.taken[t] = t, true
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
	for _, by := range clues {
		m.pairBy(by, from, to)
	}
	if !m.target.Outline[t].Has(Order | SideBySide) { // which need their children one for one
		m.pairBy(side.body, m.ungroup(nil, from), m.unwrap(nil, to))
	}
}

func (m *Match) same(s, t int) bool { return m.saved.exact(s) == m.target.exact(t) }

// inPlace reports whether children have the same shapes in the same order, and have not just changed places.
func (m *Match) inPlace(from, to []int) bool {
	if !slices.EqualFunc(from, to, func(s, t int) bool { return m.saved.shape(s) == m.target.shape(t) }) {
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
			if t := free[c][0]; !m.taken[t] {
				m.pair(s, t)
				m.takeWrappers(t)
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
		if list = append(list, t); !m.target.Outline[t].Has(Needs) {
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
	if !t.Has(SideBySide) {
		return true
	}
	// A new child would count as having ended, and a custom node knows its children by number.
	kept := 0
	for k, child := range s.Children {
		if to := m.To[child]; to != None && (!t.Has(Value) || m.target.Outline[to].Branch == k) {
			kept++
		}
	}
	return kept == len(t.Children) && (!t.Has(Value) || kept == len(s.Children))
}

// fits lets a target do without a time or a count that was saved, but not the reverse.
func fits(s, t *Node) bool {
	const mutual = Order | Value | Job | Socket | SideBySide
	return t.Traits&Needs&^s.Traits == 0 && s.Traits&mutual == t.Traits&mutual && s.Type == t.Type
}
