package apitest_test

import (
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/testtrees/api/apitest"
)

// The children of the Theatre's puppet.
const plain, graceful = 0, 1

func tickBoth(c bt.Children) bt.Status {
	c.Tick(plain)
	return c.Tick(graceful)
}

// theatre runs a scenario on a custom node that has just started both of its children.
func theatre(t *testing.T, scenario func(r *rig)) {
	t.Helper()
	bothWays(t, new(apitest.TheatreTree), new(apitest.TheatreBatch), func(r *rig) {
		r.Script = tickBoth
		r.tick(bt.Running, "puppet:start plain:start graceful:start")
		scenario(r)
	})
}

func TestACustomLeafHearsStartAndEnd(t *testing.T) {
	bothWays(t, new(apitest.SoloTree), new(apitest.SoloBatch), func(r *rig) {
		r.Script = func(c bt.Children) bt.Status {
			equal(r.T, "Len", c.Len(), 0)
			equal(r.T, "Now", c.Now(), r.now)
			equal(r.T, "Elapsed", c.Elapsed(), r.now-time.Second)
			panics(r.T, "with 0 children asked for child 0", func() { c.Tick(0) })
			if c.First() {
				return bt.Running
			}
			return bt.Success
		}
		r.tick(bt.Running, "puppet:start")
		r.tick(bt.Success, "puppet:succeeded")
	})
}

func TestChildrenLeftRunningAreCanceledBeforeEnd(t *testing.T) {
	const canceled = "plain:canceled graceful:canceled "
	theatre(t, func(r *rig) {
		r.Script = func(bt.Children) bt.Status { return bt.Success }
		r.tick(bt.Success, canceled+"puppet:succeeded")
	})
	theatre(t, func(r *rig) {
		r.Script = func(bt.Children) bt.Status { return 0 }
		r.fails(bt.ErrStatus, canceled+"puppet:failed")
	})
	theatre(t, func(r *rig) {
		r.Err = errLeaf
		r.fails(errLeaf, "plain:tick graceful:tick "+canceled+"puppet:failed")
	})
	theatre(t, func(r *rig) {
		r.Cancel(r.actor)
		r.logged(canceled + "puppet:canceled")
	})
}

func TestACustomNodeTicksAndCancelsAsItLikes(t *testing.T) {
	theatre(t, func(r *rig) {
		r.Script = func(c bt.Children) bt.Status {
			same(r.T, "Running and Holds", []bool{c.Running(plain), c.Holds(plain), c.Running(graceful), c.Holds(graceful)}, true, false, true, true)
			c.Cancel(graceful)
			c.Cancel(graceful)
			same(r.T, "Running and Holds", []bool{c.Running(graceful), c.Holds(graceful)}, false, false)
			return c.Tick(graceful)
		}
		r.tick(bt.Running, "graceful:canceled graceful:start")

		r.Finish("plain", bt.Failure)
		r.Script = func(c bt.Children) bt.Status {
			same(r.T, "the results", []bt.Status{c.Tick(plain), c.Tick(plain)}, bt.Failure, bt.Failure)
			equal(r.T, "Running", c.Running(plain), false)
			return bt.Running
		}
		r.tick(bt.Running, "plain:tick plain:failed plain:start plain:failed")
	})
}

func TestACustomNodeCanAskAChildToStop(t *testing.T) {
	theatre(t, func(r *rig) {
		r.Script = func(c bt.Children) bt.Status {
			equal(r.T, "the result of a child that does not hold", c.Stop(plain), bt.Failure)
			return c.Stop(graceful)
		}
		r.tick(bt.Running, "plain:canceled graceful:asked")
		r.Finish("graceful", bt.Success)
		r.tick(bt.Success, "graceful:asked graceful:succeeded puppet:succeeded")
	})
}

func TestNothingStartsUnderACustomNodeThatIsAskedToStop(t *testing.T) {
	theatre(t, func(r *rig) {
		r.Alarm = true
		r.Finish("plain", bt.Success)
		r.tick(bt.Running, "plain:tick plain:succeeded graceful:asked")
		r.tick(bt.Running, "graceful:asked")
		r.Alarm = false
		r.tick(bt.Running, "plain:start plain:succeeded graceful:tick")
	})
}

func TestACustomNodeCanHold(t *testing.T) {
	theatre(t, func(r *rig) {
		r.Holding = true
		r.Script = func(c bt.Children) bt.Status {
			c.Cancel(graceful)
			equal(r.T, "Interrupted", c.Interrupted(), r.Alarm)
			return bt.Running
		}
		r.tick(bt.Running, "graceful:canceled")
		r.Alarm = true
		r.tick(bt.Running, "")
		r.Holding = false
		r.tick(bt.Success, "plain:canceled puppet:canceled flee:act")
	})
}

func TestHoldingPassesUpThroughANodeThatKnowsNothingOfIt(t *testing.T) {
	bothWays(t, new(apitest.WrappedTree), new(apitest.WrappedBatch), func(r *rig) {
		r.tick(bt.Running, "lathe:start")
		r.Alarm = true
		r.tick(bt.Running, "lathe:tick")
		r.Finish("lathe", bt.Success)
		r.tick(bt.Success, "lathe:tick lathe:succeeded flee:act")
		r.Alarm = false
		r.tick(bt.Running, "lathe:start lathe:succeeded polish:start")
		r.Alarm = true
		r.tick(bt.Success, "polish:canceled flee:act")
	})
}

func TestCustomNodesDoNotAllocate(t *testing.T) {
	bothWays(t, new(apitest.WrappedTree), new(apitest.WrappedBatch), func(r *rig) {
		r.Finish("lathe", bt.Success)
		r.allocatesNothing(func() { r.Alarm = !r.Alarm })
	})
}
