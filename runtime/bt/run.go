package bt

// Run is what the nodes of one tick on one goroutine share. It is for generated code.
type Run struct {
	// Position is that of the agent being ticked. It need only be set while Counting.
	Position int

	shape  *Shape
	errors *errorLog
	tally  *tally
	*room

	heard       string // see Shortcut
	heardStatus Status
}

// room is the part of a Run that outlives a tick, so that ticks do not allocate.
type room struct {
	scratch
	nesting
}

// NewRun returns a Run for a tree that needs no scratch space and has no sockets.
func NewRun(shape *Shape) Run { return Run{shape: shape} }

// Borrow returns a Run for any tree. Give it back with Return.
func Borrow(shape *Shape) *Run {
	if r, ok := shape.runs.Get().(*Run); ok {
		return r
	}
	return &Run{shape: shape, room: new(room)}
}

// Return gives a borrowed Run back.
func (r *Run) Return() {
	r.errors = nil
	r.shape.runs.Put(r)
}

// Counting reports whether Count has any effect.
func (r *Run) Counting() bool { return r.tally != nil }

// Count notes what a node returned.
func (r *Run) Count(node int, status Status) {
	if r.tally != nil {
		r.tally.add(node, r.Position, status)
	}
}

// CountFor is Count for the agent at a position.
func (r *Run) CountFor(position, node int, status Status) {
	r.Position = position
	r.Count(node, status)
}
