package apitest_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/testtrees/api/apitest"
	"github.com/btgen/btgen/runtime/internal/testtrees/api/apitest/guest"
)

// host runs a scenario on a tree whose Tool socket has just been filled.
func host(t *testing.T, tool behavior, scenario func(r *rig)) {
	t.Helper()
	bothWays(t, new(apitest.HostTree), new(apitest.HostBatch), func(r *rig) {
		r.plug("Tool", tool)
		scenario(r)
	})
}

func TestASocketGivesTheResultOfWhatIsPluggedIn(t *testing.T) {
	host(t, nil, func(r *rig) {
		r.tick(bt.Failure, "")
		r.plug("Tool", guest.HammerBehavior())
		r.tick(bt.Running, "saw:start")
		r.Finish("saw", bt.Success)
		r.tick(bt.Success, "saw:tick saw:succeeded")
		r.Finish("saw", bt.Failure)
		r.tick(bt.Failure, "saw:start saw:failed")
	})
}

func TestASwapCancelsTheOldTreeFirst(t *testing.T) {
	host(t, apitest.HammerBehavior(), func(r *rig) {
		r.tick(bt.Running, "hammer:start")
		r.plug("Tool", guest.HammerBehavior())
		r.logged("")
		r.tick(bt.Running, "hammer:canceled saw:start")
		r.unplug("Tool")
		r.tick(bt.Failure, "saw:canceled")
	})
}

func TestTheSameTreeAgainIsNoSwap(t *testing.T) {
	host(t, apitest.HammerBehavior(), func(r *rig) {
		r.tick(bt.Running, "hammer:start")
		r.unplug("Tool")
		r.plug("Tool", apitest.HammerBehavior())
		r.plug("Other", guest.HammerBehavior())
		r.tick(bt.Running, "hammer:tick")
	})
}

func TestASwapWaitsForWhatHolds(t *testing.T) {
	host(t, apitest.LatheBehavior(), func(r *rig) {
		r.tick(bt.Running, "lathe:start")
		r.plug("Tool", apitest.DrillBehavior())
		r.tick(bt.Running, "lathe:tick")
		r.Finish("lathe", bt.Success)
		r.tick(bt.Running, "lathe:tick lathe:succeeded drill:start") // and no polish

		r.unplug("Tool")
		r.tick(bt.Running, "drill:asked")
		r.plug("Tool", apitest.DrillBehavior())
		r.tick(bt.Running, "drill:tick")
		r.unplug("Tool")
		r.Finish("drill", bt.Success)
		r.tick(bt.Failure, "drill:asked drill:succeeded")
	})
}

func TestHoldingPassesUpThroughASocket(t *testing.T) {
	host(t, apitest.DrillBehavior(), func(r *rig) {
		r.tick(bt.Running, "drill:start")
		r.Alarm = true
		r.plug("Tool", apitest.HammerBehavior())
		r.tick(bt.Running, "drill:asked")
		r.Finish("drill", bt.Success)
		r.tick(bt.Success, "drill:asked drill:succeeded flee:act")
		r.Alarm = false
		r.tick(bt.Running, "hammer:start")
		r.Alarm = true
		r.tick(bt.Success, "hammer:canceled flee:act")
	})
}

func TestAPluggedTreeKeepsItsCooldownsUntilItIsSwapped(t *testing.T) {
	host(t, apitest.FlareBehavior(), func(r *rig) {
		r.tick(bt.Running, "flare:start")
		r.Restart(r.actor) // at 1s, so it may run again at 11s
		r.plug("Tool", apitest.FlareBehavior())
		r.now = 9 * time.Second
		r.tick(bt.Failure, "flare:canceled")
		r.tick(bt.Running, "flare:start")

		r.plug("Tool", apitest.HammerBehavior())
		r.tick(bt.Running, "flare:canceled hammer:start")
		r.plug("Tool", apitest.FlareBehavior())
		r.tick(bt.Running, "hammer:canceled flare:start")
	})
}

func TestPlugsLastUntilReset(t *testing.T) {
	host(t, apitest.DrillBehavior(), func(r *rig) {
		r.tick(bt.Running, "drill:start")
		r.Cancel(r.actor)
		r.Restart(r.actor)
		r.tick(bt.Running, "drill:canceled drill:start")
		r.Reset()
		r.tick(bt.Failure, "")
	})
}

func TestPluggedAsksForTheAgentsKeys(t *testing.T) {
	scenario := func(r *rig) {
		r.tick(bt.Running, "hands:start")
		r.plug("Bit", apitest.HammerBehavior())
		r.tick(bt.Running, "hands:canceled hammer:start")
		r.unplug("Bit")
		r.tick(bt.Running, "hammer:canceled hands:start")
	}
	bothWays(t, new(apitest.TesterTree), new(apitest.TesterBatch), scenario)
	host(t, apitest.TesterBehavior(), scenario)
}

func TestALeafMayPlug(t *testing.T) {
	host(t, apitest.ObjectBehavior(), func(r *rig) {
		r.OnStep = func() { r.plug("Tool", apitest.HammerBehavior()) }
		r.tick(bt.Running, "step:start")
		r.tick(bt.Running, "step:halt hammer:start")
	})
}

func TestAnErrorNamesTheNodeOfThePluggedTree(t *testing.T) {
	host(t, apitest.ObjectBehavior(), func(r *rig) {
		r.Err = errLeaf
		_, err := r.try()
		e, _ := errors.AsType[*bt.Error](err)
		equal(r.T, "the source", e.Source, "plain.bt:6")
	})
}

func TestATreeThatPlugsItselfInGetsAnError(t *testing.T) {
	for _, endless := range []behavior{apitest.MirrorBehavior(), apitest.ForkBehavior(), apitest.HostBehavior()} {
		host(t, endless, func(r *rig) {
			r.fails(bt.ErrTooDeep, "")
			_, err := r.try()
			equal(r.T, "the number of errors", len(joined(err)), 1)
			r.plug("Tool", apitest.HammerBehavior())
			r.tick(bt.Running, "hammer:start")
		})
	}
}

func TestATreeThatDoublesEachTickGetsAnError(t *testing.T) {
	host(t, apitest.BloomBehavior(), func(r *rig) {
		for range 13 {
			r.tick(bt.Running, "")
		}
		r.fails(bt.ErrTooDeep, "")
		r.tick(bt.Running, "")
	})
}

func TestEachAgentRunsItsOwnCopyWhereverItMoves(t *testing.T) {
	var b apitest.HostBatch
	b.SetWorkers(3)
	actors := cast(maxPluggedTrees + 1) // the limit is for each agent, not for all
	check(t, b.TickSome(actors, nil, 0))
	for i := 1; i < len(actors); i++ {
		b.Plug(i, "Tool", apitest.HammerBehavior())
	}
	check(t, b.TickSome(actors, []int{1}, 0))
	b.SetWorkers(1)
	check(t, b.Tick(actors, 1))
	b.SetWorkers(3)
	check(t, b.Tick(append(actors[2:], actors[:2]...), 2))
	equal(t, "the log", logs(actors[:3]...), "|hammer:start hammer:tick hammer:tick|hammer:start hammer:tick")
}

const maxPluggedTrees = 10_000

func TestAPluggedTreeMayHaveBatchLeaves(t *testing.T) {
	var b apitest.SquareBatch
	w := &apitest.World{Actors: cast(3)}
	b.Spawn(3)
	for i := range 3 {
		b.Plug(i, "Band", apitest.ParadeBehavior())
	}
	check(t, b.Tick(w, 3, 0))
	equal(t, "the log", logs(w.Actors...), strings.Repeat("|march:start march:start", 3)[1:])
	same(t, "the first call", w.Calls[0], 0, 1, 2)
}

func TestPlugPanicsOnATreeWithNoSocket(t *testing.T) {
	bothWays(t, new(apitest.HammerTree), new(apitest.HammerBatch), func(r *rig) {
		panics(r.T, "tree Hammer, which has no Socket", func() { r.plug("Tool", guest.HammerBehavior()) })
		r.tick(bt.Running, "hammer:start")
	})
}

func TestPlugSaysHowToAddAMissingAgent(t *testing.T) {
	panics(t, "first add it with Spawn", func() { new(apitest.SquareBatch).Unplug(0, "Band") })
}

func TestSocketsDoNotAllocateBetweenSwaps(t *testing.T) {
	host(t, apitest.HammerBehavior(), func(r *rig) {
		r.allocatesNothing(func() {
			r.Alarm = !r.Alarm
			r.plug("Tool", apitest.HammerBehavior())
		})
	})
}

func TestRestartsMeansNothingInASocket(t *testing.T) {
	bothWays(t, new(apitest.MirrorTree), new(apitest.MirrorBatch), func(r *rig) {
		r.plug("Tool", apitest.AgainBehavior())
		r.Finish("step", bt.Success)
		r.tick(bt.Success, "step:start")
		r.tick(bt.Success, "")
	})
}
