package boxer

import (
	"time"

	"github.com/btgen/btgen/bench/internal/measure"
)

//go:generate go tool btgen gen

// Cases returns the hand-written machine, the tree and the batch for n boxers.
func Cases(n int) []measure.Case {
	load := measure.Workload[*ring]{Name: "boxer", Agents: n, New: newRing}
	return []measure.Case{
		load.Case(measure.Hand, func(r *ring) measure.Steps {
			h := make(byHand, n)
			return measure.Steps{Timed: func(time.Duration) error { h.tick(r); return nil }}
		}),
		load.Case(measure.Tree, func(r *ring) measure.Steps {
			trees := make([]BoxerTree, n)
			return measure.Steps{Timed: func(now time.Duration) error { return tickEach(trees, r, now) }}
		}),
		load.Case(measure.Batch, func(r *ring) measure.Steps {
			var b BoxerBatch
			return measure.Steps{Timed: func(now time.Duration) error { return b.Tick(r, n, now) }}
		}),
	}
}

func tickEach(trees []BoxerTree, r *ring, now time.Duration) error {
	for i := range trees {
		if _, err := trees[i].Tick(r, i, now); err != nil {
			return err
		}
	}
	return nil
}
