package guard

import (
	"fmt"
	"time"

	"github.com/btgen/btgen/bench/internal/measure"
)

// Some returns a tree and a batch that tick k of n guards, spread evenly.
func Some(n, k int) []measure.Case {
	load := Workload(n)
	load.Name = fmt.Sprintf("%d of the guards", k)
	positions := make([]int, k)
	for j := range positions {
		positions[j] = j * (n / k)
	}
	return []measure.Case{
		load.Case(measure.Tree, func(w *World) measure.Steps {
			trees := make([]GuardTree, n)
			return measure.Steps{Timed: func(now time.Duration) error {
				for _, i := range positions {
					if _, err := trees[i].Tick(w, i, now); err != nil {
						return err
					}
				}
				return nil
			}}
		}),
		load.Case(measure.Batch, func(w *World) measure.Steps {
			var b GuardBatch
			return measure.Steps{Timed: func(now time.Duration) error { return b.TickSome(w, n, positions, now) }}
		}),
	}
}
