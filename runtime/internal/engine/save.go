package engine

import (
	"fmt"
	"slices"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/follow"
	"github.com/btgen/btgen/runtime/internal/snapshot"
	"github.com/btgen/btgen/runtime/internal/state"
	"github.com/btgen/btgen/runtime/internal/wire"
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

// begin writes all of a snapshot that comes before the agents' states. clocks has a time for each, one for all, or none.
func (p *Program) begin(dst []byte, who roster, ids []uint64, controls []state.Control, clocks []state.Time) *snapshot.Writer {
	w := snapshot.NewWriter(dst, p.Described())
	w.Bytes = wire.AppendArray(wire.AppendUint(w.Bytes, uint64(who)), len(ids))
	for _, id := range ids {
		w.Bytes = wire.AppendUint(w.Bytes, id)
	}
	w.Bytes = wire.AppendArray(wire.AppendBytes(w.Bytes, controls), len(clocks))
	for k := range clocks {
		w.Bytes = wire.AppendTime(w.Bytes, clocks[k].Get())
	}
	w.Bytes = wire.AppendArray(w.Bytes, len(controls))
	return w
}

// finish writes all that comes after the states. After an error it returns dst.
func finish(dst []byte, w *snapshot.Writer, departed []departure) ([]byte, error) {
	w.Bytes = wire.AppendArray(w.Bytes, len(departed))
	for _, d := range departed {
		w.Bytes = wire.AppendUint(wire.AppendUint(wire.AppendArray(w.Bytes, 3), uint64(d.position)), uint64(d.control))
		if err := w.State(d.state, d.control); err != nil {
			return dst, fmt.Errorf("%w: the agent that has left position %d: %w", bt.ErrUnsavable, d.position, err)
		}
	}
	data, err := w.Close()
	if err != nil {
		return dst, fmt.Errorf("%w: %w", bt.ErrUnsavable, err)
	}
	return data, nil
}

// appendAgent leaves the clock out unless it matters, so that equal states give equal bytes in a tree and in a batch.
func (p *Program) appendAgent(dst []byte, s state.Pointer, control state.Control, clock state.Time) ([]byte, error) {
	var clocks []state.Time
	if p.layout.HoldsTime(s) {
		clocks = append(clocks, clock)
	}
	w := p.begin(dst, oneAgent, nil, []state.Control{control}, clocks)
	if err := w.State(s, control); err != nil {
		return dst, fmt.Errorf("%w: %w", bt.ErrUnsavable, err)
	}
	return finish(dst, w, nil)
}

// MarshalAgent returns a snapshot of the agent at position i.
func (b *Batch) MarshalAgent(i int) ([]byte, error) {
	if err := b.readable(); err != nil {
		return nil, err
	}
	b.Check(i)
	b.catchUp(i)
	return b.program.appendAgent(nil, b.state(i), b.Control(i), *b.Clocks.Of(i))
}

// Append appends a snapshot of the whole batch.
func (b *Batch) Append(dst []byte) ([]byte, error) { return b.appendAll(dst, b.roster(), b.ids.Items) }

// MarshalWithIDs returns a snapshot of a batch that follows values, with the id that id gives for each position.
func (b *Batch) MarshalWithIDs(id func(i int) uint64) ([]byte, error) {
	switch {
	case b.program != nil && !b.FollowsValues():
		return nil, fmt.Errorf("%w: it does not follow its agents by value, so call MarshalBinary", bt.ErrPopulation)
	case b.Unbound:
		return nil, bt.ErrUnbound
	}
	ids := make([]uint64, b.Len())
	for i := range ids {
		ids[i] = id(i)
	}
	if _, err := new(follow.Tracker[uint64]).Follow(nil, ids); err != nil {
		return nil, fmt.Errorf("%w: the same id is %w", bt.ErrDuplicate, err)
	}
	return b.appendAll(nil, labeled, ids)
}

func (b *Batch) roster() roster {
	switch {
	case b.identity == synced:
		return syncedIDs
	case b.identity == unsynced:
		return unsyncedIDs
	case b.identity == byPosition:
		return numbered
	case b.Len() == 0:
		return nobody
	case b.ids.Len() > 0: // it waits for Rebind
		return labeled
	}
	return anonymous
}

// usualRecord is room enough for most agents, so that the snapshot seldom has to grow.
const usualRecord = 10

func (b *Batch) appendAll(dst []byte, who roster, ids []uint64) ([]byte, error) {
	if err := b.readable(); err != nil {
		return dst, err
	}
	b.catchUpAll()
	clocks := b.Clocks.Each.Items
	if !b.Layout.UsesTime || b.Len() == 0 {
		clocks = nil
	} else if len(clocks) == 0 {
		clocks = []state.Time{b.Clocks.Latest}
	}
	w := b.program.begin(slices.Grow(dst, usualRecord*b.Len()), who, ids, b.Controls.Items, clocks)
	for i, control := range b.Controls.Items {
		if err := w.State(b.States.At(i), control); err != nil {
			return dst, fmt.Errorf("%w: the agent at position %d: %w", bt.ErrUnsavable, i, err)
		}
	}
	return finish(dst, w, b.departed)
}
