package engine

import (
	"cmp"
	"maps"
	"time"

	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/label"
	"github.com/btgen/btgen/runtime/internal/state"
)

// record is one tick of one agent. It never changes once the tick has ended, so copies of a tree can share it.
// It holds the user's values as they are: their String methods are not called until someone reads it.
type record struct {
	now    time.Duration
	status bt.Status
	cause  bt.Cause
	top    *treeRecord
}

// treeRecord is the part of a record for the agent's tree, or for one in a socket.
type treeRecord struct {
	*state.Layout
	site   site
	visits []*visit // by row; nil for a node that had no part in the tick
	past   map[int]past

	// These are for as long as the tick lasts.
	state  state.Pointer
	before *treeRecord // the same tree in the last record, or nil
}

// past is what a record carries over from earlier ticks about a node.
type past struct {
	failure       bt.Cause
	asked, passed bool       // its when
	when, own     []answered // what led to the answers that may be remembered
}

// visit is what happened to one node. Row 0 has one too.
type visit struct {
	tree  *treeRecord
	node  int
	above *visit // the written parent, the socket or row 0; nil at the top

	results    []bt.Status
	askings    []*asking
	variables  []variable
	err        string
	remembered bool
	cause      bt.Cause
	plugged    []*treeRecord

	stopping, stopped bool
	stopFor           bt.Cause

	// These follow the tick as it goes. The last three are since the node last returned.
	entered    bool // it is being ticked
	running    bool
	unwanted   bool   // it runs, and stopFor says why it should not
	child      int    // the one that may be running, if they run one at a time
	latest     *visit // the written child that has returned last
	lastAsked  *visit // the child whose when was asked last
	asksToStop bool
}

type variable struct {
	name  string
	value any
}

// mostRepeats is how many results and askings a visit keeps. After that each replaces the last.
const mostRepeats = 8

func appendRepeat[T any](list []T, next T) []T {
	return append(list[:min(len(list), mostRepeats-1)], next)
}

func newTreeRecord(l *state.Layout, s state.Pointer, at site, socket *visit, before *treeRecord) *treeRecord {
	t := &treeRecord{Layout: l, site: at, visits: make([]*visit, len(l.Nodes)), past: map[int]past{}, state: s}
	t.visits[0] = &visit{tree: t, above: socket}
	if before != nil && before.Layout == l {
		t.before, t.past = before, maps.Clone(before.past)
	}
	return t
}

// visit returns the visit of a node, which it adds with those above it if it is new.
func (t *treeRecord) visit(node int) *visit {
	if t.visits[node] == nil {
		t.visit(t.Shape.Nodes[node].Parent)
		t.visits[node] = &visit{tree: t, node: node, above: t.visits[t.Shape.WrittenParent(node)]}
	}
	return t.visits[node]
}

func (v *visit) row() *shape.Node { return &v.tree.Shape.Nodes[v.node] }

// last returns the node's last result, or 0. The visit may be nil.
func (v *visit) last() bt.Status {
	if v == nil || len(v.results) == 0 {
		return 0
	}
	return v.results[len(v.results)-1]
}

// earlier returns the node's visit in the last record, or nil.
func (v *visit) earlier() *visit {
	if v.tree.before == nil {
		return nil
	}
	return v.tree.before.visits[v.node]
}

// socket returns what the node holds, or nil if it is no socket.
func (v *visit) socket() *state.Socket {
	for k := range v.tree.Nodes[v.node].Pieces {
		if p := &v.tree.Nodes[v.node].Pieces[k]; p.Type == shape.Socket {
			return state.Field[state.Socket](p, 0, v.tree.state)
		}
	}
	return nil
}

// itself returns the node as a cause.
func (v *visit) itself(now time.Duration) bt.Cause {
	return bt.Cause{ID: v.tree.site.id(v.node), Name: v.row().Name, Source: v.row().Source, At: now, Error: v.err}
}

// branch is itself, with the node's when.
func (v *visit) branch(now time.Duration) bt.Cause {
	cause := v.itself(now)
	cause.Name = label.Node("", v.row().When, cause.Name)
	return cause
}

// swap returns a socket as a cause, when it is given another tree.
func (v *visit) swap(now time.Duration) bt.Cause {
	cause := v.itself(now)
	cause.Name = "a swap in " + cause.Name
	return cause
}

// guard returns the node's when or score as a cause.
func (v *visit) guard(now time.Duration) bt.Cause {
	n := v.row()
	return bt.Cause{ID: v.tree.site.id(v.node), Name: cmp.Or(n.When, n.Score), Source: cmp.Or(n.GuardSource, n.Source), At: now}
}

// keepVariables copies the node's variables of one lifetime, which may be let go of before the tick ends.
func (v *visit) keepVariables(life shape.Life) {
	for k := range v.tree.Nodes[v.node].Pieces {
		p := &v.tree.Nodes[v.node].Pieces[k]
		if p.Type != shape.Variable || p.Life != life || p.Name == "_" {
			continue
		}
		at := 0
		for at < len(v.variables) && v.variables[at].name != p.Name {
			at++
		}
		if at == len(v.variables) {
			v.variables = append(v.variables, variable{name: p.Name})
		}
		v.variables[at].value = p.Value(v.tree.state).Interface()
	}
}
