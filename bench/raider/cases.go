package raider

import (
	"time"

	"github.com/btgen/btgen/bench/internal/measure"
)

//go:generate go tool btgen gen

// Cases returns the hand-written machine, the tree and the batch for n raiders.
func Cases(n int) []measure.Case {
	load := measure.Workload[*camp]{Name: "raider", Agents: n, New: newCamp}
	return []measure.Case{
		load.Case(measure.Hand, func(c *camp) measure.Steps {
			h := make(byHand, n)
			return measure.Steps{Timed: func(now time.Duration) error { h.tick(c, now); return nil }}
		}),
		load.Case(measure.Tree, func(c *camp) measure.Steps {
			trees := make([]RaiderTree, n)
			return measure.Steps{Timed: func(now time.Duration) error { return tickEach(trees, c, now) }}
		}),
		load.Case(measure.Batch, func(c *camp) measure.Steps {
			var b RaiderBatch
			return measure.Steps{Timed: func(now time.Duration) error { return b.Tick(c, n, now) }}
		}),
	}
}

func tickEach(trees []RaiderTree, c *camp, now time.Duration) error {
	for i := range trees {
		if _, err := trees[i].Tick(c, i, now); err != nil {
			return err
		}
	}
	return nil
}
