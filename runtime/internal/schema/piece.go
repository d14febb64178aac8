package schema

import (
	"fmt"
	"slices"

	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/internal/wire"
)

// Piece is one thing that a node remembers.
type Piece struct {
	Name   string
	Type   shape.Type
	Life   shape.Life
	Key    string // of a shared cooldown, or of a socket
	Layout string // how a Struct or a Value is written
}

const (
	pieceItems = 5
	// maxPieces bounds the time that it takes to match two nodes' pieces.
	maxPieces = 1000
)

// Keep adds a piece to the node.
func (n *Node) Keep(p Piece) {
	if n.Pieces = append(n.Pieces, p); p.Type == shape.Socket {
		n.Key = p.Key
	}
}

// Keeps reports whether the node has a piece of this type.
func (n *Node) Keeps(t shape.Type) bool {
	return slices.ContainsFunc(n.Pieces, func(p Piece) bool { return p.Type == t })
}

// Find returns the index of the node's piece that can take the value of p, or None.
func (n *Node) Find(p Piece) int { return slices.Index(n.Pieces, p) }

// needed reports whether a run cannot go on without the piece. Others start as zero if they are new.
func (p Piece) needed() bool {
	return p.Type == shape.Socket || p.Life == shape.ForRun && p.Type != shape.Branches && p.Type != shape.Hook && p.Type != shape.Answer
}

// binding reports whether a run cannot go on in a node that has no place for the piece. A time or a count can be dropped.
func (p Piece) binding() bool {
	return p.needed() && p.Type != shape.Time && p.Type != shape.Length && p.Type != shape.Count && p.Type != shape.Value && p.Type != shape.Variable
}

// needs reports whether an agent cannot be put into the node in mid-run.
func (n *Node) needs() bool { return n.Has(SideBySide) || slices.ContainsFunc(n.Pieces, Piece.needed) }

// fits reports whether the state of s, a saved node, is all that t needs.
func fits(s, t *Node) bool {
	return s.Has(SideBySide) == t.Has(SideBySide) &&
		!slices.ContainsFunc(t.Pieces, func(p Piece) bool { return p.needed() && s.Find(p) == None }) &&
		!slices.ContainsFunc(s.Pieces, func(p Piece) bool { return p.binding() && t.Find(p) == None })
}

func (p Piece) append(b []byte) []byte {
	b = wire.AppendText(wire.AppendArray(b, pieceItems), p.Name)
	b = wire.AppendUint(wire.AppendText(b, shape.TypeNames[p.Type]), uint64(p.Life))
	return wire.AppendText(wire.AppendText(b, p.Key), p.Layout)
}

// mayLastSo reports whether a piece of its type can have its lifetime.
func (p Piece) mayLastSo() bool {
	switch p.Type {
	case shape.Answer:
		return p.Life == shape.Lasting || p.Life == shape.ForRun
	case shape.Socket, shape.Plugs, shape.Signal:
		return p.Life == shape.Lasting
	case shape.Time, shape.Value, shape.Count, shape.Length:
		return p.Life != shape.ForLaterSiblings
	case shape.Variable:
		return p.Life == shape.ForRun || p.Life == shape.ForLaterSiblings
	}
	return p.Life == shape.ForRun
}

func readPiece(r *wire.Reader) Piece {
	r.Tuple(pieceItems)
	name, kind := r.Text(), slices.Index(shape.TypeNames, r.Text())
	if kind <= 0 && r.Err() == nil {
		r.Fail(fmt.Errorf("%w: a node remembers something that this release does not know", wire.ErrVersion))
	}
	p := Piece{name, shape.Type(kind), shape.Life(r.Below(len(shape.LifeNames))), r.Text(), r.Text()}
	if !p.mayLastSo() {
		r.Damaged("a node remembers something for the wrong time")
	}
	return p
}
