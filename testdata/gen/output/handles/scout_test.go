package handles

import (
	"testing"

	"example.com/game/handles/geo"
)

func TestBatch(t *testing.T) {
	var w geo.World
	var b ScoutBatch
	if err := b.Tick(&w, []geo.Entity{{Index: 4, Generation: 1}}, 0); err != nil {
		t.Fatal(err)
	}
	w.Want(t, "near {4 1} 4.5", "move 3", "1 2 1.5 {north!}", "3 -3 30", "4 -3 30", "248 true [1 2.5]")
}
