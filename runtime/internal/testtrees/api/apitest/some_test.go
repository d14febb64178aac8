package apitest_test

import (
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/testtrees/api/apitest"
)

func TestTickSomeLeavesTheOthersAlone(t *testing.T) {
	for name, b := range map[string]batch{"object": new(apitest.ObjectBatch), "column": new(columnBatch), "entity": new(entityBatch)} {
		t.Run(name, func(t *testing.T) {
			actors := cast(4)
			actors[3].Finish("step", bt.Success)
			check(t, b.TickSome(actors, []int{3, 1}, 0))
			equal(t, "the log", logs(actors...), "|step:start||step:start")
			same(t, "Finished", b.Finished(), 3)

			b.Pause(2)
			check(t, b.TickSome(actors, []int{0, 2}, 1))
			equal(t, "the log", logs(actors...), "step:start|||")
			same(t, "Finished", b.Finished())

			is(t, b.TickSome(actors, []int{0, 4}, 2), bt.ErrPopulation)
			is(t, b.TickSome(actors, []int{-1}, 2), bt.ErrPopulation)
			is(t, b.TickSome(actors, []int{0, 1, 0}, 2), bt.ErrDuplicate)
			check(t, b.TickSome(actors, []int{0, 1, 3}, 5))
			equal(t, "the log", logs(actors...), "step:tick|step:tick||")
			equal(t, "the task's age", actors[1].Age, 5)
		})
	}
}

func TestTickSomeFollowsAgents(t *testing.T) {
	var b apitest.ObjectBatch
	actors := cast(3)
	check(t, b.Tick(actors[:2], 0))
	check(t, b.TickSome([]*actor{actors[1], actors[2]}, []int{0}, 1))
	equal(t, "the log", logs(actors...), "step:start|step:start step:tick|")
	equal(t, "the newcomer", b.Agent(1), actors[2])

	check(t, b.TickSome(actors[:2], nil, 2))
	same(t, "the agents after a tick of none", []*actor{b.Agent(0), b.Agent(1)}, actors[:2]...)
}

func TestWorkersGiveTheSameResultsAsOneGoroutine(t *testing.T) {
	run := func(workers int) (timeline []string) {
		var b apitest.ObjectBatch
		b.SetWorkers(workers)
		actors, random := cast(1000), rand.New(rand.NewPCG(5, 6))
		for now := range 20 {
			for i, a := range actors {
				a.Alarm, a.OnStep = random.IntN(8) == 0, nil
				if random.IntN(8) == 0 {
					request := []func(int){b.Cancel, b.Restart, b.Pause}[random.IntN(3)]
					a.OnStep = func() { request(i) }
				}
			}
			if at := time.Duration(now) * time.Second; now%2 == 0 {
				check(t, b.Tick(actors, at))
			} else {
				check(t, b.TickSome(actors, random.Perm(1000)[:700], at))
			}
			for i, a := range actors {
				timeline = append(timeline, a.Log()+b.Outcome(i).String())
			}
			for _, i := range b.Finished() {
				timeline = append(timeline, actors[i].Name)
				b.Restart(i)
			}
		}
		return timeline
	}
	want := run(1)
	for _, workers := range []int{-1, 2, 7, 1000} {
		same(t, "the timeline", run(workers), want...)
	}
}

func TestWorkersRunSideBySide(t *testing.T) {
	var b apitest.ObjectBatch
	b.SetWorkers(2)
	actors, meeting := cast(1000), make(chan struct{})
	actors[0].OnStep = func() { meeting <- struct{}{} }
	actors[999].OnStep = func() { <-meeting }
	check(t, b.Tick(actors, 0))
}

func TestAPanicOnAWorkerReachesTheCaller(t *testing.T) {
	var b apitest.ObjectBatch
	b.SetWorkers(4)
	actors := cast(1000)
	actors[700].OnStep = func() { panic(errLeaf) }
	err, _ := recovered(func() { _ = b.Tick(actors, 0) }).(error)
	is(t, err, errLeaf)
	same(t, "Finished", b.Finished(), 700)
	check(t, b.Tick(actors, 1))
	equal(t, "the steps of the broken agent", actors[700].Steps, 1)
	equal(t, "the steps of the last", actors[999].Steps, 2)
}

func TestAGoexitOnAWorkerEndsTheCaller(t *testing.T) {
	var b apitest.ObjectBatch
	b.SetWorkers(4)
	actors, done := cast(1000), make(chan struct{})
	actors[700].OnStep = runtime.Goexit
	go func() {
		defer close(done)
		t.Errorf("Tick returned %v", b.Tick(actors, 0))
	}()
	<-done
	same(t, "Finished", b.Finished(), 700)
	check(t, b.Tick(actors, 1))
	equal(t, "the steps of the broken agent", actors[700].Steps, 1)
	equal(t, "the steps of the last", actors[999].Steps, 2)
}
