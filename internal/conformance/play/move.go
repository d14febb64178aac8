package play

import (
	"encoding"
	"errors"
	"fmt"

	"github.com/btgen/btgen/runtime/bt"
)

// Savable is a tree or a batch.
type Savable interface {
	encoding.BinaryMarshaler
	Restore(data []byte, options bt.RestoreOptions) (bt.Migration, error)
}

func (m Implementation[W]) restoreOptions() (options bt.RestoreOptions) {
	for _, behavior := range m.Plugs {
		options.Behaviors = append(options.Behaviors, behavior)
	}
	return options
}

// transfer saves src and restores it into dst.
func transfer(dst, src Savable, options bt.RestoreOptions) error {
	saved, err := src.MarshalBinary()
	if err != nil {
		return fmt.Errorf("saving: %w", err)
	}
	if _, err := dst.Restore(saved, options); err != nil {
		return fmt.Errorf("restoring: %w", err)
	}
	return nil
}

// RestoreInto replaces each tree with a fresh one of m that is restored from it.
func (s *Trees[W]) RestoreInto(m Implementation[W]) error {
	s.plugs = m.Plugs
	for i, old := range s.trees {
		s.trees[i] = m.NewTree()
		if err := transfer(s.trees[i], old, m.restoreOptions()); err != nil {
			return fmt.Errorf("agent %d: %w", i, err)
		}
	}
	return nil
}

// RestoreInto replaces the batch with a fresh one of m that is restored from it.
func (s *Population[W]) RestoreInto(m Implementation[W]) error {
	old := s.Batch
	s.Batch, s.plugs = m.NewBatch(), m.Plugs
	return transfer(s.Batch, old, m.restoreOptions())
}

// HandOver replaces the batch with a fresh one of m, to which each agent moves by way of a tree value.
func (s *Population[W]) HandOver(m Implementation[W]) error {
	old, options := s.Batch, m.restoreOptions()
	s.Batch, s.plugs = m.NewBatch(), m.Plugs
	s.Spawn(old.Len())
	for i := range old.Len() {
		tree := m.NewTree()
		if err := errors.Join(transfer(tree, member[W]{old, i}, options), transfer(member[W]{s.Batch, i}, tree, options)); err != nil {
			return fmt.Errorf("agent %d: %w", i, err)
		}
	}
	return nil
}

// member is one agent of a batch, as a Savable.
type member[W any] struct {
	batch    Batch[W]
	position int
}

func (a member[W]) MarshalBinary() ([]byte, error) { return a.batch.MarshalAgent(a.position) }

func (a member[W]) Restore(data []byte, options bt.RestoreOptions) (bt.Migration, error) {
	return a.batch.RestoreAgent(a.position, data, options)
}
