package engine

import (
	"slices"
	"strings"
	"time"

	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/state"
)

// recorder makes a record of what a Run hears. Its methods take the depth in sockets at which that was.
//
// Canceling a node often takes no code, so nothing says when it happens. The recorder knows which nodes
// run, and works it out: a node has been canceled when its parent ends, or turns to a child that cannot run beside it.
type recorder struct {
	*record
	trees  []*treeRecord
	inside []*treeRecord // by depth

	open   *asking // the condition that is being asked, if any
	asker  *visit
	values []any // for its next part

	lastError bt.Cause
	logs      bool
	changes   []change
}

// newRecorder begins the record of a tick, which is yet to change the state.
func newRecorder(l *state.Layout, s state.Pointer, control state.Control, now time.Duration, e explanation) *recorder {
	var before *treeRecord
	if e.last != nil {
		before = e.last.top
	}
	top := newTreeRecord(l, s, site{}, nil, before)
	r := &recorder{record: &record{now: now, top: top}, trees: []*treeRecord{top}, inside: []*treeRecord{top}, logs: e.logger != nil}
	if control&state.Interrupted == 0 {
		r.findRunning(top.visits[0])
	}
	return r
}

// findRunning marks what runs below a node that does.
func (r *recorder) findRunning(v *visit) {
	t := v.tree
	for child := range t.Children(v.node) {
		if t.Runs(t.state, child) {
			v.child, t.visit(child).running = child, true
			r.findRunning(t.visits[child])
		}
	}
	if socket := v.socket(); socket != nil && socket.Behavior != nil {
		r.findRunning(r.pluggedInto(v, socket.Behavior.Layout()).visits[0])
	}
}

// pluggedInto returns the record of the tree that a socket now holds.
func (r *recorder) pluggedInto(v *visit, l *state.Layout) *treeRecord {
	find := func(v *visit) *treeRecord {
		if v != nil {
			if k := slices.IndexFunc(v.plugged, func(t *treeRecord) bool { return t.Layout == l }); k >= 0 {
				return v.plugged[k]
			}
		}
		return nil
	}
	inner := find(v)
	if inner == nil {
		inner = newTreeRecord(l, nil, v.tree.site.inside(v.tree.Layout, v.node, l), v, find(v.earlier()))
		v.plugged, r.trees = append(v.plugged, inner), append(r.trees, inner)
	}
	inner.state = v.socket().State
	return inner
}

func (r *recorder) enterSocket(depth, node int, l *state.Layout) {
	v := r.enter(r.inside[depth].visit(node))
	inner := r.pluggedInto(v, l)
	for _, other := range v.plugged {
		if other != inner {
			r.stop(other, 1, len(other.Nodes)-1, v.swap(r.now))
		}
	}
	r.inside = append(r.inside[:depth+1], inner)
}

// enter notes that a node is being ticked, and so are those above it.
func (r *recorder) enter(v *visit) *visit {
	r.endAsking(false)
	t, written := v.tree, v
	for node := v.node; node != 0; node = t.Shape.Nodes[node].Parent {
		parent := t.visits[t.Shape.Nodes[node].Parent]
		if t.Shape.Nodes[node].Written() {
			written = t.visits[node]
			written.entered = true
		}
		if other := parent.child; other != 0 && other != node && !parent.row().Is(shape.SideBySide|shape.Overlaps) {
			r.stop(t, other, t.Nodes[other].Last, written.branch(r.now))
		}
		if parent.child = node; parent.asksToStop {
			parent.asksToStop = false
			r.askToStop(written, parent.stopsFor(written, r.now))
		}
	}
	return v
}

// stopsFor returns why a node asks a child to stop: for the when that it has just asked, or else of its own accord.
func (v *visit) stopsFor(child *visit, now time.Duration) bt.Cause {
	switch v.lastAsked {
	case nil:
		return v.itself(now)
	case child:
		return child.guard(now)
	}
	return v.lastAsked.branch(now)
}

// askToStop notes that a node is ticked while it is wanted stopped.
func (r *recorder) askToStop(v *visit, cause bt.Cause) {
	v.stopFor = cause
	if before := v.earlier(); !v.stopping && (before == nil || !before.stopping || !before.running) {
		r.changed(change{what: askedToStop, visit: v, cause: v.stopFor})
	}
	v.stopping, v.unwanted = true, true
}

// stop notes that whatever runs from one row to another has been canceled. A branch that was not wanted anyway keeps that as its cause.
func (r *recorder) stop(t *treeRecord, first, last int, cause bt.Cause) {
	for _, v := range t.visits[first : last+1] {
		if v == nil {
			continue
		}
		if !v.running {
			r.stopPlugged(v, cause) // a socket's first tick may have been cut short
			continue
		}
		if !v.unwanted {
			v.stopFor = cause
		}
		v.running, v.unwanted, v.stopped = false, false, true
		if r.stopBelow(v, v.stopFor); v.isLeaf() {
			r.changed(change{what: stopped, visit: v, cause: v.stopFor})
		}
	}
}

// stopBelow is stop for all that is below a node.
func (r *recorder) stopBelow(v *visit, cause bt.Cause) {
	r.stop(v.tree, v.node+1, v.tree.Nodes[v.node].Last, cause)
	r.stopPlugged(v, cause)
	v.child = 0
}

func (r *recorder) stopPlugged(v *visit, cause bt.Cause) {
	for _, inner := range v.plugged {
		r.stop(inner, 1, len(inner.Nodes)-1, cause)
	}
}

func (r *recorder) returned(depth, node int, status bt.Status) {
	v := r.enter(r.inside[depth].visit(node))
	t, latest := v.tree, v.latest
	if len(v.plugged) > 0 && len(r.inside) > depth+1 && r.inside[depth+1].visits[0].above == v {
		latest = r.inside[depth+1].visits[0].latest
		r.inside[depth+1].visits[0].latest = nil
	}
	switch together := v.row().Is(shape.SideBySide | shape.Overlaps); {
	case status != bt.Running && together && latest != nil && latest.last() != bt.Running:
		r.stopBelow(v, latest.branch(r.now))
	case status != bt.Running:
		r.stopBelow(v, v.itself(r.now))
	case v.row().Is(shape.Overlaps) && latest != nil:
		r.stop(t, t.Nodes[latest.node].Last+1, t.Nodes[node].Last, latest.branch(r.now))
	}
	switch status {
	case bt.Failure:
		r.failed(v, latest)
	case bt.Success:
		v.keepVariables(shape.ForLaterSiblings)
	}
	v.above.keepVariables(shape.ForRun)
	r.resultChanged(v, status)
	v.results, v.running = appendRepeat(v.results, status), status == bt.Running
	v.entered, v.unwanted = false, v.unwanted && v.running
	v.latest, v.lastAsked, v.asksToStop, v.above.latest = nil, nil, false, v
}

// failed notes where a node's failure began: with that of the child which has returned last, or else with itself.
func (r *recorder) failed(v, latest *visit) {
	switch v.cause = v.itself(r.now); {
	case v.err != "":
	case len(v.plugged) > 0 && r.cutShort(v.plugged[len(v.plugged)-1]):
		v.cause = r.lastError
	case latest.last() == bt.Failure:
		v.cause = latest.cause
	}
	if v.row().Is(shape.MayBeOut) {
		past := v.tree.past[v.node]
		past.failure = v.cause
		v.tree.past[v.node] = past
	}
}

// erred notes an error or a panic. A negated node stands for its when or score.
func (r *recorder) erred(depth, node int, text string) {
	if depth >= len(r.inside) || node == 0 || max(node, -node) >= len(r.inside[depth].visits) {
		r.lastError = bt.Cause{At: r.now, Error: text} // in a plugged tree that is only being canceled
		return
	}
	own := node > 0
	v := r.inside[depth].visit(max(node, -node))
	for above := v; above != nil; above = above.above {
		above.entered = above.entered || own || above != v
	}
	if own || v.row().When == "" {
		v.err = text
	}
	if r.lastError = v.itself(r.now); !own {
		r.lastError = v.guard(r.now)
	}
	r.lastError.Error = text
	r.askingErred(v, own, text)
}

// finish ends the record, given the agent's control after the tick and the record before, if any.
func (r *recorder) finish(control state.Control, before *record) *record {
	r.endAsking(false)
	top := r.top.visits[0]
	if r.status = Status(control); control&state.Outcome == state.Failed {
		if r.cause = r.lastError; top.latest.last() == bt.Failure && control&state.Broken == 0 && !r.cutShort(r.top) {
			r.cause = top.latest.cause
		}
	}
	if control&state.Broken == 0 {
		r.findStopped(top, r.cause)
	}
	r.tickChanged(before)
	for _, t := range r.trees {
		t.state, t.before = nil, nil
	}
	return r.record
}

// cutShort reports whether an error has ended the tick of a tree, because that is strict.
func (r *recorder) cutShort(t *treeRecord) bool {
	return t.Shape.Strict && r.lastError.Error != "" && strings.HasPrefix(r.lastError.ID, t.site.prefix)
}

// findStopped finds the nodes below one that runs which no longer do, though nothing in the tick has shown that.
func (r *recorder) findStopped(v *visit, cause bt.Cause) {
	t := v.tree
	if v.row().Written() {
		cause = v.itself(r.now)
	}
	for child := range t.Children(v.node) {
		if t.visits[child] == nil {
			continue
		}
		if t.Runs(t.state, child) {
			r.findStopped(t.visits[child], cause)
		} else {
			r.stop(t, child, t.Nodes[child].Last, cause)
		}
	}
	for _, inner := range v.plugged {
		if socket := v.socket(); socket.Behavior != nil && socket.Behavior.Layout() == inner.Layout {
			r.findStopped(inner.visits[0], cause)
		} else {
			r.stop(inner, 1, len(inner.Nodes)-1, cause)
		}
	}
}
