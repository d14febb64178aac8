package castle

import (
	"math/rand/v2"

	"github.com/btgen/btgen/runtime/bt"
)

// Leaves is how many different leaves roll.
const Leaves = 6

// Dice gives each agent its own random statuses.
type Dice struct {
	// Last is what each leaf last returned for each agent.
	Last    [][Leaves]bt.Status
	sources []rand.PCG
}

// NewDice returns the same dice every time.
func NewDice(agents int) *Dice {
	d := &Dice{make([][Leaves]bt.Status, agents), make([]rand.PCG, agents)}
	for i := range d.sources {
		d.sources[i].Seed(1, uint64(i))
	}
	return d
}

// Roll returns the next status of an agent, and notes it for the leaf.
func (d *Dice) Roll(i, leaf int) bt.Status {
	d.Last[i][leaf] = [...]bt.Status{bt.Success, bt.Running, bt.Failure}[d.sources[i].Uint64()%3]
	return d.Last[i][leaf]
}

// RollAll is Roll as a batch leaf.
func (d *Dice) RollAll(agents []int, out []bt.Status, leaf int) {
	for k, i := range agents {
		out[k] = d.Roll(i, leaf)
	}
}
