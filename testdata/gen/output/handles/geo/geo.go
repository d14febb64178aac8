package geo

import (
	"example.com/game/trace"
	"github.com/btgen/btgen/runtime/bt"
)

const Version = 1

type (
	World  struct{ trace.Log }
	Entity struct{ Index, Generation int }
	Move   struct{ Speed float64 }
)

func Near(w *World, e Entity, distance float64) bool {
	w.Add("near", e, distance)
	return true
}

func (m *Move) Tick(w *World, _ Entity) bt.Status {
	w.Add("move", m.Speed)
	return bt.Success
}
