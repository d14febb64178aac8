package conformance

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

// These are faults that random trees found, made small.

func TestABranchWithABadCooldownIsCountedAsFailed(t *testing.T) {
	negative := dyn.Cooldown[bt.NoWorld, int](func(int) time.Duration { return -1 })
	program, err := dyn.Build("Cool", dyn.Select(dyn.When(negative, dyn.Succeed[bt.NoWorld, int]())))
	must(t, err)
	batch := dyn.NewBatch(program)
	batch.Observe(true)
	if err := batch.Tick(bt.NoWorld{}, 3, 0); !errors.Is(err, bt.ErrNegative) {
		t.Errorf("the error is %v", err)
	}
	if branch := batch.Counts()[1]; branch.Failure != 3 {
		t.Errorf("the branch is counted as %+v, want 3 failures", branch)
	}
}

// A leaf that returns an error gives no result, so its variable still has that of an earlier tick.
// A batch that branched on it would order its agents by something that no snapshot holds.
func TestOrderAfterAnErrorIgnoresEarlierResults(t *testing.T) {
	type world struct {
		answers []bool // nil for an error
		order   []int
	}
	ask := dyn.If[*world, int](func(w *world, agents []int, out []bool) error {
		if w.answers == nil {
			return errors.New("no answers")
		}
		for k, i := range agents {
			out[k] = w.answers[i]
		}
		return nil
	})
	note := dyn.Act[*world, int](func(w *world, i int) { w.order = append(w.order, i) })
	program, err := dyn.Build("Ask", dyn.Fallback(dyn.Cond[*world, int](dyn.And(ask, ask)), note))
	must(t, err)

	orderAfter := func(answers ...bool) []int {
		must(t, dyn.NewBatch(program).Tick(&world{answers: answers}, len(answers), 0))
		broken := new(world)
		if dyn.NewBatch(program).Tick(broken, len(answers), 0) == nil {
			t.Error("the error was not reported")
		}
		return broken.order
	}
	if one, other := orderAfter(true, true, false), orderAfter(false, true, true); !slices.Equal(one, other) {
		t.Errorf("the same state and inputs gave the orders %v and %v", one, other)
	}
}
