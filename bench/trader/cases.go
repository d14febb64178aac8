package trader

import (
	"time"

	"github.com/btgen/btgen/bench/internal/measure"
)

//go:generate go tool btgen gen

// Cases returns the hand-written machine, the tree and the batch for n traders.
func Cases(n int) []measure.Case {
	load := measure.Workload[*market]{Name: "trader", Agents: n, New: newMarket}
	return []measure.Case{
		load.Case(measure.Hand, func(m *market) measure.Steps {
			h := make(byHand, n)
			return measure.Steps{Timed: func(now time.Duration) error { return h.tick(m, now) }}
		}),
		load.Case(measure.Tree, func(m *market) measure.Steps {
			trees := make([]TraderTree, n)
			return measure.Steps{Timed: func(now time.Duration) error { return tickEach(trees, m, now) }}
		}),
		load.Case(measure.Batch, func(m *market) measure.Steps {
			var b TraderBatch
			return measure.Steps{Timed: func(now time.Duration) error { return b.Tick(m, m.entities, now) }}
		}),
	}
}

func tickEach(trees []TraderTree, m *market, now time.Duration) error {
	for i := range trees {
		if _, err := trees[i].Tick(m, m.entities[i], now); err != nil {
			return err
		}
	}
	return nil
}
