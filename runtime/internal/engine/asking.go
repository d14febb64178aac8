package engine

import (
	"slices"

	"github.com/btgen/btgen/internal/shape"
)

// This file is the part of a recorder that puts the answers of parts together into those of conditions.

// asking is one asking of a node's when, or of its own condition.
type asking struct {
	own, passes, remembered bool
	err                     string
	parts                   []answered
}

// answered is the answer of one of a node's shape.Parts.
type answered struct {
	part            int
	yes, remembered bool
	values          []any
}

func (r *recorder) asked(depth, node, k int, yes bool) {
	v, values := r.inside[depth].visit(node), r.values
	part := v.row().Parts[k]
	switch {
	case part.Is(shape.Skips):
		v.remembered = yes
		return
	case part.Is(shape.Stops) && yes && v.socket() != nil:
		r.askToStop(v, v.swap(r.now))
		return
	case part.Is(shape.Stops):
		v.asksToStop = yes
		return
	}
	a := r.asking(v, part.Is(shape.Own))
	if r.values = nil; part.Is(shape.Recalls) {
		v.recall(a)
	} else {
		a.parts = append(a.parts, answered{part: k, yes: yes, values: values})
	}
	if decides, passes := part.Decides(yes); decides {
		r.endAsking(passes)
	}
}

// asking returns the asking that a part belongs to, which it begins if that is the first.
func (r *recorder) asking(v *visit, own bool) *asking {
	if r.open != nil && r.asker == v && r.open.own == own {
		return r.open
	}
	if r.endAsking(false); own {
		r.enter(v)
	} else {
		r.enter(v.above)
	}
	r.open, r.asker = &asking{own: own}, v
	v.askings = appendRepeat(v.askings, r.open)
	return r.open
}

// recall keeps the parts that have just led to an answer or, if none has, gives the asking those that once did.
func (v *visit) recall(a *asking) {
	past := v.tree.past[v.node]
	kept := &past.when
	if a.own {
		kept = &past.own
	}
	// What is looked at before the memory decides by itself if it says no.
	first := slices.IndexFunc(a.parts, func(p answered) bool { return v.row().Parts[p.part].Is(shape.MoreIfNo) })
	switch {
	case first >= 0:
		*kept = a.parts[first:]
		v.tree.past[v.node] = past
	case a.err == "":
		a.remembered = true
		for _, p := range *kept {
			p.remembered = true
			a.parts = append(a.parts, p)
		}
	}
}

// askingErred ends the condition in which there was an error, if it was in one.
func (r *recorder) askingErred(v *visit, own bool, text string) {
	r.values = nil
	if slices.ContainsFunc(v.row().Parts, func(p shape.Part) bool { return p.Is(shape.Own) == own && !p.Is(shape.Skips|shape.Stops) }) {
		if r.asking(v, own).err = text; v.row().ErrorDecides(own) {
			r.endAsking(false)
		}
	}
}

// endAsking ends the condition that is being asked, if there is one.
func (r *recorder) endAsking(passes bool) {
	a, v := r.open, r.asker
	if a == nil {
		return
	}
	if a.passes, r.open = passes, nil; a.own {
		return
	}
	past := v.tree.past[v.node]
	if !past.asked || past.passed != passes {
		r.changed(change{what: answerChanged, visit: v, asking: a})
	}
	past.asked, past.passed = true, passes
	v.tree.past[v.node] = past

	// The when of a branch that runs is asked twice in a row only if it has passed with another value, and the branch was stopped for that.
	again := v.above.lastAsked == v
	if v.above.lastAsked = v; v.running && again {
		r.stop(v.tree, v.node, v.tree.Nodes[v.node].Last, v.guard(r.now))
	} else if v.running && !passes {
		v.unwanted, v.stopFor = true, v.guard(r.now)
	}
}
