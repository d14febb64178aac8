// Package sleep says, in words, where the agents of a tree sleep and what keeps them awake.
package sleep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/flow"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/lower"
	"github.com/btgen/btgen/internal/shape"
)

// Place is a node at which an agent can rest between ticks.
type Place struct {
	Node   *dsl.Node
	Sleeps bool   // at least sometimes
	Text   string // "sleeps", "sleeps, except when ..." or "awake on every tick: ..."
}

// Explain returns the places of a tree that was checked with a real binder, in written order.
func Explain(tree *dsl.Tree) (places []Place) {
	program := lower.Tree(tree)
	for _, rest := range flow.Rests(program) {
		if node := program.Nodes[rest.Node]; restsByItself(node) {
			places = append(places, Place{node, rest.Sleeps, explainer{program, rest}.text()})
		}
	}
	return places
}

// restsByItself leaves out the nodes at which an agent rests only beside a child, or after it was asked to stop.
func restsByItself(n *dsl.Node) bool {
	loops := []dsl.Kind{dsl.Forever, dsl.RepeatWhile, dsl.RepeatUntilFailure, dsl.RepeatUntilSuccess, dsl.Every}
	return n.Kind.IsLeaf() || n.Kind == dsl.Custom || n.Delay != nil || slices.Contains(loops, n.Kind)
}

const noPromise = " has not called Sleep"

type explainer struct {
	*ir.Program
	rest flow.Rest
}

func (e explainer) text() string {
	var reasons []string
	written := func(a, b ir.Wake) int { return max(a.Node, -a.Node) - max(b.Node, -b.Node) }
	for _, wake := range slices.SortedStableFunc(slices.Values(e.rest.Wakes), written) {
		if reason := e.reason(wake); reason != "" && !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	if n := e.Nodes[e.rest.Node]; e.rest.Sleeps && (n.Kind == dsl.Socket || n.Kind == dsl.Custom && n.Arg.Result == dsl.Behavior) {
		reasons = append(reasons, "the tree in it is awake")
	}
	// A custom node may well have called Sleep, so it is blamed only if nothing else is.
	if sure := slices.DeleteFunc(slices.Clone(reasons), func(r string) bool { return strings.HasSuffix(r, noPromise) }); !e.rest.Sleeps && len(sure) > 0 {
		reasons = sure
	}
	switch all := strings.Join(reasons, "; "); {
	case e.rest.Sleeps && all == "":
		return "sleeps"
	case e.rest.Sleeps:
		return "sleeps, except when " + all
	case all == "":
		return "awake on every tick: " + e.start()
	default:
		return "awake on every tick: " + all
	}
}

// reason returns what is called, unless that happens only once a signal or a deadline has come.
func (e explainer) reason(wake ir.Wake) string {
	id := max(wake.Node, -wake.Node)
	n := e.Nodes[id]
	switch {
	case wake.Starts || id > e.rest.Node && !e.beside(id):
	case wake.Node < 0 && n.When != nil && n.When.Memory == nil:
		return fmt.Sprintf("%s at %s is asked", n.When.Text, n.GuardSource)
	case wake.Node < 0 || n.Memory != nil:
	case n.Kind == dsl.Custom:
		return e.name(id) + noPromise
	case n.Kind == dsl.Task:
		return e.name(id) + " is called"
	case n.Cond != nil:
		return e.name(id) + " asks its condition"
	}
	return ""
}

// start returns why an agent is awake for whom no leaf is called again and again.
func (e explainer) start() string {
	for _, wake := range e.rest.Wakes {
		if wake.Starts {
			return e.name(wake.Node) + " starts anew"
		}
	}
	return "its state changes"
}

func (e explainer) name(id int) string {
	if id == e.rest.Node {
		return "it"
	}
	return fmt.Sprintf("%s at %s", e.Nodes[id].Name, e.Nodes[id].Source)
}

// beside reports whether a later node can run while the agent rests at its place.
func (e explainer) beside(id int) bool {
	nodes := e.Shape.Nodes
	for id > e.rest.Node {
		id = nodes[id].Parent
	}
	return nodes[id].Is(shape.SideBySide)
}
