package snapshot

import (
	"fmt"
	"slices"

	"github.com/btgen/btgen/runtime/internal/schema"
	"github.com/btgen/btgen/runtime/internal/wire"
)

// bodyItems is the length of a snapshot's body: the trees, and four items that the caller writes and reads.
const bodyItems = 5

// Writer builds a snapshot.
type Writer struct {
	// Bytes is the snapshot so far. The caller appends what lies between agents' states.
	Bytes []byte

	host        Host
	root        *Layout
	start, body int
	behaviors   []Behavior
	numbers     map[string]int // of behaviors, by name, from 1
	err         error
}

// NewWriter begins a snapshot at the end of b.
func NewWriter(b []byte, host Host, root *Layout) *Writer {
	w := &Writer{Bytes: wire.AppendArray(wire.Begin(b), bodyItems), host: host, root: root, start: len(b)}
	w.body = len(w.Bytes)
	return w
}

// Close returns the snapshot. Only now is it known which trees it must describe.
func (w *Writer) Close() []byte {
	trees := append(wire.AppendArray(nil, 1+len(w.behaviors)), w.root.encoded...)
	for _, b := range w.behaviors {
		trees = append(trees, w.host.Blank(b).Layout().encoded...)
	}
	return wire.Seal(slices.Insert(w.Bytes, w.body, trees...), w.start)
}

// State appends one agent's state. After an error the Writer is of no use.
func (w *Writer) State(s State) error {
	w.tree(w.root, s)
	return w.err
}

func (w *Writer) int(n int)     { w.Bytes = wire.AppendUint(w.Bytes, uint64(n)) }
func (w *Writer) time(slot any) { w.Bytes = wire.AppendTime(w.Bytes, slot.(moment).Get()) }

func (w *Writer) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

func (w *Writer) tree(l *Layout, s State) {
	w.Bytes = wire.AppendEnter(w.Bytes)
	if l.Outline[0].Has(schema.Clock) {
		w.time(s.Slot(l.Nodes[0].Clock))
	}
	if l.Outline[0].Has(schema.Plugs) {
		plugs := s.Slot(l.Nodes[0].Plugs)
		w.Bytes = wire.AppendMap(w.Bytes, w.host.Plugs(plugs))
		for k := range w.host.Plugs(plugs) {
			key, b := w.host.Plug(plugs, k)
			w.Bytes = wire.AppendText(w.Bytes, key)
			w.behavior(b)
		}
	}
	for _, id := range l.lasting {
		if l.Outline[id].Has(schema.Cooldown) {
			w.time(s.Slot(l.Nodes[id].Cooldown))
		}
		if l.Outline[id].Has(schema.Socket) {
			b, inner := w.host.Content(s.Slot(l.Nodes[id].Socket))
			if w.behavior(b); b != nil {
				w.tree(inner.Layout(), inner)
			}
		}
	}
	w.run(l, s, 1)
	w.Bytes = wire.AppendLeave(w.Bytes)
}

func (w *Writer) behavior(b Behavior) {
	if b == nil {
		w.int(0)
		return
	}
	switch n := w.numbers[b.Name()]; {
	case n == 0:
		if w.numbers == nil {
			w.numbers = map[string]int{}
		}
		w.behaviors = append(w.behaviors, b)
		w.numbers[b.Name()] = len(w.behaviors)
	case w.behaviors[n-1] != b:
		w.fail(fmt.Errorf("two different behaviors are named %q: build it once, or give each its own name", b.Name()))
	}
	w.int(w.numbers[b.Name()])
}

// run appends what runs within top: a position, then the nodes from there up to top.
func (w *Writer) run(l *Layout, s State, top int) {
	p := l.position(s, top)
	w.int(int(p))
	for id := p.node(l.Outline); id >= top; id = l.Outline[id].Parent {
		n := &l.Outline[id]
		if n.Has(schema.Remembers) {
			w.variables(l, s, id)
		}
		if n.Has(schema.SideBySide) {
			for _, child := range n.Children {
				w.run(l, s, child)
			}
		}
	}
}

func (w *Writer) variables(l *Layout, s State, id int) {
	n, at := &l.Outline[id], &l.Nodes[id]
	if n.Has(schema.Length) {
		w.Bytes = wire.AppendUint(w.Bytes, uint64(number(s.Slot(at.Length))))
	}
	if n.Has(schema.Deadline) {
		w.time(s.Slot(at.Deadline))
	}
	if n.Has(schema.Start) {
		w.time(s.Slot(at.Start))
	}
	if n.Has(schema.Left) {
		w.Bytes = wire.AppendUint(w.Bytes, uint64(number(s.Slot(at.Left))))
	}
	if n.Has(schema.Order) {
		w.Bytes = wire.AppendBytes(w.Bytes, order(s.Slot(at.Order)))
		w.int(int(number(s.Slot(at.Next))))
	}
	if n.Has(schema.Out) {
		w.outs(s, at.outs, len(n.Children))
	}
	if n.Has(schema.Value) {
		w.structValue(n, at, s.Slot(at.Value))
	}
}

func (w *Writer) outs(s State, outs []outBit, children int) {
	b := wire.BeginBytes(w.Bytes, outBytes(children))
	start := len(b)
	for range outBytes(children) {
		b = append(b, 0)
	}
	slot, bits := -1, uint8(0)
	for _, out := range outs {
		if out.slot != slot {
			slot, bits = out.slot, uint8(number(s.Slot(out.slot)))
		}
		if bits&out.mask != 0 {
			b[start+out.branch/8] |= 1 << (out.branch % 8)
		}
	}
	w.Bytes = b
}

// outBytes returns how many bytes have a bit for each child.
func outBytes(children int) int { return (children + 7) / 8 }

func (w *Writer) structValue(n *schema.Node, at *Storage, v any) {
	var err error
	if w.Bytes, err = at.Plan.Append(w.Bytes, v); err != nil {
		w.fail(fmt.Errorf("%s: %w", at.Name, err))
	}
	if n.Has(schema.Job) {
		job := w.host.Job(v)
		w.Bytes = wire.AppendTime(wire.AppendTime(w.Bytes, job.Now), job.Start)
		w.Bytes = wire.AppendBool(wire.AppendBool(w.Bytes, job.First), job.Interrupted)
		w.int(job.Status)
	}
}
