package forager

import (
	"time"

	"github.com/btgen/btgen/bench/internal/measure"
)

//go:generate go tool btgen gen

// Cases returns the hand-written machine, the tree and the batch for n foragers.
func Cases(n int) []measure.Case {
	load := measure.Workload[*meadow]{Name: "forager", Agents: n, New: newMeadow}
	return []measure.Case{
		load.Case(measure.Hand, func(m *meadow) measure.Steps {
			h := make(byHand, n)
			return measure.Steps{Timed: func(now time.Duration) error { h.tick(m, now); return nil }}
		}),
		load.Case(measure.Tree, func(m *meadow) measure.Steps {
			trees := make([]ForagerTree, n)
			return measure.Steps{Timed: func(now time.Duration) error { return tickEach(trees, m, now) }}
		}),
		load.Case(measure.Batch, func(m *meadow) measure.Steps {
			var b ForagerBatch
			return measure.Steps{Timed: func(now time.Duration) error { return b.Tick(m, n, now) }}
		}),
	}
}

func tickEach(trees []ForagerTree, m *meadow, now time.Duration) error {
	for i := range trees {
		if _, err := trees[i].Tick(m, i, now); err != nil {
			return err
		}
	}
	return nil
}
