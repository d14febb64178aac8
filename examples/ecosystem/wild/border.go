package wild

import "github.com/btgen/btgen/runtime/bt"

// A Border is an edge of a fenced world, with another world beyond it.
type Border int

// The two borders.
const (
	West Border = iota
	East
)

// A Migrant is an animal on its way between two worlds of one size, which are at the same step.
type Migrant struct {
	Species   Species
	Y, Energy int32
	Nest      uint8
	Mind      []byte // the snapshot of its tree
}

func (w *World) column(border Border) int32 { return int32(border) * (w.Side - 1) }

// Depart takes out the animals that stand at a border.
func (w *World) Depart(minds *AnimalBatch, border Border) ([]Migrant, error) {
	var migrants []Migrant
	for i := minds.Len() - 1; i >= 0; i-- {
		if w.X[i] != w.column(border) {
			continue
		}
		mind, err := minds.MarshalAgent(i)
		if err != nil {
			return nil, err
		}
		migrants = append(migrants, Migrant{w.Species[i], w.Y[i], w.Energy[i], w.Nest[i], mind})
		minds.Reset(i) // or Remove would call the hooks of what now runs elsewhere
		minds.Remove(w, i)
		w.remove(i)
	}
	return migrants, nil
}

// Arrive lets migrants in at a border. Their trees go on where they were.
func (w *World) Arrive(minds *AnimalBatch, border Border, migrants []Migrant) error {
	for _, m := range migrants {
		i := w.Len()
		w.add(m.Species, w.column(border), m.Y, m.Energy)
		w.Nest[i] = m.Nest
		minds.Spawn(w.Len() - minds.Len())
		if _, err := minds.RestoreAgent(i, m.Mind, bt.RestoreOptions{}); err != nil {
			return err
		}
	}
	return nil
}
