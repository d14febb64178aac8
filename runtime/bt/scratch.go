package bt

// scratch is the memory that batch leaves need.
type scratch struct {
	population int
	records    []any // a pointer for each type
}

// Scratch returns the Run's own value of a type, which lasts from tick to tick. It is for generated code.
func Scratch[T any](r *Run) *T {
	for _, record := range r.records {
		if record, ok := record.(*T); ok {
			return record
		}
	}
	record := new(T)
	r.records = append(r.records, record)
	return record
}

// The uses of a buffer, which must not share one.
type (
	gathered[T any] struct{ buffer []T }
	results[T any]  struct{ buffer []T }
	tasks           struct{ buffer []Task }
)

// resize gives a buffer n elements. Once it must grow, it makes room for the whole population.
func resize[T any](r *Run, buffer *[]T, n int) []T {
	*buffer = sized(*buffer, n, r.population)
	return *buffer
}

// sized returns n elements of b, or of a new slice with room for most, and more to grow.
func sized[T any](b []T, n, most int) []T {
	if n <= cap(b) {
		return b[:n]
	}
	return make([]T, n, max(n, most, cap(b)+cap(b)/4))
}

// Out returns a cleared out slice for one call of a batch leaf. It is for generated code.
func Out[T any](r *Run, n int) []T {
	out := resize(r, &Scratch[results[T]](r).buffer, n)
	clear(out)
	return out
}

// Tasks returns room for the tasks of one call of a batch leaf. It is for generated code.
func Tasks(r *Run, n int) []Task { return resize(r, &Scratch[tasks](r).buffer, n) }

// Column gives a column an element for each position. It is for generated code.
func Column[T any](r *Run, column *[]T) { resize(r, column, r.population) }

// One is an argument of a batch leaf that is called for one agent. It is for generated code,
// which keeps it off the stack: from there a leaf that passes it on would make it an allocation.
type One[T any] [1]T

// Of returns a slice of just value.
func (o *One[T]) Of(value T) []T {
	o[0] = value
	return o[:]
}

// Cleared returns a slice of one zero value.
func (o *One[T]) Cleared() []T { return o.Of(*new(T)) }

// OneOut returns the out slice of a batch leaf called for one agent. It is for package dyn.
func OneOut[T any](r *Run) []T { return Scratch[One[T]](r).Cleared() }

// Bit returns 1 for true, without a branch to mispredict. It is for generated code.
func Bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
