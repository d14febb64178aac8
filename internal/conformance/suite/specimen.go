// Package suite says which trees are tested, and all the ways in which each is ticked.
//
// It is apart from the tests because it runs in two places: in the test that writes and
// compiles the trees, and in the program that this makes.
package suite

import (
	"fmt"
	"math/rand/v2"

	"github.com/btgen/btgen/internal/conformance/play"
	"github.com/btgen/btgen/internal/conformance/shape"
)

// Specimen is a tree and its scripts.
type Specimen struct {
	Name  string // of the tree's declaration, which several specimens may share
	Title string
	Tree  *shape.Tree
	// Script returns a script. If partial, some of its ticks may leave agents out.
	Script func(partial bool) *play.Script
}

// Source returns the .bt declarations of the tree and of all that it needs.
func (s Specimen) Source() shape.Source { return s.Tree.Source(s.Name) }

// Variant is a way to rewrite a tree without changing what it does.
type Variant struct {
	Batch               float64 // the share of leaves in batch form
	Socket, Custom, Use float64 // the shares of nodes to wrap

	// Signals is the share of nodes that remember their answers. It alone changes what a tree does.
	Signals float64
}

func (v Variant) apply(r *rand.Rand, tree *shape.Tree) {
	tree.BatchLeaves(r, v.Batch)
	if v.Custom > 0 {
		tree.Wrap(r, shape.Custom, v.Custom)
	}
	if v.Socket > 0 {
		tree.Wrap(r, shape.Socket, v.Socket)
	}
	if v.Signals > 0 { // after the sockets, so that several trees of an agent may take one signal
		tree.AddSignals(r, v.Signals)
	}
	if v.Use > 0 {
		tree.Wrap(r, shape.Use, v.Use)
	}
}

// Seeds returns the random specimens of n seeds.
func Seeds(first, n int) []Specimen {
	specimens := make([]Specimen, n)
	for k := range specimens {
		specimens[k] = random(first + k)
	}
	return specimens
}

func random(seed int) Specimen {
	r := rand.New(rand.NewPCG(uint64(seed), 0))
	tree := shape.Generate(r, shape.Pick(r, 4, 6, 9, 12, 16, 24, 40))
	Variant{
		Batch:  shape.Pick(r, 0, 0.5, 1),
		Socket: shape.Pick(r, 0, 0, 0, 0, 0.1),
		Custom: shape.Pick(r, 0, 0, 0, 0, 0.2),
		Use:    shape.Pick(r, 0, 0, 0.2),

		Signals: shape.Pick(r, 0, 0, 0.5, 1, 1),
	}.apply(r, tree)

	tree.Strict = r.IntN(5) == 0

	agents, ticks := 12, 40
	switch {
	case seed%24 == 0: // enough to fill a batch's groups, in more than one block
		agents, ticks = 4200, 4
	case seed%2 == 0: // enough for shortcuts, and for several goroutines
		agents, ticks = 131, 12
	}
	return Specimen{
		Name: fmt.Sprintf("Seed%d", seed), Title: fmt.Sprintf("seed %d", seed), Tree: tree,
		Script: func(partial bool) *play.Script {
			script := play.Improvise(rand.New(rand.NewPCG(uint64(seed), 1)), tree, agents, ticks, partial)
			play.Record(tree, script)
			return script
		},
	}
}
