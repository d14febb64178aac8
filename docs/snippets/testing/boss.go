// Package boss is the tree that the manual's page on testing tests.
package boss

import (
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

//go:generate go tool btgen gen

// Hit is sent to a boss that loses health.
const Hit bt.Signal = "hit"

// Arena has one boss.
type Arena struct {
	Health, Mana int
	Foes         []string
	Log          []string
}

func (a *Arena) hurt(int) bool           { return a.Health < 30 }
func (a *Arena) mana(int) int            { return a.Mana }
func (a *Arena) flee(int) bt.Status      { return bt.Running }
func (a *Arena) patrol(int) bt.Status    { return bt.Running }
func (a *Arena) stand(int)               { a.Log = append(a.Log, "stands") }
func (a *Arena) say(_ int, words string) { a.Log = append(a.Log, words) }

func (a *Arena) nearestFoe(int) (string, bool) {
	if len(a.Foes) == 0 {
		return "", false
	}
	return a.Foes[0], true
}

// Cast burns a foe after two seconds.
type Cast struct{ At string }

// Tick waits for the spell.
func (c *Cast) Tick(a *Arena, _ int, t bt.Task) bt.Status {
	if t.Elapsed() < 2*time.Second {
		return bt.Running
	}
	a.Mana -= 20
	a.Log = append(a.Log, c.At+" burns")
	return bt.Success
}
