package peers

import (
	behaviortree "github.com/joeycumines/go-behaviortree"

	"github.com/btgen/btgen/runtime/bt"
)

var behaviortreeStatus = [...]behaviortree.Status{
	bt.Success: behaviortree.Success, bt.Failure: behaviortree.Failure, bt.Running: behaviortree.Running,
}

// newNode is behaviortree.New without the caller's frame, which it keeps for printing.
func newNode(tick behaviortree.Tick, children ...behaviortree.Node) behaviortree.Node {
	return func() (behaviortree.Tick, []behaviortree.Node) { return tick, children }
}

func newLeaf(c *cursor, l leaf) behaviortree.Node {
	return newNode(func([]behaviortree.Node) (behaviortree.Status, error) { return behaviortreeStatus[l(c)], nil })
}

// guardAround returns a function that puts an attack into the rest of the
// guard's tree, which has no state and is built once.
func guardAround(c *cursor) func(attack behaviortree.Node) behaviortree.Node {
	isHurt, doesSee, doesRemember := newLeaf(c, hurt), newLeaf(c, sees), newLeaf(c, remembers)
	doFlee, doSearch, doPatrol := newLeaf(c, flee), newLeaf(c, search), newLeaf(c, patrol)
	return func(attack behaviortree.Node) behaviortree.Node {
		return newNode(behaviortree.Switch, isHurt, doFlee, doesSee, attack, doesRemember, doSearch, doPatrol)
	}
}

// sharedTree has one tree for all agents, and a sequence that keeps its place in a slice.
func sharedTree(c *cursor, n int) func() error {
	type attack struct {
		recoil timer
		at     int
	}
	attacks := make([]attack, n)
	var attacked bool
	resume := func(children []behaviortree.Node) (behaviortree.Status, error) {
		attacked = true
		a := &attacks[c.agent]
		for ; a.at < len(children); a.at++ {
			if status, err := children[a.at].Tick(); status != behaviortree.Success {
				return status, err
			}
		}
		a.at = 0
		return behaviortree.Success, nil
	}
	wait := func(c *cursor) bt.Status { return attacks[c.agent].recoil.Tick(c) }
	tree := guardAround(c)(newNode(resume, newLeaf(c, chase), newLeaf(c, shoot), newLeaf(c, wait)))
	return func() error {
		for i := range attacks {
			c.agent, attacked = i, false
			if _, err := tree.Tick(); err != nil {
				return err
			}
			if !attacked {
				attacks[i] = attack{}
			}
		}
		return nil
	}
}

// treePerAgent uses the library's own sequence with memory, which lives in a
// closure. It cannot be reset, so an interrupted attack gets a new one.
func treePerAgent(c *cursor, n int) func() error {
	type agent struct {
		tree      behaviortree.Node
		sequence  behaviortree.Tick
		recoil    timer
		attacking bool
	}
	agents := make([]agent, n)
	around, doChase, doShoot := guardAround(c), newLeaf(c, chase), newLeaf(c, shoot)
	for i := range agents {
		a := &agents[i]
		a.sequence = behaviortree.Memorize(behaviortree.Sequence)
		steps := []behaviortree.Node{doChase, doShoot, newLeaf(c, a.recoil.Tick)}
		a.tree = around(func() (behaviortree.Tick, []behaviortree.Node) {
			a.attacking = true
			return a.sequence, steps
		})
	}
	return func() error {
		for i := range agents {
			a := &agents[i]
			wasAttacking := a.attacking
			c.agent, a.attacking = i, false
			if _, err := a.tree.Tick(); err != nil {
				return err
			}
			if wasAttacking && !a.attacking {
				a.sequence = behaviortree.Memorize(behaviortree.Sequence)
				a.recoil.Reset()
			}
		}
		return nil
	}
}
