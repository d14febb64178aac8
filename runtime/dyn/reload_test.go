package dyn_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

// A runner is a tree, or a batch of one, so that both are held to the same tests.
type runner struct {
	tick   func(now time.Duration) (bt.Status, error)
	reload func(*program) error
	cancel func()
	pause  func()
	plug   func(bt.Behavior[*lab, int])
}

func eachRunner(t *testing.T, p *program, test func(*testing.T, *lab, runner)) {
	t.Helper()
	t.Run("tree", func(t *testing.T) {
		l, tree := new(lab), dyn.NewTree(p)
		test(t, l, runner{
			tick:   func(now time.Duration) (bt.Status, error) { return tree.Tick(l, 0, now) },
			reload: func(next *program) error { return tree.Reload(next, l, 0) },
			cancel: func() { tree.Cancel(l, 0) },
			pause:  tree.Pause,
			plug:   func(b bt.Behavior[*lab, int]) { tree.Plug("Hand", b) },
		})
	})
	t.Run("batch", func(t *testing.T) {
		l, batch := new(lab), dyn.NewBatch(p)
		batch.Spawn(1)
		test(t, l, runner{
			tick:   func(now time.Duration) (bt.Status, error) { err := batch.Tick(l, 1, now); return batch.Status(0), err },
			reload: func(next *program) error { return batch.Reload(next, l) },
			cancel: func() { batch.Cancel(l, 0) },
			pause:  func() { batch.Pause(0) },
			plug:   func(b bt.Behavior[*lab, int]) { batch.Plug(0, "Hand", b) },
		})
	})
}

func (r runner) expect(t *testing.T, want bt.Status) {
	t.Helper()
	if got, err := r.tick(0); got != want || err != nil {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
}

func TestReloadCancelsWithHooksEvenWhatHolds(t *testing.T) {
	eachRunner(t, load(t, "State(Lamp) => { All => { Commit => { task(Walk) }, Socket(Hand) } }"), func(t *testing.T, l *lab, r runner) {
		r.plug(load(t, "task(idle, Graceful, halt: stop)").Behavior())
		r.expect(t, bt.Running)
		l.calls = nil
		check(t, r.reload(load(t, "act(ping)")))
		l.expect(t, "0:canceled", "0:stop", "0:exit")
		r.expect(t, bt.Success)
		l.expect(t, "0:ping")
	})
}

func TestBadTextLeavesTheOldTreeRunning(t *testing.T) {
	eachRunner(t, load(t, "task(Walk)"), func(t *testing.T, l *lab, r runner) {
		r.expect(t, bt.Running)
		next, err := labNames().Load("t.bt", []byte(file("task(Wlak)")))
		if refusal := r.reload(next); err == nil || !errors.Is(refusal, dyn.ErrNoProgram) {
			t.Errorf("Load gave %v, and Reload %v", err, refusal)
		}
		r.expect(t, bt.Success)
		l.expect(t, "0:start{2 0s false}", "0:succeeded")
	})
}

func TestReloadKeepsPlugsAndForgetsCooldowns(t *testing.T) {
	cooling := load(t, "Forever => { Select => { when(cooldown(1h)) => Socket(Hand), Wait(1h) } }")
	eachRunner(t, load(t, "Wait(1h)"), func(t *testing.T, l *lab, r runner) {
		r.plug(load(t, "act(ping)").Behavior())
		for range 2 {
			check(t, r.reload(cooling))
			r.expect(t, bt.Running)
			r.expect(t, bt.Running)
			l.expect(t, "0:ping")
		}
	})
}

func TestReloadWakesOnlyWhatWouldHaveGoneOn(t *testing.T) {
	restarting, err := dyn.BuildRestarting("T", dyn.Fail[*lab, int]())
	check(t, err)
	for name, c := range map[string]struct {
		old  *program
		then func(runner)
		want bt.Status
	}{
		"paused":           {load(t, "Wait(1h)"), func(r runner) { r.pause() }, bt.Running},
		"ended":            {load(t, "Fail"), func(runner) {}, bt.Failure},
		"canceled":         {restarting, func(r runner) { r.cancel() }, bt.Failure},
		"about to restart": {restarting, func(runner) {}, bt.Success},
	} {
		t.Run(name, func(t *testing.T) {
			eachRunner(t, c.old, func(t *testing.T, _ *lab, r runner) {
				_, err := r.tick(0)
				c.then(r)
				check(t, errors.Join(err, r.reload(load(t, "Succeed"))))
				r.expect(t, c.want)
			})
		})
	}
}

func TestReloadIsRefusedFromALeafAndMendsAPanic(t *testing.T) {
	var leaf func()
	p, err := dyn.Build("T", dyn.Forever(dyn.Act[*lab, int](func(*lab, int) { leaf() })))
	check(t, err)
	eachRunner(t, p, func(t *testing.T, _ *lab, r runner) {
		var refusal error
		leaf = func() { refusal = r.reload(load(t, "Fail")) }
		r.expect(t, bt.Running)
		r.expect(t, bt.Running)
		if !errors.Is(refusal, bt.ErrTicking) {
			t.Errorf("got %v, want ErrTicking", refusal)
		}

		leaf = func() { panic(errJam) }
		defer func() {
			if cause, _ := recover().(error); !errors.Is(cause, errJam) {
				t.Errorf("recovered %v, want the leaf's panic", cause)
			}
			check(t, r.reload(load(t, "Succeed")))
			r.expect(t, bt.Success)
		}()
		r.expect(t, bt.Failure)
	})
}

func TestReloadKeepsAgentsAndTheirIDs(t *testing.T) {
	names := dyn.Registry[*lab, agent]{"Walk": func(l *lab, a agent) bt.Status { return l.idle(int(a)) }, "stop": func(l *lab, a agent) { l.stop(int(a)) }}
	small, err := names.Load("t.bt", []byte("tree T(*lab, agent) { task(Walk, halt: stop) }"))
	check(t, err)
	large, err := names.Load("t.bt", []byte("tree T(*lab, agent) { Repeat(9) => { All => { Wait(1s), Wait(2s), Wait(3s), task(Walk) } } }"))
	check(t, err)
	l, b := new(lab), dyn.NewAgentBatch(small)
	b.Observe(true)
	check(t, errors.Join(b.Sync([]uint64{1, 2}), b.Tick(l, []agent{10, 20}, 0)))
	b.Pause(1)
	check(t, errors.Join(b.Sync([]uint64{3, 2, 1}), b.Reload(large, l)))
	l.expect(t, "10:idle", "20:idle", "20:stop", "10:stop")
	check(t, b.Tick(l, []agent{30, 20, 10}, 0))
	check(t, errors.Join(b.Sync([]uint64{2, 4}), b.TickSome(l, []agent{20, 40}, []int{0, 1}, 0)))
	l.expect(t, "30:idle", "10:idle", "40:idle")
	if counts := b.Counts(); !slices.ContainsFunc(counts, func(c bt.Count) bool { return c.Name == "Wait(3s)" && c.Running == 1 }) {
		t.Errorf("the counts are not those of the new tree: %v", counts)
	}
}

func TestASnapshotCarriesRunsOverToEditedText(t *testing.T) {
	l, b := new(lab), dyn.NewBatch(load(t, "act(ping), task(Walk)"))
	check(t, b.Tick(l, 1, 0))
	data, err := b.MarshalBinary()
	check(t, err)
	b, l.calls = dyn.NewBatch(load(t, "act(ping), task(Walk), act(stop)")), nil
	_, err = b.Restore(data, bt.RestoreOptions{Migrate: true})
	check(t, errors.Join(err, b.Tick(l, 1, 0)))
	l.expect(t, "0:succeeded", "0:stop")
}

// Ask is a task whose work lasts until it is canceled.
type Ask struct {
	bt.Work[int]
	canceled chan struct{}
}

func (a *Ask) Tick(*lab, int) bt.Status { return bt.Running }

func (a *Ask) Start(*lab, int) {
	canceled := a.canceled
	a.Go(func(ctx context.Context) (int, error) { <-ctx.Done(); close(canceled); return 0, ctx.Err() }, nil)
}

func TestReloadCancelsBlockingWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		canceled := make(chan struct{})
		p, err := dyn.Build("T", dyn.Task[*lab, int](dyn.Struct(Ask{canceled: canceled})))
		check(t, err)
		b := dyn.NewBatch(p)
		check(t, errors.Join(b.Tick(nil, 1, 0), b.Reload(p, nil)))
		<-canceled // or synctest reports a deadlock
	})
}
