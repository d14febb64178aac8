package dyn

import (
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/interp"
)

type batchCore[W any, A comparable] = bt.Batch[W, A, interp.State, *interp.Program[W, A]]

// population has the methods that do not depend on the type of the agents.
type population[W any, A comparable] struct{ batchCore[W, A] }

// Cancel cancels what runs for the agent at position i, whose status is then bt.Failure until Restart.
func (b *population[W, A]) Cancel(w W, i int) { bt.CancelAgent(&b.batchCore, w, i) }

// Restart cancels what runs for the agent at position i. Its next tick starts at the top; cooldowns last.
func (b *population[W, A]) Restart(w W, i int) { bt.RestartAgent(&b.batchCore, w, i) }

// Reload is [Tree.Reload] for every agent. Agents keep their positions and their ids.
func (b *population[W, A]) Reload(next *Program[W, A], w W) error {
	if next == nil {
		return ErrNoProgram
	}
	return bt.ReloadBatch(&b.batchCore, next.code, w)
}

// Batch runs a Program for the agents 0 to n-1. It also has the methods of [bt.Batch].
type Batch[W any] struct{ population[W, int] }

// NewBatch returns a batch with no agents.
func NewBatch[W any](p *Program[W, int]) *Batch[W] {
	return &Batch[W]{population[W, int]{bt.NewBatch[W, int, interp.State](p.code)}}
}

// Tick ticks agents 0 to n-1 at time now, and returns any errors of their leaves.
func (b *Batch[W]) Tick(w W, n int, now time.Duration) error {
	return bt.TickCount(&b.batchCore, w, n, now)
}

// TickSome is Tick for the agents at these positions only.
func (b *Batch[W]) TickSome(w W, n int, positions []int, now time.Duration) error {
	return bt.TickSomeCount(&b.batchCore, w, n, positions, now)
}

// Spawn appends k new agents.
func (b *Batch[W]) Spawn(k int) { bt.Spawn(&b.batchCore, k) }

// Remove cancels agent i, and moves the last agent into its place.
func (b *Batch[W]) Remove(w W, i int) { bt.Remove(&b.batchCore, w, i) }

// AgentBatch runs a Program for agents of any type but int, such as pointers or handles.
// It also has the methods of [bt.Batch].
type AgentBatch[W any, A comparable] struct{ population[W, A] }

// NewAgentBatch returns a batch with no agents. It panics if A is int: those agents are positions, and need [NewBatch].
func NewAgentBatch[W any, A comparable](p *Program[W, A]) *AgentBatch[W, A] {
	if _, indexed := any(p).(*Program[W, int]); indexed {
		panic("dyn: NewAgentBatch was called for int agents: call NewBatch")
	}
	return &AgentBatch[W, A]{population[W, A]{bt.NewBatch[W, A, interp.State](p.code)}}
}

// Tick ticks each of the agents at time now, and returns any errors of their leaves.
func (b *AgentBatch[W, A]) Tick(w W, agents []A, now time.Duration) error {
	return bt.TickAgents(&b.batchCore, w, agents, now)
}

// TickSome is Tick for the agents at these positions only.
func (b *AgentBatch[W, A]) TickSome(w W, agents []A, positions []int, now time.Duration) error {
	return bt.TickSomeAgents(&b.batchCore, w, agents, positions, now)
}
