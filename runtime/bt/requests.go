package bt

import (
	"cmp"
	"slices"
)

// positioned is a request for one agent of a batch.
type positioned struct {
	position int
	request  request
}

// Pause makes ticks call nothing for the agent at position i, until Resume. Time still passes for its deadlines.
func (b *Batch[W, A, S, P]) Pause(i int) { b.ask(i, pauseRequest) }

// Resume undoes Pause.
func (b *Batch[W, A, S, P]) Resume(i int) { b.ask(i, resumeRequest) }

func (b *Batch[W, A, S, P]) ask(i int, q request) {
	if b.phase == ticking {
		b.enqueue(i, q)
	} else {
		b.controls[i] = q.apply(b.controls[i], false)
	}
}

func (b *Batch[W, A, S, P]) enqueue(i int, q request) {
	_ = b.states[i] // a wrong position panics here, where the caller is on the stack
	b.mu.Lock()
	defer b.mu.Unlock()
	b.pending = append(b.pending, positioned{i, q})
}

// CancelAgent is the Cancel of an XBatch. It is for generated code.
func CancelAgent[W any, A comparable, S any, P Program[W, A, S]](b *Batch[W, A, S, P], w W, i int) {
	b.stop(w, i, cancelRequest)
}

// RestartAgent is the Restart of an XBatch. It is for generated code.
func RestartAgent[W any, A comparable, S any, P Program[W, A, S]](b *Batch[W, A, S, P], w W, i int) {
	b.stop(w, i, restartRequest)
}

func (b *Batch[W, A, S, P]) stop(w W, i int, q request) {
	if b.phase == broken {
		return
	}
	b.needAgents()
	b.enqueue(i, q)
	if b.phase == idle {
		b.phase = ticking
		b.exposed.Store(true)
		defer b.phase.leave()
		b.serve(w, false)
	}
}

// serve carries out pending requests, and those that their hooks make, and ends the tick.
func (b *Batch[W, A, S, P]) serve(w W, inTick bool) {
	// By position, so that the order does not depend on which goroutine came first.
	slices.SortStableFunc(b.pending, func(p, q positioned) int { return cmp.Compare(p.position, q.position) })
	for k := 0; k < len(b.pending); k++ {
		i, q := b.pending[k].position, b.pending[k].request
		for ; k+1 < len(b.pending) && b.pending[k+1].position == i; k++ {
			q = q.then(b.pending[k+1].request)
		}
		if q.cancels() {
			r := Borrow(b.program.Shape())
			b.program.Cancel(r, &b.states[i], w, b.Agent(i), lastTick(b.at(i)))
			r.Return()
		}
		b.controls[i] = q.apply(b.controls[i], inTick)
		b.recent.known = b.recent.known && b.controls[i]&finished == 0
	}
	b.pending = b.pending[:0]
	b.phase = idle
}
