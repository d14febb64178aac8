package dyn

import (
	"slices"
	"time"

	"github.com/btgen/btgen/runtime/btimpl"
	"github.com/btgen/btgen/runtime/internal/engine"
)

type batchCore[W any, A comparable] = btimpl.Batch[W, A, perValue]

// population has the methods that do not depend on the type of the agents.
type population[W any, A comparable] struct {
	batchCore[W, A] `json:"Batch"`
}

func (b *population[W, A]) core() *engine.Batch { return btimpl.Core(&b.batchCore) }

// Cancel cancels what runs for the agent at position i, whose status is then bt.Failure until Restart.
func (b *population[W, A]) Cancel(w W, i int) { btimpl.CancelAgent[A](b.core(), w, i) }

// Restart cancels what runs for the agent at position i. Its next tick starts at the top; cooldowns last.
func (b *population[W, A]) Restart(w W, i int) { btimpl.RestartAgent[A](b.core(), w, i) }

// Reload is [Tree.Reload] for every agent. Agents keep their positions and their ids.
func (b *population[W, A]) Reload(next *Program[W, A], w W, options ...ReloadOption) error {
	if next.code() == nil {
		return ErrNoProgram
	}
	return btimpl.ReloadBatch[A](b.core(), next.code(), slices.Contains(options, Migrate), w)
}

// Batch runs a Program for the agents 0 to n-1. It also has the methods of [btimpl.Batch].
type Batch[W any] struct{ population[W, int] }

// NewBatch returns a batch with no agents.
func NewBatch[W any](p *Program[W, int]) *Batch[W] {
	b := new(Batch[W])
	btimpl.SetLoaded(&b.batchCore, p.code())
	return b
}

// Tick ticks agents 0 to n-1 at time now, and returns any errors of their leaves.
func (b *Batch[W]) Tick(w W, n int, now time.Duration) error {
	return btimpl.TickCount(b.core(), w, n, now)
}

// TickSome is Tick for the agents at these positions only.
func (b *Batch[W]) TickSome(w W, n int, positions []int, now time.Duration) error {
	return btimpl.TickSomeCount(b.core(), w, n, positions, now)
}

// Spawn appends k new agents.
func (b *Batch[W]) Spawn(k int) { b.core().Spawn(k) }

// Remove cancels agent i, and moves the last agent into its place.
func (b *Batch[W]) Remove(w W, i int) { btimpl.Remove(b.core(), w, i) }

// AgentBatch runs a Program for agents of any type but int, such as pointers or handles.
// It also has the methods of [btimpl.Batch].
type AgentBatch[W any, A comparable] struct{ population[W, A] }

// NewAgentBatch returns a batch with no agents. It panics if A is int: those agents are positions, and need [NewBatch].
func NewAgentBatch[W any, A comparable](p *Program[W, A]) *AgentBatch[W, A] {
	if _, indexed := any(p).(*Program[W, int]); indexed {
		panic("dyn: NewAgentBatch was called for int agents: call NewBatch")
	}
	b := new(AgentBatch[W, A])
	btimpl.SetLoaded(&b.batchCore, p.code())
	return b
}

// Tick ticks each of the agents at time now, and returns any errors of their leaves.
func (b *AgentBatch[W, A]) Tick(w W, agents []A, now time.Duration) error {
	return btimpl.TickAgents(b.core(), w, agents, now)
}

// TickSome is Tick for the agents at these positions only.
func (b *AgentBatch[W, A]) TickSome(w W, agents []A, positions []int, now time.Duration) error {
	return btimpl.TickSomeAgents(b.core(), w, agents, positions, now)
}
