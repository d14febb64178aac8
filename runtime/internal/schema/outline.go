// Package schema describes a tree as a snapshot does: by its nodes and what each remembers, with
// nothing of how they are stored. It also matches the nodes of a saved tree with an edited one's.
package schema

import (
	"strings"

	"github.com/btgen/btgen/runtime/internal/wire"
)

// maxDepth is well above what the language allows, and bounds the recursion that a snapshot can cause.
const maxDepth = 1000

// Outline lists nodes parents first. The first stands for the whole tree: it has the
// tree's package for its Leaf, and one child.
type Outline []Node

// Node is one node.
type Node struct {
	Identity
	Traits Traits
	Pieces []Piece
	// Label and When tell like nodes apart in a match, and name them in messages. They may change freely.
	Label, When string

	Parent   int
	Branch   int // its index among its parent's children
	Children []int
}

// Identity is what two nodes must have in common to be the same node.
type Identity struct {
	Kind string
	// Leaf is the function or the struct type, or a condition's functions with spaces between them.
	// One that the tree takes from another package has the import path and a dot before it.
	Leaf string
	Key  string // of a socket
}

// bare returns the identity without the packages of its leaves.
func (i Identity) bare() Identity {
	names := strings.Split(i.Leaf, " ")
	for k, name := range names {
		names[k] = name[strings.LastIndexByte(name, '.')+1:]
	}
	i.Leaf = strings.Join(names, " ")
	return i
}

// Traits are facts about a node. Their values are part of the format.
type Traits uint32

// The traits. Version 1 has a node's pieces in the twelve bits below them.
const (
	Rests      Traits = 1 << (12 + iota) // an agent can rest at it
	Awaited                              // an agent can rest just before it
	SideBySide                           // its children can run together
	Named                                // its label was given with "as"
	Grouping                             // a subtree, or a Sequence that nobody wrote
	Restarts                             // of the whole tree
	BareNames                            // of the whole tree: it does not say which packages its leaves are from
	Unused                               // of a plugged tree: it only stands idle in sockets, and nobody has it plugged in
	traitsEnd
)

// Has reports whether the node has any of these traits.
func (n *Node) Has(t Traits) bool { return n.Traits&t != 0 }

// Add appends a node as the last child of its Parent, and returns its number.
func (o *Outline) Add(n Node) int {
	id := len(*o)
	if id > 0 {
		parent := &(*o)[n.Parent]
		n.Branch, parent.Children = len(parent.Children), append(parent.Children, id)
	}
	*o = append(*o, n)
	return id
}

// Last returns a node's last descendant, or the node itself.
func (o Outline) Last(id int) int {
	for len(o[id].Children) > 0 {
		id = o[id].Children[len(o[id].Children)-1]
	}
	return id
}

func (n *Node) texts() [4]*string { return [...]*string{&n.Kind, &n.Leaf, &n.Label, &n.When} }

// nodeItems is the length of a node's array: its parent, its traits, its texts and its pieces.
const nodeItems = 7

// Append appends the outline as one item.
func (o Outline) Append(b []byte) []byte {
	b = wire.AppendArray(b, len(o))
	for id := range o {
		b = wire.AppendArray(b, nodeItems)
		b = wire.AppendUint(wire.AppendUint(b, uint64(o[id].Parent)), uint64(o[id].Traits))
		for _, text := range o[id].texts() {
			b = wire.AppendText(b, *text)
		}
		b = wire.AppendArray(b, len(o[id].Pieces))
		for _, piece := range o[id].Pieces {
			b = piece.append(b)
		}
	}
	return b
}

func readNode(r *wire.Reader, id int) Node {
	if r.Version == 1 {
		return readNode1(r, id)
	}
	r.Tuple(nodeItems)
	n := Node{Parent: r.Below(max(id, 1)), Traits: Traits(r.Below(int(traitsEnd)))}
	for _, text := range n.texts() {
		*text = r.Text()
	}
	count := r.Array(1 + pieceItems)
	if count > maxPieces {
		r.Damaged("a node remembers too many things")
	}
	for ; count > 0 && r.Err() == nil; count-- {
		n.Keep(readPiece(r))
	}
	return n
}

// Read reads what Append wrote, in the version that r has. Errors are left in r.
func Read(r *wire.Reader) Outline {
	count := r.Array(1 + nodeItems)
	o := make(Outline, 0, count)
	var path []int // from the first node to the last one read
	for id := 0; id < count && r.Err() == nil; id++ {
		n := readNode(r, id)
		for len(path) > 0 && path[len(path)-1] != n.Parent {
			path = path[:len(path)-1]
		}
		if id > 0 && len(path) == 0 || len(path) > maxDepth {
			r.Damaged("a tree's nodes are out of order or nest too deeply")
		}
		path = append(path, o.Add(n))
	}
	if len(o) == 0 || len(o[0].Children) != 1 || o[0].Has(^(Restarts | BareNames | Unused)) || o[1].Has(Awaited) {
		r.Damaged("a tree has no proper root")
	} else if r.Version == 1 {
		o[0].Traits |= BareNames
	}
	return o
}
