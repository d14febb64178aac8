package wild

import (
	"slices"
	"time"
)

//go:generate go tool btgen gen

// StepTime is the game time that passes in a step.
const StepTime = 100 * time.Millisecond

// Step ticks every animal once, then settles meals, births and deaths.
// The batch and the columns grow and shrink together, so they stay in line.
func (w *World) Step(minds *AnimalBatch) error {
	w.takeCensus()
	if err := minds.Tick(w, w.Len(), time.Duration(w.Steps)*StepTime); err != nil {
		return err
	}
	minds.Spawn(w.addYoung())
	w.settle()
	for _, i := range minds.Finished() {
		minds.Remove(w, i)
		w.remove(i)
		w.Deaths++
	}
	w.Steps++
	return nil
}

func (w *World) takeCensus() {
	w.census = slices.Grow(w.census[:0], len(w.Grass))[:len(w.Grass)]
	clear(w.census)
	for i, species := range w.Species {
		if w.Energy[i] > 0 {
			c := w.cellOf(i)
			c.count[species]++
			c.last[species] = int32(i)
		}
	}
	w.dice = w.Rand.Next()
}

// settle takes what was eaten, grows the grass, and makes everyone hungrier.
func (w *World) settle() {
	for i := range w.Energy {
		w.Energy[i]--
	}
	for at, c := range w.census {
		if c.raided {
			w.Energy[c.last[SpeciesPrey]] = 0
		}
		if c.grazed {
			w.Grass[at] = 0
		}
		w.Grass[at] = min(w.Grass[at]+1, TallGrass)
	}
}

// addYoung puts a newborn beside each parent, and returns their number.
func (w *World) addYoung() int {
	slices.Sort(w.parents)
	for _, i := range w.parents {
		w.add(w.Species[i], w.X[i], w.Y[i], w.Energy[i])
	}
	born := len(w.parents)
	w.Births += born
	w.parents = w.parents[:0]
	return born
}
