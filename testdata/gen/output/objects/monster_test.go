package objects

import (
	"testing"
	"time"
)

func TestTree(t *testing.T) {
	m := &Monster{body: &body{}}
	for now := time.Duration(0); !m.brain.Finished() && now < time.Minute; now += 100 * time.Millisecond {
		if _, err := m.brain.Tick(m, now); err != nil {
			t.Fatal(err)
		}
		if m.brain.Finished() {
			m.Add(now)
		}
	}
	m.Want(t, "enter 2", "walk 2 1m30s", "true", "walk 1 0s", "true", "walk 0 0s", "true", "carry gold",
		"bite", "bite", "roar", "heal 0.5 250ms", "heal 0.5 250ms", "exit 2", "1.9s")
}
