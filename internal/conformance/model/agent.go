// Package model is a naive second implementation of the nodes, and the oracle
// for the real one. It follows docs/nodes.md sentence by sentence, shares no
// code with the compiler, and prefers being obvious to being fast. No agent ever sleeps in it.
package model

import (
	"slices"
	"time"

	"github.com/btgen/btgen/internal/conformance/probe"
	"github.com/btgen/btgen/internal/conformance/shape"
	"github.com/btgen/btgen/runtime/bt"
)

// Agent is one agent's tree.
type Agent struct {
	tree  *shape.Tree
	world *probe.World
	index int

	root      *node
	nodes     map[*shape.Node]*node
	cooldowns map[cooldownKey]time.Duration
	values    map[*shape.Variable]string
	now       time.Duration

	status   bt.Status
	outcome  bt.Outcome
	finished bool
	paused   bool

	visits    map[*shape.Node]Visit // of the last tick
	erred     bool                  // during the last tick
	windDowns int                   // under way in the current call stack
	ticking   *node                 // the innermost node of the current call stack
	raised    []bt.Signal           // during this tick

	auditing bool           // a condition is being asked only to compare its answer
	missed   []shape.Memory // the options of each wrong answer that an audit of the last tick would have found

	activity  Activity        // of the last tick
	disturbed bool            // by a call or a signal, since the last tick
	deadlines []time.Duration // all that were set and still lie ahead
}

// Visit is what happened to a node in a tick.
type Visit struct {
	Status      bt.Status // what it last returned; zero if it was not ticked
	WindingDown bool      // it was ticked as part of a child that was being stopped
}

// New returns the tree of agent i of w.
func New(tree *shape.Tree, w *probe.World, i int) *Agent {
	a := &Agent{tree: tree, world: w, index: i}
	a.Reset()
	return a
}

// Tick ticks the root, unless the tree is paused or over.
func (a *Agent) Tick(now time.Duration) {
	a.SitOut()
	a.now = now
	a.noteNews()
	over := a.outcome == bt.Canceled || a.outcome != 0 && !a.tree.Restarts
	if a.paused || over {
		return
	}
	a.status = a.tickRoot()
	a.outcome = outcomeOf(a.status)
	a.finished = a.status != bt.Running
	for _, s := range a.raised {
		a.Signal(s)
		// A signal that was on its way has not been missed.
		a.missed = slices.DeleteFunc(a.missed, func(m shape.Memory) bool { return slices.Contains(m.On, s) })
	}
	a.raised = nil
}

// SitOut is a tick of other agents only.
func (a *Agent) SitOut() {
	a.finished, a.erred, a.missed, a.activity = false, false, nil, Still
	clear(a.visits)
}

// Cancel cancels what runs, and the tree fails until Restart.
func (a *Agent) Cancel() {
	a.root.cancel()
	a.status, a.outcome = bt.Failure, bt.Canceled
	a.disturbed = true
}

// Restart cancels what runs, and the next tick starts at the top.
func (a *Agent) Restart() {
	a.root.cancel()
	a.status, a.outcome = bt.Running, 0
	a.disturbed = true
	for _, n := range a.nodes {
		n.whenMemory = memory{}
	}
}

// Reset forgets everything, without hooks.
func (a *Agent) Reset() {
	*a = Agent{
		tree: a.tree, world: a.world, index: a.index,
		nodes:     map[*shape.Node]*node{},
		cooldowns: map[cooldownKey]time.Duration{},
		values:    map[*shape.Variable]string{},
		visits:    map[*shape.Node]Visit{},
		status:    bt.Running,
		disturbed: true,
	}
	a.root = a.build(a.tree.Root, map[bt.Signal]bool{})
}

func (a *Agent) build(written *shape.Node, pending map[bt.Signal]bool) *node {
	n := &node{Node: written, agent: a, pending: pending}
	if written.Kind == shape.Socket {
		pending = map[bt.Signal]bool{}
	}
	for _, child := range written.Children {
		n.children = append(n.children, a.build(child, pending))
	}
	a.nodes[written] = n
	return n
}

// Pause makes ticks do nothing.
func (a *Agent) Pause() { a.paused, a.disturbed = true, true }

// Resume undoes Pause.
func (a *Agent) Resume() { a.paused, a.disturbed = false, true }

// Status returns the root's status.
func (a *Agent) Status() bt.Status { return a.status }

// Erred reports whether there was an error in the last tick.
func (a *Agent) Erred() bool { return a.erred }

// Missed reports whether the audit, had it always been on, would have found a missed signal in the last tick.
func (a *Agent) Missed() bool { return len(a.missed) > 0 }

// Outcome returns how the tree ended, or zero.
func (a *Agent) Outcome() bt.Outcome { return a.outcome }

// Finished reports whether the tree ended on the last tick.
func (a *Agent) Finished() bool { return a.finished }

// Visit returns what happened to n in the last tick.
func (a *Agent) Visit(n *shape.Node) Visit { return a.visits[n] }

// Running reports whether n has started and not ended.
func (a *Agent) Running(n *shape.Node) bool { return a.nodes[n].running }

// Holds reports whether n holds.
func (a *Agent) Holds(n *shape.Node) bool { return a.nodes[n].holds() }

// Out reports whether n is a branch that its Select has put out.
func (a *Agent) Out(n *shape.Node) bool { return a.nodes[n].out }

// Cooling reports whether n is a branch whose cooldown has not run out.
func (a *Agent) Cooling(n *shape.Node) bool { return n.Cooldown() != nil && a.cooling(n.Cooldown()) }

func outcomeOf(status bt.Status) bt.Outcome {
	switch status {
	case bt.Success:
		return bt.Succeeded
	case bt.Failure:
		return bt.Failed
	}
	return 0
}
