package apitest_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/testtrees/api/apitest"
)

// churn ticks a population through random births, deaths and reorderings. An agent's
// task is as old as the agent only if its state has followed it all the way.
func churn(t *testing.T, tick func(actors []*actor, ids []uint64, now time.Duration) error) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	var alive, all []*actor
	idOf := map[*actor]uint64{}
	for now := range time.Duration(300) {
		deaths := random.Float64() * random.Float64() / 2
		alive = slices.DeleteFunc(alive, func(*actor) bool { return random.Float64() < deaths })
		for _, a := range cast(random.IntN(40)) {
			idOf[a], all = uint64(len(all)), append(all, a)
			alive = slices.Insert(alive, random.IntN(len(alive)+1), a)
		}
		if random.IntN(4) == 0 {
			random.Shuffle(len(alive), func(i, j int) { alive[i], alive[j] = alive[j], alive[i] })
		}
		var ids []uint64
		for _, a := range alive {
			ids = append(ids, idOf[a])
		}
		check(t, tick(alive, ids, now))
		for _, a := range alive {
			equal(t, "the task's age", a.Age, time.Duration(a.Steps-1))
			a.Forget()
		}
	}
	for _, a := range all {
		equal(t, "what the dead did", a.Log(), "")
	}
}

func TestStateFollowsItsAgent(t *testing.T) {
	t.Run("by value", func(t *testing.T) {
		var b apitest.ObjectBatch
		churn(t, func(actors []*actor, _ []uint64, now time.Duration) error { return b.Tick(actors, now) })
	})
	t.Run("int agents by id", func(t *testing.T) {
		var b apitest.ColumnBatch
		churn(t, func(actors []*actor, ids []uint64, now time.Duration) error {
			check(t, b.Sync(ids))
			return b.Tick(&apitest.World{Actors: actors}, len(actors), now)
		})
	})
	t.Run("handles by id", func(t *testing.T) {
		var b apitest.EntityBatch
		churn(t, func(actors []*actor, ids []uint64, now time.Duration) error {
			check(t, b.Sync(ids))
			var s stage
			w := s.of(actors...)
			return b.Tick(w, s.ids, now)
		})
	})
}

func TestAPauseAndAnOutcomeFollowTheirAgent(t *testing.T) {
	var b apitest.ObjectBatch
	actors := cast(3)
	actors[1].Finish("step", bt.Success)
	check(t, b.Tick(actors, 0))
	b.Pause(0)
	logs(actors...)
	check(t, b.Tick([]*actor{actors[1], actors[2], actors[0]}, 1))
	equal(t, "the log", logs(actors...), "||step:tick")
	same(t, "Statuses", b.Statuses(), bt.Success, bt.Running, bt.Running)
	equal(t, "the last agent", b.Agent(2), actors[0])
}

func TestAnAgentThatComesBackIsANewcomer(t *testing.T) {
	var b apitest.ObjectBatch
	actors := cast(1)
	check(t, b.Tick(actors, 0))
	check(t, b.Tick(nil, 1))
	equal(t, "Len", b.Len(), 0)
	check(t, b.Tick(actors, 2))
	equal(t, "the log", logs(actors...), "step:start step:start")
}

func TestAPooledObjectWithANewIDIsANewcomer(t *testing.T) {
	var b apitest.ObjectBatch
	actors := cast(2)
	for _, ids := range [][]uint64{{1, 2}, {1, 3}} {
		check(t, b.Sync(ids))
		check(t, b.Tick(actors, 0))
	}
	equal(t, "the log", logs(actors...), "step:start step:tick|step:start step:start")
}

func TestADuplicateChangesNothing(t *testing.T) {
	t.Run("value", func(t *testing.T) {
		var b apitest.ObjectBatch
		actors := cast(3)
		check(t, b.Tick(actors[:2], 0))
		is(t, b.Tick([]*actor{actors[1], actors[1]}, 1), bt.ErrDuplicate)
		is(t, b.Tick([]*actor{actors[2], actors[0], actors[2]}, 1), bt.ErrDuplicate)
		equal(t, "Len", b.Len(), 2)
		check(t, b.Tick(actors, 1))
		equal(t, "the log", logs(actors...), "step:start step:tick|step:start step:tick|step:start")
	})
	t.Run("id", func(t *testing.T) {
		var b apitest.ColumnBatch
		w := &apitest.World{Actors: cast(2)}
		is(t, b.Sync([]uint64{7, 7}), bt.ErrDuplicate)
		check(t, b.Tick(w, 2, 0))
		check(t, b.Sync([]uint64{7, 8}))
		is(t, b.Sync([]uint64{9, 8, 9}), bt.ErrDuplicate)
		check(t, b.Tick(w, 2, 1))
		equal(t, "the log", logs(w.Actors...), "step:start step:tick|step:start step:tick")
	})
}

func TestOnceSyncIsUsedEveryTickNeedsIt(t *testing.T) {
	var b apitest.ColumnBatch
	w := &apitest.World{Actors: cast(2)}
	check(t, b.Sync([]uint64{7, 8}))
	is(t, b.Tick(w, 1, 0), bt.ErrPopulation)
	check(t, b.Tick(w, 2, 0))
	is(t, b.Tick(w, 2, 1), bt.ErrPopulation)
	is(t, b.TickSome(w, 2, []int{0}, 1), bt.ErrPopulation)
	equal(t, "the log", logs(w.Actors...), "step:start|step:start")
	panics(t, "change the ids", func() { b.Spawn(1) })
	panics(t, "change the ids", func() { b.Remove(w, 0) })
}

func TestSpawnAppendsAndRemoveMovesTheLastAgent(t *testing.T) {
	var b apitest.ColumnBatch
	actors := cast(3)
	w := &apitest.World{Actors: slices.Clone(actors)}
	b.Spawn(1)
	check(t, b.Tick(w, 1, 0))
	b.Spawn(2)
	check(t, b.Tick(w, 3, 1))
	logs(actors...)

	b.Remove(w, 0)
	w.Actors = []*actor{actors[2], actors[1]}
	check(t, b.Tick(w, 2, 5))
	equal(t, "the log", logs(actors...), "step:halt|step:tick|step:tick")
	equal(t, "the age of the moved agent's task", actors[2].Age, 4)
}

func TestAnyOtherCountTicksNothing(t *testing.T) {
	var b apitest.ColumnBatch
	w := &apitest.World{Actors: cast(3)}
	is(t, b.Tick(w, -1, 0), bt.ErrPopulation)
	check(t, b.Tick(w, 2, 0))
	for _, n := range []int{-1, 0, 1, 3} {
		is(t, b.Tick(w, n, 1), bt.ErrPopulation)
	}
	equal(t, "the log", logs(w.Actors...), "step:start|step:start|")
}

func TestFinishedAgentsCanBeRemovedInTurn(t *testing.T) {
	var b apitest.ColumnBatch
	w := &apitest.World{Actors: cast(20)}
	for _, i := range []int{0, 8, 18, 19} {
		w.Actors[i].Finish("step", bt.Success)
	}
	check(t, b.Tick(w, 20, 0))
	same(t, "Finished", b.Finished(), 19, 18, 8, 0)
	for _, i := range b.Finished() {
		b.Remove(w, i)
		w.Actors[i] = w.Actors[b.Len()]
		w.Actors = w.Actors[:b.Len()]
	}
	check(t, b.Tick(w, 16, 1))
	same(t, "Finished", b.Finished())
	for _, a := range w.Actors {
		equal(t, "the log", a.Log(), "step:start step:tick")
	}
}

func TestABatchLeafIsCalledOnceForEachPlace(t *testing.T) {
	const n = 40_000 // more than any block
	var b apitest.ParadeBatch
	w := &apitest.World{Actors: cast(n)}
	for now := range 3 {
		for i, a := range w.Actors {
			a.Alarm = (i+now)%4 == 0
		}
		w.Calls = nil
		check(t, b.Tick(w, n, time.Duration(now)))
		equal(t, "the number of calls", len(w.Calls), 2)
		equal(t, "the number of alarmed agents", min(len(w.Calls[0]), len(w.Calls[1])), n/4)
		equal(t, "the number of agents", len(w.Calls[0])+len(w.Calls[1]), n)
	}
}

func TestTheOrderOfCallsCanBeReplayed(t *testing.T) {
	run := func() (order []int) {
		var b apitest.ObjectBatch
		actors, random := cast(3000), rand.New(rand.NewPCG(3, 4))
		for i, a := range actors {
			a.OnStep = func() { order = append(order, i) }
		}
		for now := range time.Duration(10) {
			random.Shuffle(len(actors), func(i, j int) { actors[i], actors[j] = actors[j], actors[i] })
			check(t, b.Tick(actors[:2500], now))
		}
		return order
	}
	if !slices.Equal(run(), run()) {
		t.Error("two runs called their leaves in different orders")
	}
}
