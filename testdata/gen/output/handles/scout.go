package handles

import (
	"time"

	"example.com/game/handles/geo"
)

const reach = 9.0

var pause = time.Second

type label struct{ name string }

func count() int { return 2 }

func note(w *geo.World, _ geo.Entity, values ...any) { w.Add(values...) }
