package model

import (
	"slices"
	"time"

	"github.com/btgen/btgen/internal/conformance/shape"
	"github.com/btgen/btgen/runtime/bt"
)

type node struct {
	*shape.Node
	agent    *Agent
	children []*node
	run

	// These last for the parent's run.
	out   bool // under a Select
	ended bool // under a parallel node
}

// run is what a node forgets when it ends.
type run struct {
	running  bool
	start    time.Duration
	length   time.Duration // of Wait and Timeout
	cooldown time.Duration // how long the branch cools once it ends
	queue    []*node       // the children still to take their turn
	value    value         // of task and State
}

// tick ticks n, starting it if it does not run. Only a running node can be asked to stop.
func (n *node) tick(asked bool) bt.Status {
	status := n.advance(asked)
	before := n.agent.visits[n.Node]
	n.agent.visits[n.Node] = Visit{status, before.WindingDown || n.agent.windDowns > 0}
	return status
}

func (n *node) advance(asked bool) bt.Status {
	first := !n.running
	if first {
		if asked {
			panic("model: a node started while asked to stop")
		}
		if c := n.Cooldown(); c != nil {
			length, ok := n.agent.length(c.Amount)
			if !ok {
				return bt.Failure
			}
			n.cooldown = length
		}
		n.running, n.start = true, n.agent.now
		if !n.begin() {
			n.end(bt.Failed)
			return bt.Failure
		}
	}
	status := n.behave(first, asked)
	if status != bt.Running {
		n.end(outcomeOf(status))
	}
	return status
}

// begin reads what a node reads when it starts, and reports whether that went well.
func (n *node) begin() bool {
	ok := true
	switch n.Kind {
	case shape.Sequence, shape.Fallback:
		n.queue = n.children
	case shape.Scored:
		n.queue = n.byScore()
	case shape.Random:
		n.queue = n.shuffled()
	case shape.Repeat, shape.Retry:
		var count int
		if count, ok = n.agent.count(n.Amount); ok {
			n.queue = slices.Repeat(n.children, count)
		}
	case shape.Wait, shape.Timeout:
		n.length, ok = n.agent.length(n.Amount)
	case shape.Task, shape.State:
		n.value, ok = n.agent.startValue(n.Leaf)
	}
	return ok
}

func (n *node) behave(first, asked bool) bt.Status {
	switch n.Kind {
	case shape.Sequence, shape.Repeat:
		return n.inTurn(bt.Success, asked)
	case shape.Fallback, shape.Retry, shape.Scored, shape.Random:
		return n.inTurn(bt.Failure, asked)
	case shape.Select:
		return n.selectBranch(asked)
	case shape.ReactiveSequence:
		return n.react(bt.Success, asked)
	case shape.ReactiveFallback:
		return n.react(bt.Failure, asked)
	case shape.All:
		return n.parallel(bt.Success, asked)
	case shape.Any:
		return n.parallel(bt.Failure, asked)
	case shape.Race:
		return n.parallel(bt.Running, asked)
	case shape.Task, shape.Act, shape.Cond, shape.IsKind, shape.Wait:
		return n.leaf(first, asked)
	}
	return n.modify(asked)
}

// end ends the run of n: first its children, then its own hooks.
func (n *node) end(outcome bt.Outcome) {
	a := n.agent
	for _, child := range n.children {
		child.cancel()
		child.out, child.ended = false, false
	}
	if n.Halt != nil && outcome == bt.Canceled {
		a.world.Halt(a.index, n.Halt.Name)
	}
	if n.value.end != nil {
		n.value.end(outcome)
	}
	if c := n.Cooldown(); c != nil {
		a.cooldowns[keyOf(c)] = deadline(a.now, n.cooldown)
	}
	n.run = run{}
}

func (n *node) cancel() {
	if n.running {
		n.end(bt.Canceled)
	}
}

func (n *node) holds() bool {
	return n.running && (n.Kind == shape.Commit || n.Graceful || slices.ContainsFunc(n.children, (*node).holds))
}

// stop returns Running if n still holds, its result if it ended as it wound
// down, and zero if it was canceled or did not run.
func (n *node) stop() bt.Status {
	if n.holds() {
		n.agent.windDowns++
		status := n.tick(true)
		n.agent.windDowns--
		if status != bt.Running || n.holds() {
			return status
		}
	}
	n.cancel()
	return 0
}

// runningChild returns the index of the first child that runs, or -1.
func (n *node) runningChild() int {
	return slices.IndexFunc(n.children, func(child *node) bool { return child.running })
}
