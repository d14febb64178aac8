package bt

import (
	"sync"

	"github.com/btgen/btgen/runtime/internal/snapshot"
)

// Shape describes a tree's nodes and where their state is kept. It is for generated code.
//
// Nodes are numbered in written order, parents first. An agent's state does not say which
// nodes run: it holds the number of the node where the agent rests, and a node runs if its
// parent does and that number is its own or a descendant's. Children that run side by side
// have a slot each for that number.
type Shape struct {
	Name     string
	Restarts bool
	// Wide trees have batch leaves, which need the whole population in one TickAll.
	Wide bool
	// Interpreted trees are ticked node by node, as wide ones are, but need not be wide.
	Interpreted bool

	// Nodes[0] is no node: it is where a tree rests that is not running.
	// Its Vars belong to the tree as a whole.
	Nodes []Node

	once    sync.Once
	derived layout
	runs    sync.Pool

	digestOnce sync.Once
	digested   digest
	saving     struct {
		sync.Once
		layout snapshot.Layout
	}
}

// Node is one row of a Shape.
type Node struct {
	Kind   string // as the language spells it; "" for a Gap
	Name   string
	Leaf   string // what a task, act or cond calls, without arguments; for a struct, only its "package."
	When   string
	Source string // guard.bt:12
	Text   string // the source line

	Score       string
	GuardSource string // of the When or the Score, if that is not Source

	Parent int
	At     int // the slot that says whether it runs
	Flags  Flags
	Vars   []Var
}

// Flags are facts about a Node.
type Flags uint8

// The flags.
const (
	Rests      Flags = 1 << iota // an agent can rest here between ticks
	Gap                          // no node: the place just before the next sibling, for a parent that may not start it
	Implicit                     // a Sequence that nobody wrote
	Named                        // the name was given with "as"
	Holding                      // holds whenever it runs
	Repeats                      // may be ticked more than once in a tick
	SideBySide                   // several of its children may run at once
)

// Var is one thing that a node remembers. Unless its Role says otherwise it has meaning
// only while the node runs; at other times the slot may serve another node.
type Var struct {
	Role Role
	Slot int
	Mask uint8  // OutVar: the bit
	Key  string // CooldownVar, if shared; SocketVar
}

// Role says what a Var is.
type Role uint8

// The roles.
const (
	DeadlineVar Role = iota + 1 // a Time
	StartVar                    // a Time
	LeftVar                     // how many runs of the child remain
	OrderVar                    // the order in which children are tried
	NextVar                     // how far along that order the node is
	OutVar                      // set while this branch is out; has meaning while the parent runs
	CooldownVar                 // the Time when the branch may run again, or zero; always has meaning
	LengthVar                   // the length of the cooldown to come, in nanoseconds
	ValueVar                    // the user's struct
	SocketVar                   // a Socket; always has meaning
	ClockVar                    // the Time of the last tick; belongs to the tree
	PlugsVar                    // the agent's Plugs; belongs to the tree
)

// layout holds what follows from a Shape's rows.
type layout struct {
	last  []int // each node's last descendant, or the node itself
	depth []int // counting written nodes only

	clock, plugs    int   // slots, or -1
	values, sockets []int // slots, each once
}

func (s *Shape) layout() *layout {
	s.once.Do(func() { s.derived = newLayout(s.Nodes) })
	return &s.derived
}

func newLayout(nodes []Node) layout {
	l := layout{
		last: make([]int, len(nodes)), depth: make([]int, len(nodes)), clock: -1, plugs: -1,
	}
	seen := map[int]bool{}
	for id, n := range nodes {
		l.last[id] = id
		if n.Parent != 0 {
			l.depth[id] = l.depth[n.Parent]
			if nodes[n.Parent].Flags&Implicit == 0 {
				l.depth[id]++
			}
		}
		for _, v := range n.Vars {
			if !seen[v.Slot] {
				seen[v.Slot] = true
				l.note(v)
			}
		}
	}
	for id := len(nodes) - 1; id > 0; id-- {
		parent := nodes[id].Parent
		l.last[parent] = max(l.last[parent], l.last[id])
	}
	return l
}

func (l *layout) note(v Var) {
	switch v.Role {
	case ClockVar:
		l.clock = v.Slot
	case PlugsVar:
		l.plugs = v.Slot
	case ValueVar:
		l.values = append(l.values, v.Slot)
	case SocketVar:
		l.sockets = append(l.sockets, v.Slot)
	}
}
