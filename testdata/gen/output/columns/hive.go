package columns

import (
	"errors"
	"fmt"

	"example.com/game/trace"
	"github.com/btgen/btgen/runtime/bt"
)

type Hive struct {
	trace.Log
	castes []Caste
	energy []float32
}

var errDry = errors.New("the flower is dry")

func casteOf(h *Hive, bees []int, out []Caste) {
	for k, i := range bees {
		out[k] = h.castes[i]
	}
}

func (h *Hive) hover(bees []int) bt.Status {
	h.Add("hover", bees)
	return bt.Running
}

func land(h *Hive, bees []int) { h.Add("land", bees) }

func (h *Hive) tired(bees []int, out []bool, below float32) {
	for k, i := range bees {
		out[k] = h.energy[i] < below
	}
}

func (*Hive) inside(int) bool { return false }

func flyHome(h *Hive, bees []int, tasks []bt.Task, out []bt.Status) error {
	for k, i := range bees {
		h.Add("flyHome", i, tasks[k].First())
		out[k] = bt.Success
	}
	return nil
}

func unload(h *Hive, bees []int) { h.Add("unload", bees) }

func appeal(h *Hive, bees []int, out []float32) {
	for k, i := range bees {
		out[k] = h.energy[i]
	}
}

func sip(_ *Hive, i int) (bool, error) { return false, fmt.Errorf("bee %d: %w", i, errDry) }

func dance(h *Hive, bees []int, out []bool, steps ...int) {
	h.Add("dance", bees, steps)
	for k := range out {
		out[k] = true
	}
}
