package schema

import (
	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/internal/wire"
)

// ClockPiece is the time of an agent's last tick, which version 1 has in the state of a tree with cooldowns or sockets.
var ClockPiece = Piece{Name: "clock", Type: shape.Time, Life: shape.Lasting}

// pieces1 are the pieces that version 1 has a trait for, by bit, which is also the order that it writes them in.
var pieces1 = [...]Piece{
	{Name: "length", Type: shape.Length},
	{Name: "deadline", Type: shape.Time},
	{Name: "started", Type: shape.Time},
	{Name: "left", Type: shape.Count},
	{Name: "order", Type: shape.Order},
	{Name: "out", Type: shape.Branches},
	{Name: "struct", Type: shape.Struct},
	{Name: "job", Type: shape.Job},
	{Name: shape.CooldownPiece, Type: shape.Time, Life: shape.Lasting},
	{Name: "socket", Type: shape.Socket, Life: shape.Lasting},
	ClockPiece,
	{Name: "plugs", Type: shape.Plugs, Life: shape.Lasting},
}

// readNode1 reads [parent, traits, kind, leaf, socket key, cooldown key, struct type, label, when].
func readNode1(r *wire.Reader, id int) Node {
	r.Tuple(9)
	n := Node{Parent: r.Below(max(id, 1)), Traits: Traits(r.Below(int(BareNames)))}
	n.Kind, n.Leaf = r.Text(), r.Text()
	socketKey, cooldownKey, structType := r.Text(), r.Text(), r.Text()
	n.Label, n.When = r.Text(), r.Text()
	for bit, p := range pieces1 {
		switch {
		case !n.Has(1 << bit):
			continue
		case p.Type == shape.Socket:
			p.Key = socketKey
		case p.Name == shape.CooldownPiece:
			p.Key = cooldownKey
		case p.Type == shape.Struct:
			p.Layout = structType
		}
		n.Keep(p)
	}
	if n.Traits &^= Rests - 1; n.Kind == "State" { // the one hook that version 1 gives away
		n.Keep(Piece{Name: "Exit", Type: shape.Hook})
	}
	return n
}
