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
		amounts = append(amounts, n.Amount.Leaf, n.Delay.leaf(), n.Memory.Every.leaf(), n.WhenMemory.Every.leaf())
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

// Wrap puts about the given share of the nodes, and at least one, behind a Socket, under a Custom node
// or in a subtree. The tree does what it did before. A Use goes last, since it ties a node to its children.
func (t *Tree) Wrap(r *rand.Rand, kind Kind, share float64) {
	nodes, fixed := slices.Collect(t.Root.Walk()), t.fixed(kind)
	wrapped := 0
	// Backwards, so that the root comes last and can make up for none.
	for _, n := range slices.Backward(nodes) {
		if r.Float64() >= share && (n != t.Root || wrapped > 0) || fixed[n] {
			continue
		}
		inner := *n
		inner.Guard = Guard{}
		if kind == Socket && n != t.Root && (sharesCooldownBelow(n) || inner.free() != nil || t.partsTakers(&inner)) {
			continue
		}
		wrapped++
		inner.Implicit = inner.Implicit && kind != Custom // several children of a Custom are no Sequence
		*n = Node{Kind: kind, Guard: n.Guard, Children: []*Node{&inner}}
		switch kind {
		case Socket:
			n.Name = "Slot" + strconv.Itoa(wrapped)
		case Custom:
			n.Generic = r.IntN(2) == 0
		case Use:
			n.Passes = inner.canPassChildren() && r.IntN(4) > 0
			n.Library = !inner.asksKind() && r.IntN(2) == 0
		}
	}
}

// fixed returns the nodes that must stay directly under their parents.
func (t *Tree) fixed(wrapper Kind) map[*Node]bool {
	fixed := map[*Node]bool{}
	for n := range t.Root.Walk() {
		fixed[n] = fixed[n] || n.Kind == Let || wrapper != Use && n.knowsParent()
		for _, step := range n.ending() {
			fixed[step] = true
		}
	}
	return fixed
}

// knowsParent reports whether n keeps something for its parent's run.
func (n *Node) knowsParent() bool {
	return n.Kind == Use && n.Children[0].knowsParent() || n.Leaf != nil && n.Leaf.Func == Veteran
}

// NeedsSubtrees reports whether the tree would do something else with a Sequence in place of each Use.
func (t *Tree) NeedsSubtrees() bool {
	return slices.ContainsFunc(slices.Collect(t.Root.Walk()), func(n *Node) bool { return n.Kind == Use && n.knowsParent() })
}

func (n *Node) canPassChildren() bool {
	switch {
	case n.Implicit, n.Kind == Use, n.Kind == Socket, n.Kind == ForEach:
		return false
	case n.Kind.composite():
		return !declaresAny(n.Children)
	}
	return len(n.Children) > 0
}

// asksKind reports whether there is an is_kind at or below n, whose names a library could not see.
func (n *Node) asksKind() bool {
	for below := range n.Walk() {
		if slices.ContainsFunc(below.conditions(), func(c *Condition) bool { return c.Op == OfKind }) {
			return true
		}
	}
	return false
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
