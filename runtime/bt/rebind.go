package bt

import (
	"errors"
	"fmt"

	"github.com/btgen/btgen/runtime/internal/follow"
)

// ErrUnbound is the error of a restored batch that needs its agents, and has not been given them.
var ErrUnbound = errors.New("bt: the batch was restored and does not know its agents yet: call Rebind")

// Rebind tells a restored batch which of these agents, in any order, each saved one now is. It
// goes by the ids of MarshalWithIDs or Sync, which id must give again. Saved agents that are not
// among them are dropped, and their ids returned. After an error nothing has changed.
//
// Until then a batch that follows values refuses to tick. One that follows ids needs Rebind
// only to run hooks or range over jobs before its next tick.
func (b *Batch[W, A, S, P]) Rebind(agents []A, id func(A) uint64) (gone []uint64, err error) {
	if err := b.awaitsAgents(len(b.byID.Keys()) > 0, "the snapshot has no ids: save with MarshalWithIDs, or call RebindInOrder"); err != nil || !b.unbound {
		return nil, err
	}
	byID := make(map[uint64]A, len(agents))
	for _, agent := range agents {
		key := id(agent)
		if _, taken := byID[key]; taken {
			return nil, fmt.Errorf("%w: id %d", ErrDuplicate, key)
		}
		byID[key] = agent
	}
	var kept []uint64
	var found []A
	for _, key := range b.byID.Keys() {
		if agent, ok := byID[key]; ok {
			kept, found = append(kept, key), append(found, agent)
		} else {
			gone = append(gone, key)
		}
	}
	if err := b.bind(found); err != nil {
		return nil, err
	}
	if plan, _ := b.byID.Follow(kept); plan != nil { // they are distinct, as they were before
		b.rearrange(plan)
	}
	if b.identity == byValue {
		b.byID = follow.Tracker[uint64]{}
	}
	return gone, nil
}

// RebindInOrder is Rebind for a snapshot without ids. The caller vouches that agents[i] is
// the one that Agent(i) was when the batch was saved: only their number can be checked.
func (b *Batch[W, A, S, P]) RebindInOrder(agents []A) error {
	if err := b.awaitsAgents(len(b.byID.Keys()) == 0, "the snapshot has ids, so call Rebind"); err != nil {
		return err
	}
	if len(agents) != len(b.states) {
		return fmt.Errorf("%w: the snapshot has %d and RebindInOrder has %d", ErrPopulation, len(b.states), len(agents))
	}
	if !b.unbound {
		return nil
	}
	return b.bind(agents)
}

// awaitsAgents lets an empty batch pass, so that callers need no special case for one.
func (b *Batch[W, A, S, P]) awaitsAgents(rightCall bool, otherwise string) error {
	switch {
	case b.phase != idle:
		return b.phase.err()
	case len(b.states) == 0:
		return nil
	case !b.unbound:
		return fmt.Errorf("%w: it already knows its agents", ErrPopulation)
	case !rightCall:
		return fmt.Errorf("%w: %s", ErrPopulation, otherwise)
	}
	return nil
}

// bind takes the agents by position. If the batch follows ids, it keeps the slice.
func (b *Batch[W, A, S, P]) bind(agents []A) error {
	if !b.identity.usesIDs() {
		if _, err := b.byValue.Follow(agents); err != nil {
			return fmt.Errorf("%w: %w", ErrDuplicate, err)
		}
		b.identity, agents = byValue, b.byValue.Keys()
	}
	b.agents, b.unbound = agents, false
	return nil
}

// needAgents guards the calls that hand agents to the user's code, and have no error to return.
func (b *Batch[W, A, S, P]) needAgents() {
	if b.unbound {
		panic(ErrUnbound)
	}
}
