package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/btgen/btgen/runtime/bt"
)

// inTurn works through the queue for as long as children return goOn.
func (n *node) inTurn(goOn bt.Status, asked bool) bt.Status {
	for ; len(n.queue) > 0; n.queue = n.queue[1:] {
		child := n.queue[0]
		if !child.running {
			if asked {
				return bt.Running
			}
			if !n.agent.passes(child.When...) {
				continue
			}
		}
		if status := child.tick(asked); status != goOn {
			return status
		}
	}
	return goOn
}

func (n *node) byScore() []*node {
	scores := map[*node]float64{}
	for _, child := range n.children {
		scores[child] = math.NaN()
		if child.Score != nil {
			scores[child] = n.agent.number(child.Score)
		}
	}
	order := slices.Clone(n.children)
	// cmp.Compare puts NaN below every number.
	slices.SortStableFunc(order, func(x, y *node) int { return cmp.Compare(scores[y], scores[x]) })
	return order
}

func (n *node) shuffled() []*node {
	order := slices.Clone(n.children)
	for k := len(order) - 1; k >= 1; k-- {
		roll := n.agent.number(n.Leaf)
		if math.IsNaN(roll) {
			roll = 0
		}
		other := int(min(max(math.Floor(roll*float64(k+1)), 0), float64(k)))
		order[k], order[other] = order[other], order[k]
	}
	return order
}

func (n *node) selectBranch(asked bool) bt.Status {
	if asked {
		return n.selectWhileAsked()
	}
	for k, branch := range n.children {
		wanted := branch.wanted()
		if running := n.runningChild(); running == k && !wanted || running > k && wanted {
			if n.children[running].stop() == bt.Running {
				return bt.Running
			}
		}
		if !wanted {
			continue
		}
		switch branch.tick(false) {
		case bt.Success:
			return bt.Success
		case bt.Running:
			for _, below := range n.children[k+1:] {
				if below.out {
					below.out = n.agent.passes(below.When...)
				}
			}
			return bt.Running
		}
		branch.out = n.agent.passes(branch.When...)
	}
	return bt.Failure
}

// wanted asks the when of a branch, which is back in if that does not pass.
func (n *node) wanted() bool {
	if !n.agent.passes(n.When...) {
		n.out = false
		return false
	}
	return !n.out
}

func (n *node) selectWhileAsked() bt.Status {
	running := n.runningChild()
	if running < 0 {
		return bt.Running
	}
	branch := n.children[running]
	status := branch.tick(true)
	if status == bt.Failure {
		branch.out = n.agent.passes(branch.When...)
		return bt.Running
	}
	return status
}

func (n *node) react(goOn bt.Status, asked bool) bt.Status {
	running := n.runningChild()
	from := 0
	if running >= 0 && (asked || n.children[running].holds()) {
		from = running
	}
	for k := from; k < len(n.children); k++ {
		if asked && k != running {
			return bt.Running
		}
		if status := n.children[k].tick(asked); status != goOn {
			if running > k {
				n.children[running].cancel()
			}
			return status
		}
	}
	return goOn
}

// parallel is settled by a child that ends in anything but goOn.
func (n *node) parallel(goOn bt.Status, asked bool) bt.Status {
	for _, child := range n.children {
		if child.ended {
			continue
		}
		status := child.tick(asked)
		child.ended = status != bt.Running
		if child.ended && status != goOn {
			return status
		}
	}
	if n.runningChild() >= 0 {
		return bt.Running
	}
	return goOn
}
