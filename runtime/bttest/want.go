package bttest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/runtime/bt"
)

// explained returns a message, and the last tick unless that has been printed.
func (r *Run[W, A]) explained(format string, args ...any) string {
	message := fmt.Sprintf(format, args...)
	if r.shown {
		return message
	}
	r.shown = true
	return message + "\n" + r.lastTick()
}

func (r *Run[W, A]) lastTick() string {
	if r.status == 0 {
		return "The tree has not been ticked."
	}
	return strings.TrimSuffix(r.Why().String(), "\n")
}

// WantStatus fails the test unless the last tick returned this status.
func (r *Run[W, A]) WantStatus(want bt.Status) {
	r.t.Helper()
	if r.status != want {
		r.t.Error(r.explained("the tree's status is %v, want %v", r.status, want))
	}
}

// WantRunning fails the test unless a node is running for each of the names.
//
// A name is a node or its when as a trace shows it, or the name that "as" gave it. Its last arguments, or all,
// may be left out: "Wait", "task(Walk)", "@ brawl", "when(hurt)". One that fits no node at all ends the test.
func (r *Run[W, A]) WantRunning(names ...string) {
	r.t.Helper()
	for _, name := range names {
		if !r.runs(name) {
			r.t.Error(r.explained("%s is not running", name))
		}
	}
}

// WantNotRunning fails the test if a node is running that has one of the names.
func (r *Run[W, A]) WantNotRunning(names ...string) {
	r.t.Helper()
	for _, name := range names {
		if r.runs(name) {
			r.t.Error(r.explained("%s is running", name))
		}
	}
}

func (r *Run[W, A]) runs(name string) bool {
	r.t.Helper()
	var known []string
	found := false
	for _, line := range r.Outline() {
		variable, node, _ := strings.Cut(line.Name, " := ")
		if strings.Contains(variable, "(") { // as in ForEach(x := list)
			node = ""
		}
		if abridges(name, line.Name) || abridges(name, node) || abridges(name, line.When) {
			if found = true; line.Running {
				return true
			}
		}
		known = append(known, line.Name, line.When)
	}
	if !found {
		r.t.Fatalf("bttest: the tree has no node %q%s\n%v", name, diag.Suggest(name, known), r.Outline())
	}
	return false
}

// abridges reports whether short is text, with or without its last arguments. A trace may have cut text short.
func abridges(short, text string) bool {
	if start, cut := strings.CutSuffix(text, "…"); cut && strings.HasPrefix(short, start) {
		return true
	}
	rest, begins := strings.CutPrefix(text, strings.TrimRight(short, ")"))
	return begins && text != "" && (rest == "" || strings.ContainsAny(rest[:1], "(){,"))
}

// WantCalls fails the test unless these are all the acts, tasks and hooks that were called, in order, since
// the last WantCalls or ForgetCalls. Conditions and the other leaves that only answer do not count.
//
// Each is a leaf's name, or a call as [Call.String] writes it, whose last arguments may be left out.
func (r *Run[W, A]) WantCalls(want ...string) {
	r.t.Helper()
	var got []string
	for _, call := range r.calls[r.checked:] {
		if call.leaf.does {
			got = append(got, call.String())
		}
	}
	if r.checked = len(r.calls); !slices.EqualFunc(want, got, abridges) {
		r.t.Error(r.explained("the calls were %s\n          want %s", listed(got), listed(want)))
	}
}

// listed writes a list of calls, and counts those that are repeated.
func listed(calls []string) string {
	if len(calls) == 0 {
		return "none"
	}
	var words []string
	for len(calls) > 0 {
		n := len(calls)
		if other := slices.IndexFunc(calls, func(call string) bool { return call != calls[0] }); other >= 0 {
			n = other
		}
		if words = append(words, calls[0]); n > 1 {
			words[len(words)-1] += fmt.Sprintf(" ×%d", n)
		}
		calls = calls[n:]
	}
	return strings.Join(words, ", ")
}

// WantCalled fails the test unless any leaf has been called so many times since the start or ForgetCalls.
func (r *Run[W, A]) WantCalled(leaf string, times int) {
	r.t.Helper()
	if got := len(r.Calls(leaf)); got != times {
		r.t.Error(r.explained("the number of calls of %s is %d, want %d", leaf, got, times))
	}
}

// Calls returns the calls of a leaf since the start or ForgetCalls. For a struct, its name stands for its Tick,
// and "Walk.Start" for another method.
func (r *Run[W, A]) Calls(leaf string) (calls []Call) {
	r.t.Helper()
	name := r.find(leaf).name
	for _, call := range r.calls {
		if call.Leaf == name {
			calls = append(calls, call)
		}
	}
	return calls
}

// ForgetCalls forgets the calls so far, such as those that led up to what a test is about.
func (r *Run[W, A]) ForgetCalls() {
	r.calls, r.checked = nil, 0
}
