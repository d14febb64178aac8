package wide

import (
	"time"

	"github.com/btgen/btgen/bench/internal/measure"
)

//go:generate go tool btgen gen

// Cases returns the hand-written machine, the tree and the batch for n villagers.
func Cases(n int) []measure.Case {
	load := measure.Workload[*world]{Name: "wide", Agents: n, New: newWorld}
	return []measure.Case{
		load.Case(measure.Hand, func(w *world) measure.Steps {
			m := newByHand(n)
			return measure.Steps{Timed: func(now time.Duration) error { m.tick(w, now); return nil }}
		}),
		load.Case(measure.Tree, func(w *world) measure.Steps {
			trees := make([]VillagerTree, n)
			return measure.Steps{Timed: func(now time.Duration) error { return tickEach(trees, w, now) }}
		}),
		load.Case(measure.Batch, func(w *world) measure.Steps {
			var b VillagerBatch
			return measure.Steps{Timed: func(now time.Duration) error { return b.Tick(w, n, now) }}
		}),
	}
}

func tickEach(trees []VillagerTree, w *world, now time.Duration) error {
	for i := range trees {
		if _, err := trees[i].Tick(w, i, now); err != nil {
			return err
		}
	}
	return nil
}
