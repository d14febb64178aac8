package snapshot

import (
	"slices"

	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/internal/schema"
	"github.com/btgen/btgen/runtime/internal/state"
	"github.com/btgen/btgen/runtime/internal/wire"
)

// Reader reads agents' states. The caller reads what lies between them, and finds errors in the wire.Reader.
// Whatever it accepts is a state that ticks could have reached, as far as any tick can tell.
type Reader struct {
	wire.Reader
	// Changes says how the trees differ from those that were saved.
	Changes []string

	migrate bool
	root    *link
	plugged []pluggedTree
	source  *source // see Mover

	agent       Agent
	interrupted bool
	stuck       schema.Outline // a tree in which this agent cannot be resumed, or nil
	stuckAt     int
	nesting     int
	sockets     []int // the saved nodes, in the trees being read, in whose socket a tree runs
}

// Agent is what the reading of one state has found.
type Agent struct {
	Running   bool // its tree ran when it was saved
	Restarted bool // it cannot go on
	HooksDue  bool // it does not go on, and has hooks to run
	LostHooks []LostHook
	Clock     state.Time // in version 1
}

// target is a tree being read.
type target struct {
	*link
	state   state.Pointer // nil if what is read has nowhere to go
	resume  bool          // running nodes go on, and are not just ended
	sockets int           // its start in Reader.sockets
	taken   []uintptr     // the fields that ended nodes have been given
	owed    []owedHook
}

// State reads one agent's state into s, which is zero.
func (r *Reader) State(s state.Pointer, control state.Control) Agent {
	r.agent, r.stuck, r.interrupted = Agent{}, nil, control&state.Interrupted != 0
	start := r.Reader
	r.agent.Running = r.tree(r.root, s, !r.interrupted)
	switch {
	case r.stuck == nil || r.Err() != nil:
	case r.migrate:
		r.root.target.Clear(s)
		r.Reader, r.agent = start, Agent{Running: true, Restarted: true}
		r.tree(r.root, s, false)
	default:
		r.Fail(refuse("an agent rests at " + r.stuck.Where(r.stuckAt) + ", where it no longer can"))
	}
	return r.agent
}

// Check returns the error that reading states would give, unless that lies inside one of the
// user's values. It needs no memory for the states, and leaves the reader where it was.
func (r *Reader) Check(controls []state.Control) error {
	start := r.Reader
	defer func() { r.Reader = start }()
	for i := 0; i < len(controls) && r.Err() == nil; i++ {
		r.interrupted = controls[i]&state.Interrupted != 0
		r.tree(r.root, nil, true)
	}
	return r.Err()
}

// Restarts reports whether the tree that was saved starts again when it ends.
func (r *Reader) Restarts() bool { return r.root.saved[0].Has(schema.Restarts) }

func (r *Reader) tree(k *link, s state.Pointer, resume bool) (running bool) {
	t := target{link: k, state: s, resume: resume, sockets: len(r.sockets)}
	r.Enter()
	for _, at := range k.pieces.lasting {
		r.piece(&t, at, k.counterparts[at.node][at.piece], schema.None)
	}
	if r.interrupted {
		r.dueHooks(&t)
	} else {
		running = r.run(&t, 1)
	}
	r.dropBlindHooks(&t)
	r.Leave()
	if len(r.sockets) > t.sockets {
		r.Damaged("a tree runs in a socket that does not")
		r.sockets = r.sockets[:t.sockets]
	}
	return running
}

// run reads what runs within top, and reports whether anything does.
func (r *Reader) run(t *target, top int) bool {
	p := position(r.Below(2 * len(t.saved)))
	if p == 0 {
		return false
	}
	id, way := p.node(t.saved), schema.Rests
	if p.before() {
		way = schema.Awaited
	}
	if unstarted := p.before() && int(p/2) == top; !unstarted && (id < top || id > t.last[top]) || !t.saved[p/2].Has(way) {
		r.Damaged("an agent rests where none can")
		return false
	}
	r.rest(t, p, way)
	unset := t.inScope(p)
	if p.before() {
		unset = r.variables(t, int(p/2), unset)
	}
	for child := schema.None; id >= top; child, id = id, t.saved[id].Parent {
		if t.resume {
			r.goOn(t, id, child)
		} else {
			r.end(t, id, child)
		}
		if n := &t.saved[id]; n.Has(schema.SideBySide) || n.Keeps(shape.Socket) {
			r.inside(t, id, p)
		}
		unset = r.variables(t, id, unset)
	}
	if len(unset) > 0 {
		r.lose(t, int(p/2))
	}
	return true
}

// rest puts the agent at the counterpart of a position.
func (r *Reader) rest(t *target, p position, way schema.Traits) {
	if !t.resume || t.state == nil && r.stuck != nil {
		return
	}
	to := t.to(int(p / 2))
	if to == schema.None || !t.Resumes[p.node(t.saved)] || !t.target.outline[to].Has(way) {
		r.lose(t, int(p/2))
	}
	if t.state != nil {
		t.target.node(to).At.Set(t.state, t.target.rows[to]-int(p&1))
	}
}

// lose notes that the agent cannot be resumed at a node.
func (r *Reader) lose(t *target, id int) {
	if r.stuck == nil {
		r.stuck, r.stuckAt = t.saved, id
	}
	t.state = nil
}

// goOn reads the pieces of a running node into its counterpart. child is the one of its children that runs, or None.
func (r *Reader) goOn(t *target, id, child int) {
	for _, at := range t.pieces.running[id] {
		r.piece(t, at, t.counterparts[at.node][at.piece], child)
	}
	if to := t.to(id); t.state != nil && to != schema.None {
		for k := range t.target.node(to).Pieces {
			setDue(&t.target.node(to).Pieces[k], t.state)
		}
	}
}

// inside reads what runs within a running node that a position cannot point into.
func (r *Reader) inside(t *target, id int, p position) {
	if p != position(2*id) {
		r.Damaged("an agent rests where none can")
		return
	}
	if t.saved[id].Keeps(shape.Socket) && r.source == nil {
		if k := slices.Index(r.sockets[t.sockets:], id); k >= 0 {
			r.sockets = slices.Delete(r.sockets, t.sockets+k, t.sockets+k+1)
		} else {
			r.Damaged("a socket runs with no tree running in it")
		}
	}
	if !t.saved[id].Has(schema.SideBySide) {
		return
	}
	for _, child := range t.saved[id].Children {
		r.run(t, child)
	}
	if t.resume && t.state != nil {
		for _, child := range t.NewChildren(id) {
			t.target.node(child).At.Set(t.state, t.target.rows[child]-1) // its gap, from which it starts
		}
	}
}
