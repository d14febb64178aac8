package bt

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/btgen/btgen/runtime/internal/snapshot"
	"github.com/btgen/btgen/runtime/internal/value"
)

// SameBatch is a pointer to an XBatch of the same type.
type SameBatch[W any, A comparable, S any, P Program[W, A, S]] interface {
	core() *Batch[W, A, S, P]
}

func (b *Batch[W, A, S, P]) core() *Batch[W, A, S, P] { return b }

// isFlat reports whether assigning a state makes an independent copy.
func isFlat[S any]() bool { return value.For(reflect.TypeFor[S]()).Flat() }

// CopyFrom makes the batch an independent copy of source, with the same agents, and keeps its own
// settings. It is for rollback: once the batch has had room for as much, it allocates nothing
// but new slices and maps for tasks that have run since its last CopyFrom.
//
// It calls no hooks, but cancels the blocking work of the agents that it replaces.
// If source holds what cannot be copied, it returns ErrUnsavable and changes nothing.
func (b *Batch[W, A, S, P]) CopyFrom(source SameBatch[W, A, S, P]) error {
	src := source.core()
	switch {
	case b.phase == ticking:
		return ErrTicking
	case src.phase != idle || src == b:
		return src.phase.err()
	case b.program.Shape() != src.program.Shape():
		return fmt.Errorf("%w: CopyFrom needs two batches of one tree", ErrChanged)
	}
	if isFlat[S]() {
		b.abandon()
		b.states = append(b.states[:0], src.states...)
	} else if err := b.copyDeeply(src); err != nil {
		return err
	}
	b.controls = append(b.controls[:0], src.controls...)
	b.copyAgents(src)
	return nil
}

func (b *Batch[W, A, S, P]) copyDeeply(src *Batch[W, A, S, P]) error {
	copier := snapshot.Copier{Host: host[W, A]{}, Arena: &b.arena}
	uncopyable := func(i int, err error) error {
		return fmt.Errorf("%w: the agent at position %d: %w", ErrUnsavable, i, err)
	}
	for i := range src.states {
		if err := copier.Copy(nil, src.at(i)); err != nil {
			return uncopyable(i, err)
		}
	}
	b.abandon()
	b.arena.Reset(b.exposed.Swap(false))
	n := len(src.states)
	b.states = slices.Grow(b.states[:0], n)[:n]
	for i := range src.states {
		if err := copier.Copy(b.at(i), src.at(i)); err != nil {
			// Only a type that cannot read its own bytes gets here, with half of the agents replaced.
			b.states, b.controls, b.phase = nil, nil, broken
			return uncopyable(i, err)
		}
	}
	return nil
}

func (b *Batch[W, A, S, P]) copyAgents(src *Batch[W, A, S, P]) {
	if b.identity == byValue {
		b.agents = nil // they are the tracker's
	}
	// Neither can fail: the source's trackers have accepted these keys.
	_, _ = b.byValue.Follow(src.byValue.Keys())
	_, _ = b.byID.Follow(src.byID.Keys())
	if src.identity == byValue {
		b.agents = b.byValue.Keys()
	} else {
		b.agents = append(b.agents[:0], src.agents...)
	}
	b.identity, b.unbound = src.identity, src.unbound
}
