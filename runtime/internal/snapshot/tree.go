// Package snapshot writes and reads agents' states. docs/format.md has the format.
//
// A state is written piece by piece, as the tree's outline lists them. Reading follows the outline in
// the snapshot, and puts each piece into its counterpart, so a plain restore and a migration are the same code.
package snapshot

import (
	"cmp"
	"errors"
	"sync"

	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/internal/schema"
	"github.com/btgen/btgen/runtime/internal/state"
)

// The errors that are not about the bytes.
var (
	ErrUnsavable  = errors.New("bt: the state cannot be saved or copied")
	ErrChanged    = errors.New("bt: the snapshot is of a different tree")
	ErrNoBehavior = errors.New("bt: the snapshot needs a behavior that was not given")
)

// Tree is a layout with its outline, which leaves out the gaps. A node has the same pieces in both.
type Tree struct {
	*state.Layout
	outline   schema.Outline
	rows      []int      // by node of the outline
	positions []position // by row
	encoded   []byte
	pieces    pieceLists
	itself    func() *link
}

// position is where an agent rests: 0 for nowhere, 2n at node n of the outline, and 2n+1 just before it.
type position int

func (p position) before() bool { return p&1 == 1 }

// node returns the innermost node that runs, or 0.
func (p position) node(o schema.Outline) int {
	if p.before() {
		return o[p/2].Parent
	}
	return int(p / 2)
}

var flagTraits = map[shape.Flags]schema.Traits{
	shape.Rests: schema.Rests, shape.Named: schema.Named, shape.SideBySide: schema.SideBySide,
	shape.Implicit | shape.Grouping: schema.Grouping,
}

// Describe returns a layout as snapshots see it.
func Describe(l *state.Layout) *Tree {
	t := &Tree{Layout: l, positions: make([]position, len(l.Nodes))}
	for id, row := range l.Shape.Nodes {
		if t.positions[id] = position(2 * len(t.outline)); id > 0 && row.IsGap() {
			t.positions[id]++
			continue
		}
		n := schema.Node{
			Identity: schema.Identity{Kind: row.Kind, Leaf: row.Leaf},
			Label:    row.Name, When: row.When, Parent: int(t.positions[row.Parent] / 2),
		}
		for flag, trait := range flagTraits {
			if row.Is(flag) {
				n.Traits |= trait
			}
		}
		if id > 0 && t.positions[id-1].before() {
			n.Traits |= schema.Awaited
		}
		for _, p := range l.Nodes[id].Pieces {
			piece := schema.Piece{Name: p.Name, Type: p.Type, Life: p.Life, Key: p.Key}
			if p.Plan != nil {
				piece.Layout = p.Plan.String()
			}
			if n.Keep(piece); p.Type == shape.Struct {
				n.Leaf += p.Plan.Name()
			}
		}
		t.outline.Add(n)
		t.rows = append(t.rows, id)
	}
	whole := &t.outline[0]
	if whole.Leaf = l.Shape.Package; l.Shape.Restarts {
		whole.Traits |= schema.Restarts
	}
	if l.Shape.Nodes[1].Source == "" { // built in Go, where no text says what is imported
		whole.Traits |= schema.BareNames
	}
	t.encoded, t.pieces = t.outline.Append(nil), listPieces(t.outline)
	t.itself = sync.OnceValue(func() *link { return newLink(t.outline, t) })
	return t
}

// node returns where a node of the outline keeps its state.
func (t *Tree) node(id int) *state.Node { return &t.Nodes[t.rows[id]] }

// ref is one piece of one node of an outline.
type ref struct{ node, piece int }

// pieceLists has the pieces of an outline in the order that a state has them.
type pieceLists struct {
	lasting []ref
	running [][]ref // by node: its own for the run, and then its children's for the parent's run
	earlier [][]ref // by node: the variables that its earlier siblings declare
}

func listPieces(o schema.Outline) pieceLists {
	lists := pieceLists{running: make([][]ref, len(o)), earlier: make([][]ref, len(o))}
	declared := make([][]ref, len(o)) // by parent, so far
	for id, n := range o {
		lists.earlier[id] = declared[n.Parent]
		for k, p := range n.Pieces {
			switch p.Life {
			case shape.Lasting:
				lists.lasting = append(lists.lasting, ref{id, k})
			case shape.ForParentRun:
				lists.running[n.Parent] = append(lists.running[n.Parent], ref{id, k})
			case shape.ForLaterSiblings:
				declared[n.Parent] = append(declared[n.Parent], ref{id, k})
			default:
				lists.running[id] = append(lists.running[id], ref{id, k})
			}
		}
	}
	return lists
}

// link ties the outline of a saved tree to the tree that it is restored into.
type link struct {
	*schema.Match // nil, as target is, if the saved tree is only read past
	saved         schema.Outline
	target        *Tree
	edited        bool  // the two are not written alike
	last          []int // by saved node
	pieces        pieceLists
	counterparts  [][]*state.Piece // by saved node and piece; nil where there is none
	finding       sync.Mutex
	alike         map[int][]int // see withHooks
}

func newLink(saved schema.Outline, target *Tree) *link {
	k := &link{saved: saved, target: target, pieces: listPieces(saved), counterparts: make([][]*state.Piece, len(saved))}
	shared := map[schema.Piece]*state.Piece{}
	if target != nil {
		k.Match, k.edited = schema.New(saved, target.outline), !writtenAlike(saved, target.outline)
		for _, at := range target.pieces.lasting {
			if p := target.outline[at.node].Pieces[at.piece]; p.Type == shape.Time && p.Key != "" {
				shared[p] = &target.node(at.node).Pieces[at.piece]
			}
		}
	}
	for id, n := range saved {
		k.last = append(k.last, saved.Last(id))
		for _, p := range n.Pieces {
			k.counterparts[id] = append(k.counterparts[id], cmp.Or(shared[p], k.find(k.to(id), p)))
		}
	}
	return k
}

// to returns a saved node's counterpart, or None.
func (k *link) to(id int) int {
	if k.target == nil {
		return schema.None
	}
	return k.To[id]
}

// find returns the piece of a target node that can take the value of a saved one, or nil.
func (k *link) find(node int, p schema.Piece) *state.Piece {
	if node == schema.None {
		return nil
	}
	if index := k.target.outline[node].Find(p); index != schema.None {
		return &k.target.node(node).Pieces[index]
	}
	return nil
}
