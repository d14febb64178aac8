package follow

// Column has a value for each agent, by position.
type Column interface {
	Len() int
	// Resize adds zero values, or drops the last ones so that they can be collected.
	Resize(n int)
	Move(to, from, n int)
	Clear(from, n int)
	// SetAside keeps a copy of value i, and TakeBack makes value i the last copy that is still kept.
	SetAside(i int)
	TakeBack(i int)
	// Trim gives up all room that is not in use.
	Trim()
}

// Slice is a Column of values of a known type.
type Slice[T any] struct {
	Items []T
	aside []T
}

// Len is part of Column.
func (s *Slice[T]) Len() int { return len(s.Items) }

// Resize is part of Column.
func (s *Slice[T]) Resize(n int) { s.Items = Resized(s.Items, n) }

// Move is part of Column.
func (s *Slice[T]) Move(to, from, n int) { copy(s.Items[to:to+n], s.Items[from:]) }

// Clear is part of Column.
func (s *Slice[T]) Clear(from, n int) { clear(s.Items[from : from+n]) }

// SetAside is part of Column.
func (s *Slice[T]) SetAside(i int) { s.aside = append(s.aside, s.Items[i]) }

// TakeBack is part of Column.
func (s *Slice[T]) TakeBack(i int) {
	s.Items[i] = s.aside[len(s.aside)-1]
	s.aside = Resized(s.aside, len(s.aside)-1)
}

// Trim is part of Column.
func (s *Slice[T]) Trim() { *s = Slice[T]{Items: append([]T(nil), s.Items...)} }

// Assign makes the column a copy of items.
func (s *Slice[T]) Assign(items []T) {
	s.Resize(len(items))
	copy(s.Items, items)
}

// Resized returns items with zero values added, or without the last ones. Its spare room must be zero, and stays so.
func Resized[T any](items []T, n int) []T {
	if n <= cap(items) {
		clear(items[min(n, len(items)):])
		return items[:n]
	}
	larger := make([]T, n, max(n, cap(items)+cap(items)/4))
	copy(larger, items)
	return larger
}
