package wild

import "github.com/btgen/btgen/runtime/bt"

// The leaves of animal.bt. Most are batch leaves, which get all their animals in
// one call. They read the census and write to their own animals, or leave a mark
// for the end of the step, so the order of the calls does not change the outcome.

func (w *World) speciesOf(i int) Species { return w.Species[i] }

func (w *World) alive(animals []int, out []bool) {
	for k, i := range animals {
		out[k] = w.Energy[i] > 0
	}
}

func (w *World) threatened(animals []int, out []bool) {
	for k, i := range animals {
		out[k] = w.cellOf(i).count[SpeciesPredator] > 0
	}
}

func (w *World) wellFed(animals []int, out []bool) {
	for k, i := range animals {
		out[k] = w.Energy[i] >= traits[w.Species[i]].breedsAt
	}
}

func (w *World) flee(animals []int) bt.Status {
	for _, i := range animals {
		w.roam(i)
	}
	return bt.Running
}

func (w *World) graze(animals []int) bt.Status {
	for _, i := range animals {
		at := w.place(i)
		c := &w.census[at]
		if share := int32(w.Grass[at]) / c.count[SpeciesPrey]; share >= mouthful {
			w.Energy[i] += share
			c.grazed = true
		} else {
			w.roam(i)
		}
	}
	return bt.Running
}

// hunt succeeds with a catch. Only one predator in a cell gets the chance.
func (w *World) hunt(animals []int, out []bt.Status) {
	for k, i := range animals {
		c := w.cellOf(i)
		if c.count[SpeciesPrey] > 0 && int(c.last[SpeciesPredator]) == i && w.luck(i)%100 < catchPercent {
			c.raided = true
			w.Energy[i] += meal
			out[k] = bt.Success
		} else {
			w.roam(i)
			out[k] = bt.Running
		}
	}
}

func (w *World) nest(animals []int, out []bt.Status) {
	for k, i := range animals {
		w.Nest[i]++
		out[k] = bt.Running
		if w.Nest[i] == nestSteps {
			out[k] = bt.Success
		}
	}
}

// abandonNest is the halt hook of nest: it runs when an animal flees, starves or
// is caught before its nest is done.
func (w *World) abandonNest(animals []int) {
	for _, i := range animals {
		w.Nest[i] = 0
	}
	w.Abandoned += len(animals)
}

func (w *World) giveBirth(animals []int) {
	for _, i := range animals {
		w.Nest[i] = 0
		w.Energy[i] /= 2
	}
	w.parents = append(w.parents, animals...)
}

// roam moves an animal to a random cell within its stride.
func (w *World) roam(i int) {
	stride, luck := traits[w.Species[i]].stride, w.luck(i)
	shift := func(bits uint16) int32 { return int32(bits)*(2*stride+1)>>16 - stride }
	x, y := w.X[i]+shift(uint16(luck>>32)), w.Y[i]+shift(uint16(luck>>48))
	if w.Fenced {
		x = min(max(x, 0), w.Side-1)
	}
	w.X[i], w.Y[i] = wrap(x, w.Side), wrap(y, w.Side)
}

func wrap(at, side int32) int32 {
	switch {
	case at < 0:
		return at + side
	case at >= side:
		return at - side
	}
	return at
}
