package engine

import (
	"context"
	"log/slog"
	"strings"

	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
)

// This file is the part of a recorder that finds what is new in a tick, and gives that to a logger.

// change is one line of the log.
type change struct {
	what   string
	visit  *visit // nil for the whole tree
	asking *asking
	cause  bt.Cause
}

// The messages, beside those of resultMessages.
const (
	answerChanged = "answered"
	askedToStop   = "asked to stop"
	stopped       = "stopped"
	putOut        = "out"
)

var resultMessages = [...]string{bt.Success: "succeeded", bt.Failure: "failed", bt.Running: "started"}

func (r *recorder) changed(c change) {
	if r.logs {
		r.changes = append(r.changes, c)
	}
}

func (v *visit) isLeaf() bool {
	return v.tree.Nodes[v.node].Last == v.node && len(v.plugged) == 0 && v.row().Written()
}

// resultChanged comes before a result is noted. A node that ends at once on every tick is news only when it ends another way.
func (r *recorder) resultChanged(v *visit, status bt.Status) {
	last, cause := v.last(), bt.Cause{}
	if last == 0 {
		last = v.earlier().last()
	}
	if status == bt.Failure {
		cause = v.cause
	}
	news := v.running != (status == bt.Running) || !v.running && status != last
	if r.logs && news && (v.isLeaf() || status == bt.Failure && cause.ID == v.tree.site.id(v.node)) {
		r.changed(change{what: resultMessages[status], visit: v, cause: cause})
	}
}

// tickChanged adds what shows only when the tick has ended.
func (r *recorder) tickChanged(before *record) {
	if !r.logs {
		return
	}
	for _, t := range r.trees {
		for _, v := range t.visits {
			if v.last() == bt.Failure && v.row().Is(shape.MayBeOut) && v.above.running && v.isOut() {
				r.changed(change{what: putOut, visit: v, cause: v.cause})
			}
		}
	}
	if r.status != bt.Running && (before == nil || before.status != r.status || before.cause.ID != r.cause.ID) {
		r.changed(change{what: "tree " + resultMessages[r.status], cause: r.cause})
	}
}

// isOut reports whether a branch of a node that runs is out.
func (v *visit) isOut() bool {
	t, k := v.tree, 0
	for sibling := range t.Children(v.above.node) {
		if sibling < v.node {
			k++
		}
	}
	for _, p := range t.Nodes[v.above.node].Pieces {
		if p.Type == shape.Branches {
			return p.Out(t.state, k)
		}
	}
	return false
}

// log gives the changes to a logger. agent is "" for a tree of one agent.
func (r *recorder) log(logger *slog.Logger, agent string) {
	for _, c := range r.changes {
		attrs := []slog.Attr{slog.String("tree", r.top.Shape.Name)}
		add := func(key, text string) {
			if text != "" {
				attrs = append(attrs, slog.String(key, text))
			}
		}
		add("agent", agent)
		attrs = append(attrs, slog.Duration("now", r.now))
		subject, failure := bt.Cause{Source: c.cause.Source}, c.cause.Error
		switch {
		case c.what == stopped:
			subject, failure = c.visit.itself(r.now), ""
		case c.asking != nil:
			subject, failure = c.visit.guard(r.now), c.asking.err
		case c.visit != nil:
			subject = c.visit.itself(r.now)
		}
		add("node", subject.Name)
		add("line", subject.Source)
		if c.asking != nil {
			attrs = append(attrs, slog.Bool("passes", c.asking.passes))
			add("parts", partsText(c.visit.answer(c.asking)))
		}
		if c.cause.ID != subject.ID || c.cause.Name != subject.Name {
			add("cause", c.cause.Name)
		}
		level := slog.LevelInfo
		if add("error", failure); failure != "" {
			level = slog.LevelWarn
		}
		logger.LogAttrs(context.Background(), level, c.what, attrs...)
	}
}

func partsText(answer bt.Answer) string {
	parts := make([]string, len(answer.Parts))
	for k, part := range answer.Parts {
		parts[k] = part.String()
	}
	return strings.Join(parts, "; ")
}
