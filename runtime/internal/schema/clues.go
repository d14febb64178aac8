package schema

import (
	"hash/maphash"
	"slices"
)

// side is one of the two outlines in a match, with what is known of each node.
type side struct {
	Outline
	keys    []key
	digests []digest
	anchors []int // target nodes: see noteAnchors
}

// key is what two nodes must have in common to be paired.
type key struct {
	Identity
	name string // if it is among the keptNames
}

// digest sums up a node's subtree.
type digest struct {
	written     uint64 // everything but the node's own when
	shape       uint64 // keys alone
	first, last key
}

// keptNames returns the names that as many nodes have in one tree as in the other. No node with such
// a name was renamed, so its counterpart is a node with that name, or it has none.
func keptNames(saved, target Outline) map[string]bool {
	balance := map[string]int{}
	count := func(o Outline, step int) {
		for id := range o {
			if o[id].Has(Named) {
				balance[o[id].Label] += step
			}
		}
	}
	count(saved, 1)
	count(target, -1)
	kept := map[string]bool{}
	for name, n := range balance {
		kept[name] = n == 0
	}
	return kept
}

var seed = maphash.MakeSeed()

func newSide(o Outline, bare bool, kept map[string]bool) side {
	s := side{o, make([]key, len(o)), make([]digest, len(o)), make([]int, len(o))}
	for id, n := range slices.Backward(o) {
		own := key{Identity: n.Identity}
		if bare {
			own.Identity = n.bare()
		}
		if n.Has(Named) && kept[n.Label] {
			own.name = n.Label
		}
		shape := maphash.Comparable(seed, own)
		d := digest{mix(shape, 0, n.Label), shape, own, own}
		for k, child := range n.Children {
			c := s.digests[child]
			d.written, d.shape, d.last = mix(d.written, c.written, o[child].When), mix(d.shape, c.shape, ""), c.last
			if k == 0 {
				d.first = c.first
			}
		}
		s.keys[id], s.digests[id] = own, d
	}
	return s
}

func mix(a, b uint64, text string) uint64 {
	return maphash.Comparable(seed, [...]uint64{a, b, maphash.String(seed, text)})
}

// clue is something that suggests that two nodes are the same. The zero value suggests nothing.
type clue struct {
	node, leaf key
	digest     uint64
	text       string
}

func (s side) name(id int) clue {
	if !s.Outline[id].Has(Named) {
		return clue{}
	}
	return clue{node: s.keys[id], text: s.Outline[id].Label}
}

func (s side) exact(id int) clue {
	return clue{node: s.keys[id], digest: s.digests[id].written, text: s.Outline[id].When}
}

func (s side) guard(id int) clue {
	if s.Outline[id].When == "" {
		return clue{}
	}
	return clue{node: s.keys[id], text: s.Outline[id].When}
}

func (s side) body(id int) clue  { return clue{node: s.keys[id], digest: s.digests[id].written} }
func (s side) shape(id int) clue { return clue{node: s.keys[id], digest: s.digests[id].shape} }
func (s side) first(id int) clue { return clue{node: s.keys[id], leaf: s.digests[id].first} }
func (s side) last(id int) clue  { return clue{node: s.keys[id], leaf: s.digests[id].last} }
func (s side) kind(id int) clue  { return clue{node: s.keys[id]} }

// clues are tried after names, from the surest down.
var clues = []func(side, int) clue{side.exact, side.body, side.guard, side.shape, side.first, side.last, side.kind}
