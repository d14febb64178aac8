// Package open runs the guard workload through jobs, sockets and a custom node.
// Every case must end with the checksum of the plain guard.
package open

import (
	"time"

	"github.com/btgen/btgen/bench/guard"
	"github.com/btgen/btgen/bench/internal/measure"
	"github.com/btgen/btgen/runtime/bt"
)

//go:generate go tool btgen gen

type (
	fleeing    struct{ bt.Job }
	searching  struct{ bt.Job }
	patrolling struct{ bt.Job }
)

// through is a custom node that only ticks its child.
type through struct{}

func (through) Tick(_ *guard.World, _ int, c bt.Children) bt.Status { return c.Tick(0) }

// Cases returns batches of n guards. The time of those with jobs includes their systems.
func Cases(n int) []measure.Case {
	load := guard.Workload(n)
	return []measure.Case{
		load.Case("one task as a job", func(w *guard.World) measure.Steps {
			var b OneJobBatch
			return measure.Steps{Timed: func(now time.Duration) error {
				err := b.Tick(w, n, now)
				patrol(w, &b)
				return err
			}}
		}),
		load.Case("three tasks as jobs", func(w *guard.World) measure.Steps {
			var b ThreeJobsBatch
			return measure.Steps{Timed: func(now time.Duration) error {
				err := b.Tick(w, n, now)
				flee(w, &b)
				search(w, &b)
				patrol(w, &b)
				return err
			}}
		}),
		load.Case("one branch in a socket", func(w *guard.World) measure.Steps {
			return plugged(new(ArmedBatch), WeaponBehavior(), w, n)
		}),
		load.Case("the whole tree in a socket", func(w *guard.World) measure.Steps {
			return plugged(new(ShellBatch), guard.GuardBehavior(), w, n)
		}),
		load.Case("one branch under a custom node", func(w *guard.World) measure.Steps {
			var b WrappedBatch
			return measure.Steps{Timed: func(now time.Duration) error { return b.Tick(w, n, now) }}
		}),
	}
}

func flee(w *guard.World, b bt.Population[int]) {
	for i := range bt.Jobs[fleeing](b) {
		w.Flee(i)
	}
}

func search(w *guard.World, b bt.Population[int]) {
	for i := range bt.Jobs[searching](b) {
		w.Search(i)
	}
}

func patrol(w *guard.World, b bt.Population[int]) {
	for i := range bt.Jobs[patrolling](b) {
		w.Patrol(i)
	}
}

type behavior = bt.Behavior[*guard.World, int]

// host is a batch with a socket.
type host interface {
	Spawn(k int)
	Plug(i int, key string, tree behavior)
	Restart(w *guard.World, i int)
	Tick(w *guard.World, n int, now time.Duration) error
}

func plugged(b host, tree behavior, w *guard.World, n int) measure.Steps {
	b.Spawn(n)
	for i := range n {
		b.Plug(i, "Tree", tree)
	}
	// A socket allocates its copy when it is first reached. A drill gets that done for every guard.
	drill := guard.New(n)
	for i := range n {
		drill.Sight[i] = true
	}
	err := b.Tick(drill, n, 0)
	for i := range n {
		b.Restart(drill, i)
	}
	return measure.Steps{
		Before: func(time.Duration) error { return err },
		Timed:  func(now time.Duration) error { return b.Tick(w, n, now) },
	}
}
