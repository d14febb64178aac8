package snapshot

import (
	"slices"

	"github.com/btgen/btgen/runtime/internal/schema"
	"github.com/btgen/btgen/runtime/internal/state"
)

// This file is about the variables that a child of a Sequence declares for the later ones.
// They are saved with the later child that runs, or that the agent waits to start.

// inScope lists the target's variables that an agent at a saved position can read, up to the nearest
// node whose children run side by side. It is empty unless the agent goes on.
func (t *target) inScope(p position) (list []*state.Piece) {
	if !t.resume || t.state == nil {
		return nil
	}
	outline := t.target.outline
	for id := t.to(int(p / 2)); id > 0; id = outline[id].Parent {
		for _, at := range t.target.pieces.earlier[id] {
			list = append(list, &t.target.node(at.node).Pieces[at.piece])
		}
		if outline[outline[id].Parent].Has(schema.SideBySide) {
			break
		}
	}
	return list
}

// variables reads those that were declared before a saved node, and returns unset without them.
// One that is no longer in scope is passed over, since its field may be another's.
func (r *Reader) variables(t *target, id int, unset []*state.Piece) []*state.Piece {
	if !t.resume {
		r.variablesForHooks(t, id)
		return unset
	}
	for _, at := range t.pieces.earlier[id] {
		to := t.counterparts[at.node][at.piece]
		if k := slices.Index(unset, to); k >= 0 {
			unset = slices.Delete(unset, k, k+1)
		} else {
			to = nil
		}
		r.piece(t, at, to, schema.None)
	}
	return unset
}

// variablesForHooks is variables for an agent that does not go on.
func (r *Reader) variablesForHooks(t *target, id int) {
	for _, at := range t.pieces.earlier[id] {
		var to *state.Piece
		if r.source == nil { // or else the old tree is still there to run the hooks
			to = t.take(t.to(at.node), t.saved[at.node].Pieces[at.piece])
		}
		r.piece(t, at, to, schema.None)
	}
}

// dropBlindHooks takes back each hook that would read a variable which has not been given its value.
func (r *Reader) dropBlindHooks(t *target) {
	for _, hook := range t.owed {
		if slices.ContainsFunc(hook.Offsets[1:], func(read uintptr) bool { return !slices.Contains(t.taken, read) }) {
			*state.Field[uint8](hook.Piece, 0, t.state) &^= hook.Mask
			r.agent.LostHooks = append(r.agent.LostHooks, LostHook{hook.label, hook.Name})
		}
	}
}

// owedHook is a hook that has been made due, and the label of the saved node that it is for.
type owedHook struct {
	*state.Piece
	label string
}

func (w *Writer) variables(t *Tree, s state.Pointer, id int) {
	for _, at := range t.pieces.earlier[id] {
		w.piece(t, at, s, false)
	}
}
