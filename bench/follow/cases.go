package follow

import (
	"time"

	"github.com/btgen/btgen/bench/internal/measure"
)

//go:generate go tool btgen gen

// Cases returns three cases for n agents. The first times Sync. Values are
// followed inside Tick, so the second times such a tick, and the third the same
// tick with nothing to follow.
func Cases(churn Churn, n int) []measure.Case {
	load := measure.Workload[*world]{Name: string(churn), Agents: n, New: func(n int) *world { return newWorld(churn, n) }}
	return []measure.Case{
		load.Case("sync", func(w *world) measure.Steps {
			var b ByIDBatch
			return measure.Steps{
				Timed: func(time.Duration) error { return b.Sync(w.ids) },
				After: func(now time.Duration) error { return b.Tick(w, n, now) },
			}
		}),
		load.Case("tick by value", func(w *world) measure.Steps {
			var b ByValueBatch
			return measure.Steps{Timed: func(now time.Duration) error { return b.Tick(w, w.ids, now) }}
		}),
		load.Case("tick alone", func(w *world) measure.Steps {
			var b ByIDBatch
			return measure.Steps{
				Before: func(time.Duration) error { return b.Sync(w.ids) },
				Timed:  func(now time.Duration) error { return b.Tick(w, n, now) },
			}
		}),
	}
}
