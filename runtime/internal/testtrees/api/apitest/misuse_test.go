package apitest_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/testtrees/api/apitest"
)

func joined(err error) []error { return err.(interface{ Unwrap() []error }).Unwrap() }

func TestAnErrorNamesItsNodeAndAgentAndFailsTheLeaf(t *testing.T) {
	bothWays(t, new(apitest.ObjectTree), new(apitest.ObjectBatch), func(r *rig) {
		r.Err = errLeaf
		status, err := r.try()
		equal(r.T, "the status", status, bt.Failure)
		is(r.T, err, errLeaf)
		e, _ := errors.AsType[*bt.Error](err)
		equal(r.T, "the agent", e.Agent, any(r.actor))
		equal(r.T, "the text", err.Error(), "plain.bt:6: "+e.Node+": agent ada: the leaf broke")
		equal(r.T, "the node", e.Node, "task(step, halt: halt)")
		r.tick(bt.Failure, "step:start")
	})
}

func TestAValueThatIsNoStatusIsAnError(t *testing.T) {
	for _, status := range []bt.Status{0, bt.Running + 1} {
		everyWay(t, func(r *rig) {
			r.Finish("step", status)
			r.fails(bt.ErrStatus, "step:start")
		})
	}
}

func TestErrorsAreJoinedUpToAHundred(t *testing.T) {
	for _, workers := range []int{1, 4} {
		for _, failing := range []int{1, 100, 101, 300} {
			var b apitest.ObjectBatch
			b.SetWorkers(workers)
			actors := cast(600)
			for k := range failing {
				actors[2*k].Err = errLeaf
			}
			errs := joined(b.Tick(actors, 0))
			if failing > 100 {
				equal(t, "the last error", errs[len(errs)-1].Error(), fmt.Sprintf("and %d more", failing-100))
				errs = errs[:len(errs)-1]
			}
			equal(t, "the number of errors", len(errs), min(failing, 100))
			equal(t, "the number that failed", len(b.Finished()), failing)
			for _, a := range actors {
				equal(t, "the number of steps", a.Steps, 1)
			}
			check(t, b.Tick(actors, 1))
		}
	}
}

func TestTheErrorOfABatchLeafIsReportedOnce(t *testing.T) {
	var b apitest.ParadeBatch
	err := b.Tick(&apitest.World{Actors: cast(5), Err: errLeaf}, 5, 0)
	equal(t, "the number of errors", len(joined(err)), 1)
	if !strings.HasSuffix(err.Error(), "task(march): agent 0 and 4 more: the leaf broke") {
		t.Errorf("the error is %q", err)
	}
	same(t, "Finished", b.Finished(), 4, 3, 2, 1, 0)
}

func TestAPanicPassesThroughAndBreaksTheTree(t *testing.T) {
	everyWay(t, func(r *rig) {
		r.OnStep = func() { panic(errLeaf) }
		is(r.T, leafPanic(r.T, func() { _, _ = r.try() }), errLeaf)
		r.OnStep = nil
		r.logged("step:start")
		r.ended(bt.Failed, true)
		r.staysBroken("step:halt")
	})
}

func TestAPanicInAHookBreaksTheTree(t *testing.T) {
	everyWay(t, func(r *rig) {
		r.tick(bt.Running, "step:start")
		r.OnHalt = func() { panic(errLeaf) }
		is(r.T, leafPanic(r.T, func() { r.Cancel(r.actor) }), errLeaf)
		r.logged("step:halt")
		r.staysBroken("")
	})
}

// staysBroken checks that ticks call nothing, until a Restart has run the hooks that are due.
func (r *rig) staysBroken(hooks string) {
	r.Helper()
	if _, inBatch := r.tree.(*member); inBatch {
		r.tick(bt.Failure, "")
	} else {
		r.fails(bt.ErrBroken, "")
	}
	r.ended(bt.Failed, false)
	r.Restart(r.actor)
	r.logged(hooks)
	r.tick(bt.Running, "step:start")
}

// once returns a hook that calls f the first time only.
func once(f func()) func() {
	return func() {
		if g := f; g != nil {
			f = nil
			g()
		}
	}
}

func TestALeafsCancelWaitsForTheEndOfTheTick(t *testing.T) {
	everyWay(t, func(r *rig) {
		r.OnStep = func() { r.Cancel(r.actor); r.Note("cancel", "returned") }
		r.tick(bt.Failure, "step:start cancel:returned step:halt")
		r.ended(bt.Canceled, true)
		r.tick(bt.Failure, "")
		r.ended(bt.Canceled, false)
	})
}

func TestALeafsRestartWaitsForTheEndOfTheTick(t *testing.T) {
	everyWay(t, func(r *rig) {
		r.OnStep = once(func() { r.Restart(r.actor); r.Note("restart", "returned") })
		r.tick(bt.Running, "step:start restart:returned step:halt")
		r.ended(0, false)
		r.tick(bt.Running, "step:start")
	})
}

func TestALeafMayPauseAndResume(t *testing.T) {
	everyWay(t, func(r *rig) {
		r.OnStep = func() { r.Pause(); r.Resume() }
		r.tick(bt.Running, "step:start")
		r.OnStep = r.Pause
		r.tick(bt.Running, "step:tick")
		r.tick(bt.Running, "")
	})
}

func TestAHookMayMakeARequestOfItsOwn(t *testing.T) {
	everyWay(t, func(r *rig) {
		r.tick(bt.Running, "step:start")
		r.OnHalt = func() { r.Restart(r.actor) }
		r.Cancel(r.actor)
		r.tick(bt.Running, "step:halt step:start")
	})
}

func TestALeafMayCancelAnotherAgent(t *testing.T) {
	var b apitest.ObjectBatch
	actors := cast(3)
	actors[0].OnStep = func() { b.Cancel(2) }
	check(t, b.Tick(actors, 0))
	equal(t, "the log", logs(actors...), "step:start|step:start|step:start step:halt")
	same(t, "Finished", b.Finished(), 2)
}

func TestALeafCannotTickOrReset(t *testing.T) {
	everyWay(t, func(r *rig) {
		r.OnStep = once(func() {
			_, err := r.Tick(r.actor, 0)
			is(r.T, err, bt.ErrTicking)
			panics(r.T, "call Restart or Cancel", r.Reset)
		})
		r.tick(bt.Running, "step:start")
		r.tick(bt.Running, "step:tick")
	})
}

func TestALeafCannotChangeThePopulation(t *testing.T) {
	var b apitest.ColumnBatch
	w := &apitest.World{Actors: cast(2)}
	w.Actors[0].OnStep = once(func() {
		is(t, b.Sync([]uint64{1, 2}), bt.ErrTicking)
		is(t, b.TickSome(w, 2, []int{1}, 0), bt.ErrTicking)
		panics(t, "spawn after the tick", func() { b.Spawn(1) })
		panics(t, "call Cancel", func() { b.Remove(w, 1) })
	})
	check(t, b.Tick(w, 2, 0))
	check(t, b.Tick(w, 2, 1))
	equal(t, "the log", logs(w.Actors...), "step:start step:tick|step:start step:tick")
}
