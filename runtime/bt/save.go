package bt

import (
	"fmt"
	"slices"

	"github.com/btgen/btgen/runtime/internal/follow"
	"github.com/btgen/btgen/runtime/internal/snapshot"
	"github.com/btgen/btgen/runtime/internal/wire"
)

// The causes of errors in saving and restoring. Test for them with [errors.Is].
var (
	ErrUnsavable  = snapshot.ErrUnsavable  // a running task holds what cannot be saved
	ErrDamaged    = wire.ErrDamaged        // the bytes are cut short, changed, or no snapshot
	ErrVersion    = wire.ErrVersion        // a later release wrote them
	ErrChanged    = snapshot.ErrChanged    // they are of a tree with another shape
	ErrNoBehavior = snapshot.ErrNoBehavior // they name a plugged tree that the restore was not given
)

// roster says whom a snapshot holds, and how they are told apart. Its values are part of the format.
type roster int

const (
	oneAgent     roster = iota
	nobody              // a batch that has not met any agents
	numbered            // int agents
	anonymous           // agents followed by value
	labeled             // the same, saved with ids
	syncedIDs           // agents followed by id, between a Sync and its tick
	unsyncedIDs         // the same, at any other time
	rosterValues        // how many there are
)

// allows reports whether a snapshot with this roster can have so many agents and ids.
func (r roster) allows(agents, ids int) bool {
	switch r {
	case oneAgent:
		return agents == 1 && ids == 0
	case nobody:
		return agents == 0 && ids == 0
	case numbered, anonymous:
		return ids == 0
	}
	return ids == agents
}

// MarshalBinary returns a snapshot of the tree, which a tree value or one agent of a batch can be restored from.
func (t *Tree[W, A, S, P]) MarshalBinary() ([]byte, error) { return t.AppendBinary(nil) }

// AppendBinary appends what MarshalBinary returns.
func (t *Tree[W, A, S, P]) AppendBinary(dst []byte) ([]byte, error) {
	if err := t.gate.phase.err(); err != nil {
		return dst, err
	}
	return appendAgent[W, A](dst, &t.held, t.gate.control)
}

// MarshalAgent returns a snapshot of the agent at position i, the same as that of a tree value in its state.
func (b *Batch[W, A, S, P]) MarshalAgent(i int) ([]byte, error) {
	if err := b.phase.err(); err != nil {
		return nil, err
	}
	return appendAgent[W, A](nil, &cursor[W, A, S, P]{b.program, &b.states[i]}, b.controls[i])
}

// beginSnapshot writes all that comes before the agents' states.
func beginSnapshot[W, A any](dst []byte, s slots, who roster, ids []uint64, controls []byte) *snapshot.Writer {
	w := snapshot.NewWriter(dst, host[W, A]{}, s.Layout())
	w.Bytes = wire.AppendArray(wire.AppendUint(w.Bytes, uint64(who)), len(ids))
	for _, id := range ids {
		w.Bytes = wire.AppendUint(w.Bytes, id)
	}
	w.Bytes = wire.AppendArray(wire.AppendBytes(w.Bytes, controls), len(controls))
	return w
}

func appendAgent[W, A any](dst []byte, s slots, control byte) ([]byte, error) {
	w := beginSnapshot[W, A](dst, s, oneAgent, nil, []byte{control})
	if err := w.State(s); err != nil {
		return dst, fmt.Errorf("%w: %w", ErrUnsavable, err)
	}
	return w.Close(), nil
}

// MarshalBinary returns a snapshot of the whole batch. It holds the ids given to Sync, but never
// the agents themselves: a batch that follows pointers or handles is better saved by MarshalWithIDs.
func (b *Batch[W, A, S, P]) MarshalBinary() ([]byte, error) { return b.AppendBinary(nil) }

// AppendBinary appends what MarshalBinary returns.
func (b *Batch[W, A, S, P]) AppendBinary(dst []byte) ([]byte, error) {
	return b.appendAll(dst, b.roster(), b.byID.Keys())
}

// MarshalWithIDs is MarshalBinary for a batch that follows a slice of agents by value. It saves an id
// for each, by which Rebind finds it again. id must give each agent its own, which outlasts the process.
func (b *Batch[W, A, S, P]) MarshalWithIDs(id func(A) uint64) ([]byte, error) {
	switch {
	case b.indexed() || b.identity.usesIDs():
		return nil, fmt.Errorf("%w: it does not follow its agents by value, so call MarshalBinary", ErrPopulation)
	case b.unbound:
		return nil, ErrUnbound
	}
	ids := make([]uint64, len(b.agents))
	for i, agent := range b.agents {
		ids[i] = id(agent)
	}
	if _, err := new(follow.Tracker[uint64]).Follow(ids); err != nil {
		return nil, fmt.Errorf("%w: the same id is %w", ErrDuplicate, err)
	}
	return b.appendAll(nil, labeled, ids)
}

func (b *Batch[W, A, S, P]) roster() roster {
	switch {
	case b.identity == synced:
		return syncedIDs
	case b.identity == unsynced:
		return unsyncedIDs
	case b.identity == byPosition:
		return numbered
	case len(b.states) == 0:
		return nobody
	case len(b.byID.Keys()) > 0: // it waits for Rebind
		return labeled
	}
	return anonymous
}

// usualRecord is room enough for most agents, so that the snapshot seldom has to grow.
const usualRecord = 10

func (b *Batch[W, A, S, P]) appendAll(dst []byte, who roster, ids []uint64) ([]byte, error) {
	if err := b.phase.err(); err != nil {
		return dst, err
	}
	agent := &cursor[W, A, S, P]{program: b.program}
	w := beginSnapshot[W, A](slices.Grow(dst, usualRecord*len(b.states)), agent, who, ids, b.controls)
	for i := range b.states {
		agent.state = &b.states[i]
		if err := w.State(agent); err != nil {
			return dst, fmt.Errorf("%w: the agent at position %d: %w", ErrUnsavable, i, err)
		}
	}
	return w.Close(), nil
}
