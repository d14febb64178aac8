package engine

import (
	"cmp"
	"fmt"

	"github.com/btgen/btgen/runtime/bt"
)

// A tick tells what it does at the points where it counts, and behind the same test for nil. So a Run
// that listens always has a tally. This file passes what it hears on to a recorder, and to the coverage.

// listener is who hears the tick of one agent.
type listener struct {
	heard    *Program // the agent's tree; nil while nobody listens
	recorder *recorder
}

// uncounted is the tally of a Run that listens, while nobody wants counts.
var uncounted = new(tally)

// listen makes the Run listen to an agent of a tree. The recorder is nil if only coverage is wanted.
func (r *Run) listen(p *Program, rec *recorder) {
	r.listener, r.tally, r.Counting = listener{p, rec}, cmp.Or(r.tally, uncounted), bt.Running
}

func (r *Run) stopListening() {
	if r.listener = (listener{}); r.tally == uncounted {
		r.tally, r.Counting = nil, 0
	}
}

// Explains reports whether the tick is being recorded.
func (r *Run) Explains() bool { return r.tally != nil && r.recorder != nil }

// Asked notes the answer of one of a node's shape.Parts, and returns it.
func (r *Run) Asked(node, part int, yes bool) bool {
	if r.tally != nil {
		r.asked(node, part, yes)
	}
	return yes
}

//go:noinline
func (r *Run) asked(node, part int, yes bool) {
	if r.heard == nil {
		return
	}
	if covering() {
		r.innermostHeard().coverPart(node, part, yes)
	}
	if r.recorder != nil {
		r.recorder.asked(r.depth, node, part, yes)
	}
}

// Shower returns who takes the values that are compared, or nil.
func (r *Run) Shower() interface{ Show(value any) } {
	if !r.Explains() {
		return nil
	}
	return r
}

// Show notes a value for the part that is being asked. It needs Explains.
func (r *Run) Show(value any) { r.recorder.values = append(r.recorder.values, value) }

func (r *Run) innermostHeard() *Program { return cmp.Or(r.Plugged, r.heard) }

// hearCount is count for the listener.
func (r *Run) hearCount(node, top int, status bt.Status) {
	for p := r.innermostHeard(); node > 0; node = p.layout.Shape.WrittenParent(node) {
		if covering() {
			p.coverage()[node].ticks.Add(1)
		}
		if r.recorder != nil {
			r.recorder.returned(r.depth, node, status)
		}
		if node == top {
			return
		}
	}
}

// countInside goes on counting in the tree that a socket is about to tick.
func (r *Run) countInside(socket int, inner *Program) {
	if r.recorder != nil {
		r.recorder.enterSocket(r.depth, socket, inner.layout)
	}
	if r.tally != uncounted {
		r.tally = r.tally.inside(socket, inner.layout)
	}
}

// HearError tells the listener of an error, if there is one who listens. A negated node stands for its when or score.
func (r *Run) HearError(node int, err error) {
	if r.tally == nil || r.heard == nil {
		return
	}
	if covering() && node < 0 {
		r.innermostHeard().coverError(-node)
	}
	if r.recorder != nil {
		r.recorder.erred(r.depth, node, fmt.Sprint(err))
	}
}

// hearPanic is HearError for a panic that is being recovered.
func (r *Run) hearPanic(value any) {
	if r.Explains() {
		r.recorder.erred(r.depth, r.innermostHeard().blame(r.Node), fmt.Sprint("panic: ", value))
	}
}
