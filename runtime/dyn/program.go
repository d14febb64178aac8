package dyn

import (
	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/lower"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/interp"
)

// Program is a tree that has passed the checks. It never changes, and any number
// of agents and goroutines may run it at once.
type Program[W, A any] struct {
	code     *interp.Program[W, A]
	warnings diag.Problems
}

func compile[W, A any](tree *dsl.Tree, warnings diag.Problems) *Program[W, A] {
	return &Program[W, A]{interp.New[W, A](lower.Tree(tree)), warnings}
}

// Name returns the tree's name.
func (p *Program[W, A]) Name() string { return p.code.Shape().Name }

// Warnings returns what the checks found doubtful, though not wrong, in the files or the nodes that p was made from.
func (p *Program[W, A]) Warnings() diag.Problems { return p.warnings }

// Behavior returns the tree, to be plugged into a socket or given to Custom.
// It is the same behavior at each call.
func (p *Program[W, A]) Behavior() bt.Behavior[W, A] {
	return bt.NewBehavior[W, A, interp.State](p.code)
}
