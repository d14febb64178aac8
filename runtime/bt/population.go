package bt

import (
	"fmt"
	"slices"

	"github.com/btgen/btgen/runtime/internal/follow"
)

// identity says how a batch tells its agents apart.
type identity uint8

const (
	undecided  identity = iota
	byPosition          // int agents, with Spawn and Remove
	byValue             // a slice of agents, followed from tick to tick
	synced              // ids; Sync has been called since the last tick
	unsynced            // ids; it has not
)

func (id identity) usesIDs() bool { return id == synced || id == unsynced }

func (b *Batch[W, A, S, P]) indexed() bool {
	_, ok := any((*A)(nil)).(*int)
	return ok
}

// Sync says which agent is at each position for the next tick, by ids that never change.
// Newcomers start at the top, survivors keep their state, and those gone are dropped without
// hooks. The first Sync names the agents that the batch already has, by position.
// From then on every tick needs a Sync before it. After an error nothing has changed.
func (b *Batch[W, A, S, P]) Sync(ids []uint64) error {
	if err := b.phase.err(); err != nil {
		return err
	}
	first := !b.identity.usesIDs()
	if first && b.unbound {
		return ErrUnbound
	}
	if first && len(ids) < len(b.states) {
		return fmt.Errorf("%w: the first Sync must name all %d agents, and has %d ids", ErrPopulation, len(b.states), len(ids))
	}
	plan, err := b.byID.Follow(ids)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrDuplicate, err)
	}
	if first {
		b.byValue = follow.Tracker[A]{}
		plan = &follow.Plan{Len: len(ids)}
		for i := len(b.states); i < len(ids); i++ {
			plan.Strays = append(plan.Strays, follow.Stray{From: follow.Newcomer, To: i})
		}
	}
	if plan != nil {
		b.rearrange(plan)
		if !b.indexed() {
			follow.Apply(plan, &b.agents, &b.spare.agents)
		}
	}
	b.identity = synced
	return nil
}

// rearrange moves states to where their agents now are.
func (b *Batch[W, A, S, P]) rearrange(plan *follow.Plan) {
	if l := b.program.Shape().layout(); len(l.values)+len(l.sockets) > 0 {
		for _, i := range plan.Gone {
			drop(b.at(i))
		}
	}
	follow.Apply(plan, &b.states, &b.spare.states)
	follow.Apply(plan, &b.controls, &b.spare.controls)
	b.recent.known = false
}

// admitCount checks the size of a tick of int agents, or takes it from the first.
func (b *Batch[W, A, S, P]) admitCount(n int) error {
	switch {
	case b.identity.usesIDs():
		return b.admitSynced(n)
	case b.identity == undecided && n >= 0:
		b.grow(n)
	case n != len(b.states):
		return fmt.Errorf("%w: it has %d and the tick has %d: call Spawn and Remove, or Sync", ErrPopulation, len(b.states), n)
	}
	return nil
}

// admitAgents brings the batch in line with a tick's slice of agents.
func (b *Batch[W, A, S, P]) admitAgents(agents []A) error {
	if b.identity.usesIDs() {
		err := b.admitSynced(len(agents))
		if err == nil {
			copy(b.agents, agents)
			b.unbound = false
		}
		return err
	}
	if b.unbound {
		return ErrUnbound
	}
	plan, err := b.byValue.Follow(agents)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrDuplicate, err)
	}
	if plan != nil {
		b.rearrange(plan)
	}
	b.identity, b.agents = byValue, b.byValue.Keys()
	return nil
}

func (b *Batch[W, A, S, P]) admitSynced(n int) error {
	switch {
	case b.identity == unsynced:
		return fmt.Errorf("%w: once Sync is used, call it before every tick", ErrPopulation)
	case n != len(b.states):
		return fmt.Errorf("%w: Sync had %d and the tick has %d", ErrPopulation, len(b.states), n)
	}
	b.identity = unsynced
	return nil
}

func (b *Batch[W, A, S, P]) grow(k int) {
	b.identity = byPosition
	b.states = append(b.states, make([]S, k)...)
	b.controls = append(b.controls, make([]byte, k)...)
}

// Spawn is the Spawn of an XBatch. It is for generated code.
func Spawn[W, S any, P Program[W, int, S]](b *Batch[W, int, S, P], k int) {
	b.phase.refuse("Spawn", "note the birth, and spawn after the tick")
	b.needPositions("Spawn")
	b.grow(k)
}

// Remove is the Remove of an XBatch. It is for generated code.
func Remove[W, S any, P Program[W, int, S]](b *Batch[W, int, S, P], w W, i int) {
	b.phase.refuse("Remove", "call Cancel, and after the tick remove the agents in Finished")
	b.needPositions("Remove")
	b.stop(w, i, cancelRequest)
	drop(b.at(i)) // a broken batch runs no hooks, but its work must still end
	last := len(b.states) - 1
	b.states[i], b.controls[i] = b.states[last], b.controls[last]
	b.states, b.controls = slices.Delete(b.states, last, last+1), b.controls[:last]
	b.recent.known = false
	if b.watcher != nil {
		b.watcher.Removed(i, last)
	}
}

func (b *Batch[W, A, S, P]) needPositions(call string) {
	if b.identity.usesIDs() {
		panic("bt: " + call + " was called on a batch that follows ids: change the ids given to Sync")
	}
}
