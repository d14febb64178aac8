// Package interpreted runs the guard workload from its text, with no generated code.
package interpreted

import (
	"time"

	"github.com/btgen/btgen/bench/guard"
	"github.com/btgen/btgen/bench/internal/measure"
	"github.com/btgen/btgen/runtime/dyn"
)

// The names of the cases.
const (
	Tree  = "btgen loaded, one at a time"
	Batch = "btgen loaded, batch"
)

var names = dyn.Registry[*guard.World, int]{
	"Hurt": (*guard.World).Hurt, "Sees": (*guard.World).Sees, "Remembers": (*guard.World).Remembers,
	"Flee": (*guard.World).Flee, "Chase": (*guard.World).Chase, "Shoot": (*guard.World).Shoot,
	"Search": (*guard.World).Search, "Patrol": (*guard.World).Patrol, "Recoil": guard.Recoil,
}

type tick = func(now time.Duration) error

// Cases returns the loaded tree for n guards, one at a time and as a batch.
func Cases(n int) []measure.Case {
	return []measure.Case{loaded(Tree, n, oneAtATime), loaded(Batch, n, together)}
}

func loaded(name string, n int, attach func(*dyn.Program[*guard.World, int], *guard.World, int) tick) measure.Case {
	return guard.Workload(n).Case(name, func(w *guard.World) measure.Steps {
		program, err := names.Load("guard.bt", guard.Source)
		if err != nil {
			return measure.Steps{Timed: func(time.Duration) error { return err }}
		}
		return measure.Steps{Timed: attach(program, w, n)}
	})
}

func oneAtATime(program *dyn.Program[*guard.World, int], w *guard.World, n int) tick {
	trees := make([]dyn.Tree[*guard.World, int], n)
	for i := range trees {
		trees[i] = dyn.NewTree(program)
	}
	return func(now time.Duration) error {
		for i := range trees {
			if _, err := trees[i].Tick(w, i, now); err != nil {
				return err
			}
		}
		return nil
	}
}

func together(program *dyn.Program[*guard.World, int], w *guard.World, n int) tick {
	b := dyn.NewBatch(program)
	return func(now time.Duration) error { return b.Tick(w, n, now) }
}
