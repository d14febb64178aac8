package peers

import (
	"github.com/askft/go-behave/common/composite"
	"github.com/askft/go-behave/core"

	"github.com/btgen/btgen/runtime/bt"
)

var behaveStatus = [...]core.Status{
	bt.Success: core.StatusSuccess, bt.Failure: core.StatusFailure, bt.Running: core.StatusRunning,
}

// goBehave has an attack for each agent, since nodes hold their state. The
// nodes whose state nothing depends on are shared.
func goBehave(c *cursor, n int) func() error {
	do := func(l leaf) core.Node { return &behaveLeaf{core.NewLeaf("leaf", nil, nil), l} }
	fleeing, searching := composite.ActiveSequence(do(hurt), do(flee)), composite.ActiveSequence(do(remembers), do(search))
	doesSee, doChase, doShoot, doPatrol := do(sees), do(chase), do(shoot), do(patrol)
	trees := make([]core.Node, n)
	for i := range trees {
		wait := &behaveWait{Leaf: core.NewLeaf("wait", nil, nil)}
		attack := composite.Sequence(doChase, doShoot, wait)
		branches := []core.Node{fleeing, composite.ActiveSequence(doesSee, attack), searching, doPatrol}
		trees[i] = &behaveSelector{core.NewComposite("selector", branches), 1, [...]core.Node{attack, wait}}
	}
	context := core.NewContext(c, nil)
	return func() error {
		for i, tree := range trees {
			c.agent = i
			core.Update(tree, context)
		}
		return nil
	}
}

type behaveLeaf struct {
	*core.Leaf
	run leaf
}

func (*behaveLeaf) Enter(*core.Context) {}
func (*behaveLeaf) Leave(*core.Context) {}
func (l *behaveLeaf) Tick(ctx *core.Context) core.Status {
	return behaveStatus[l.run(ctx.Owner.(*cursor))]
}

type behaveWait struct {
	*core.Leaf
	timer timer
}

func (w *behaveWait) Enter(ctx *core.Context) { w.timer.start(ctx.Owner.(*cursor)) }
func (*behaveWait) Leave(*core.Context)       {}
func (w *behaveWait) Tick(ctx *core.Context) core.Status {
	return behaveStatus[w.timer.status(ctx.Owner.(*cursor))]
}

// behaveSelector is a reactive selector, which the library lacks. It resets the
// nodes that have state when it leaves their branch.
type behaveSelector struct {
	*core.Composite
	statefulBranch int
	stateful       [2]core.Node
}

func (*behaveSelector) Enter(*core.Context) {}
func (*behaveSelector) Leave(*core.Context) {}
func (s *behaveSelector) Tick(ctx *core.Context) core.Status {
	for k, child := range s.Children {
		status := core.Update(child, ctx)
		if status == core.StatusFailure {
			continue
		}
		if k != s.CurrentChild && s.CurrentChild == s.statefulBranch {
			for _, node := range s.stateful {
				node.SetStatus(core.StatusInvalid)
			}
		}
		s.CurrentChild = k
		return status
	}
	return core.StatusFailure
}
