package snapshot

import (
	"cmp"
	"slices"

	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/internal/schema"
	"github.com/btgen/btgen/runtime/internal/state"
	"github.com/btgen/btgen/runtime/internal/wire"
)

// This file is about agents that do not go on, after a panic or in a migration. Of their nodes,
// all that is kept is which hooks are due, and what those may read.

// LostHook is a hook that an agent was owed, and that the target tree has no place for.
type LostHook struct{ Node, Hook string }

// forHooks reports whether the hooks that are due may read a piece. A struct has meaning only until its own have run.
func forHooks(p *schema.Piece, endIsDue bool) bool {
	return p.Life == shape.ForRun && (p.Type == shape.Variable || p.Type == shape.Length || p.Type == shape.Struct && endIsDue)
}

func isUsersHook(p *schema.Piece) bool { return p.Type == shape.Hook && shape.IsUsersHook(p.Name) }

func setDue(p *state.Piece, s state.Pointer) {
	if p.Type == shape.Hook {
		*state.Field[uint8](p, 0, s) |= p.Mask
	}
}

// dueHooks appends each node in or below which a hook is due, inner ones first, and then a zero.
// After a node's number come whether each of its hooks is due, and the pieces that those may read.
func (w *Writer) dueHooks(t *Tree, s state.Pointer) {
	above := make([]bool, len(t.outline))
	for id := len(t.outline) - 1; id > 0; id-- {
		n, pieces := &t.outline[id], t.node(id).Pieces
		if !above[id] && !slices.ContainsFunc(pieces, func(p state.Piece) bool { return p.Type == shape.Hook && p.Due(s) }) {
			continue
		}
		above[n.Parent] = true
		w.int(id)
		for k := range pieces {
			if pieces[k].Type == shape.Hook {
				w.Bytes = wire.AppendBool(w.Bytes, pieces[k].Due(s))
			}
		}
		for k := range pieces {
			if forHooks(&n.Pieces[k], t.node(id).EndIsDue(s)) {
				w.piece(t, ref{id, k}, s, true)
			}
		}
		w.variables(t, s, id)
	}
	w.int(0)
}

func (r *Reader) dueHooks(t *target) {
	for id := r.Below(len(t.saved)); id > 0; id = r.Below(id) {
		var due []string
		pieces, endIsDue := t.saved[id].Pieces, false
		for k := range pieces {
			if pieces[k].Type == shape.Hook && r.Bool() {
				due, endIsDue = append(due, pieces[k].Name), endIsDue || isUsersHook(&pieces[k])
			}
		}
		to := t.to(id)
		if endIsDue {
			to = t.placeToEnd(id)
		}
		for k := range pieces {
			if forHooks(&pieces[k], endIsDue) {
				r.piece(t, ref{id, k}, t.take(to, pieces[k]), schema.None)
			}
		}
		r.variablesForHooks(t, id)
		for _, name := range due {
			r.owe(t, id, to, name)
		}
	}
}

// end reads the pieces of a running node of an agent that restarts, and makes its hooks due.
func (r *Reader) end(t *target, id, child int) {
	to := t.placeToEnd(id)
	if r.source != nil { // the old tree is still there to run the hooks
		to = schema.None
	}
	hooks := usersHooks(&t.saved[id])
	if known := cmp.Or(max(to, 0), max(t.to(id), 0)); known > 0 && (r.Version == 1 || to != schema.None) {
		hooks = append(hooks, usersHooks(&t.target.outline[known])...)
	}
	for _, at := range t.pieces.running[id] {
		var piece *state.Piece
		if p := &t.saved[at.node].Pieces[at.piece]; forHooks(p, len(hooks) > 0) {
			piece = t.take(to, *p)
		}
		r.piece(t, at, piece, child)
	}
	hooks = append(hooks, shape.CooldownHook)
	for k, name := range hooks {
		if r.source == nil && slices.Index(hooks, name) == k {
			r.owe(t, id, to, name)
		}
	}
}

func usersHooks(n *schema.Node) (names []string) {
	for k := range n.Pieces {
		if isUsersHook(&n.Pieces[k]) {
			names = append(names, n.Pieces[k].Name)
		}
	}
	return names
}

// owe makes a hook due in a target node, or notes that it is lost.
func (r *Reader) owe(t *target, id, to int, name string) {
	if name == shape.CooldownHook && to != t.to(id) { // it would be another branch's
		return
	}
	if hook := t.find(to, schema.Piece{Name: name, Type: shape.Hook}); hook != nil && t.state != nil {
		setDue(hook, t.state)
		r.agent.HooksDue, t.owed = true, append(t.owed, owedHook{hook, t.saved[id].Label})
	} else if shape.IsUsersHook(name) && name != shape.KeepHook {
		r.agent.LostHooks = append(r.agent.LostHooks, LostHook{t.saved[id].Label, name})
	}
}

// placeToEnd returns the target node in which to run a saved node's hooks, or None. That is its counterpart
// or else, since the node may have moved, any other with the same leaf that has hooks and is free.
func (t *target) placeToEnd(id int) int {
	if t.state == nil {
		return schema.None
	}
	saved := &t.saved[id]
	free := func(to int) bool {
		return !t.target.node(to).EndIsDue(t.state) && !slices.ContainsFunc(saved.Pieces, func(p schema.Piece) bool {
			return p.Type == shape.Struct && t.vacant(to, p) == nil
		})
	}
	if to := t.To[id]; to != schema.None && free(to) {
		return to
	}
	for _, to := range t.withHooks(id) {
		if free(to) {
			return to
		}
	}
	return schema.None
}

// withHooks returns the target nodes that are like a saved one, and have hooks or a socket.
func (k *link) withHooks(id int) []int {
	k.finding.Lock()
	defer k.finding.Unlock()
	if alike, known := k.alike[id]; known {
		return alike
	}
	var alike []int
	for to := 1; to < len(k.target.outline); to++ {
		if n := &k.target.outline[to]; k.Alike(id, to) && (len(usersHooks(n)) > 0 || n.Keeps(shape.Socket)) {
			alike = append(alike, to)
		}
	}
	if k.alike == nil {
		k.alike = map[int][]int{}
	}
	k.alike[id] = alike
	return alike
}

// vacant returns the piece of a target node for a saved one, unless its field has been given to another node.
// A struct that has only to end may have gained or lost fields.
func (t *target) vacant(to int, p schema.Piece) *state.Piece {
	piece := t.find(to, p)
	if piece == nil && to != schema.None && p.Type == shape.Struct {
		pieces := t.target.node(to).Pieces
		if k := slices.IndexFunc(pieces, func(own state.Piece) bool { return own.Type == shape.Struct && own.Plan.Resembles(p.Layout) }); k >= 0 {
			piece = &pieces[k]
		}
	}
	if piece == nil || slices.Contains(t.taken, piece.Offsets[0]) {
		return nil
	}
	return piece
}

// take is vacant, and gives the field away.
func (t *target) take(to int, p schema.Piece) *state.Piece {
	piece := t.vacant(to, p)
	if piece != nil {
		t.taken = append(t.taken, piece.Offsets[0])
	}
	return piece
}

// spareSocket returns a socket for a plugged tree whose own has moved, so that the tree can end there and keeps its signals.
func (t *target) spareSocket(id int) *state.Piece {
	saved := t.saved[id].Pieces
	socket := saved[slices.IndexFunc(saved, func(p schema.Piece) bool { return p.Type == shape.Socket })]
	for _, to := range t.withHooks(id) {
		if piece := t.find(to, socket); piece != nil && t.From[to] == schema.None && state.Field[state.Socket](piece, 0, t.state).IsVacant() {
			return piece
		}
	}
	return nil
}
