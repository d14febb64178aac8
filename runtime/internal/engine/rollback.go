package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/follow"
	"github.com/btgen/btgen/runtime/internal/state"
)

// CopyFrom makes the batch an independent copy of src, and keeps its own settings.
func (b *Batch) CopyFrom(src *Batch) error {
	switch err := cmp.Or(b.Ready(), src.readable()); {
	case err != nil || src == b:
		return err
	case b.program != src.program:
		return fmt.Errorf("%w: CopyFrom needs two batches of one tree", bt.ErrChanged)
	}
	if b.Layout.Flat && len(src.departed) == 0 {
		b.States.Resize(src.Len())
		b.States.Copy(0, &src.States, 0, src.Len())
		b.departed = nil
	} else if err := b.copyDeeply(src); err != nil {
		return err
	}
	defer b.findExplained(b.identities())
	b.Controls.Assign(src.Controls.Items)
	b.Index.Of.Assign(src.Index.Of.Items)
	b.Index.Words = follow.Resized(b.Index.Words, len(src.Index.Words))
	copy(b.Index.Words, src.Index.Words)
	b.Sleepers.Assign(&src.Sleepers)
	b.Clocks.Each.Assign(src.Clocks.Each.Items)
	b.Clocks.Latest, b.anyEnding = src.Clocks.Latest, src.anyEnding
	b.finished, b.unsure = append(b.finished[:0], src.finished...), src.unsure
	_ = b.followIDs(src.ids.Items, true) // the source has accepted them
	if b.identity != byValue || src.identity != byValue {
		b.Host.Forget()
		b.Host.Resize(0)
	}
	b.Host.CopyFrom(src.Host, src.identity == byValue)
	b.identity, b.Unbound = src.identity, src.Unbound
	if b.resized(); b.audit || src.audit {
		b.wakeAll()
	}
	return nil
}

func (b *Batch) copyDeeply(src *Batch) error {
	if err := b.copyStates(src, false); err != nil {
		return err
	}
	b.discardAll()
	b.arena.Reset(b.Exposed.Swap(false))
	b.States.Resize(src.Len())
	b.departed = slices.Clone(src.departed)
	err := b.copyStates(src, true)
	if err != nil { // only a type that cannot read its own bytes fails now, with half of the agents replaced
		b.States.Resize(0)
		b.States.Resize(b.Len())
		for i := range b.Controls.Items {
			b.Controls.Items[i] = broken(0, false)
		}
		b.departed = nil
		b.regroup()
	}
	return err
}

// copyStates copies those of src or, unless write is set, only looks for what cannot be copied.
func (b *Batch) copyStates(src *Batch, write bool) error {
	var dst state.Pointer
	for i := range src.Len() {
		if write {
			dst = b.States.At(i)
		}
		if err := b.Layout.Copy(dst, src.States.At(i), &b.arena); err != nil {
			return fmt.Errorf("%w: the agent at position %d: %w", bt.ErrUnsavable, i, err)
		}
	}
	for k, d := range src.departed {
		if write {
			dst = b.Layout.New()
			b.departed[k].state = dst
		}
		if err := b.Layout.Copy(dst, d.state, &b.arena); err != nil {
			return fmt.Errorf("%w: the agent that has left position %d: %w", bt.ErrUnsavable, d.position, err)
		}
	}
	return nil
}
