package dyn

import (
	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/internal/lower"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/btimpl"
	"github.com/btgen/btgen/runtime/internal/engine"
	"github.com/btgen/btgen/runtime/internal/interp"
)

// Program is a tree that has passed the checks. It never changes, and any number
// of agents and goroutines may run it at once.
type Program[W, A any] struct {
	compiled *interp.Program[W, A]
	warnings diag.Problems
}

func compile[W, A any](tree *dsl.Tree, warnings diag.Problems) *Program[W, A] {
	return &Program[W, A]{interp.New[W, A](lower.Tree(tree)), warnings}
}

// Name returns the tree's name.
func (p *Program[W, A]) Name() string { return p.Behavior().Name() }

// Warnings returns what the checks found doubtful, though not wrong, in the files or the nodes that p was made from.
func (p *Program[W, A]) Warnings() diag.Problems { return p.warnings }

// Behavior returns the tree, to be plugged into a socket or given to Custom.
// It is the same behavior at each call.
func (p *Program[W, A]) Behavior() bt.Behavior[W, A] {
	behavior, _ := p.code().(bt.Behavior[W, A])
	return behavior
}

// code returns the behavior as the runtime takes it, or nil if there is no program.
func (p *Program[W, A]) code() btimpl.Behavior {
	if p == nil || p.compiled == nil {
		return nil
	}
	return p.compiled.Behavior
}

// perValue is the btimpl.Program of trees and batches that each have their own.
type perValue struct{}

func (perValue) Behavior() btimpl.Behavior { return nil }

// ErrNoProgram is the error of a tree or a batch that was not made by NewTree, NewBatch or NewAgentBatch, or that was
// made from nil, which is what a failed Load or Build returns. Reload returns it for nil, and the old program goes on.
var ErrNoProgram = engine.ErrNoProgram

// MaxSteps limits one tick of one agent, so that no text can stall a program. Each node that is ticked, and each
// further round of a loop, is at most one step. Past the limit the agent's tree is canceled and fails, with ErrTooManySteps.
const MaxSteps = interp.MaxSteps

// ErrTooManySteps is the cause of the bt.Error of a tick that went past MaxSteps.
var ErrTooManySteps = interp.ErrTooManySteps

// ReloadOption changes what Reload does.
type ReloadOption uint8

// Migrate makes Reload keep cooldowns, and let agents go on wherever their running nodes still exist,
// as bt.RestoreOptions.Migrate does. The others are canceled with the old program's hooks, and restart.
const Migrate ReloadOption = 1
