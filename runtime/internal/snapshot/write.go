package snapshot

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/internal/schema"
	"github.com/btgen/btgen/runtime/internal/state"
	"github.com/btgen/btgen/runtime/internal/wire"
)

// The length of a snapshot's body: the trees, and the items that the caller writes and reads.
const bodyItems, bodyItems1 = 7, 5

// Writer builds a snapshot.
type Writer struct {
	// Bytes is the snapshot so far. The caller appends what lies between agents' states.
	Bytes []byte

	root        *Tree
	start, body int
	plugged     []pluggedUse
	numbers     map[state.Behavior]int // among plugged, from 1
	byOutline   map[string]int
	inMemory    bool // see Mover
	err         error
}

type pluggedUse struct {
	*Tree
	used bool // someone has it plugged in, or runs it
}

// NewWriter begins a snapshot at the end of b.
func NewWriter(b []byte, root *Tree) *Writer {
	w := &Writer{Bytes: wire.AppendArray(wire.Begin(b), bodyItems), root: root, start: len(b)}
	w.body = len(w.Bytes)
	return w
}

// Close returns the snapshot. Only now is it known which trees it must describe.
func (w *Writer) Close() ([]byte, error) {
	trees := append(wire.AppendArray(nil, 1+len(w.plugged)), w.root.encoded...)
	inUse := map[[2]string]int{}
	for _, t := range w.plugged {
		outline, name := slices.Clone(t.outline), [2]string{t.Shape.Package, t.Shape.Name}
		if !t.used {
			outline[0].Traits |= schema.Unused
		} else if inUse[name]++; inUse[name] > maxVersions {
			return nil, fmt.Errorf("more than %d different behaviors are named %q: build it once, or give each its own name", maxVersions, t.Shape.Name)
		}
		trees = outline.Append(trees)
	}
	return wire.Seal(slices.Insert(w.Bytes, w.body, trees...), w.start), nil
}

// State appends one agent's state. After an error the Writer is of no use.
func (w *Writer) State(s state.Pointer, control state.Control) error {
	w.tree(w.root, s, control&state.Interrupted != 0)
	return w.err
}

func (w *Writer) int(n int) { w.Bytes = wire.AppendUint(w.Bytes, uint64(n)) }

func (w *Writer) tree(t *Tree, s state.Pointer, interrupted bool) {
	w.Bytes = wire.AppendEnter(w.Bytes)
	for _, at := range t.pieces.lasting {
		w.piece(t, at, s, interrupted)
	}
	if interrupted {
		w.dueHooks(t, s)
	} else {
		w.run(t, s, 1)
	}
	w.Bytes = wire.AppendLeave(w.Bytes)
}

// run appends what runs within top: a position, then the nodes from there up to top.
func (w *Writer) run(t *Tree, s state.Pointer, top int) {
	p := t.positions[t.Place(s, t.rows[top])]
	if w.int(int(p)); p.before() {
		w.variables(t, s, int(p/2))
	}
	for id := p.node(t.outline); id >= top; id = t.outline[id].Parent {
		for _, at := range t.pieces.running[id] {
			w.piece(t, at, s, false)
		}
		if t.outline[id].Has(schema.SideBySide) {
			for _, child := range t.outline[id].Children {
				w.run(t, s, child)
			}
		}
		w.variables(t, s, id)
	}
}

// piece appends one piece of a state. A Hook takes no room: it is due while its node runs.
func (w *Writer) piece(t *Tree, at ref, s state.Pointer, interrupted bool) {
	p := &t.node(at.node).Pieces[at.piece]
	if w.inMemory && isReference(p.Type) {
		return
	}
	switch p.Type {
	case shape.Time:
		w.Bytes = wire.AppendTime(w.Bytes, state.Field[state.Time](p, 0, s).Get())
	case shape.Length, shape.Count:
		w.Bytes = wire.AppendUint(w.Bytes, uint64(*state.Field[int64](p, 0, s)))
	case shape.Order:
		w.Bytes = wire.AppendBytes(w.Bytes, p.Order(s))
		w.int(int(*state.Field[uint8](p, 1, s)))
	case shape.Branches:
		w.Bytes = wire.BeginBytes(w.Bytes, len(p.Offsets))
		for k := range p.Offsets {
			w.Bytes = append(w.Bytes, *state.Field[uint8](p, k, s))
		}
	case shape.Struct, shape.Value, shape.Variable:
		var err error
		if w.Bytes, err = p.Plan.Append(w.Bytes, p.Address(s)); err != nil && w.err == nil {
			w.err = t.Unsavable(p, err)
		}
	case shape.Job:
		job := p.Job(s)
		w.Bytes = wire.AppendBool(wire.AppendInt(w.Bytes, int64(job.Age())), job.Interrupted)
		w.int(int(cmp.Or(job.Status, state.JobRunning))) // that of an agent that has left has none
	case shape.Signal:
		w.Bytes = wire.AppendBool(w.Bytes, p.Due(s))
	case shape.Answer:
		w.answer(p, s)
	case shape.Plugs:
		w.plugs(*state.Field[state.Plugs](p, 0, s))
	case shape.Socket:
		w.socket(state.Field[state.Socket](p, 0, s), interrupted)
	}
}

// plugs appends a map, in the order in which its trees were plugged in.
func (w *Writer) plugs(plugs state.Plugs) {
	list := make([]*state.Plug, 0, 8)
	for ; plugs != nil; plugs = plugs.Next {
		list = append(list, plugs)
	}
	w.Bytes = wire.AppendMap(w.Bytes, len(list))
	for _, plug := range slices.Backward(list) {
		w.Bytes = wire.AppendText(w.Bytes, plug.Key)
		w.behavior(plug.Behavior, true)
	}
}

func (w *Writer) socket(socket *state.Socket, interrupted bool) {
	if w.early(socket.Early); socket.Behavior == nil {
		w.int(0)
		return
	}
	inner := socket.Behavior.(Behavior).Described()
	w.behavior(socket.Behavior, interrupted || inner.Place(socket.State, 1) != 0)
	w.tree(inner, socket.State, interrupted)
}

// behavior appends the number of a plugged tree. Trees that are written alike have one number.
func (w *Writer) behavior(b state.Behavior, used bool) {
	if w.numbers == nil {
		w.numbers, w.byOutline = map[state.Behavior]int{}, map[string]int{}
	}
	if w.numbers[b] == 0 {
		t := b.(Behavior).Described()
		if w.byOutline[string(t.encoded)] == 0 {
			w.plugged = append(w.plugged, pluggedUse{Tree: t})
			w.byOutline[string(t.encoded)] = len(w.plugged)
		}
		w.numbers[b] = w.byOutline[string(t.encoded)]
	}
	n := w.numbers[b]
	w.plugged[n-1].used = w.plugged[n-1].used || used
	w.int(n)
}
