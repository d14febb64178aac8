package bt

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// The causes of errors that do not come from a leaf. Test for them with [errors.Is].
var (
	ErrBroken     = errors.New("bt: a leaf panicked earlier: Reset the tree or replace the batch")
	ErrTicking    = errors.New("bt: called from a leaf of the same tree: wait until the tick has ended")
	ErrPopulation = errors.New("bt: the agents do not match the batch")
	ErrDuplicate  = errors.New("bt: an agent appears twice")
	ErrStatus     = errors.New("the task gave no bt.Status")
	ErrNegative   = errors.New("the length or count is negative or NaN")
	ErrTooDeep    = fmt.Errorf("trees are plugged into each other without end: over %d deep, or over %d running in one socket", maxSocketDepth, maxSocketTrees)
)

// Error is what went wrong at one node. Tick returns these joined.
type Error struct {
	Node   string // the node's name, or the when or score in front of it
	Source string // guard.bt:12
	Agent  any    // the agent, of the tree's agent type; for a batch leaf, the first of the call
	Others int    // how many more agents the same call of a batch leaf failed
	Err    error
}

func (e *Error) Error() string {
	text := fmt.Sprintf("%s: agent %s", e.Node, describe(e.Agent))
	if e.Source != "" {
		text = e.Source + ": " + text
	}
	if e.Others > 0 {
		text += fmt.Sprintf(" and %d more", e.Others)
	}
	return text + ": " + e.Err.Error()
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// describe names an agent without printing all that a pointer leads to.
func describe(agent any) string {
	if reflect.ValueOf(agent).Kind() == reflect.Pointer && !namesItself(agent) {
		return fmt.Sprintf("%T(%[1]p)", agent)
	}
	return fmt.Sprint(agent)
}

// namesItself reports whether an agent's String gives a name. One that embeds
// its tree gets that tree's String, which gives whole lines.
func namesItself(agent any) bool {
	_, named := agent.(fmt.Stringer)
	return named && !strings.HasSuffix(fmt.Sprint(agent), "\n")
}

const maxErrors = 100

// errorLog keeps a tick's first errors and counts the rest.
type errorLog struct {
	kept    []error
	omitted int
}

func (l *errorLog) merge(other *errorLog) *errorLog {
	if l == nil {
		return other
	}
	if other != nil {
		room := min(maxErrors-len(l.kept), len(other.kept))
		l.kept = append(l.kept, other.kept[:room]...)
		l.omitted += other.omitted + len(other.kept) - room
	}
	return l
}

func (l *errorLog) join() error {
	if l == nil {
		return nil
	}
	if l.omitted > 0 {
		return errors.Join(append(l.kept, fmt.Errorf("and %d more", l.omitted))...)
	}
	return errors.Join(l.kept...)
}

// Raised reports whether a leaf returned an error, and records it. It is for generated code.
func Raised[A any](r *Run, node int, agent A, err error) bool {
	return err != nil && record(r, node, agent, 0, err)
}

// RaisedAll is Raised for a batch leaf. It is for generated code.
func RaisedAll[A any](r *Run, node int, agents []A, err error) bool {
	return err != nil && record(r, node, agents[0], len(agents)-1, err)
}

// BadStatus records that a task gave no status. It is for generated code.
//
//go:noinline
func BadStatus[A any](r *Run, node int, agent A) { record(r, node, agent, 0, ErrStatus) }

// BadAmount records a negative length or count. It is for generated code.
//
//go:noinline
func BadAmount[A any](r *Run, node int, agent A) { record(r, node, agent, 0, ErrNegative) }

func record[A any](r *Run, node int, agent A, others int, err error) bool {
	if r.errors == nil {
		r.errors = new(errorLog)
	}
	if len(r.errors.kept) == maxErrors {
		r.errors.omitted++
		return true
	}
	name, source := r.shape.blamed(node)
	r.errors.kept = append(r.errors.kept, &Error{name, source, agent, others, err})
	return true
}

// blamed returns the name and the source of a node or, if its number is negated, of its when or score.
func (s *Shape) blamed(node int) (name, source string) {
	if node >= 0 {
		return s.Nodes[node].Name, s.Nodes[node].Source
	}
	n := &s.Nodes[-node]
	return cmp.Or(n.When, n.Score), cmp.Or(n.GuardSource, n.Source)
}
