package engine

import (
	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/state"
)

// Run is what the nodes of one tick on one goroutine share. Its zero value serves a generated tree without sockets.
type Run struct {
	tally  *tally
	errors *errorLog
	// One is room for the arguments of a batch leaf that is called for one agent.
	One state.Pointer
	// Alone is -1 while the agent may wait for a batch leaf. Code in which it must not adds one meanwhile.
	Alone int32
	// Counting is bt.Running while there is a tally, and otherwise zero.
	Counting bt.Status
	// WindingDown says that the innermost tree is plugged into a socket that is asked to stop.
	WindingDown bool
	// Audit says that remembered answers are checked. While one is, muted drops errors.
	Audit, muted     bool
	strict, stopping bool   // see strict.go
	soonest          uint64 // see Before
	*Scratch
}

// Scratch is the part of a Run that only a batch, a tree with sockets or an interpreted tree needs.
type Scratch struct {
	Position int // of the agent being ticked
	entry    int // after the batch leaf that it waits for
	nesting
	listener
	top       *Program // the strict tree that is being ticked
	stoppedAt int
	raises    []sent
	unsure    []uint64 // in a batch that can sleep, its state.Sleepers.Unsure

	// The interpreter keeps a frame here for each tree that it is in, and notes the node whose leaf it calls.
	Frames      []any
	Frame, Node int
	Steps       int
}

// nesting follows a tick down through sockets.
type nesting struct {
	Plugged *Program     // the innermost tree, or nil at the top
	host    *state.Plugs // the agent's own, while a plugged tree runs
	depth   int
	running int  // how many trees inside the outermost socket have returned Running
	tooDeep bool // fails every socket until the tick is back at the top, however widely they branch
}

// Borrow returns a Run for one agent. Give it back with Return.
func (p *Program) Borrow() *Run {
	if r, ok := p.runs.Get().(*Run); ok {
		return r
	}
	return &Run{One: p.types.NewOne(), Scratch: new(Scratch)}
}

// Return gives a borrowed Run back. One that a panic leaves behind is simply collected.
func (p *Program) Return(r *Run) {
	if r.errors, r.Audit = nil, false; r.tally != nil {
		r.stopListening()
	}
	p.runs.Put(r)
}

// Gathers reports whether the agent is to wait for a batch leaf, and not call it by itself.
func (r *Run) Gathers() bool { return r.Alone < 0 }

// Wait notes that the agent waits for the batch leaf before an entry, and returns the status that says so.
func (r *Run) Wait(entry int) bt.Status {
	r.entry = entry
	return shape.Waiting
}

// Count notes what a node returned, and returns it too.
func (r *Run) Count(node int, status bt.Status) bt.Status {
	if r.tally != nil {
		r.count(node, node, status)
	}
	return status
}

// CountUp is Count for a node and those above it, up to top.
func (r *Run) CountUp(node, top int, status bt.Status) bt.Status {
	if r.tally != nil {
		r.count(node, top, status)
	}
	return status
}

// Plugs returns what is plugged into the agent, given the plugs in the state of the tree that asks.
func (r *Run) Plugs(own *state.Plugs) state.Plugs {
	if r.host != nil {
		return *r.host
	}
	return *own
}

// Outer is what EnterSocket sets aside.
type Outer struct {
	plugged     *Program
	tally       *tally
	windingDown bool
}

// EnterSocket goes into a plugged tree. own is the plugs of the tree that has the socket, and may be nil for a cancel.
func (r *Run) EnterSocket(node int, inner *Program, own *state.Plugs) Outer {
	outer := Outer{r.Plugged, r.tally, r.WindingDown}
	if r.depth == 0 {
		r.host = own
	}
	if r.tally != nil && node != 0 {
		r.countInside(node, inner)
	}
	r.Plugged, r.WindingDown = inner, false
	r.depth++
	r.Alone++
	return outer
}

// LeaveSocket comes back from a plugged tree that has returned a status.
func (r *Run) LeaveSocket(outer Outer, status bt.Status) {
	r.Plugged, r.tally, r.WindingDown = outer.plugged, outer.tally, outer.windingDown
	r.Alone--
	if r.depth--; r.depth == 0 {
		r.host, r.running, r.tooDeep = nil, 0, false
	} else if status == bt.Running {
		r.running++
	}
}

// MayNest reports whether a further plugged tree may be ticked.
func (r *Run) MayNest() bool {
	return r.depth < state.MaxSocketDepth && r.running < state.MaxSocketTrees && !r.tooDeep
}

// TooDeep notes that one may not, and reports whether that is new.
func (r *Run) TooDeep() (first bool) {
	first, r.tooDeep = !r.tooDeep, true
	return first
}
