package apitest_test

import (
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/testtrees/api/apitest"
)

func TestAnEndedTreeKeepsItsResultAndFinishesOnce(t *testing.T) {
	for status, outcome := range map[bt.Status]bt.Outcome{bt.Success: bt.Succeeded, bt.Failure: bt.Failed} {
		everyWay(t, func(r *rig) {
			r.ended(0, false)
			r.tick(bt.Running, "step:start")
			r.ended(0, false)
			r.Finish("step", status)
			r.tick(status, "step:tick")
			r.ended(outcome, true)
			r.tick(status, "")
			r.ended(outcome, false)
		})
	}
}

func TestCancelFailsTheTreeUntilRestart(t *testing.T) {
	scenario := func(r *rig) {
		r.tick(bt.Running, "step:start")
		r.Cancel(r.actor)
		r.Cancel(r.actor)
		r.logged("step:halt")
		r.ended(bt.Canceled, false)
		r.tick(bt.Failure, "")
		r.tick(bt.Failure, "")
		r.ended(bt.Canceled, false)
		r.Restart(r.actor)
		r.ended(0, false)
		r.tick(bt.Running, "step:start")
	}
	everyWay(t, scenario)
	bothWays(t, new(apitest.AgainTree), new(apitest.AgainBatch), scenario)
}

func TestATreeThatRestartsGivesEachTicksResult(t *testing.T) {
	bothWays(t, new(apitest.AgainTree), new(apitest.AgainBatch), func(r *rig) {
		for _, status := range []bt.Status{bt.Success, bt.Failure, bt.Failure} {
			r.Finish("step", status)
			r.tick(status, "step:start")
			r.ended(bt.Outcome(status), true)
		}
		r.Finish("step", bt.Running)
		r.tick(bt.Running, "step:start")
		r.ended(0, false)
	})
}

func TestRestartKeepsCooldownsAndResetDoesNot(t *testing.T) {
	everyWay(t, func(r *rig) {
		r.Alarm = true
		r.tick(bt.Success, "flee:act")
		r.Restart(r.actor)
		r.tick(bt.Running, "step:start")
		r.Restart(r.actor)
		r.logged("step:halt")
		r.tick(bt.Running, "step:start")
		r.Pause()
		r.Reset()
		r.ended(0, false)
		r.tick(bt.Success, "flee:act")
	})
}

func TestAPausedTreeCallsNothingWhileTimePasses(t *testing.T) {
	everyWay(t, func(r *rig) {
		r.Pause()
		r.tick(bt.Running, "")
		r.Resume()
		r.tick(bt.Running, "step:start")
		r.Pause()
		r.tick(bt.Running, "")
		r.Resume()
		r.tick(bt.Running, "step:tick")
		equal(r.T, "the task's age", r.Age, 2*time.Second)

		r.Pause()
		r.Restart(r.actor)
		r.tick(bt.Running, "step:halt")
		r.Resume()
		r.Finish("step", bt.Success)
		r.tick(bt.Success, "step:start")
		r.Pause()
		r.tick(bt.Success, "")
		r.ended(bt.Succeeded, false)
	})
}

func TestATreeMayBeMovedAndACopyIsIndependent(t *testing.T) {
	trees := make([]apitest.ObjectTree, 1)
	r := newRig(t, &trees[0], nil)
	r.tick(bt.Running, "step:start")

	moved, copied := trees[0], trees[0]
	trees[0] = apitest.ObjectTree{}
	r.tree = &moved
	r.tick(bt.Running, "step:tick")
	r.Cancel(r.actor)
	r.logged("step:halt")

	r.tree = &copied
	r.tick(bt.Running, "step:tick")
	equal(t, "the task's age", r.Age, 2*time.Second)
}

func TestTicksDoNotAllocate(t *testing.T) {
	everyWay(t, func(r *rig) {
		r.allocatesNothing(func() {
			r.Alarm = !r.Alarm
			if r.Finished() {
				r.Restart(r.actor)
			}
		})
	})
}

// allocatesNothing checks runs of ticks, each followed by a change, after one that warms up.
// It takes the mean of many, since Go fills its caches for type assertions once, at random calls.
func (r *rig) allocatesNothing(change func()) {
	r.Helper()
	if raceDetector {
		r.Skip("sync.Pool drops what it holds under the race detector")
	}
	equal(r.T, "the number of allocations", testing.AllocsPerRun(20, func() {
		for range 100 {
			_, err := r.try()
			check(r.T, err)
			change()
			r.Forget()
		}
	}), 0)
}
