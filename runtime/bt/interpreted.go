package bt

// NewTree returns a Tree whose program is a value. It is for package dyn.
func NewTree[W, A, S any, P Program[W, A, S]](program P) Tree[W, A, S, P] {
	return Tree[W, A, S, P]{held: held[W, A, S, P]{program: program}}
}

// NewBatch returns a Batch whose program is a value. It is for package dyn.
func NewBatch[W any, A comparable, S any, P Program[W, A, S]](program P) Batch[W, A, S, P] {
	return Batch[W, A, S, P]{program: program}
}

// ReloadTree cancels what runs, and goes on with another program. That must have
// a slot for plugs if the old one has. It is for package dyn.
func ReloadTree[W, A, S any, P Program[W, A, S]](t *Tree[W, A, S, P], next P, w W, agent A) error {
	if err := t.gate.phase.err(); err != nil {
		return err
	}
	t.gate.phase = ticking
	defer t.gate.Leave()
	cancelState(t.held.program, &t.held.state, w, agent)
	handOver[W, A](t.held.program, next, &t.held.state, &t.gate.control)
	t.held.program = next
	t.serve(w, agent, false)
	return nil
}

// ReloadBatch is ReloadTree for a population. It is for package dyn.
func ReloadBatch[W any, A comparable, S any, P Program[W, A, S]](b *Batch[W, A, S, P], next P, w W) error {
	if err := b.phase.err(); err != nil {
		return err
	}
	if b.unbound {
		return ErrUnbound
	}
	b.phase = ticking
	b.exposed.Store(true)
	defer b.phase.leave()
	// Hooks may look at any agent, so none changes its program until all have run.
	for i := range b.states {
		cancelState(b.program, &b.states[i], w, b.Agent(i))
	}
	for i := range b.states {
		handOver[W, A](b.program, next, &b.states[i], &b.controls[i])
	}
	b.program, b.crew.hands, b.crew.busy = next, nil, 0
	b.serve(w, false)
	return nil
}

// cancelState cancels what runs, at the time of the last tick.
func cancelState[W, A, S any, P Program[W, A, S]](program P, s *S, w W, agent A) {
	r := Borrow(program.Shape())
	program.Cancel(r, s, w, agent, lastTick(&cursor[W, A, S, P]{program, s}))
	r.Return()
}

// handOver turns a state in which nothing runs into a new one for the next program, with the same plugs.
func handOver[W, A, S any, P Program[W, A, S]](old, next P, s *S, control *byte) {
	var plugs Plugs
	if k := old.Shape().layout().plugs; k >= 0 {
		plugs = *old.Slot(s, k).(*Plugs)
	}
	*s = *new(S)
	if len(plugs.plugs) > 0 {
		*next.Slot(s, next.Shape().layout().plugs).(*Plugs) = plugs
	}
	if old.Shape().Restarts && Outcome(*control&outcomeBits) != Canceled {
		*control &= paused // it had not ended for good
	}
}

// JobOf returns the Job that a pointer's struct embeds, or nil. It is for package dyn.
func JobOf(pointer any) *Job {
	if j, ok := pointer.(jobber); ok {
		return j.btJob()
	}
	return nil
}

// EndWorkOf is EndWork for a pointer to a struct that embeds Work. It is for package dyn.
func EndWorkOf(pointer any) { EndWork(pointer.(worker)) }
