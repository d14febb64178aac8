// Package town is the workload in which nearly everyone is waiting.
package town

import (
	"math"
	"time"

	"github.com/btgen/btgen/bench/internal/measure"
	"github.com/btgen/btgen/bench/internal/noise"
	"github.com/btgen/btgen/runtime/bt"
)

// Fear is sent to a citizen whenever Scared may have changed from outside its tree.
const Fear bt.Signal = "fear"

// LongestRest is how long a citizen may stay after an errand.
const LongestRest = 160 * time.Second

// Settled is the tick from which the citizens come and go at a steady rate.
const Settled = int(LongestRest / measure.Step)

// Town holds one column per property, indexed by citizen.
type Town struct {
	Fright, Road, X []int32
	Errands         []uint32

	// Frightened are those whom the last Stir reached. An implementation that lets citizens sleep has to wake them.
	Frightened []int

	calm bool // nobody is ever frightened
	tick int
}

// New returns n calm citizens.
func New(n int) *Town {
	return &Town{Fright: make([]int32, n), Road: make([]int32, n), X: make([]int32, n), Errands: make([]uint32, n)}
}

// Stir frightens one citizen in 5,000.
func (t *Town) Stir(tick int) {
	if t.calm {
		return
	}
	t.tick, t.Frightened = tick, t.Frightened[:0]
	for k := range (len(t.X) + 4999) / 5000 {
		i := int(noise.Mix(uint64(tick)<<32|uint64(k))>>8) % len(t.X)
		t.Fright[i] = 20
		t.Frightened = append(t.Frightened, i)
	}
}

// Scared reports whether the citizen must hide.
func (t *Town) Scared(i int) bool { return t.Fright[i] > 0 }

// Looks is Scared at the cost of a real condition, about 100 ns. To keep the warm-up short, it is cheap until the town has settled.
func (t *Town) Looks(i int) bool {
	seen := uint64(i)
	if t.tick >= Settled {
		for range 31 {
			seen = noise.Mix(seen)
		}
	}
	return t.Scared(i) || seen == math.MaxUint64 // which keeps the work from being optimized away
}

// Hide succeeds when the fright has worn off.
func (t *Town) Hide(i int) bt.Status {
	if t.Fright[i]--; t.Fright[i] > 0 {
		return bt.Running
	}
	return bt.Success
}

// PickErrand chooses a road of 1 to 32 steps.
func (t *Town) PickErrand(i int) {
	t.Errands[i]++
	t.Road[i] = 1 + int32(t.luck(i)&31)
}

// Walk takes one step.
func (t *Town) Walk(i int) bt.Status {
	t.X[i]++
	if t.Road[i]--; t.Road[i] > 0 {
		return bt.Running
	}
	return bt.Success
}

// Rest is how long the citizen stays after an errand: 1 to 160 seconds.
func (t *Town) Rest(i int) time.Duration {
	return time.Second + time.Duration(t.luck(i)>>8%159_000)*time.Millisecond
}

// Checksum is equal for all correct implementations after the same ticks.
func (t *Town) Checksum() (h uint64) {
	for i := range t.X {
		h = noise.Mix(noise.Mix(h^uint64(t.X[i])<<32^uint64(t.Errands[i])) ^ uint64(t.Fright[i]))
	}
	return h
}

func (t *Town) luck(i int) uint64 { return noise.Mix(uint64(i)<<32 | uint64(t.Errands[i])) }
