package bt

// scratch is the memory that batch leaves and node-by-node ticking need.
type scratch struct {
	population int
	buffers    [][]any // by use, a *[]T for each type
	lists      [][]int
	listsInUse int
}

// The uses of a buffer. Columns take the numbers after these.
const (
	gathered = iota
	results
	tasks
	oneAgent // a socket or a custom node may call a batch leaf for one agent while the above are in use
	oneResult
	oneTask
	columns
)

// buffer returns n elements that last until the next call with the same use and type.
func buffer[T any](r *Run, use, n int) []T {
	b := bufferOf[T](r, use)
	*b = sized(*b, n, r.population)
	return *b
}

func bufferOf[T any](r *Run, use int) *[]T {
	for use >= len(r.buffers) {
		r.buffers = append(r.buffers, nil)
	}
	for _, b := range r.buffers[use] {
		if b, ok := b.(*[]T); ok {
			return b
		}
	}
	b := new([]T)
	r.buffers[use] = append(r.buffers[use], b)
	return b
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
	out := buffer[T](r, results, n)
	clear(out)
	return out
}

// Tasks returns room for the tasks of one call of a batch leaf. It is for generated code.
func Tasks(r *Run, n int) []Task { return buffer[Task](r, tasks, n) }

// One returns the agents of a batch leaf called for one agent. It is for generated code.
func One[A any](r *Run, agent A) []A { return one(r, oneAgent, agent) }

// OneTask returns the tasks of a batch leaf called for one agent. It is for generated code.
func OneTask(r *Run, task Task) []Task { return one(r, oneTask, task) }

// OneOut returns the out slice of a batch leaf called for one agent. It is for generated code.
func OneOut[T any](r *Run) []T { return one(r, oneResult, *new(T)) }

func one[T any](r *Run, use int, value T) []T {
	b := bufferOf[T](r, use)
	*b = append((*b)[:0], value)
	return *b
}

// Column returns a value for each position, which holds a local variable while agents
// are ticked node by node. It is for generated code.
func Column[T any](r *Run, column int) []T { return buffer[T](r, columns+column, r.population) }

// List returns room for n positions, until Free.
func (r *Run) List(n int) []int {
	if r.listsInUse == len(r.lists) {
		r.lists = append(r.lists, nil)
	}
	list := &r.lists[r.listsInUse]
	r.listsInUse++
	*list = sized(*list, n, r.population)
	return *list
}

// Free gives back the last n results of List.
func (r *Run) Free(n int) { r.listsInUse -= n }

// Bit returns 1 for true, without a branch to mispredict. It is for generated code.
func Bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
