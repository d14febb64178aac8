package btimpl

import (
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

// Plugged reports whether anything is plugged in under key.
func Plugged(r *Run, own *Plugs, key string) bool { return r.Plugs(own).Get(key) != nil }

// PluggedInto returns what a socket should run, or nil.
func PluggedInto(r *Run, own *Plugs, _ *Socket, key string) bt.AnyBehavior {
	return r.Plugs(own).Get(key)
}

// Swapped reports whether a socket holds something other than what is plugged in.
func Swapped(r *Run, own *Plugs, s *Socket, key string) bool { return s.Swapped(r.Plugs(own), key) }

// Load puts a behavior, which may be nil, into a socket that is not running.
func Load(r *Run, own *Plugs, s *Socket, behavior bt.AnyBehavior) {
	b, _ := behavior.(Behavior)
	s.Start(b, r.Plugs(own))
}

// TickSocket ticks what a socket holds. An empty one fails.
func TickSocket[W, A any](r *Run, node int, own *Plugs, s *Socket, w W, agent A, now time.Duration, asked bool) (status bt.Status) {
	b, loaded := s.Behavior.(*behavior[W, A])
	if !loaded {
		return bt.Failure
	}
	if asked || r.Counting != 0 || r.Plugged != nil || b.readsPlugs {
		return b.tickInSocket(r, node, own, s, w, agent, now, asked)
	}
	// This is all that the usual case needs of EnterSocket and LeaveSocket. It is written out
	// because Go does not inline the engine's methods into a copy that it compiles for a user of dyn.
	r.Plugged = &b.Program
	r.Alone++
	status = b.code.Tick(r, s.State, w, agent, now)
	r.Plugged = nil
	if r.Alone--; b.sleeps {
		r.MaySleep()
	}
	return status
}

// tickInSocket is TickSocket for any tree, at any depth, and whoever listens.
func (b *behavior[W, A]) tickInSocket(r *Run, node int, own *Plugs, s *Socket, w W, agent A, now time.Duration, asked bool) (status bt.Status) {
	if !r.MayNest() {
		if r.TooDeep() {
			record(r, node, agent, bt.ErrTooDeep)
		}
		CancelSocket(r, s, w, agent, now)
		return bt.Failure
	}
	outer := r.EnterSocket(node, &b.Program, own)
	if asked {
		status = b.windDown(r, s.State, w, agent, now)
	} else {
		status = b.code.Tick(r, s.State, w, agent, now)
	}
	if r.LeaveSocket(outer, status); b.sleeps {
		r.MaySleep()
	}
	return status
}

// windDown ticks a running tree that is asked to stop.
func (b *behavior[W, A]) windDown(r *Run, s State, w W, agent A, now time.Duration) bt.Status {
	defer func() { r.WindingDown = false }() // also if a leaf panics
	r.WindingDown = true
	return b.code.Tick(r, s, w, agent, now)
}

// CancelSocket runs the hooks that are due in a socket.
func CancelSocket[W, A any](r *Run, s *Socket, w W, agent A, now time.Duration) {
	if b, loaded := s.Behavior.(*behavior[W, A]); loaded {
		outer := r.EnterSocket(0, &b.Program, nil)
		b.code.Cancel(r, s.State, w, agent, now)
		r.LeaveSocket(outer, bt.Failure)
	}
}

// SocketHolds reports whether what runs in a socket holds.
func SocketHolds(s *Socket) bool { return s.Behavior.(interface{ Holds(State) bool }).Holds(s.State) }
