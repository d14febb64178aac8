// Package wild is a world of grass, prey and predators, with the tree that its animals run.
package wild

import (
	"encoding/binary"
	"hash/fnv"
	"math"
)

// The balance of nature. Grass and energy share one unit, and every animal burns
// one of them in a step.
const (
	cellsPerAnimal = 1.5
	TallGrass      = 40
	mouthful       = 4
	meal           = 14
	catchPercent   = 30
	nestSteps      = 4
)

var traits = [...]struct{ breedsAt, stride int32 }{
	SpeciesPrey:     {breedsAt: 40, stride: 1},
	SpeciesPredator: {breedsAt: 30, stride: 3},
}

// A World is a square of grass whose edges wrap around, and the animals on it.
// Its exported fields are all of its state between two steps.
type World struct {
	Side  int32
	Grass []uint8 // by cell
	// Fenced makes the west and east edges borders, at which animals stop until they Depart.
	Fenced bool

	// A column for each property, indexed by animal.
	Species      []Species
	X, Y, Energy []int32
	Nest         []uint8 // the steps spent on the nest so far

	Rand  Rand
	Steps int

	Births, Deaths, Abandoned int

	// These last for one step.
	census  []cell
	parents []int
	dice    uint64
}

// A cell says who was in it when the step began, and what happened there since.
type cell struct {
	count, last    [len(traits)]int32 // by species
	grazed, raided bool
}

// NewWorld returns a world with room for about that many animals, and that many in it.
func NewWorld(animals int, seed uint64) *World {
	side := max(8, int32(math.Sqrt(float64(animals)*cellsPerAnimal)))
	w := &World{Side: side, Grass: make([]uint8, side*side), Rand: Rand(seed)}
	for at := range w.Grass {
		w.Grass[at] = uint8(w.Rand.Below(TallGrass))
	}
	for i := range animals {
		species := SpeciesPrey
		if i%5 == 0 {
			species = SpeciesPredator
		}
		w.add(species, w.Rand.Below(side), w.Rand.Below(side), 1+w.Rand.Below(traits[species].breedsAt))
	}
	return w
}

// Len returns the number of animals.
func (w *World) Len() int { return len(w.Species) }

// Room returns about how many animals the world was made for.
func (w *World) Room() int { return int(float64(len(w.Grass)) / cellsPerAnimal) }

// Count returns the number of animals of a species.
func (w *World) Count(species Species) (n int) {
	for _, s := range w.Species {
		if s == species {
			n++
		}
	}
	return n
}

// Checksum is equal for worlds with the same grass and the same animals.
func (w *World) Checksum() (uint64, error) {
	h := fnv.New64a()
	for _, column := range []any{w.Grass, w.Species, w.X, w.Y, w.Energy, w.Nest} {
		if err := binary.Write(h, binary.LittleEndian, column); err != nil {
			return 0, err
		}
	}
	return h.Sum64(), nil
}

func (w *World) add(species Species, x, y, energy int32) {
	w.Species, w.Energy, w.Nest = append(w.Species, species), append(w.Energy, energy), append(w.Nest, 0)
	w.X, w.Y = append(w.X, x), append(w.Y, y)
}

// remove moves the last animal into place i, as a batch's Remove does.
func (w *World) remove(i int) {
	w.Species, w.Energy, w.Nest = swapRemove(w.Species, i), swapRemove(w.Energy, i), swapRemove(w.Nest, i)
	w.X, w.Y = swapRemove(w.X, i), swapRemove(w.Y, i)
}

func swapRemove[T any](column []T, i int) []T {
	last := len(column) - 1
	column[i] = column[last]
	return column[:last]
}

func (w *World) place(i int) int32  { return w.Y[i]*w.Side + w.X[i] }
func (w *World) cellOf(i int) *cell { return &w.census[w.place(i)] }

// luck returns an animal's random bits for this step.
func (w *World) luck(i int) uint64 { return mix(w.dice + uint64(i)) }
