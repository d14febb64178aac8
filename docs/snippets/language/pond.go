// Package language holds the code that docs/language.md quotes.
package language

import "github.com/btgen/btgen/runtime/bt"

//go:generate go tool btgen gen

// Pond keeps its animals in columns.
type Pond struct {
	Species []Species
	Threat  []float64 // the distance to the nearest one
	Food    []float64
	Doing   []string
}

func (p *Pond) speciesOf(i int) Species { return p.Species[i] }

func (p *Pond) threatWithin(i int, distance float64) bool { return p.Threat[i] < distance }

func (p *Pond) hungry(animals []int, out []bool, below float64) {
	for k, i := range animals {
		out[k] = p.Food[i] < below
	}
}

func (p *Pond) dive(i int) { p.Doing[i] = "diving" }

func (p *Pond) bask(i int) bt.Status {
	p.Doing[i] = "basking"
	return bt.Running
}

func (p *Pond) wake(i int) { p.Doing[i] = "awake" }

// Hunt catches something on its last try.
type Hunt struct{ tries int }

// Tick makes one try.
func (h *Hunt) Tick(p *Pond, i int) bt.Status {
	p.Doing[i] = "hunting"
	if h.tries--; h.tries > 0 {
		return bt.Running
	}
	p.Food[i] = 1
	return bt.Success
}
