package town

import (
	"time"

	"github.com/btgen/btgen/bench/internal/measure"
)

// A Pace is a clock for the town. An errand takes a number of ticks and a rest takes a time, so a faster clock keeps more citizens awake.
type Pace struct {
	Name string
	Step time.Duration // per tick
	// Lull is how many ticks pass on a standing clock before each step. They are not timed.
	Lull int
}

// Paces are named for who is awake in a tick.
var Paces = []Pace{
	{Name: "a tenth", Step: 500 * time.Millisecond},
	{Name: "half", Step: 4500 * time.Millisecond},
	{Name: "all", Step: LongestRest},
	{Name: "all, whose deadlines fall on one tick", Step: LongestRest, Lull: Nightfall},
}

// Cases returns, for n citizens: the batch, the batch of the tree without on:, the batch with the audit on, and the polling machine.
func (p Pace) Cases(n int) []measure.Case {
	audited := func(t *Town) tick {
		b := new(CitizenBatch)
		b.SetAudit(true)
		return drive(b, t)
	}
	return []measure.Case{
		p.of(n, measure.Batch, batched[CitizenBatch]), p.of(n, "sleepless", batched[SleeplessBatch]),
		p.of(n, "audited", audited), p.of(n, ByPolling, polling),
	}
}

func (p Pace) of(n int, name string, attach implementation) measure.Case {
	return workload(p.Name, n).Case(name, func(t *Town) measure.Steps {
		run := attach(t)
		var clock time.Duration
		return measure.Steps{
			Before: func(time.Duration) (err error) {
				for k := 0; k < p.Lull && err == nil; k++ {
					err = run(clock)
				}
				return err
			},
			Timed: func(time.Duration) error { clock += p.Step; return run(clock) },
		}
	})
}
