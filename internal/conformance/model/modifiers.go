package model

import (
	"cmp"

	"github.com/btgen/btgen/internal/conformance/shape"
	"github.com/btgen/btgen/runtime/bt"
)

func (n *node) modify(asked bool) bt.Status {
	switch n.Kind {
	case shape.Forever:
		return n.loop(bt.Running, asked)
	case shape.RepeatUntilFailure:
		return n.loop(bt.Success, asked)
	case shape.RepeatWhile:
		if !asked && !n.agent.passes(n.Condition) {
			return cmp.Or(n.children[0].stop(), bt.Success)
		}
		return n.loop(bt.Failure, asked)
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
		return n.children[0].tick(asked)
	}
	panic("model: unknown node " + n.Kind)
}

// loop is an endless loop that returns onFailure when its child fails, or goes
// on if that is Running.
func (n *node) loop(onFailure bt.Status, asked bool) bt.Status {
	child := n.children[0]
	if child.running {
		status := child.tick(asked)
		switch {
		case status == bt.Running:
			return bt.Running
		case status == bt.Failure && onFailure != bt.Running:
			return onFailure
		case !asked && n.Condition != nil && !n.agent.passes(n.Condition):
			return bt.Success
		}
	}
	if !asked && child.tick(false) == bt.Failure {
		return onFailure
	}
	return bt.Running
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

func (n *node) due() bool { return n.agent.now >= deadline(n.start, n.length) }
