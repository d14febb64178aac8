package guard

import (
	"time"

	"github.com/btgen/btgen/bench/internal/measure"
)

//go:generate go tool btgen gen

// Workload returns the workload of n guards, for other implementations to join.
func Workload(n int) measure.Workload[*World] {
	return measure.Workload[*World]{Name: "guard", Agents: n, New: New}
}

// Cases returns the hand-written machine, the tree and the batch for n guards.
func Cases(n int) []measure.Case {
	load := Workload(n)
	return []measure.Case{
		load.Case(measure.Hand, func(w *World) measure.Steps {
			m := NewByHand(n)
			return measure.Steps{Timed: func(now time.Duration) error { m.Tick(w, now); return nil }}
		}),
		load.Case(measure.Tree, func(w *World) measure.Steps {
			trees := make([]GuardTree, n)
			return measure.Steps{Timed: func(now time.Duration) error { return tickEach(trees, w, now) }}
		}),
		Tuned(measure.Batch, n, func(*GuardBatch) {}),
	}
}

// Tuned returns a batch of n guards that tune has set up.
func Tuned(name string, n int, tune func(*GuardBatch)) measure.Case {
	return Workload(n).Case(name, func(w *World) measure.Steps {
		var b GuardBatch
		tune(&b)
		return measure.Steps{Timed: func(now time.Duration) error { return b.Tick(w, n, now) }}
	})
}

func tickEach(trees []GuardTree, w *World, now time.Duration) error {
	for i := range trees {
		if _, err := trees[i].Tick(w, i, now); err != nil {
			return err
		}
	}
	return nil
}
