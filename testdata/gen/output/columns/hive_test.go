package columns

import (
	"errors"
	"testing"
)

func TestBatch(t *testing.T) {
	h := &Hive{castes: []Caste{CasteDrone, CasteWorker, CasteWorker, CasteDrone}, energy: []float32{1, 0.1, 0.4, 1}}
	var b BeeBatch
	if err := b.Tick(h, 4, 0); err != nil {
		t.Fatal(err)
	}
	b.Cancel(h, 3)
	h.WantInAnyOrder(t, "hover [0 3]", "flyHome 1 true", "unload [1]", "dance [2] [1 2 3]", "land [3]")
}

func TestOneAgent(t *testing.T) {
	h := &Hive{castes: []Caste{CasteWorker}, energy: []float32{1}}
	var tree BeeTree
	if _, err := tree.Tick(h, 0, 0); !errors.Is(err, errDry) {
		t.Errorf("got %v, want %v", err, errDry)
	}
	h.Add(CasteDrone, Caste(7))
	h.Want(t, "dance [0] [1 2 3]", "drone Caste(7)")
}
