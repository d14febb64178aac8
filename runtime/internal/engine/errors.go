package engine

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

const maxErrors = 100

// errorLog keeps the first errors and the first panics of a call, and counts the rest.
type errorLog struct {
	kept     []leafError
	panics   []*bt.Panic
	omitted  int
	suspects []suspect
}

// leafError becomes a bt.Error once it is known which tree is at the top.
type leafError struct {
	plugged *Program
	node    int
	agent   any
	others  int
	err     error
}

func (r *Run) log() *errorLog {
	if r.errors == nil {
		r.errors = new(errorLog)
	}
	return r.errors
}

// Failed reports whether an error has been recorded.
func (r *Run) Failed() bool { return r.errors != nil }

// Full counts an error if there is no room to record it, and reports whether that was so.
func (r *Run) Full() bool {
	full := len(r.log().kept) == maxErrors
	if full {
		r.errors.omitted++
	}
	return full
}

// Record records an error, for which there must be room. A negated node stands for its when or score.
func (r *Run) Record(node int, agent any, others int, err error) {
	r.errors.kept = append(r.errors.kept, r.leafError(node, agent, others, err))
}

func (r *Run) leafError(node int, agent any, others int, err error) leafError {
	e := leafError{node: node, agent: agent, others: others, err: err}
	if r.Scratch != nil {
		e.plugged = r.Plugged
	}
	return e
}

// recordPanic records a panic that is being recovered, and makes the Run fit for the next agent.
func (r *Run) recordPanic(top *Program, value, agent any, others int) {
	noted := 0
	if r.Scratch != nil {
		top, noted = cmp.Or(r.Plugged, top), r.Node
	}
	if l := r.log(); len(l.panics) == maxErrors {
		l.omitted++
	} else {
		p := &bt.Panic{Agent: agent, Others: others, Value: value, Stack: debug.Stack()}
		p.Node, p.Source = top.blamed(top.blame(noted))
		l.panics = append(l.panics, p)
	}
	if r.Scratch != nil {
		r.nesting, r.Frames, r.Frame = nesting{}, nil, 0
	}
}

// blamed returns the name and the source of a node or, if its number is negated, of its when or score.
func (p *Program) blamed(node int) (name, source string) {
	nodes := p.layout.Shape.Nodes
	if node >= 0 {
		return nodes[node].Name, nodes[node].Source
	}
	n := &nodes[-node]
	return cmp.Or(n.When, n.Score), cmp.Or(n.GuardSource, n.Source)
}

func (l *errorLog) merge(other *errorLog) *errorLog {
	if l == nil || other == nil {
		return cmp.Or(l, other)
	}
	errs, panics := min(maxErrors-len(l.kept), len(other.kept)), min(maxErrors-len(l.panics), len(other.panics))
	l.kept, l.panics = append(l.kept, other.kept[:errs]...), append(l.panics, other.panics[:panics]...)
	l.suspects = append(l.suspects, other.suspects...)
	l.omitted += other.omitted + len(other.kept) - errs + len(other.panics) - panics
	return l
}

// join returns the errors, with any panics but the first.
func (l *errorLog) join(top *Program) error {
	if l == nil {
		return nil
	}
	l.confirm()
	var all []error
	for _, p := range l.panics[min(1, len(l.panics)):] {
		all = append(all, p)
	}
	for _, e := range l.kept {
		name, source := cmp.Or(e.plugged, top).blamed(e.node)
		all = append(all, &bt.Error{Node: name, Source: source, Agent: e.agent, Others: e.others, Err: e.err})
	}
	if l.omitted > 0 {
		all = append(all, fmt.Errorf("and %d more", l.omitted))
	}
	return errors.Join(all...)
}

// raise passes the first panic on, if there was one, with rest as what else went wrong.
func (l *errorLog) raise(rest error) {
	if l != nil && len(l.panics) > 0 {
		l.panics[0].Rest = rest
		panic(l.panics[0])
	}
}

func clockError(now, last time.Duration) error {
	return fmt.Errorf("%w: now is %v, and the last tick was at %v. To go on with another clock, restore with RestoreOptions.Shift", bt.ErrClock, now, last)
}
