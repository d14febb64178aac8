package snapshot

import (
	"slices"
	"time"

	"github.com/btgen/btgen/runtime/internal/schema"
	"github.com/btgen/btgen/runtime/internal/wire"
)

// Reader reads agents' states. The caller reads what lies between them, and finds errors in the wire.Reader.
// Whatever it accepts is a state that ticks could have reached, as far as any tick can tell.
type Reader struct {
	wire.Reader
	// Changes says how the trees differ from those that were saved.
	Changes []string

	options Options
	root    *link
	plugged []pluggedTree

	lost    schema.Outline // a tree in which this agent cannot be resumed, or nil
	lostAt  int
	nesting int
	busy    int    // sockets whose trees run, less those seen to run themselves
	sockets []bool // for each tree being read, and each of its lasting nodes, whether a tree runs in it
}

// target is a tree being read. What has nowhere to go is read all the same, with a nil state.
type target struct {
	*link
	lasts, runs State // where the state goes that lasts, and that of running nodes
	sockets     int   // its start in Reader.sockets
}

// State reads one agent's state into s, which is zero, and reports whether its tree runs.
// If the agent cannot be resumed in a migration, it calls reset to make s zero again, and
// restores only what lasts between runs.
func (r *Reader) State(s State, reset func()) (running, restarted bool) {
	r.lost = nil
	if !r.options.Migrate {
		if running = r.tree(r.root, s, s); r.lost != nil {
			r.Fail(refuse("an agent rests at " + r.lost.Where(r.lostAt) + ", where it no longer can"))
		}
		return running, false
	}
	start := r.Reader
	if running = r.tree(r.root, s, s); r.lost == nil || r.Err() != nil {
		return running, false
	}
	reset()
	r.Reader = start
	return r.tree(r.root, s, nil), true
}

// Rehearse returns the error that reading n states to the end would give, unless that lies inside
// one of the user's structs. It needs no memory for the states, and leaves the reader where it was.
func (r *Reader) Rehearse(n int) error {
	start := r.Reader
	defer func() { r.Reader = start }()
	for ; n > 0 && r.Err() == nil; n-- {
		r.tree(r.root, nil, nil)
	}
	return r.Close()
}

// Restarts reports whether the tree that was saved starts again when it ends.
func (r *Reader) Restarts() bool { return r.root.saved[0].Has(schema.Restarts) }

func (r *Reader) tree(k *link, lasts, runs State) (running bool) {
	t := target{k, lasts, runs, len(r.sockets)}
	r.Enter()
	if k.saved[0].Has(schema.Clock) {
		clock := r.Time()
		if lasts != nil && k.layout.Outline[0].Has(schema.Clock) {
			setTime(lasts, k.layout.Nodes[0].Clock, clock)
		}
	}
	if k.saved[0].Has(schema.Plugs) {
		r.plugs(&t)
	}
	busy := r.busy
	for index, id := range k.lasting {
		if k.saved[id].Has(schema.Cooldown) {
			if ready := r.Time(); lasts != nil && k.cooldowns[index] != schema.None {
				setTime(lasts, k.cooldowns[index], ready)
			}
		}
		occupied := k.saved[id].Has(schema.Socket) && r.socket(&t, id)
		r.sockets = append(r.sockets, occupied)
	}
	running = r.run(&t, 1)
	r.Leave()
	if r.busy != busy {
		r.Damaged("a tree runs in a socket that does not")
	}
	r.sockets = r.sockets[:t.sockets]
	return running
}

func setTime(s State, slot int, t time.Duration) { s.Slot(slot).(moment).Set(t) }

// behavior reads a reference to a plugged tree, which may be to none.
func (r *Reader) behavior() pluggedTree {
	if n := r.Below(len(r.plugged) + 1); n > 0 {
		return r.plugged[n-1]
	}
	return pluggedTree{}
}

func (r *Reader) plugs(t *target) {
	for k := range r.Map(2) {
		key, tree := r.Text(), r.behavior()
		if tree.behavior == nil {
			r.Damaged("a plug is empty")
			return
		}
		if t.lasts != nil && t.layout.Outline[0].Has(schema.Plugs) {
			r.options.Host.SetPlug(t.lasts.Slot(t.layout.Nodes[0].Plugs), k, key, tree.behavior)
		}
	}
}

// socket reads what a socket holds, and reports whether that runs.
func (r *Reader) socket(t *target, id int) bool {
	tree := r.behavior()
	if tree.behavior == nil {
		return false
	}
	if r.nesting == r.options.MaxNesting {
		r.Damaged("trees are plugged into each other too deeply")
		return false
	}
	var lasts, runs State
	if to := t.To[id]; t.lasts != nil && to != schema.None && t.layout.Outline[to].Has(schema.Socket) {
		lasts = r.options.Host.Load(t.lasts.Slot(t.layout.Nodes[to].Socket), tree.behavior)
	}
	if t.runs != nil {
		runs = lasts
	}
	r.nesting++
	running := r.tree(tree.link, lasts, runs)
	r.nesting--
	if running {
		r.busy++
	}
	return running
}

// run reads what runs within top, and reports whether anything does.
func (r *Reader) run(t *target, top int) bool {
	p := Position(r.Below(2 * len(t.saved)))
	if p == 0 {
		return false
	}
	id, way := p.node(t.saved), schema.Rests
	if p&1 == 1 {
		way = schema.Awaited
	}
	if id < top || id > t.last[top] || !t.saved[p/2].Has(way) {
		r.Damaged("an agent rests where none can")
		return false
	}
	r.rest(t, p, way)
	for child := schema.None; id >= top; child, id = id, t.saved[id].Parent {
		n := &t.saved[id]
		if n.Has(schema.Remembers) {
			r.variables(t, id, child)
		}
		if n.Has(schema.Socket | schema.SideBySide) {
			r.inside(t, id, p)
		}
	}
	return true
}

// rest puts the agent at the counterpart of a position.
func (r *Reader) rest(t *target, p Position, way schema.Traits) {
	to := t.To[p/2]
	if !t.Resumes[p.node(t.saved)] || to == schema.None || !t.layout.Outline[to].Has(way) {
		r.lose(t, int(p/2))
	}
	if t.runs == nil {
		return
	}
	at := &t.layout.Nodes[to]
	place := at.Place
	if way == schema.Awaited {
		place = at.Gap
	}
	setNumber(t.runs.Slot(at.At), int64(place))
}

// lose notes that the agent cannot be resumed at a node.
func (r *Reader) lose(t *target, id int) {
	if r.lost == nil {
		r.lost, r.lostAt = t.saved, id
	}
	t.runs = nil
}

// inside reads what runs within a running node that a position cannot point into.
func (r *Reader) inside(t *target, id int, p Position) {
	if p != At(id) {
		r.Damaged("an agent rests where none can")
		return
	}
	if t.saved[id].Has(schema.Socket) {
		if index, _ := slices.BinarySearch(t.lasting, id); !r.sockets[t.sockets+index] {
			r.Damaged("a socket runs with no tree running in it")
		}
		r.busy--
	}
	if t.saved[id].Has(schema.SideBySide) {
		for _, child := range t.saved[id].Children {
			r.run(t, child)
		}
	}
}
