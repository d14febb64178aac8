package btimpl

import (
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/state"
)

// Raise sends a signal to the agent, when the tick ends.
func Raise(r *Run, signal string) { r.Raise(signal) }

// Auditing reports whether remembered answers are checked.
func Auditing(r *Run) bool { return r.Audit }

// Mute says whether errors are dropped.
func Mute(r *Run, on bool) { r.Mute(on) }

// Missed notes that an audit has found another answer than the one that is remembered.
func Missed[A any](r *Run, node int, agent A, flags *uint8, doubted uint8) {
	r.Missed(node, agent, flags, doubted)
}

// Promise returns the time that a custom node has given to Sleep.
func Promise(r *Run, until int64) time.Duration {
	r.MaySleep()
	return time.Duration(until)
}

// Before reports whether now is before a deadline, which then ends the agent's sleep.
func Before(r *Run, now, deadline time.Duration) bool { return r.Before(now, deadline) }

// JobWaits returns Running if a tick would do nothing to a job.
func JobWaits(job *state.Job, interrupted bool) bt.Status {
	if job.Waits(interrupted) {
		return bt.Running
	}
	return 0
}

// SocketWaits returns Running if a tick would do nothing to what a socket holds.
func SocketWaits(r *Run, own *Plugs, s *Socket, now time.Duration) bt.Status {
	return r.SocketWaits(own, s, now)
}
