// Package saving measures saving, restoring and copying a batch of guards in mid-run.
package saving

import (
	"time"

	"github.com/btgen/btgen/bench/guard"
	"github.com/btgen/btgen/bench/internal/measure"
)

// Cases returns a save, a restore and a rollback copy of n guards, each timed after an untimed tick.
// The next tick goes on from what was restored or copied, so the checksums show that nothing was lost.
// The length of the last snapshot is left in size.
func Cases(n int, size *int) []measure.Case {
	return []measure.Case{
		afterTick("Save", n, func(g *guards) measure.Steps {
			return measure.Steps{Timed: g.save, After: func(time.Duration) error { *size = len(g.snapshot); return nil }}
		}),
		afterTick("Restore", n, func(g *guards) measure.Steps {
			return measure.Steps{Before: g.save, Timed: g.restore, After: g.swap}
		}),
		afterTick("Rollback copy", n, func(g *guards) measure.Steps {
			return measure.Steps{Timed: g.copy, After: g.swap}
		}),
	}
}

type guards struct {
	live, spare *guard.GuardBatch
	snapshot    []byte
}

func (g *guards) save(time.Duration) (err error) {
	g.snapshot, err = g.live.MarshalBinary()
	return err
}

func (g *guards) restore(time.Duration) error { return g.spare.UnmarshalBinary(g.snapshot) }

func (g *guards) copy(time.Duration) error { return g.spare.CopyFrom(g.live) }

func (g *guards) swap(time.Duration) error {
	g.live, g.spare = g.spare, g.live
	return nil
}

func afterTick(name string, n int, attach func(*guards) measure.Steps) measure.Case {
	return guard.Workload(n).Case(name, func(w *guard.World) measure.Steps {
		g := &guards{live: new(guard.GuardBatch), spare: new(guard.GuardBatch)}
		steps := attach(g)
		prepare := steps.Before
		steps.Before = func(now time.Duration) error {
			if err := g.live.Tick(w, n, now); err != nil || prepare == nil {
				return err
			}
			return prepare(now)
		}
		return steps
	})
}
