package model

import (
	"cmp"

	"github.com/btgen/btgen/internal/conformance/shape"
	"github.com/btgen/btgen/runtime/bt"
)

func (n *node) modify(asked bool) bt.Status {
	switch n.Kind {
	case shape.Forever, shape.Every:
		return n.loop(bt.Running, bt.Running, asked)
	case shape.RepeatUntilSuccess:
		return n.loop(bt.Success, bt.Running, asked)
	case shape.RepeatUntilFailure:
		return n.loop(bt.Running, bt.Success, asked)
	case shape.RepeatWhile:
		if !asked && !n.conditionPasses() {
			return cmp.Or(n.children[0].stop(), bt.Success)
		}
		return n.loop(bt.Running, bt.Failure, asked)
	case shape.Invert:
		return n.translate(bt.Failure, bt.Success, asked)
	case shape.Succeed:
		return n.translate(bt.Success, bt.Success, asked)
	case shape.Fail:
		return n.translate(bt.Failure, bt.Failure, asked)
	case shape.Timeout:
		if n.due() {
			return bt.Failure
		}
		return n.children[0].tick(asked)
	case shape.Commit:
		return n.children[0].tick(false)
	case shape.State, shape.Use, shape.Socket, shape.Custom:
		if n.Kind == shape.Custom && !n.Generic {
			n.agent.stir(Busy)
		} else if n.Kind == shape.Socket && asked {
			n.agent.stir(Unsure)
		}
		return n.children[0].tick(asked)
	}
	panic("model: unknown node " + n.Kind)
}

// loop is an endless loop that returns onSuccess or onFailure when its child ends, or goes
// on if that is Running.
func (n *node) loop(onSuccess, onFailure bt.Status, asked bool) bt.Status {
	child := n.children[0]
	if child.running {
		status := n.translate(onSuccess, onFailure, asked)
		if !child.running {
			n.memory = memory{}
		}
		if child.running || status != bt.Running {
			return status
		}
		if !asked && !n.conditionPasses() {
			return bt.Success
		}
	}
	if asked || n.agent.now < n.next {
		return bt.Running
	}
	for n.length > 0 && n.next <= n.agent.now { // the beats of Every
		n.next = n.agent.deadline(n.next, n.length)
	}
	return n.translate(onSuccess, onFailure, false)
}

func (n *node) translate(onSuccess, onFailure bt.Status, asked bool) bt.Status {
	if len(n.children) == 0 {
		return onSuccess
	}
	switch n.children[0].tick(asked) {
	case bt.Success:
		return onSuccess
	case bt.Failure:
		return onFailure
	}
	return bt.Running
}

func (n *node) due() bool { return n.agent.now >= n.agent.deadline(n.start, n.length) }
