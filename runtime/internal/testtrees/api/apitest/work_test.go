package apitest_test

import (
	"context"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/testtrees/api/apitest"
)

// blocks gives an actor work that returns 7 only once it is canceled, and returns where that is discarded.
func blocks(a *actor) chan int {
	discarded := make(chan int, 10)
	a.Work = func(ctx context.Context) (int, error) { <-ctx.Done(); return 7, nil }
	a.Discard = func(result int) { discarded <- result }
	return discarded
}

// finder runs a scenario in a bubble, which fails it if a goroutine is left blocked.
func finder(t *testing.T, scenario func(r *rig)) {
	t.Helper()
	for name, start := range map[string]func(t *testing.T) *rig{
		"tree":           func(t *testing.T) *rig { return newRig(t, new(apitest.FinderTree), nil) },
		"batch":          func(t *testing.T) *rig { return newRig(t, nil, new(apitest.FinderBatch)) },
		"tree's socket":  func(t *testing.T) *rig { return finderIn(newRig(t, new(apitest.HostTree), nil)) },
		"batch's socket": func(t *testing.T) *rig { return finderIn(newRig(t, nil, new(apitest.HostBatch))) },
	} {
		t.Run(name, func(t *testing.T) { synctest.Test(t, func(t *testing.T) { scenario(start(t)) }) })
	}
}

func finderIn(host *rig) *rig {
	host.plug("Tool", apitest.FinderBehavior())
	return host
}

func TestWorkGivesItsResultOnALaterTick(t *testing.T) {
	finder(t, func(r *rig) {
		var given context.Context
		release := make(chan int)
		r.Work = func(ctx context.Context) (int, error) { given = ctx; return <-release, nil }
		r.Discard = func(int) { r.Error("a result that was read was discarded") }
		r.tick(bt.Running, "")
		r.Pause()
		release <- 7
		synctest.Wait()
		r.tick(bt.Running, "")
		check(r.T, given.Err())
		r.Resume()
		r.tick(bt.Success, "")
		equal(r.T, "the result", r.Found, 7)
		is(r.T, given.Err(), context.Canceled)
	})
}

func TestTheErrorOrPanicOfWorkComesBackThroughTick(t *testing.T) {
	finder(t, func(r *rig) {
		release := make(chan func() error)
		r.Work = func(context.Context) (int, error) { return 0, (<-release)() }
		r.tick(bt.Running, "")
		release <- func() error { return errLeaf }
		synctest.Wait()
		r.fails(errLeaf, "")

		r.tick(bt.Running, "")
		release <- func() error { panic(errLeaf) }
		synctest.Wait()
		equal(r.T, "the panic", leafPanic(r.T, func() { _, _ = r.try() }).Value.(*bt.WorkPanic).Value, any(errLeaf))
		r.ended(bt.Failed, true)
		r.Restart(r.actor)
		r.tick(bt.Running, "")
		release <- func() error { return nil }
	})
}

func TestWorkIsCanceledHoweverItsTaskEnds(t *testing.T) {
	for name, end := range map[string]func(r *rig){
		"Cancel":       func(r *rig) { r.Cancel(r.actor) },
		"Restart":      func(r *rig) { r.Restart(r.actor) },
		"Reset":        func(r *rig) { r.Reset() },
		"other branch": func(r *rig) { r.Alarm = true; r.tick(bt.Success, "flee:act") },
		"Timeout":      func(r *rig) { r.now += time.Minute; r.tick(bt.Failure, "") },
	} {
		t.Run(name, func(t *testing.T) {
			finder(t, func(r *rig) {
				discarded := blocks(r.actor)
				r.tick(bt.Running, "")
				synctest.Wait()
				equal(r.T, "the number discarded before", len(discarded), 0)
				end(r)
				synctest.Wait()
				equal(r.T, "the number discarded", len(discarded), 1)
			})
		})
	}
}

func TestWorkIsCanceledWhenStartFails(t *testing.T) {
	finder(t, func(r *rig) {
		discarded := blocks(r.actor)
		r.Err = errLeaf
		r.fails(errLeaf, "")
		equal(r.T, "the discarded result", <-discarded, 7)
	})
}

func TestALateResultReachesNoLaterRun(t *testing.T) {
	finder(t, func(r *rig) {
		discarded, late := blocks(r.actor), make(chan int)
		r.Work = func(context.Context) (int, error) { return <-late, nil }
		r.tick(bt.Running, "")
		r.Restart(r.actor)
		blocks(r.actor)
		r.tick(bt.Running, "")
		late <- 1
		equal(r.T, "the discarded result", <-discarded, 1)
		r.tick(bt.Running, "")
		r.Reset()
	})
}

func TestTheWorkOfAnAgentThatLeavesIsCanceled(t *testing.T) {
	// Each ticks two actors whose work blocks, and then takes the first away.
	for name, run := range map[string]func(t *testing.T, actors []*actor) (reset func(int)){
		"gone from the slice": func(t *testing.T, actors []*actor) func(int) {
			var b apitest.FinderBatch
			check(t, b.Tick(actors, 0))
			check(t, b.Tick(actors[1:], 1))
			return b.Reset
		},
		"gone from the ids": func(t *testing.T, actors []*actor) func(int) {
			var b apitest.HostBatch
			check(t, b.Sync([]uint64{1, 2}))
			b.Plug(0, "Tool", apitest.FinderBehavior())
			b.Plug(1, "Tool", apitest.FinderBehavior())
			check(t, b.Tick(actors, 0))
			check(t, b.Sync([]uint64{2}))
			return b.Reset
		},
		"removed": func(t *testing.T, actors []*actor) func(int) {
			var b apitest.SurveyBatch
			w := &apitest.World{Actors: actors}
			check(t, b.Tick(w, 2, 0))
			b.Remove(w, 0)
			return b.Reset
		},
	} {
		t.Run(name, func(t *testing.T) {
			defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
			synctest.Test(t, func(t *testing.T) {
				actors := cast(2)
				gone, stays := blocks(actors[0]), blocks(actors[1])
				reset := run(t, actors)
				synctest.Wait()
				same(t, "the numbers discarded", []int{len(gone), len(stays)}, 1, 0)
				reset(0)
				equal(t, "the survivor's result", <-stays, 7)
			})
		})
	}
}

func TestUnpluggingATreeCancelsItsWork(t *testing.T) {
	bothWays(t, new(apitest.HostTree), new(apitest.HostBatch), func(r *rig) {
		defer goleak.VerifyNone(r.T, goleak.IgnoreCurrent())
		blocks(r.actor)
		finderIn(r).tick(bt.Running, "")
		r.unplug("Tool")
		r.tick(bt.Failure, "")
	})
}

func TestTheWorkOfAForgottenBatchIsCanceled(t *testing.T) {
	actors := cast(1)
	discarded := blocks(actors[0])
	check(t, new(apitest.FinderBatch).Tick(actors, 0))
	for range 1000 {
		runtime.GC()
		select {
		case <-discarded:
			return
		case <-time.After(10 * time.Millisecond):
		}
	}
	t.Fatal("the goroutine outlived its batch")
}

func TestResultsReachTheirOwnAgentsOnSeveralWorkers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var b apitest.FinderBatch
		b.SetWorkers(3)
		actors, release := cast(300), make(chan struct{})
		for i, a := range actors {
			a.Work = func(context.Context) (int, error) { <-release; return i, nil }
		}
		check(t, b.Tick(actors, 0))
		close(release)
		synctest.Wait()
		check(t, b.Tick(append(actors[100:], actors[:100]...), 1))
		for i, a := range actors {
			equal(t, "the result", a.Found, i)
		}
	})
}
