package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/btgen/btgen/internal/conformance/shape"
	"github.com/btgen/btgen/runtime/bt"
)

// inTurn works through the queue for as long as children return goOn.
func (n *node) inTurn(goOn bt.Status, asked bool) bt.Status {
	for ; len(n.queue) > 0; n.queue = n.queue[1:] {
		child := n.queue[0]
		if !child.running {
			if asked || n.agent.now < n.next {
				return bt.Running
			}
			if !child.passes() {
				continue
			}
			if n.Kind == shape.ForEach {
				n.agent.set(n.Declares, n.elements[len(n.elements)-len(n.queue)])
			}
		}
		if status := child.tick(asked); status != goOn {
			return status
		}
		if n.Delay != nil {
			n.next = n.agent.deadline(n.agent.now, n.length)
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
		other := int(min(max(math.Floor(n.roll()*float64(k+1)), 0), float64(k)))
		order[k], order[other] = order[other], order[k]
	}
	return order
}

// byWeight draws the order one place at a time.
func (n *node) byWeight() (order []*node) {
	weights := map[*node]float64{}
	for _, child := range n.children {
		weights[child] = n.agent.weight(child.Weight)
	}
	left := slices.DeleteFunc(slices.Clone(n.children), func(child *node) bool { return weights[child] == 0 })
	for len(left) >= 2 {
		var total, sum float64
		for _, child := range left {
			total += weights[child]
		}
		target := n.roll() * total
		k := slices.IndexFunc(left, func(child *node) bool {
			sum += weights[child]
			return sum > target
		})
		if k < 0 {
			k = len(left) - 1
		}
		order = append(order, left[k])
		left = slices.Delete(left, k, k+1)
	}
	return append(order, left...)
}

func (n *node) roll() float64 {
	if roll := n.agent.number(n.Leaf); !math.IsNaN(roll) {
		return roll
	}
	return 0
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
