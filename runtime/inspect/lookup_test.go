package inspect

import (
	"fmt"
	"strings"
	"testing"

	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
)

// wantFound types each text into a new page, and checks the position that it leads to and the note.
func wantFound(t *testing.T, watch func(*Inspector), tick func() error, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		var in Inspector
		watch(&in)
		p := open(t, &in, "tree").follow(text)
		equal(t, "the tick's error", tick(), nil)
		got := p.poll().Answer.Note
		if p.Timeline != nil {
			got = strings.TrimSpace(fmt.Sprint(p.Timeline.Position, " ", got))
		}
		equal(t, text, got, want)
	}
}

func TestLookingUpByID(t *testing.T) {
	var guards castle.GuardBatch
	world := make(castle.World, 5)
	wantFound(t, func(in *Inspector) { in.Watch("tree", &guards) }, func() error {
		equal(t, "Sync's error", guards.Sync([]uint64{1007, 3, 42, 1, 1<<64 - 1}), nil)
		return guards.Tick(&world, len(world), 0)
	}, map[string]string{
		"1007": "0", "3": "1", " ID  42 ": "2", "agent 1": "3", "position 3": "3", "18446744073709551615": "4",
		"2":          "2 No agent has the id 2. This is the one at position 2.",
		"id 2":       "No agent has the id 2.",
		"1008":       "No agent has the id or position 1008.",
		"position 5": "No agent is at position 5.",
		"-1":         "No agent is called “-1”.",
	})
}

func TestLookingUpByName(t *testing.T) {
	var pets castle.PetBatch
	dogs := []*castle.Dog{{Name: "Rex"}, {Name: "Big  Émile"}, {Name: "0"}, {Name: "Ace"}, {Name: "Ace"}, {Name: "two\nlines"}, {Name: "id 9"}}
	wantFound(t, func(in *Inspector) { in.Watch("tree", &pets) }, func() error { return pets.Tick(dogs, 0) }, map[string]string{
		"rex": "0", "big émile": "1", "0": "2", "Agent 0": "2", "position 0": "0", "4": "4", `two\nlines`: "5", "id 9": "6",
		"Ace": "3 2 agents have this name. This is the first of them.",
		"Re":  "No agent is called “Re”.",
	})
}
