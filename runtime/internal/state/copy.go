package state

import (
	"fmt"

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
			return fmt.Errorf("%s: %w", l.Title(l.user(p, src)), err)
		}
	}
	return nil
}

// user returns the node that is using a piece's field.
func (l *Layout) user(p *Piece, s Pointer) int {
	node := p.Node
	l.eachRunning(s, 1, func(other *Piece) {
		if other.Fields[0] == p.Fields[0] {
			node = other.Node
		}
	})
	return node
}

// Title names a node in a message.
func (l *Layout) Title(node int) string {
	if n := &l.Shape.Nodes[node]; n.Source != "" {
		return n.Source + ": " + n.Name
	}
	return l.Shape.Nodes[node].Name
}
