package bt

import "time"

// Tree is the state of one agent's tree. A generated XTree embeds it, and adds Tick, Cancel
// and Restart. The zero value is ready to use, and may be moved between ticks.
type Tree[W, A, S any, P Program[W, A, S]] struct {
	held held[W, A, S, P]
	gate Gate
}

// Single is any XTree.
type Single interface {
	// active returns the state, unless the tree is paused or broken.
	active() slots
	scene() Scene
}

func (t *Tree[W, A, S, P]) active() slots {
	if t.gate.control&paused != 0 || t.gate.phase == broken {
		return nil
	}
	return &t.held
}

// Outcome returns how the tree ended, or zero while it has not.
func (t *Tree[W, A, S, P]) Outcome() Outcome { return Outcome(t.gate.control & outcomeBits) }

// Finished reports whether the tree ended on the last Tick.
func (t *Tree[W, A, S, P]) Finished() bool { return t.gate.control&finished != 0 }

// Pause makes ticks call nothing, until Resume. Time still passes for deadlines.
func (t *Tree[W, A, S, P]) Pause() { t.gate.ask(pauseRequest) }

// Resume undoes Pause.
func (t *Tree[W, A, S, P]) Resume() { t.gate.ask(resumeRequest) }

// Reset returns the tree to its zero value. It calls no hooks, but cancels blocking work.
func (t *Tree[W, A, S, P]) Reset() {
	t.gate.phase.refuse("Reset", "call Restart or Cancel, which wait for the end of the tick")
	drop(&t.held)
	var zero S
	t.held.state, t.gate = zero, Gate{}
}

// Plug plugs a tree in under key, for the sockets with that key to run from their next tick.
// It panics if this tree has no socket at all.
func (t *Tree[W, A, S, P]) Plug(key string, behavior Behavior[W, A]) { setPlug(&t.held, key, behavior) }

// Unplug empties the sockets with that key.
func (t *Tree[W, A, S, P]) Unplug(key string) { setPlug(&t.held, key, nil) }

// Gate guards the ticks of a Tree. It is for generated code, whose Tick is
//
//	if !gate.Enter() { if !bt.Wake(tree, now) { return gate.Refusal() } }
//	defer gate.Leave()
//	status := ...
//	if gate.Pass(run, status) { return status, nil }
//	return bt.Settle(tree, run, world, agent)
//
// so that a tick in which nothing unusual happens makes no call into this package.
type Gate struct {
	control byte
	phase   phase
	pending request
}

// Parts returns a tree's gate and state. It is for generated code.
func Parts[W, A, S any, P Program[W, A, S]](t *Tree[W, A, S, P]) (*Gate, *S) {
	return &t.gate, &t.held.state
}

// Enter begins the tick of a tree that simply runs, or else returns false.
func (g *Gate) Enter() bool {
	if g.control|byte(g.phase) != 0 {
		return false
	}
	g.phase = ticking
	return true
}

// Wake begins a tick that Enter refused, if there is anything to tick. It is for generated code.
func Wake[W, A, S any, P Program[W, A, S]](t *Tree[W, A, S, P], now time.Duration) bool {
	if t.gate.phase != idle {
		return false
	}
	shape := t.held.shape()
	t.gate.control = byte(wake(uint64(t.gate.control), shape.Restarts))
	if t.gate.Enter() {
		return true
	}
	passTime(&t.held, now)
	return false
}

// Refusal returns the result of a tick that did not begin.
func (g *Gate) Refusal() (Status, error) {
	if g.phase != idle {
		return Failure, g.phase.err()
	}
	return statusOf(g.control), nil
}

// Leave marks the tree as broken if its tick has not been ended.
func (g *Gate) Leave() { g.phase.leave() }

// Pass ends a tick that leaves nothing to settle, or else returns false.
func (g *Gate) Pass(r *Run, status Status) bool {
	if status != Running {
		g.control = finished | byte(status)
	}
	if g.pending != 0 || r.errors != nil {
		return false
	}
	g.phase = idle
	return true
}

// Settle ends a tick that Pass refused. It is for generated code.
func Settle[W, A, S any, P Program[W, A, S]](t *Tree[W, A, S, P], r *Run, w W, agent A) (Status, error) {
	t.serve(w, agent, true)
	return statusOf(t.gate.control), r.errors.join()
}

func (g *Gate) ask(q request) {
	if g.phase == ticking {
		g.pending = g.pending.then(q)
	} else {
		g.control = q.apply(g.control, false)
	}
}

// CancelTree is the Cancel of an XTree. It is for generated code.
func CancelTree[W, A, S any, P Program[W, A, S]](t *Tree[W, A, S, P], w W, agent A) {
	t.stop(cancelRequest, w, agent)
}

// RestartTree is the Restart of an XTree. It is for generated code.
func RestartTree[W, A, S any, P Program[W, A, S]](t *Tree[W, A, S, P], w W, agent A) {
	t.stop(restartRequest, w, agent)
}

func (t *Tree[W, A, S, P]) stop(q request, w W, agent A) {
	t.gate.pending = t.gate.pending.then(q)
	if t.gate.phase == idle {
		t.gate.phase = ticking
		defer t.gate.Leave()
		t.serve(w, agent, false)
	}
}

// serve carries out pending requests, and those that their hooks make, and ends the tick.
func (t *Tree[W, A, S, P]) serve(w W, agent A, inTick bool) {
	for t.gate.pending != 0 {
		q := t.gate.pending
		t.gate.pending = 0
		if q.cancels() {
			r := Borrow(t.held.shape())
			t.held.cancel(r, w, agent, lastTick(&t.held))
			r.Return()
		}
		t.gate.control = q.apply(t.gate.control, inTick)
	}
	t.gate.phase = idle
}
