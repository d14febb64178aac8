package state

import (
	"reflect"
	"unsafe"

	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/internal/follow"
)

// General is the group of agents that are about to start, rest in a gap or have a branch out.
const General = 0

// Groups numbers the places by which a batch groups its agents: General, then the tree's Places, then Idle.
// An agent's group follows from its state alone, and so does the order of a tick.
type Groups struct {
	Places []int // by group
	// Idle is the group of agents that a tick passes over: paused, or ended for good.
	Idle    int
	ByPlace []uint16 // the group of an agent that has no branch out

	at   Number
	outs [][]uintptr // by place, the offsets of the shape's BranchFields
}

func newGroups(tree *shape.Tree, fields map[string]reflect.StructField) Groups {
	at := fields[tree.Nodes[0].At]
	g := Groups{Places: append([]int{0}, tree.Places()...), at: Number{at.Offset, at.Type.Size()}}
	g.Idle, g.ByPlace, g.outs = len(g.Places), make([]uint16, len(tree.Nodes)), make([][]uintptr, len(tree.Nodes))
	for group, place := range g.Places {
		g.ByPlace[place] = uint16(group)
		for _, name := range tree.BranchFields(place) {
			g.outs[place] = append(g.outs[place], fields[name].Offset)
		}
	}
	return g
}

// Resting returns the group of an agent whose tree runs.
func (g *Groups) Resting(s Pointer) int {
	place := g.at.Get(s)
	for _, offset := range g.outs[place] {
		if *(*uint8)(unsafe.Add(s, offset)) != 0 {
			return General
		}
	}
	return int(g.ByPlace[place])
}

// Group returns the group of any agent.
func (l *Layout) Group(s Pointer, control Control) int {
	if control&Paused != 0 || Stopped(control, l.Shape.Restarts) {
		return l.Idle
	}
	return l.Resting(s)
}

// Block is how many agents share a word of an Index.
const Block = 64

// Index knows each agent's group. Only an agent that moves touches it.
type Index struct {
	Of follow.Slice[uint16] // by position
	// Words has, for each Block of agents, a word for each group with a bit for each of its agents.
	// It is empty if there are too many groups, and while Of has changed wholesale since the last Build.
	Words []uint64
	Width int // the number of groups, or 0 if there are too many
}

// Move puts the agent at position i into a group.
func (x *Index) Move(i, group int) {
	of := &x.Of.Items[i]
	if row := i / Block * x.Width; row < len(x.Words) {
		bit := uint64(1) << (uint(i) % Block)
		x.Words[row+int(*of)] &^= bit
		x.Words[row+group] |= bit
	}
	*of = uint16(group)
}

// Resize adds agents to the group General, or drops the last ones.
func (x *Index) Resize(n int) {
	old := len(x.Of.Items)
	if len(x.Words) == 0 {
		x.Of.Resize(n)
		return
	}
	for i := n; i < old; i++ {
		x.Words[i/Block*x.Width+int(x.Of.Items[i])] &^= 1 << (i % Block)
	}
	x.Of.Resize(n)
	x.Words = follow.Resized(x.Words, (n+Block-1)/Block*x.Width)
	for i := old; i < n; i++ {
		x.Words[i/Block*x.Width+General] |= 1 << (i % Block)
	}
}

// Forget notes that Of has changed wholesale.
func (x *Index) Forget() { x.Words = follow.Resized(x.Words, 0) }

// Build makes the words, unless they are there.
func (x *Index) Build() {
	if len(x.Words) > 0 || x.Width == 0 {
		return
	}
	groups := x.Of.Items
	x.Words = follow.Resized(x.Words, (len(groups)+Block-1)/Block*x.Width)
	for row := x.Words; len(groups) > 0; row = row[x.Width:] {
		n, bit := min(len(groups), Block), uint64(1)
		for _, group := range groups[:n] {
			row[group] |= bit
			bit <<= 1
		}
		groups = groups[n:]
	}
}
