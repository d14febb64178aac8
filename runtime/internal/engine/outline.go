package engine

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/state"
	"github.com/btgen/btgen/runtime/internal/value"
)

// tree is one tree's state, which may be a plugged one's.
type tree struct {
	*state.Layout
	state state.Pointer
}

// inside returns what a socket holds. Its Layout is nil if that is nothing.
func (t tree) inside(p *state.Piece) tree {
	socket := state.Field[state.Socket](p, 0, t.state)
	if socket.Behavior == nil {
		return tree{}
	}
	return tree{socket.Behavior.Layout(), socket.State}
}

// values returns the variables in scope that a node declares, given that its parent runs.
func (t tree) values(node int) string {
	var values []string
	for k := range t.Nodes[node].Pieces {
		p := &t.Nodes[node].Pieces[k]
		if p.Type == shape.Variable && p.Name != "_" && t.InScope(p, t.state) {
			values = append(values, p.Name+" = "+value.Show(p.Value(t.state)))
		}
	}
	return strings.Join(values, ", ")
}

// tracer reads one agent's state into an Outline.
type tracer struct {
	lines bt.Outline
	texts []string // the source line of each
	plugs state.Plugs
	now   time.Duration
}

func trace(l *state.Layout, s state.Pointer, control state.Control, now time.Duration) *tracer {
	t := &tracer{lines: make(bt.Outline, 0, len(l.Nodes)), now: now}
	if l.Plugs != nil {
		t.plugs = *state.Field[state.Plugs](l.Plugs, 0, s)
	}
	t.children(tree{l, s}, site{}, 0, control&state.Interrupted == 0)
	return t
}

// children adds the lines below a node, and reports whether any of them holds.
func (t *tracer) children(in tree, at site, parent int, running bool) (holding bool) {
	pieces := in.Nodes[parent].Pieces
	branches := slices.IndexFunc(pieces, func(p state.Piece) bool { return p.Type == shape.Branches })
	k := 0
	for node := range in.Children(parent) {
		out := running && branches >= 0 && pieces[branches].Out(in.state, k)
		own := len(t.lines)
		holding = t.node(in, at, node, running && in.Runs(in.state, node), out) || holding
		if running && in.Shape.Nodes[node].Written() {
			t.lines[own].Values = in.values(node)
		}
		k++
	}
	return holding
}

func (t *tracer) node(in tree, at site, node int, running, out bool) (holding bool) {
	n := &in.Shape.Nodes[node]
	if !n.Written() {
		return t.children(in, at, node, running)
	}
	line, index := at.line(in.Layout, node), len(t.lines)
	t.lines, t.texts = append(t.lines, bt.Line{}), append(t.texts, n.Text)
	holding = n.Is(shape.Holding)
	for k := range in.Nodes[node].Pieces {
		switch p := &in.Nodes[node].Pieces[k]; {
		case p.Name == shape.CooldownPiece && p.Type == shape.Time:
			line.Cooling = remaining(t.now, state.Field[state.Time](p, 0, in.state).Get())
		case p.Name == shape.SuccessesPiece && p.Type == shape.Count && p.Life == shape.Lasting:
			line.Successes = int(*state.Field[int64](p, 0, in.state))
		case p.Type == shape.Struct && n.Is(shape.AsksHolds):
			holding = holding || running && p.Address(in.state).(interface{ Holds() bool }).Holds()
		case p.Type == shape.Socket:
			holding = t.socket(in, at, p, running) || holding
		}
	}
	holding = t.children(in, at, node, running) || holding
	line.Running, line.Holding, line.Out = running, running && holding, out
	t.lines[index] = line
	return line.Holding
}

// socket adds the lines of what runs in a socket or, if nothing does, of what would.
func (t *tracer) socket(in tree, at site, p *state.Piece, running bool) (holding bool) {
	inner := in.inside(p)
	if wanted := t.plugs.Get(p.Key); !running && !p.IsCustom() && wanted != state.Field[state.Socket](p, 0, in.state).Behavior {
		if inner = (tree{}); wanted != nil {
			inner = tree{wanted.Layout(), wanted.Layout().New()}
		}
		// A preview leaves its own sockets empty, since a tree may be plugged into itself.
		defer func(plugs state.Plugs) { t.plugs = plugs }(t.plugs)
		t.plugs = nil
	}
	return inner.Layout != nil && t.children(inner, at.inside(in.Layout, p.Node, inner.Layout), 0, running)
}

// remaining returns the time from now until a moment, or 0 once that has come. It saturates.
func remaining(now, moment time.Duration) time.Duration {
	if moment <= now {
		return 0
	}
	return time.Duration(min(uint64(moment)-uint64(now), math.MaxInt64))
}
