package town

import (
	"time"

	"github.com/btgen/btgen/bench/internal/measure"
)

// Nightfall is the tick by which every citizen has ended its first errand.
const Nightfall = 34

// Signals is how many signals the case of SignalCase sends in a tick.
const Signals = 1000

// At night nobody is frightened, and the clock is so slow that no rest ends.
func night(n int) measure.Workload[*Town] {
	return measure.Workload[*Town]{Name: "night", Agents: n, New: func(n int) *Town {
		t := New(n)
		t.calm = true
		return t
	}}
}

func slowly(run tick) tick { return func(now time.Duration) error { return run(now / 100_000) } }

// NightCases returns ticks and broadcasts for n citizens that are all asleep from Nightfall on. The first is the polling machine.
func NightCases(n int) []measure.Case {
	load := night(n)
	atNight := func(name string, attach implementation) measure.Case {
		return timed(load, name, func(t *Town) tick { return slowly(attach(t)) })
	}
	ids := make([]uint64, n)
	for i := range ids {
		ids[i] = uint64(i)
	}
	return []measure.Case{
		atNight(ByPolling, polling),
		atNight("batch of the tree without `on:`", batched[SleeplessBatch]),
		atNight("batch", batched[CitizenBatch]),
		atNight("batch that follows values", func(t *Town) tick {
			var b ResidentBatch
			return func(now time.Duration) error { return b.Tick(t, ids, now) }
		}),
		atNight("batch that follows ids, with `Sync`", func(t *Town) tick {
			var b CitizenBatch
			return func(now time.Duration) error {
				if err := b.Sync(ids); err != nil {
					return err
				}
				return b.Tick(t, n, now)
			}
		}),
		atNight("one at a time", oneAtATime),
		sending(load, "`Broadcast`, without its tick", func(b *CitizenBatch) { b.Broadcast(Fear) }),
	}
}

// SignalCase times signals to sleepers that are spread evenly among n.
func SignalCase(n int) measure.Case {
	return sending(night(n), "Signal", func(b *CitizenBatch) {
		for k := range Signals {
			b.Signal(k*n/Signals, Fear)
		}
	})
}

// sending times send alone. The tick after it puts everyone back to sleep.
func sending(load measure.Workload[*Town], name string, send func(*CitizenBatch)) measure.Case {
	return load.Case(name, func(t *Town) measure.Steps {
		b := new(CitizenBatch)
		return measure.Steps{Timed: func(time.Duration) error { send(b); return nil }, After: slowly(drive(b, t))}
	})
}

// SleepingTrees returns n single trees at night, and the same loop around a Tick that does nothing.
func SleepingTrees(n int) []measure.Case {
	load := night(n)
	return []measure.Case{
		timed(load, measure.Tree, func(t *Town) tick { return slowly(oneAtATime(t)) }),
		timed(load, "loop", func(t *Town) tick {
			trees := make([]hollow, n)
			return func(now time.Duration) error {
				for i := range trees {
					if err := trees[i].Tick(t, i, now); err != nil {
						return err
					}
				}
				return nil
			}
		}),
	}
}

type hollow struct{ _ CitizenTree }

//go:noinline
func (*hollow) Tick(*Town, int, time.Duration) error { return nil }
