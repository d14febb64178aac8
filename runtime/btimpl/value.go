package btimpl

import (
	"reflect"

	"github.com/btgen/btgen/runtime/internal/value"
)

// Clear sets a variable to its zero value.
func Clear[T any](v *T) {
	var zero T
	*v = zero
}

// Fill copies elements into the room that a list has.
func Fill[T any](list *[]T, elements []T) { *list = append((*list)[:0], elements...) }

// Empty lets go of a list's elements, and keeps its room.
func Empty[T any](list *[]T) {
	clear(*list)
	*list = (*list)[:0]
}

// SameFloat is ==, but with a NaN equal to a NaN.
func SameFloat[F ~float32 | ~float64](a, b F) bool { return a == b || hasNaN(a) && hasNaN(b) }

// SameValue is SameFloat for a type with floats inside that generated code cannot name.
func SameValue[T comparable](a, b T) bool {
	return a == b || hasNaN(a) && hasNaN(b) && value.Same(reflect.ValueOf(a), reflect.ValueOf(b))
}

func hasNaN[T comparable](v T) bool {
	again := v
	return v != again
}

// CopyKept copies the kept fields of a struct, when generated code cannot name them all.
func CopyKept[T any](to, from *T, forParent bool) {
	value.CopyKept(reflect.ValueOf(to).Elem(), reflect.ValueOf(from).Elem(), forParent)
}

// column is the room for one argument of a batch leaf that takes a value for each agent.
type column[T any] struct {
	position int
	values   []T
	used     int // since the last release
}

type anyColumn interface{ release() }

// release lets go of the values, and of room that is far more than was needed.
func (c *column[T]) release() {
	if clear(c.values[:c.used]); c.used > 0 && c.used < len(c.values)/16 {
		c.values = nil
	}
	c.used = 0
}

// Each returns room for n agents' values of the argument at a position of a batch leaf.
func Each[T any](r *Run, position, n int) []T {
	c := columnOf[T]((*oneResults)(r.One), position)
	if c.used = max(c.used, n); len(c.values) < n {
		c.values = make([]T, n+n/8)
	}
	return c.values[:n:n]
}

func columnOf[T any](one *oneResults, position int) *column[T] {
	if one.columns == nil {
		one.columns = new([]anyColumn)
	}
	for _, known := range *one.columns {
		if c, ok := known.(*column[T]); ok && c.position == position {
			return c
		}
	}
	c := &column[T]{position: position}
	*one.columns = append(*one.columns, c)
	return c
}

// OneOf is Each for one agent, with its value in place.
func OneOf[T any](r *Run, position int, v T) []T {
	values := Each[T](r, position, 1)
	values[0] = v
	return values
}
