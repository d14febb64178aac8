package state

import (
	"fmt"

	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/internal/value"
)

// Copy makes dst an independent copy of src, using the plugged trees' states that dst has where it can.
// The arena owns the slices and maps in the copy. With a nil dst it only looks for what cannot be copied.
func (l *Layout) Copy(dst, src Pointer, arena *value.Arena) error {
	var room [4]Socket
	old := room[:0]
	if dst != nil {
		for _, p := range l.Sockets {
			old = append(old, *Field[Socket](p, 0, dst))
		}
		l.Assign(dst, src)
	}
	for k, p := range l.Sockets {
		from := Field[Socket](p, 0, src)
		if from.State == nil {
			continue
		}
		var inner Pointer
		if dst != nil {
			old[k].Load(from.Behavior)
			inner = old[k].State
			Field[Socket](p, 0, dst).State = inner
		}
		if err := from.Behavior.Layout().Copy(inner, from.State, arena); err != nil {
			return err
		}
	}
	for _, p := range l.Values {
		if p.Plan.Flat() {
			continue
		}
		var to any
		if dst != nil {
			p.Value(dst).SetZero()
			to = p.Address(dst)
		}
		if err := p.Plan.Copy(to, p.Address(src), arena); err != nil {
			return l.Unsavable(l.user(p, src), err)
		}
	}
	return nil
}

// Unsavable says whose value a piece is, in an error from saving or copying it.
func (l *Layout) Unsavable(p *Piece, err error) error {
	switch p.Type {
	case shape.Variable:
		err = p.Plan.Unnamed("variable "+p.Name, err)
	case shape.Value:
		err = p.Plan.Unnamed("("+p.Name+")", err)
	}
	return fmt.Errorf("%s: %w", l.Title(p.Node), err)
}

// user returns the piece that is using a piece's field.
func (l *Layout) user(p *Piece, s Pointer) *Piece {
	user := p
	for id := range l.Nodes {
		for k := range l.Nodes[id].Pieces {
			if other := &l.Nodes[id].Pieces[k]; other.Type == p.Type && other.Fields[0] == p.Fields[0] && l.inUse(other, s) {
				user = other
			}
		}
	}
	return user
}

// inUse reports whether a piece that shares its field has meaning now.
func (l *Layout) inUse(p *Piece, s Pointer) bool {
	for id := l.Shape.Nodes[p.Node].Parent; id != 0; id = l.Shape.Nodes[id].Parent {
		if !l.Runs(s, id) {
			return false
		}
	}
	return l.InScope(p, s)
}

// InScope reports whether a node's own piece, or the variable that it declares, has meaning, given that its parent runs.
func (l *Layout) InScope(p *Piece, s Pointer) bool {
	if n := &l.Nodes[p.Node]; p.Life == shape.ForLaterSiblings {
		return n.At.Get(s) > n.Last
	}
	return l.Runs(s, p.Node)
}

// Title names a node in a message.
func (l *Layout) Title(node int) string {
	if n := &l.Shape.Nodes[node]; n.Source != "" {
		return n.Source + ": " + n.Name
	}
	return l.Shape.Nodes[node].Name
}
