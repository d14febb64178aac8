package state

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/btgen/btgen/internal/shape"
)

// Change clears some bits of one byte of a state, and sets others.
type Change struct {
	Offset     uintptr
	Clear, Set uint8
	// Regroups says that it lets an out branch back in, and so may move the agent to another group.
	Regroups bool
}

func (l *Layout) listSignals() {
	l.Signals = map[string][]Change{}
	add := func(signal string, c Change) {
		changes := l.Signals[signal]
		k := slices.IndexFunc(changes, func(other Change) bool { return other.Offset == c.Offset })
		if k < 0 {
			k, changes = len(changes), append(changes, c)
		}
		changes[k].Clear |= c.Clear
		changes[k].Set |= c.Set
		l.Signals[signal] = changes
	}
	for id := range l.Nodes {
		for k := range l.Nodes[id].Pieces {
			switch p := &l.Nodes[id].Pieces[k]; p.Type {
			case shape.Signal:
				add(p.Key, Change{Offset: p.Offsets[0], Set: p.Mask})
			case shape.Answer:
				l.Answers, l.UsesTime = append(l.Answers, p), l.UsesTime || len(p.Offsets) > 1
				for _, signal := range p.On {
					if add(signal, Change{Offset: p.Offsets[0], Clear: p.Mask}); p.Life == shape.Lasting && p.Row.Is(shape.MayBeOut) {
						add(signal, l.backIn(id))
					}
				}
			}
		}
	}
}

// backIn returns the change that clears the bit of an out branch.
func (l *Layout) backIn(branch int) Change {
	parent := l.Shape.Nodes[branch].Parent
	k, pieces := slices.Index(slices.Collect(l.Children(parent)), branch), l.Nodes[parent].Pieces
	outs := pieces[slices.IndexFunc(pieces, func(p Piece) bool { return p.Type == shape.Branches })]
	return Change{Offset: outs.Offsets[k/8], Clear: 1 << (k % 8), Regroups: true}
}

// Listens reports whether a signal can mean anything to the tree, or to one that is plugged into it.
func (l *Layout) Listens() bool { return len(l.Signals)+len(l.Sockets) > 0 }

// Send gives a signal to an agent's own state s and to its plugged trees, and reports whether any of them has changed.
func (l *Layout) Send(s Pointer, signal string) bool { return l.send(s, signal, l.PlugsOf(s)) }

// sendOwn leaves out the plugged trees.
func (l *Layout) sendOwn(s Pointer, signal string) (changed bool) {
	for _, c := range l.Signals[signal] {
		flags := (*uint8)(unsafe.Add(s, c.Offset))
		old := *flags
		*flags = old&^c.Clear | c.Set
		changed = changed || *flags != old
	}
	return changed
}

func (l *Layout) send(s Pointer, signal string, plugs Plugs) bool {
	changed := l.sendOwn(s, signal)
	for _, p := range l.Sockets {
		socket := Field[Socket](p, 0, s)
		if socket.State != nil {
			changed = socket.Behavior.Layout().send(socket.State, signal, plugs) || changed
		}
		if next := plugs.Get(p.Key); p.IsCustom() || next != nil && next != socket.Behavior && next.Layout().mayName(signal) {
			socket.Early = socket.Early.With(signal, p.IsCustom())
		}
	}
	return changed
}

func (l *Layout) mayName(signal string) bool { return len(l.Signals[signal])+len(l.Sockets) > 0 }

// Forget forgets all remembered answers, in plugged trees too.
func (l *Layout) Forget(s Pointer) {
	for _, p := range l.Answers {
		*Field[uint8](p, 0, s) &^= p.Mask
	}
	for _, p := range l.Sockets {
		if socket := Field[Socket](p, 0, s); socket.State != nil {
			socket.Behavior.Layout().Forget(socket.State)
		}
	}
}

// The values of an Answer.
const (
	NoAnswer = iota
	AnswerNo
	AnswerYes
)

// Answer returns an Answer in state s.
func (p *Piece) Answer(s Pointer) int {
	return int(*Field[uint8](p, 0, s)>>bits.TrailingZeros8(p.Mask)) & (AnswerNo | AnswerYes)
}

// SetAnswer sets an Answer that has no value yet.
func (p *Piece) SetAnswer(s Pointer, answer int) {
	*Field[uint8](p, 0, s) |= uint8(answer) << bits.TrailingZeros8(p.Mask)
}

// expires reports whether a piece is an answer that is remembered until some time.
func (p *Piece) expires(s Pointer) bool {
	return p.Type == shape.Answer && len(p.Offsets) > 1 && p.Answer(s) != NoAnswer
}
