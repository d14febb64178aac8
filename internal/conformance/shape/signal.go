package shape

import (
	"math/rand/v2"
	"slices"

	"github.com/btgen/btgen/internal/conformance/probe"
	"github.com/btgen/btgen/runtime/bt"
)

// Memory is the options on and every.
type Memory struct {
	On    []bt.Signal
	Every *Amount
}

// Remembers reports whether there is either option.
func (m Memory) Remembers() bool { return m.On != nil || m.Every != nil }

// Audited reports whether the audit asks a condition that has these options.
func (m Memory) Audited() bool { return m.On != nil && m.Every == nil }

// HasWhen reports whether the guard is a when.
func (g Guard) HasWhen() bool { return g.When != nil || g.WhenSignal != "" }

// Asked returns the arguments of the when that are Go conditions.
func (g Guard) Asked() []*Condition {
	return slices.DeleteFunc(slices.Clone(g.When), func(c *Condition) bool { return c.Op == Cooldown })
}

// Mentions reports whether the when's conditions read v, which is not the when's own variable.
func (g Guard) Mentions(v *Variable) bool {
	return slices.Contains((&Node{Guard: Guard{When: g.Asked()}}).free(), v)
}

// HasSignals reports whether any node names a signal.
func (t *Tree) HasSignals() bool {
	return slices.ContainsFunc(slices.Collect(t.Root.Walk()), func(n *Node) bool {
		return n.Signal != "" || n.WhenSignal != "" || n.Memory.On != nil || n.WhenMemory.On != nil
	})
}

// takers counts the places at and below n that take s.
func (n *Node) takers(s bt.Signal) (count int) {
	for below := range n.Walk() {
		if below.WhenSignal == s {
			count++
		}
		if below.Kind == WaitUntil && below.Signal == s {
			count++
		}
	}
	return count
}

// partsTakers reports whether moving part to a tree of its own would let one signal be taken twice.
func (t *Tree) partsTakers(part *Node) bool {
	return slices.ContainsFunc(probe.Signals, func(s bt.Signal) bool {
		inside := part.takers(s)
		return inside > 0 && inside < t.Root.takers(s)
	})
}

// AddSignals has about the given share of the nodes that can remember an answer do so,
// and has some nodes take or raise a signal. It changes what the tree does.
func (t *Tree) AddSignals(r *rand.Rand, share float64) {
	generator{Rand: r, names: new(int)}.addSignals(t.Root, nil, share)
}

func (g generator) addSignals(n, parent *Node, share float64) {
	if parent != nil && slices.Contains([]Kind{Select, Switch, If, Fallback}, parent.Kind) && g.chance(0.25*share) {
		n.WhenSignal = g.signal()
		if n.Binding() == nil && g.chance(0.5) {
			n.When = nil
		}
	}
	if len(n.Asked()) > 0 && g.chance(share) {
		n.WhenMemory = g.memory()
	}
	switch {
	case n.Kind == Act && g.chance(0.4):
		*n = Node{Kind: Raise, Guard: n.Guard, Signal: g.signal()}
	case n.Kind == Cond && g.chance(0.4), n.Kind == WaitUntil:
		if n.Kind = WaitUntil; g.chance(0.5) {
			n.Signal = g.signal()
		}
		if n.Signal != "" && g.chance(0.5) {
			n.Condition = nil
		}
	case n.Kind == Use:
		g.prefix = n.Name
	}
	if (n.Kind == Task || n.Kind != Cond && n.Kind != IsKind && n.Condition != nil) && g.chance(share) {
		n.Memory = g.memory()
	}
	if n.Memory.Audited() {
		for _, leaf := range (&Node{Condition: n.Condition}).ownLeaves() {
			leaf.Logged = false // or the audit's calls would show
		}
	}
	for _, child := range n.Children {
		g.addSignals(child, n, share)
	}
	if parent == nil {
		unshareLoneCooldowns(n)
	}
}

func (g generator) signal() bt.Signal { return Pick(g.Rand, probe.Signals...) }

func (g generator) memory() (m Memory) {
	m.On = Pick(g.Rand, nil, nil, []bt.Signal{g.signal()}, []bt.Signal{g.signal()}, []bt.Signal{g.signal()}, probe.Signals)
	if m.On == nil || g.chance(0.25) {
		m.Every = new(g.length(10))
		if leaf := m.Every.Leaf; leaf != nil {
			leaf.Name, leaf.Inner = g.name("every"), nil
		}
	}
	return m
}
