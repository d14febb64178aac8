// Package shape is the one description of a tree: its nodes, and the state that each keeps.
// Lowering makes it, generated code holds it as a literal, and traces, counts and saving read it.
//
// Nodes are numbered in written order, parents first. An agent's state does not say which nodes run.
// It holds the number of the node where the agent rests, and a node runs if its parent does and that
// number is its own or a descendant's. Children that run side by side have a field each for that number.
package shape

// Tree describes one tree.
type Tree struct {
	Package  string // the import path; "" for a tree that is made at run time
	Name     string
	Restarts bool
	Strict   bool
	// Nodes[0] stands for the whole tree, and is where an agent rests whose tree is not running.
	// A row without a Kind is a gap: the place just before the next node, for a parent that may not start it yet.
	Nodes []Node
}

// Node is one row of a Tree.
type Node struct {
	Row         int    // its number, in generated code only, which leaves out the gaps
	Kind        string // as the language spells it
	Name        string
	Leaf        string // what a task, act or cond calls, without arguments; "" for a struct
	When, Score string
	Text        string // the source line

	Source      string // guard.bt:12
	GuardSource string // of the When or the Score, if that is not Source

	Parent int
	At     string // the field that says whether it runs, if that is not its parent's
	Flags  Flags
	Keeps  []Piece
	Parts  []Part
}

// Flags are facts about a Node.
type Flags uint16

// The flags.
const (
	Rests      Flags = 1 << iota // an agent can rest here between ticks
	Implicit                     // a Sequence that nobody wrote
	Grouping                     // it does what its one child does, as the use of a subtree does
	Named                        // the name was given with "as"
	Holding                      // it holds whenever it runs
	AsksHolds                    // it holds while the Holds method of its struct says so
	Repeats                      // it may be ticked more than once in a tick
	SideBySide                   // several of its children may run at once
	MayBeOut                     // it has a bit among its parent's Branches
	Sleeps                       // an agent that rests here may be asleep
	EndsFirst                    // in a strict tree, it ends by itself after an error of its own, and only then is the tick cut short
	Overlaps                     // one of its children may start before another is canceled
)

// FlagNames are the names of the flags, lowest first.
var FlagNames = []string{"Rests", "Implicit", "Grouping", "Named", "Holding", "AsksHolds", "Repeats", "SideBySide", "MayBeOut", "Sleeps", "EndsFirst", "Overlaps"}

// Is reports whether the node has any of these flags.
func (n *Node) Is(flags Flags) bool { return n.Flags&flags != 0 }

// IsGap reports whether a row other than the first is a gap.
func (n *Node) IsGap() bool { return n.Kind == "" }

// Written reports whether the row is a node that someone wrote.
func (n *Node) Written() bool { return !n.IsGap() && !n.Is(Implicit) }

// WrittenParent returns the nearest node above that someone wrote, or 0.
func (t *Tree) WrittenParent(id int) int {
	for id = t.Nodes[id].Parent; id != 0 && !t.Nodes[id].Written(); {
		id = t.Nodes[id].Parent
	}
	return id
}

// MaxIndexedPlaces is the most Places of a tree for which a batch keeps a bit for each agent and place.
// With more, most words of those bits would be empty.
const MaxIndexedPlaces = 30

// Places returns the nodes where an agent can rest with the root's own "at" field pointing to them.
// A batch groups its agents by these.
func (t *Tree) Places() (places []int) {
	aside := make([]bool, len(t.Nodes))
	for id := 1; id < len(t.Nodes); id++ {
		n := &t.Nodes[id]
		if aside[id] = aside[n.Parent] || n.At != ""; n.Is(Rests) && !aside[id] {
			places = append(places, id)
		}
	}
	return places
}

// BranchFields returns the fields in which a place and the nodes above it note their out branches.
// They are zero for each agent that a batch groups under that place.
func (t *Tree) BranchFields(place int) (fields []string) {
	for id := place; id != 0; id = t.Nodes[id].Parent {
		for _, piece := range t.Nodes[id].Keeps {
			if piece.Type == Branches {
				fields = append(fields, piece.Fields...)
			}
		}
	}
	return fields
}

// ChildCall is a method of a custom node's bt.Children, as a number.
type ChildCall = uint8

// The calls.
const (
	TickChild ChildCall = iota
	StopChild
	CancelChild
	ChildRunning
	ChildHolds
	SleepUntil // takes a time in place of a child
)

// What a batch leaf can give for an agent, beside the values of bt.Status. A condition gives 1 for true and 0 for false.
const (
	Raised  = 4 // the leaf returned an error
	Waiting = 5 // the agent's tick goes on once the leaf has been called for all who wait
)
