package town

import (
	_ "embed" // for source
	"time"

	"github.com/btgen/btgen/bench/internal/measure"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

//go:generate go tool btgen gen

// The names of the cases, beside those of package measure.
const (
	ByPolling   = "hand-written, polling"
	ByScheduler = "hand-written, scheduled"
	Loaded      = "btgen loaded, batch"
)

//go:embed town.bt
var source []byte

var names = dyn.Registry[*Town, int]{
	"Fear": Fear, "Scared": (*Town).Scared, "Hide": (*Town).Hide,
	"PickErrand": (*Town).PickErrand, "Walk": (*Town).Walk, "Rest": (*Town).Rest,
}

// tick is one tick of an implementation, with its calls to wake the frightened.
type tick = func(now time.Duration) error

// implementation makes an implementation for a town.
type implementation = func(*Town) tick

// Cases returns the two hand-written machines and the batch for n citizens.
func Cases(n int) []measure.Case {
	load := workload("town", n)
	return []measure.Case{
		timed(load, ByPolling, polling), timed(load, ByScheduler, scheduled), timed(load, measure.Batch, batched[CitizenBatch]),
	}
}

// SlowerCases returns the loaded batch and the single trees, to join Cases.
func SlowerCases(n int) []measure.Case {
	load := workload("town", n)
	return []measure.Case{timed(load, Loaded, loaded), timed(load, measure.Tree, oneAtATime)}
}

// CostlyCases returns the polling machine and the batch for n citizens that have to look around.
func CostlyCases(n int) []measure.Case {
	load := workload("town", n)
	looking := func(t *Town) tick {
		m := NewPolling(n)
		return func(now time.Duration) error { m.TickLooking(t, now); return nil }
	}
	return []measure.Case{timed(load, ByPolling, looking), timed(load, measure.Batch, batched[WatchfulBatch])}
}

func workload(name string, n int) measure.Workload[*Town] {
	return measure.Workload[*Town]{Name: name, Agents: n, New: New}
}

func timed(load measure.Workload[*Town], name string, attach implementation) measure.Case {
	return load.Case(name, func(t *Town) measure.Steps { return measure.Steps{Timed: attach(t)} })
}

func polling(t *Town) tick {
	m := NewPolling(len(t.X))
	return func(now time.Duration) error { m.Tick(t, now); return nil }
}

func scheduled(t *Town) tick {
	m := NewScheduled(len(t.X))
	return func(now time.Duration) error {
		for _, i := range t.Frightened {
			m.Wake(i)
		}
		m.Tick(t, now)
		return nil
	}
}

type batch interface {
	Spawn(k int)
	Signal(i int, s bt.Signal)
	Tick(t *Town, n int, now time.Duration) error
}

func batched[B any, P interface {
	*B
	batch
}](t *Town) tick {
	return drive(P(new(B)), t)
}

func drive(b batch, t *Town) tick {
	b.Spawn(len(t.X))
	return func(now time.Duration) error {
		for _, i := range t.Frightened {
			b.Signal(i, Fear)
		}
		return b.Tick(t, len(t.X), now)
	}
}

func loaded(t *Town) tick {
	program, err := names.Load("town.bt", source)
	if err != nil {
		return func(time.Duration) error { return err }
	}
	return drive(dyn.NewBatch(program), t)
}

func oneAtATime(t *Town) tick {
	trees := make([]CitizenTree, len(t.X))
	return func(now time.Duration) error {
		for _, i := range t.Frightened {
			trees[i].Signal(Fear)
		}
		for i := range trees {
			if _, err := trees[i].Tick(t, i, now); err != nil {
				return err
			}
		}
		return nil
	}
}
