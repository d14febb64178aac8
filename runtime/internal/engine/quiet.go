package engine

import (
	"math"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/state"
)

// This file has what a Run does for the quiet copy of a tick, which finds out whether an agent sleeps.

// Before reports whether now is before a deadline and, if so, notes it. They are kept upside down, so that zero is state.Never.
func (r *Run) Before(now, deadline time.Duration) bool {
	if now >= deadline {
		return false
	}
	r.soonest = max(r.soonest, uint64(deadline^state.Never))
	return true
}

// Until takes the result of a quiet tick, and returns the time before which the agent sleeps.
func (r *Run) Until(quiet bt.Status) time.Duration {
	until := time.Duration(r.soonest) ^ state.Never
	if r.soonest = 0; quiet != bt.Running {
		return math.MinInt64
	}
	return until
}

// MaySleep notes that the agent may fall asleep, though it stays on its route.
func (r *Run) MaySleep() {
	if r.Scratch != nil && r.unsure != nil {
		r.unsure[uint(r.Position)/state.Block] |= 1 << (uint(r.Position) % state.Block)
	}
}

// Sleeps reports whether any agent of the tree can.
func (p *Program) Sleeps() bool { return p.plan.Quiet != nil }

// MaySleep reports whether an agent of a tree that Sleeps is in a group in which some do.
func (p *Program) MaySleep(s state.Pointer) bool { return p.maySleep[p.layout.Resting(s)] }

// until returns the time before which an agent whose tree runs is asleep.
func (p *Program) until(r *Run, s state.Pointer, now time.Duration) time.Duration {
	return r.Until(p.plan.Quiet(r, s, now))
}

// SocketWaits is the quiet tick of what a socket holds.
func (r *Run) SocketWaits(own *state.Plugs, s *state.Socket, now time.Duration) (status bt.Status) {
	if s.Behavior == nil {
		return 0
	}
	if inner := ProgramOf(s.Behavior); inner.Sleeps() {
		outer := r.EnterSocket(0, inner, own)
		status = inner.plan.Quiet(r, s.State, now)
		r.LeaveSocket(outer, 0)
	}
	return status
}

// Sleep follows a tick that has left the tree running.
func (t Single) Sleep(r *Run, now time.Duration) {
	if p := t.program(); p.Sleeps() {
		t.Gate.Sleep(p.until(r, t.State, now))
	}
}

// Due returns the earliest time at which a tick could do anything, if there is one.
func (t Single) Due() (time.Duration, bool) {
	if t.Behavior == nil {
		return 0, false
	}
	p, last := t.program(), lastTick(t.Clock)
	switch {
	case t.Busy():
		return last, true
	case t.Control&state.Paused != 0 || state.Stopped(t.Control, p.layout.Shape.Restarts):
		return 0, false
	case !p.Sleeps() || t.Audit || t.Control&state.Interrupted != 0:
		return last, true
	}
	r := p.Borrow()
	defer p.Return(r)
	return dueAt(p.until(r, t.State, t.Clock.Get()), last)
}

// longAgo is before any likely clock, and yet a caller can subtract the time from it.
const longAgo = math.MinInt64 / 2

// lastTick returns a time that is no later than the last tick, which may not be known.
func lastTick(clock state.Time) time.Duration {
	if clock == (state.Time{}) {
		return longAgo
	}
	return clock.Get()
}

// dueAt turns the time before which all sleep into the results of Due.
func dueAt(until, last time.Duration) (time.Duration, bool) {
	switch until {
	case state.Never:
		return 0, false
	case math.MinInt64:
		return last, true
	}
	return until, true
}
