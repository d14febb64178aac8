package apitest_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
	"github.com/btgen/btgen/runtime/internal/testtrees/api/apitest"
)

func explode() { panic(errLeaf) }

func TestAPanicCostsOneAgent(t *testing.T) {
	for _, workers := range []int{1, 4} {
		bothBackEnds[apitest.AgainBatch](t, "task(step, halt: halt)", func(t *testing.T, fresh func() crowd) {
			b, actors := fresh(), cast(10_000)
			b.SetWorkers(workers)
			check(t, b.Tick(actors, 0))
			victim := actors[7000]
			victim.OnStep = explode
			p := leafPanic(t, func() { _ = b.Tick(actors, 1) })
			is(t, p, errLeaf)
			for _, part := range []string{p.Source + ": task(step, halt: halt): agent actor7000: panic: the leaf broke", "apitest_test.explode"} {
				equal(t, "whether it prints "+part, strings.Contains(p.Error(), part), true)
			}
			equal(t, "whether the line is right", p.Source == "plain.bt:25" || p.Source == "t.bt:2", true)
			same(t, "Stopped", b.Stopped(), 7000)

			restored := fresh()
			must(restored.Restore(must(b.MarshalBinary()), bt.RestoreOptions{}))
			check(t, errors.Join(restored.RebindInOrder(actors), restored.Tick(actors, 2)))
			for i, a := range actors {
				equal(t, "Broken", restored.Broken(i), a == victim)
				equal(t, "the number of steps", a.Steps, map[bool]int{true: 2, false: 3}[a == victim])
			}
			for _, b := range []crowd{b, restored} {
				victim.Forget()
				b.Cancel(7000)
				b.Cancel(7000)
				equal(t, "the log", victim.Log(), "step:halt")
				equal(t, "Broken", b.Broken(7000), false)
			}
		})
	}
}

func TestAPanicWhileWindingDownAsksNobodyElseToStop(t *testing.T) {
	var b apitest.HostBatch
	actors := cast(2)
	check(t, b.TickSome(actors, nil, 0))
	b.Plug(0, "Tool", load(t, "task(step, Graceful)").Behavior())
	b.Plug(1, "Tool", apitest.DrillBehavior())
	check(t, b.Tick(actors, 0))
	actors[0].Alarm, actors[0].OnStep = true, explode
	is(t, leafPanic(t, func() { _ = b.Tick(actors, 1) }), errLeaf)
	equal(t, "the logs", logs(actors...), "step:tick step:tick|drill:start drill:tick")
}

func TestAPanicCarriesWhateverElseWentWrong(t *testing.T) {
	var b apitest.ObjectBatch
	actors, errOther := cast(3), errors.New("other")
	actors[0].OnStep, actors[1].OnStep, actors[2].Err = explode, func() { panic("second") }, errOther
	p := leafPanic(t, func() { _ = b.Tick(actors, 0) })
	second, _ := errors.AsType[*bt.Panic](p.Rest)
	equal(t, "the second panic", second.Value, any("second"))
	is(t, p.Rest, errOther)
}

func TestAPanicInABatchLeafCostsTheAgentsOfThatCall(t *testing.T) {
	t.Run("generated", func(t *testing.T) {
		var b apitest.ParadeBatch
		w := &apitest.World{Actors: cast(5), OnMarch: func(agents []int) {
			if agents[0]%2 == 1 {
				explode()
			}
		}}
		w.Actors[1].Alarm, w.Actors[3].Alarm = true, true
		p := leafPanic(t, func() { _ = b.Tick(w, 5, 0) })
		equal(t, "the place", fmt.Sprint(p.Source, p.Node, p.Others), "plain.bt:30task(march)1")
		same(t, "Stopped", b.Stopped(), 3, 1)
		check(t, b.Tick(w, 5, 0))
		equal(t, "the logs", logs(w.Actors...), "march:start march:tick||march:start march:tick||march:start march:tick")
	})
	t.Run("loaded", func(t *testing.T) {
		b, actors := batchOf(load(t, "Select => {\nwhen(alarmed) => task(march, halt: halt),\ntask(march) }")), cast(5)
		actors[1].Alarm, actors[3].Alarm, actors[3].OnStep = true, true, explode
		p := leafPanic(t, func() { _ = b.Tick(actors, 0) })
		equal(t, "the place", fmt.Sprint(p.Source, " ", p.Others), "t.bt:3 1")
		same(t, "Stopped", b.Stopped(), 3, 1)
		b.Restart(1)
		equal(t, "the logs", logs(actors[:3]...), "step:tick|step:tick step:halt|step:tick")
	})
}

func TestAfterAPanicWhatHadStartedEndsOnce(t *testing.T) {
	inner := load(t, `tree Inner(*Actor) { All => { task(Use{Name: "a"}), task(step, halt: halt), task(Use{Name: "late"}) } }`)
	bothLoaded(t, load(t, `State(Lamp{Name: "lamp"}) => { Custom(Through) => { Socket(Tool) } }`), func(r *rig) {
		r.plug("Tool", inner.Behavior())
		r.OnStep = explode
		equal(r.T, "the node", leafPanic(r.T, func() { _, _ = r.try() }).Node, "task(step, halt: halt)")
		r.logged("lamp:enter a:start step:tick")
		r.Cancel(r.actor)
		r.Restart(r.actor)
		r.logged("a:canceled step:halt lamp:exit")
	})
	bothWays(t, new(apitest.TheatreTree), new(apitest.TheatreBatch), func(r *rig) {
		r.Script = func(c bt.Children) bt.Status { c.Tick(0); panic(errLeaf) }
		equal(r.T, "the node", leafPanic(r.T, func() { _, _ = r.try() }).Node, "Custom(Puppet{})")
		r.Cancel(r.actor)
		r.logged("puppet:start plain:start plain:canceled puppet:canceled")
	})
	bothWays(t, new(apitest.HostTree), new(apitest.HostBatch), func(r *rig) {
		r.plug("Tool", apitest.ObjectBehavior())
		r.OnStep = explode
		equal(r.T, "the line", leafPanic(r.T, func() { _, _ = r.try() }).Source, "plain.bt:6")
		r.Cancel(r.actor)
		r.logged("step:start step:halt")
	})
}

func TestRemoveAndReloadEndABrokenAgent(t *testing.T) {
	var b apitest.ColumnBatch
	w := &apitest.World{Actors: cast(2)}
	w.Actors[0].OnStep = explode
	is(t, leafPanic(t, func() { _ = b.Tick(w, 2, 0) }), errLeaf)
	b.Remove(w, 0)
	equal(t, "the logs", logs(w.Actors...), "step:start step:halt|step:start")
	equal(t, "Broken", b.Broken(0), false)

	p := load(t, "task(step, halt: halt)")
	bothLoaded(t, p, func(r *rig) {
		r.OnStep = explode
		is(r.T, leafPanic(r.T, func() { _, _ = r.try() }), errLeaf)
		r.OnStep = nil
		r.reload(p, dyn.Migrate)
		r.tick(bt.Running, "step:tick step:halt step:tick")
	})
}

func TestTheRaceDetectorReportsABatchLeafThatReordersItsAgents(t *testing.T) {
	if !raceDetector {
		t.Skip("it needs -race")
	}
	w := &apitest.World{Actors: cast(3), OnMarch: func(agents []int) { agents[0], agents[1] = agents[1], agents[0] }}
	panics(t, "has changed its slice of agents", func() { _ = new(apitest.ParadeBatch).Tick(w, 3, 0) })
	b := batchOf(load(t, "act(swap)", names{"swap": func(actors []*actor) { actors[0], actors[1] = actors[1], actors[0] }}))
	panics(t, "has changed its slice of agents", func() { _ = b.Tick(cast(3), 0) })
}
