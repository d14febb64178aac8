package apitest_test

import (
	"errors"
	"testing"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
	"github.com/btgen/btgen/runtime/internal/testtrees/api/apitest"
)

func TestPositionsAreThoseOfTheLastSlice(t *testing.T) {
	bothBackEnds[apitest.MirrorBatch](t, "Socket(Tool)", func(t *testing.T, fresh func() crowd) {
		b, a := fresh(), cast(5)
		check(t, b.TickSome(a[:4], nil, 0))
		for i, tool := range []behavior{apitest.ObjectBehavior(), apitest.ObjectBehavior(), apitest.HammerBehavior(), apitest.CrewBehavior()} {
			b.Plug(i, "Tool", tool)
		}
		check(t, b.Tick(a[:4], 0))
		logs(a...)

		now := []*actor{a[1], a[0], a[2], a[4]}
		check(t, b.TickSome(now, []int{2}, 0))
		b.Cancel(1)
		b.Plug(3, "Tool", apitest.DrillBehavior())
		for who := range bt.Jobs[apitest.Sweep](b) {
			t.Errorf("%v has left, and has a job", who)
		}
		check(t, b.Tick(now, 0))
		equal(t, "the logs", logs(a...), "step:halt|step:tick|hammer:tick hammer:tick||drill:start")
	})
}

func TestAnAgentThatALeafCancelsIsFinishedThoughItIsNotTicked(t *testing.T) {
	const text = `tree T(*Actor) restarts { Select => { when(alarmed) => Succeed, task(step) } }`
	for _, paused := range []bool{true, false} {
		bothBackEnds[apitest.HostBatch](t, text, func(t *testing.T, fresh func() crowd) {
			b, actors := fresh(), cast(3)
			actors[1].Alarm, actors[2].Alarm = true, true
			check(t, b.TickSome(actors, nil, 0))
			b.Plug(0, "Tool", apitest.ObjectBehavior())
			check(t, b.Tick(actors, 0))
			same(t, "Finished", b.Finished(), 2, 1)
			same(t, "Stopped", b.Stopped())

			actors[0].OnStep = func() { b.Cancel(1) }
			some := []int{0, 2}
			if paused {
				b.Pause(1)
				some = append(some, 1)
			}
			check(t, b.TickSome(actors, some, 0))
			same(t, "Finished", b.Finished(), 2, 1)
			same(t, "Stopped", b.Stopped(), 1)
			check(t, b.Tick(actors, 0))
			same(t, "Stopped", b.Stopped())
		})
	}
}

func TestTheStructsOfAnAgentThatLeavesAreDroppedOnce(t *testing.T) {
	bothBackEnds[apitest.TesterBatch](t, `Select => { when(plugged(Bit)) => Socket(Bit), task(Use{Name: "hands"}) }`, func(t *testing.T, fresh func() crowd) {
		for _, synced := range []bool{false, true} {
			b, actors := fresh(), cast(3)
			tick := func(n int) {
				if synced {
					check(t, b.Sync([]uint64{1, 2, 3}[:n]))
				}
				check(t, b.Tick(actors[:n], 0))
			}
			tick(3)
			b.Plug(2, "Bit", apitest.LatheBehavior())
			tick(3)
			logs(actors...)
			tick(1)
			tick(1)
			equal(t, "the logs", logs(actors...), "hands:tick hands:tick|hands:dropped|lathe:dropped")
		}
	})
}

func TestALoopOverJobsMayNotChangeThePopulation(t *testing.T) {
	var b, other apitest.SweeperBatch
	check(t, b.Tick(nil, 3, 0))
	data, jobs := must(b.MarshalBinary()), 0
	for i := range bt.Jobs[apitest.Sweep](&b) {
		jobs++
		panics(t, "loop over jobs", func() { b.Remove(nil, i) })
		panics(t, "loop over jobs", func() { b.Spawn(1) })
		for _, err := range []error{b.Tick(nil, 3, 0), b.Sync([]uint64{1, 2, 3}), b.UnmarshalBinary(data), b.CopyFrom(&other)} {
			is(t, err, bt.ErrTicking)
		}
	}
	equal(t, "the number of jobs", jobs, 3)
	b.Remove(nil, 0)

	p := load(t, "task(Sweep)")
	loaded := batchOf(p)
	check(t, loaded.Tick(cast(1), 0))
	for range bt.Jobs[apitest.Sweep](loaded) {
		_, err := loaded.Admit(new(actor), must(loaded.MarshalAgent(0)), bt.RestoreOptions{})
		is(t, err, bt.ErrTicking)
		is(t, loaded.Reload(p, none), bt.ErrTicking)
	}
}

// The race detector is the judge of this test.
func TestALeafMayCancelAnotherWorkersAgent(t *testing.T) {
	bothBackEnds[apitest.AgainBatch](t, "task(step, halt: halt)", func(t *testing.T, fresh func() crowd) {
		b, actors := fresh(), cast(1000)
		b.SetWorkers(4)
		for i, a := range actors {
			a.OnStep = func() { b.Cancel(999 - i) }
		}
		check(t, b.Tick(actors, 0))
		equal(t, "the number that stopped", len(b.Stopped()), 1000)
	})
}

func TestCopiesOfATemplateHaveTheirOwnPlugs(t *testing.T) {
	var generated apitest.MirrorTree
	loaded := dyn.NewTree(load(t, "Socket(Tool)"))
	generated.Plug("Tool", apitest.HammerBehavior())
	loaded.Plug("Tool", apitest.HammerBehavior())
	for _, copyOf := range []func() tree{func() tree { return new(generated) }, func() tree { return &loadedTree{loaded} }} {
		first, second := newRig(t, copyOf(), nil), newRig(t, copyOf(), nil)
		first.plug("Tool", apitest.DrillBehavior())
		first.tick(bt.Running, "drill:start")
		second.tick(bt.Running, "hammer:start")
		newRig(t, copyOf(), nil).tick(bt.Running, "hammer:start")
	}
}

func TestCopyFromSurvivesAReloadOfBoth(t *testing.T) {
	counter := dyn.Registry[*apitest.World, int]{"Probe": dyn.Struct(apitest.Sweep{})}
	small := must(counter.Load("t.bt", []byte("tree T(*World, int) { task(Probe) }")))
	large := must(counter.Load("t.bt", []byte("tree T(*World, int) { All => { task(Probe), Wait(1s), Socket(Tool) } }")))
	live, kept := dyn.NewBatch(small), dyn.NewBatch(small)
	check(t, errors.Join(live.Tick(nil, 3, 0), kept.CopyFrom(live)))
	live.Remove(nil, 0)
	check(t, errors.Join(kept.CopyFrom(live), live.Reload(large, nil), kept.Reload(large, nil)))
	live.Spawn(2)
	live.Plug(3, "Tool", small.Behavior())
	check(t, errors.Join(live.Tick(nil, 4, 0), kept.CopyFrom(live)))
	same(t, "the copy", must(kept.MarshalBinary()), must(live.MarshalBinary())...)
}
