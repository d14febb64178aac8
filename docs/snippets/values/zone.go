// Package values holds the code that docs/language.md quotes about values and libraries.
package values

import (
	"fmt"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

//go:generate go tool btgen gen

// Zone is the world.
type Zone struct {
	RespawnTime time.Duration
	Health      []float64
	Mana        []int
	Foe         string
}

// Dead is a leaf that the library asks for.
func (z *Zone) Dead(e int) bool { return z.Health[e] == 0 }

// Respawn is a leaf that the library calls.
func (z *Zone) Respawn(e int) {
	z.Health[e] = 1
	z.say(e, "rises")
}

func (z *Zone) health(e int) float64          { return z.Health[e] }
func (z *Zone) nearestFoe(int) (string, bool) { return z.Foe, z.Foe != "" }
func (z *Zone) say(e int, text string)        { fmt.Println(e, text) }

// FindPath leaves its result in Route.
type FindPath struct {
	To    string
	Route []string
}

// Tick finds the way at once.
func (f *FindPath) Tick(*Zone, int) bt.Status {
	f.Route = []string{"the gate", f.To}
	return bt.Success
}
