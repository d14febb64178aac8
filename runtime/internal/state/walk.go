package state

import (
	"iter"

	"github.com/btgen/btgen/internal/shape"
)

// Runs reports whether a node runs, given that its parent does.
func (l *Layout) Runs(s Pointer, node int) bool {
	place := l.Nodes[node].At.Get(s)
	return node <= place && place <= l.Nodes[node].Last
}

// Children ranges over the children of a node.
func (l *Layout) Children(node int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for id := node + 1; id <= l.Nodes[node].Last; id = l.Nodes[id].Last + 1 {
			if !l.Shape.Nodes[id].IsGap() && !yield(id) {
				return
			}
		}
	}
}

// Place returns where an agent rests within top, which is the root or runs side by side with its siblings.
// That is a node, a gap, or 0. It is never inside a node whose children run side by side, but that node.
func (l *Layout) Place(s Pointer, top int) int {
	place := l.Nodes[top].At.Get(s)
	if place == top-1 && l.Shape.Nodes[place].IsGap() {
		return place
	}
	if place < top || place > l.Nodes[top].Last {
		return 0
	}
	for id := l.Innermost(place); id >= top && l.Nodes[id].forks; id = l.Shape.Nodes[id].Parent {
		if l.Shape.Nodes[id].Is(shape.SideBySide) {
			place = id
		}
	}
	return place
}

// Innermost returns the deepest node that runs while an agent rests at a place.
func (l *Layout) Innermost(place int) int {
	if place != 0 && l.Shape.Nodes[place].IsGap() {
		return l.Shape.Nodes[place+1].Parent
	}
	return place
}

// eachRunning visits the pieces of the nodes that run within top, inner ones first.
func (l *Layout) eachRunning(s Pointer, top int, visit func(*Piece)) {
	for id := l.Innermost(l.Place(s, top)); id >= top; id = l.Shape.Nodes[id].Parent {
		if l.Shape.Nodes[id].Is(shape.SideBySide) {
			for child := range l.Children(id) {
				l.eachRunning(s, child, visit)
			}
		}
		for k := range l.Nodes[id].Pieces {
			visit(&l.Nodes[id].Pieces[k])
		}
	}
}

// EachStarted visits the user's structs whose nodes have started and not ended, in plugged trees too.
// interrupted says that a panic or a migration has left the state, so that only its hooks say what has started.
func (l *Layout) EachStarted(s Pointer, interrupted bool, visit func(p *Piece, s Pointer)) {
	each := func(p *Piece) {
		if p.Type == shape.Struct {
			visit(p, s)
		} else if p.Type == shape.Socket && Field[Socket](p, 0, s).State != nil {
			socket := Field[Socket](p, 0, s)
			socket.Behavior.Layout().EachStarted(socket.State, interrupted, visit)
		}
	}
	if !interrupted {
		l.eachRunning(s, 1, each)
		return
	}
	for id := len(l.Nodes) - 1; id > 0; id-- {
		for k := range l.Nodes[id].Pieces {
			if p := &l.Nodes[id].Pieces[k]; p.Type == shape.Socket || l.Nodes[id].EndIsDue(s) {
				each(p)
			}
		}
	}
}

// EndIsDue reports whether one of the user's hooks has yet to be called for the node.
func (n *Node) EndIsDue(s Pointer) bool {
	for k := range n.Pieces {
		if p := &n.Pieces[k]; p.Type == shape.Hook && shape.IsUsersHook(p.Name) && p.Due(s) {
			return true
		}
	}
	return false
}

// HoldsTime reports whether a state has a time in it, or a cooldown to start, so that the clock matters to it.
func (l *Layout) HoldsTime(s Pointer) (holds bool) {
	l.eachRunning(s, 1, func(p *Piece) { holds = holds || p.Type == shape.Time && p.Life == shape.ForRun || p.expires(s) })
	for id := 0; id < len(l.Nodes) && l.UsesTime && !holds; id++ {
		for k := range l.Nodes[id].Pieces {
			switch p := &l.Nodes[id].Pieces[k]; {
			case p.Type == shape.Time && p.Life == shape.Lasting:
				holds = holds || *Field[Time](p, 0, s) != Time{}
			case p.Type == shape.Answer && p.Life == shape.Lasting:
				holds = holds || p.expires(s)
			case p.Type == shape.Hook && p.Name == shape.CooldownHook:
				holds = holds || p.Due(s)
			case p.Type == shape.Socket && Field[Socket](p, 0, s).State != nil:
				socket := Field[Socket](p, 0, s)
				holds = holds || socket.Behavior.Layout().HoldsTime(socket.State)
			}
		}
	}
	return holds
}

// Discard ends the jobs and the blocking work of a state that is thrown away. It calls no hooks.
func (l *Layout) Discard(s Pointer) {
	for _, p := range l.Values {
		if !p.Plan.Flat() {
			if w, ok := p.Address(s).(Worker); ok {
				EndWork(w)
			}
		}
	}
	for _, p := range l.Jobs {
		*p.Job(s) = Job{} // a loop over jobs may still have its address
	}
	for _, p := range l.Sockets {
		if socket := Field[Socket](p, 0, s); socket.State != nil {
			socket.Behavior.Layout().Discard(socket.State)
		}
	}
}
