// Package ailib is a library of subtrees and nodes that knows nothing of the game
// that uses it. Each subtree in ailib.bt says which methods it needs of the world or the agent.
package ailib

import "github.com/btgen/btgen/runtime/bt"

// The signals that a game sends for Mortal.
const (
	Hit       bt.Signal = "hit"       // a creature's health has changed, or it has been stunned
	Recovered bt.Signal = "recovered" // its stun has worn off
)

// InTurn is a custom node that runs one child each time, and the next one the next time.
type InTurn struct {
	Next int `bt:"keep"`
}

// Tick ticks the child whose turn it is.
func (t *InTurn) Tick(c bt.Children) bt.Status { return c.Tick(t.Next % c.Len()) }

// End passes the turn on, unless the child was cut short.
func (t *InTurn) End(outcome bt.Outcome) {
	if outcome != bt.Canceled {
		t.Next++
	}
}

// A Tile is a place on a grid.
type Tile struct{ X, Y int }

// Distance counts the steps to another tile, as if there were no walls.
func (t Tile) Distance(to Tile) int { return max(t.X-to.X, to.X-t.X) + max(t.Y-to.Y, to.Y-t.Y) }
