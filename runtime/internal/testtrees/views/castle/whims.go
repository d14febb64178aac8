package castle

import (
	"math/rand/v2"

	"github.com/btgen/btgen/runtime/bt"
)

// Whims is a world whose every leaf rolls the agent's own dice.
type Whims struct {
	Dice []rand.PCG
	// Order is a hash of the agents of all calls, in turn.
	Order uint64
}

// NewWhims returns the same dice every time.
func NewWhims(agents int) *Whims { return &Whims{Dice: NewDice(agents).sources} }

func (w *Whims) percentile(i int) int {
	w.Order = w.Order*1099511628211 + uint64(i)
	return int(w.Dice[i].Uint64() % 100)
}

// Chance passes this often in a hundred.
func (w *Whims) Chance(i, percent int) bool { return w.percentile(i) < percent }

// Fidget only rolls.
func (w *Whims) Fidget(i int) { w.percentile(i) }

// Taste is a random score.
func (w *Whims) Taste(i int) float64 { return float64(w.percentile(i)) }

// Linger mostly runs on. Sometimes it ends, or returns no status at all.
func (w *Whims) Linger(i int) bt.Status {
	if roll := w.percentile(i); roll < 8 {
		return [...]bt.Status{bt.Success, bt.Success, bt.Success, bt.Success, bt.Success, bt.Failure, bt.Failure, 0}[roll]
	}
	return bt.Running
}
