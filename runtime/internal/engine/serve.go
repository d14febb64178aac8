package engine

import (
	"cmp"
	"slices"

	"github.com/btgen/btgen/runtime/bt"
)

// positioned is a request for one agent of a batch.
type positioned struct {
	position int
	request  Request
}

// Ask carries out a request for the agent at position i, or from a leaf leaves it for the end of the tick.
func (b *Batch) Ask(i int, q Request) {
	b.Check(i)
	switch {
	case b.busy:
		b.mu.Lock()
		defer b.mu.Unlock()
		b.pending = append(b.pending, positioned{i, q})
	case !cancels(q):
		b.setControl(i, b.program.after(q, b.Controls.Items[i], false))
	case b.Unbound:
		panic(bt.ErrUnbound)
	default:
		b.pending = append(b.pending, positioned{i, q})
		b.call(func() { b.serve(false) }).raiseAll(b.program)
	}
}

// call runs code that may call leaves and hooks, and returns what went wrong in them.
func (b *Batch) call(code func()) *errorLog {
	b.busy = true
	b.holdSignals()
	b.Exposed.Store(true)
	defer func() { // also if a leaf ends the goroutine
		b.busy, b.pending, b.log = false, b.pending[:0], nil
		b.releaseSignals()
		b.applyAudit()
		b.grantWishes()
		b.Host.Release()
	}()
	code()
	return b.log
}

// raiseAll passes on the panics of a call that returns no errors of leaves.
func (l *errorLog) raiseAll(top *Program) { l.raise(l.join(top)) }

// serve carries out pending requests, and those that their hooks make.
func (b *Batch) serve(inTick bool) {
	// By position, so that the order does not depend on which goroutine came first.
	slices.SortStableFunc(b.pending, func(p, q positioned) int { return cmp.Compare(p.position, q.position) })
	for k := 0; k < len(b.pending); k++ {
		i, q := b.pending[k].position, b.pending[k].request
		for ; k+1 < len(b.pending) && b.pending[k+1].position == i; k++ {
			q = then(q, b.pending[k+1].request)
		}
		if cancels(q) && !b.cancel(i, inTick) {
			q &^= Cancel | Restart
		}
		b.program.forgetOn(q, b.States.At(i))
		b.setControl(i, b.program.after(q, b.Controls.Items[i], inTick))
	}
}

// cancel runs the hooks that are due for an agent, and reports whether all of them returned.
func (b *Batch) cancel(i int, inTick bool) (done bool) {
	b.wake(i)
	r := b.program.Borrow()
	defer func() {
		if done {
			b.program.Return(r)
			return
		}
		b.setControl(i, broken(b.Controls.Items[i], inTick))
		if value := recover(); value != nil {
			r.recordPanic(b.program, value, b.Host.Agent(i), 0)
			b.log = b.log.merge(r.errors)
		}
	}()
	b.Host.Cancel(b.program.behavior, r, b.States.At(i), i, b.Clocks.Of(i).Get())
	return true
}
