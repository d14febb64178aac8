// Package holder uses a tree that another package has generated.
package holder

import "github.com/btgen/btgen/examples/ecosystem/wild"

// Game holds a batch.
type Game struct{ Animals wild.AnimalBatch }

// Describe calls the batch and the behavior.
func (g *Game) Describe() (name string, agents int) {
	return wild.AnimalBehavior().Name(), g.Animals.Len()
}
