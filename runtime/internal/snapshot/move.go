package snapshot

import (
	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/internal/state"
	"github.com/btgen/btgen/runtime/internal/wire"
)

// Mover migrates states from one tree to another within a process. It writes and reads each as a snapshot
// would, but for the user's values and what is plugged in. Those are assigned, so they may hold anything.
type Mover struct {
	writer Writer
	reader Reader
}

type source struct {
	*Tree
	state state.Pointer
}

func isReference(t shape.Type) bool {
	return t.IsUsers() || t == shape.Socket || t == shape.Plugs
}

// NewMover returns a Mover from one tree to another.
func NewMover(from, to *Tree) *Mover {
	return &Mover{
		writer: Writer{root: from, inMemory: true},
		reader: Reader{migrate: true, root: newLink(from.outline, to), source: &source{Tree: from}},
	}
}

// Move fills dst, which is zero, from src, and reports whether the agent goes on.
// If not, dst has only what outlasts a run, and the caller must cancel src.
func (m *Mover) Move(dst, src state.Pointer) bool {
	m.writer.Bytes = m.writer.Bytes[:0]
	m.writer.tree(m.writer.root, src, false)
	m.reader.Reader, m.reader.source.state = wire.NewReader(m.writer.Bytes), src
	return !m.reader.State(dst, 0).Restarted
}

func (r *Reader) move(t *target, at ref, to *state.Piece) {
	switch from := &r.source.node(at.node).Pieces[at.piece]; {
	case to == nil:
	case to.GoType == from.GoType:
		to.Value(t.state).Set(from.Value(r.source.state))
	case t.resume && (from.Life == shape.ForRun || from.Life == shape.ForLaterSiblings):
		r.lose(t, at.node)
	}
}
