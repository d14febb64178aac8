package bt

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/btgen/btgen/runtime/internal/follow"
	"github.com/btgen/btgen/runtime/internal/value"
)

// Batch is the state of a population's trees. A generated XBatch embeds it, and adds the
// methods that take the world. The zero value is ready to use. Do not copy a Batch.
//
// A position is an agent's index in the population as of the last Tick or Sync.
type Batch[W any, A comparable, S any, P Program[W, A, S]] struct {
	program  P
	states   []S
	controls []byte
	phase    phase

	identity identity
	agents   []A  // by position; nil for int agents
	unbound  bool // it was restored, and agents holds only zeros
	byValue  follow.Tracker[A]
	byID     follow.Tracker[uint64]
	spare    struct { // room for agents that change places
		states   []S
		controls []byte
		agents   []A
	}

	mu      sync.Mutex // guards pending, which leaves on several goroutines add to
	pending []positioned

	crew       crew[W, A, S]
	observing  bool
	watcher    Watcher
	recent     recent
	cursor     cursor[W, A, S, P]
	jobIndexes jobIndexes
	statuses   []Status
	ended      []int
	arena      value.Arena // the slices and maps that CopyFrom gave to tasks
	exposed    atomic.Bool // leaves or systems have run since then
}

// at returns an agent's state, good until the next call. Leaves on several goroutines must not reach it.
func (b *Batch[W, A, S, P]) at(i int) slots {
	b.cursor = cursor[W, A, S, P]{b.program, &b.states[i]}
	return &b.cursor
}

// Len returns the number of agents.
func (b *Batch[W, A, S, P]) Len() int { return len(b.states) }

// Agent returns the agent at position i.
func (b *Batch[W, A, S, P]) Agent(i int) A { return agentAt(b.agents, i) }

// agentAt returns an agent by position. Int agents are their own positions.
func agentAt[A any](agents []A, i int) (agent A) {
	if index, ok := any(&agent).(*int); ok {
		*index = i
		return agent
	}
	return agents[i]
}

// Status returns the status of the root of the agent at position i.
func (b *Batch[W, A, S, P]) Status(i int) Status { return statusOf(b.controls[i]) }

// Statuses returns Status for every position. The next call reuses the slice.
func (b *Batch[W, A, S, P]) Statuses() []Status {
	b.statuses = sized(b.statuses, len(b.controls), 0)
	for i, control := range b.controls {
		b.statuses[i] = statusOf(control)
	}
	return b.statuses
}

// Outcome returns how the tree of the agent at position i ended, or zero while it has not.
func (b *Batch[W, A, S, P]) Outcome(i int) Outcome { return Outcome(b.controls[i] & outcomeBits) }

// Finished returns the positions whose tree ended on the last tick, highest first,
// so that each can be removed in turn. The next call reuses the slice.
func (b *Batch[W, A, S, P]) Finished() []int {
	b.ended = b.ended[:0]
	for i := nextFlagged(b.controls, 0); i < len(b.controls); i = nextFlagged(b.controls, i+1) {
		if b.controls[i]&finished != 0 {
			b.ended = append(b.ended, i)
		}
	}
	slices.Reverse(b.ended)
	return b.ended
}

// Reset gives the agent at position i the state of a newcomer. It calls no hooks, but cancels blocking work.
func (b *Batch[W, A, S, P]) Reset(i int) {
	b.phase.refuse("Reset", "call Restart or Cancel, which wait for the end of the tick")
	drop(b.at(i))
	var zero S
	b.states[i], b.controls[i] = zero, 0
}

// Plug plugs a tree into the agent at position i under key, for the sockets with that key
// to run from their next tick. It panics if this tree has no socket at all.
func (b *Batch[W, A, S, P]) Plug(i int, key string, behavior Behavior[W, A]) {
	if i >= b.Len() {
		panic("bt: Plug or Unplug of " + key + " for an agent that the batch does not have: first add it with Spawn, Sync or a tick")
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	setPlug(b.at(i), key, behavior)
}

// Unplug empties the sockets with that key for the agent at position i.
func (b *Batch[W, A, S, P]) Unplug(i int, key string) { b.Plug(i, key, nil) }

// Observe turns counting on or off, from the next tick.
func (b *Batch[W, A, S, P]) Observe(on bool) { b.observing = on }
