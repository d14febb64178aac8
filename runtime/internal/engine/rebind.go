package engine

import (
	"fmt"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/follow"
)

// AwaitsAgents reports whether a restored batch is to be given its agents, by id or in order.
// It lets an empty batch pass, so that callers need no special case for one.
func (b *Batch) AwaitsAgents(byID bool) (bool, error) {
	switch err := b.Ready(); {
	case err != nil || b.Len() == 0:
		return false, err
	case !b.Unbound:
		return false, fmt.Errorf("%w: it already knows its agents", bt.ErrPopulation)
	case byID && b.ids.Len() == 0:
		return false, fmt.Errorf("%w: the snapshot has no ids: save with MarshalWithIDs, or call RebindInOrder", bt.ErrPopulation)
	case !byID && b.ids.Len() > 0:
		return false, fmt.Errorf("%w: the snapshot has ids, so call Rebind", bt.ErrPopulation)
	}
	return true, nil
}

// AwaitsInOrder is AwaitsAgents for n agents without ids.
func (b *Batch) AwaitsInOrder(n int) (bool, error) {
	awaits, err := b.AwaitsAgents(false)
	if err == nil && n != b.Len() {
		return false, fmt.Errorf("%w: the snapshot has %d and RebindInOrder has %d", bt.ErrPopulation, b.Len(), n)
	}
	return awaits, err
}

// IDs returns each agent's id, if it has one.
func (b *Batch) IDs() []uint64 { return b.ids.Items }

// FollowsValues reports whether the batch tells its agents apart by their values.
func (b *Batch) FollowsValues() bool {
	return b.program != nil && !b.Host.Indexed() && !b.identity.usesIDs()
}

// Keep drops the saved agents whose ids are not among these, which are in their order.
func (b *Batch) Keep(ids []uint64) {
	_ = b.followIDs(ids, false) // they are distinct, as they were before
}

// Bound notes that the host has been given the agents.
func (b *Batch) Bound() {
	if b.FollowsValues() {
		b.identity, b.ids, b.byID = byValue, follow.Slice[uint64]{}, new(follow.Tracker[uint64])
	}
	b.Unbound = false
	b.resized()
}
