package shape

import (
	"math/rand/v2"
	"slices"
	"strconv"
)

// BatchLeaves turns about the given share of the leaves that have a batch form into it.
func (t *Tree) BatchLeaves(r *rand.Rand, share float64) {
	var amounts []*Leaf // a Number has no batch form as a length
	for n := range t.Root.Walk() {
		amounts = append(amounts, n.Amount.Leaf)
		if c := n.Cooldown(); c != nil {
			amounts = append(amounts, c.Amount.Leaf)
		}
	}
	for _, leaf := range t.Root.Leaves() {
		switch leaf.Func {
		case Test, Do, Try, Work, Watch, Halt, Number:
			leaf.Batch = !slices.Contains(amounts, leaf) && r.Float64() < share
		}
	}
}

// Wrap puts about the given share of the nodes, and at least one, behind a
// Socket or under a Custom node. The tree does what it did before.
func (t *Tree) Wrap(r *rand.Rand, kind Kind, share float64) {
	nodes := slices.Collect(t.Root.Walk())
	wrapped := 0
	// Backwards, so that the root comes last and can make up for none.
	for _, n := range slices.Backward(nodes) {
		if r.Float64() >= share && (n != t.Root || wrapped > 0) {
			continue
		}
		if kind == Socket && n != t.Root && sharesCooldownBelow(n) {
			continue
		}
		wrapped++
		inner := *n
		inner.When, inner.Score = nil, nil
		inner.Implicit = inner.Implicit && kind == Socket // several children of a Custom are no Sequence
		*n = Node{Kind: kind, When: n.When, Score: n.Score, Children: []*Node{&inner}}
		if kind == Socket {
			n.Name = "Slot" + strconv.Itoa(wrapped)
		}
	}
}

// sharesCooldownBelow reports whether moving n to a tree of its own could part
// branches that share a cooldown.
func sharesCooldownBelow(n *Node) bool {
	for below := range n.Walk() {
		if c := below.Cooldown(); below != n && c != nil && c.Name != "" {
			return true
		}
	}
	return false
}
