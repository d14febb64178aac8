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

	offered string // what the binding of its when last returned
	result  string // what a Scout had found when its last run ended

	whenMemory memory

	// These last until Reset.
	pending   map[bt.Signal]bool // shared by the nodes of one tree
	successes int
	kept      kept

	// These last for the parent's run.
	out    bool   // under a Select
	outFor string // the value that it failed with
	ended  bool   // under a parallel node
}

// run is what a node forgets when it ends.
type run struct {
	running  bool
	start    time.Duration
	length   time.Duration // of Wait, Timeout and Every, and the delay of Retry
	next     time.Duration // the earliest time at which Every or Retry starts its child
	elements []string      // of ForEach: one for each node in the queue
	cooldown time.Duration // how long the branch cools once it ends
	queue    []*node       // the children still to take their turn
	value    value         // of task and State
	memory   memory        // of task, RepeatWhile and WaitUntil
}

// tick ticks n, starting it if it does not run. Only a running node can be asked to stop.
func (n *node) tick(asked bool) bt.Status {
	a, outer := n.agent, n.agent.ticking
	visit := Visit{WindingDown: a.visits[n.Node].WindingDown || a.windDowns > 0}
	a.ticking, a.visits[n.Node] = n, visit // in case an error ends the tick
	status := n.advance(asked)
	visit.Status = status
	a.ticking, a.visits[n.Node] = outer, visit
	return status
}

func (n *node) advance(asked bool) bt.Status {
	first := !n.running
	if first {
		if asked {
			panic("model: a node started while asked to stop")
		}
		n.agent.stir(Busy)
		if c := n.Binding(); c != nil {
			n.agent.set(c.Variable, n.offered)
		}
		if c := n.Cooldown(); c != nil {
			length, ok := n.agent.length(c.Amount)
			if !ok {
				n.whenMemory = memory{}
				return bt.Failure
			}
			n.cooldown = length
		}
		delete(n.pending, n.WhenSignal)
		n.running, n.start, n.next = true, n.agent.now, n.agent.now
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
		if slices.ContainsFunc(n.children, func(child *node) bool { return child.Weight != nil }) {
			n.queue = n.byWeight()
		} else {
			n.queue = n.shuffled()
		}
	case shape.If:
		if k := slices.IndexFunc(n.children, (*node).passes); k >= 0 {
			n.queue = n.children[k : k+1]
		}
	case shape.ForEach:
		n.elements, ok = n.list()
		n.queue = slices.Repeat(n.children, len(n.elements))
	case shape.Repeat, shape.Retry:
		var count int
		if count, ok = n.agent.count(n.Amount); ok {
			n.queue = slices.Repeat(n.children, count)
		}
		if ok && n.Delay != nil {
			n.length, ok = n.agent.length(*n.Delay)
		}
	case shape.Wait, shape.Timeout, shape.Every:
		n.length, ok = n.agent.length(n.Amount)
	case shape.Task, shape.State:
		n.value, ok = n.startValue()
	}
	return ok
}

func (n *node) behave(first, asked bool) bt.Status {
	switch n.Kind {
	case shape.Sequence, shape.Repeat, shape.ForEach:
		return n.inTurn(bt.Success, asked)
	case shape.Fallback, shape.Retry, shape.Scored, shape.Random:
		return n.inTurn(bt.Failure, asked)
	case shape.Select:
		return n.selectBranch(asked)
	case shape.Switch:
		return n.switchBranch(asked)
	case shape.If:
		if len(n.queue) == 0 {
			return bt.Failure
		}
		return n.queue[0].tick(asked)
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
	case shape.Task, shape.Act, shape.Cond, shape.IsKind, shape.Wait, shape.WaitUntil, shape.Idle, shape.Let, shape.Raise:
		return n.leaf(first, asked)
	}
	return n.modify(asked)
}

// end ends the run of n: first its children, then its own hooks.
func (n *node) end(outcome bt.Outcome) {
	a := n.agent
	a.stir(Busy)
	for _, child := range n.children {
		child.cancel()
		child.out, child.ended = false, false
		if n.Kind != shape.Use {
			child.parentEnded()
		}
	}
	if n.Halt != nil && outcome == bt.Canceled {
		name, _ := a.name(n.Halt) // a hook has no inner leaf
		a.world.Halt(a.index, name)
	}
	if n.value.end != nil {
		n.value.end(outcome)
	}
	if outcome == bt.Succeeded {
		n.succeeded()
	}
	if c := n.Cooldown(); c != nil && (outcome == bt.Succeeded || !c.AfterSuccess) {
		a.cooldowns[keyOf(c)] = a.deadline(a.now, n.cooldown)
	}
	if n == a.root {
		n.parentEnded()
	}
	n.run, n.whenMemory = run{}, memory{}
}

func (n *node) succeeded() {
	n.successes++
	if n.Declares != nil && n.Declares.Type == shape.Report {
		last := n
		for len(last.children) > 0 {
			last = last.children[len(last.children)-1]
		}
		n.agent.set(n.Declares, last.result)
	}
}

// parentEnded forgets what n keeps for its parent's run. A subtree's body stands in the place of its @.
func (n *node) parentEnded() {
	n.kept.veteran.Lately = 0
	if n.Kind == shape.Use {
		n.children[0].parentEnded()
	}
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
