package state

import (
	"encoding/binary"
	"time"
)

// Control is what the runtime knows of an agent, beside its nodes' state. It is zero for an agent
// that simply runs. Snapshots hold these bits.
type Control = uint8

// The bits of a Control.
const (
	Outcome  Control = 3 // a bt.Outcome
	Failed   Control = 2
	Canceled Control = 3
	Paused   Control = 1 << 2
	Finished Control = 1 << 3 // it ended on the last tick
	Broken   Control = 1 << 4 // a leaf panicked in its tick
	Ending   Control = 1 << 5 // a migration restarted it, and its next tick runs the hooks that are due
	// Interrupted is an agent whose "at" fields mean nothing. Only its hooks say what has started.
	Interrupted = Broken | Ending
	// Busy is set only in a Gate, while the tree's leaves or hooks run.
	Busy Control = 1 << 6
)

// Stopped reports whether an agent has ended and will not start again by itself.
func Stopped(c Control, restarts bool) bool {
	return c&Outcome != 0 && (!restarts || c&Outcome == Canceled || c&Broken != 0)
}

// Gate is what a tree for one agent has beside its nodes' state.
type Gate struct {
	Clock   Time // of the last tick, if the tree uses time
	Control Control
	Pending uint8 // the calls that leaves have made, and that wait for the end of the tick
}

// Enter begins the tick of a tree that simply runs and uses no time, or else returns false.
func (g *Gate) Enter() bool {
	if g.Control != 0 {
		return false
	}
	g.Control = Busy
	return true
}

// EnterAt is Enter for a tree that uses time.
func (g *Gate) EnterAt(now time.Duration) bool {
	clock := uint64(now) ^ 1<<63
	if g.Control != 0 || clock < binary.LittleEndian.Uint64(g.Clock[:]) {
		return false
	}
	binary.LittleEndian.PutUint64(g.Clock[:], clock)
	g.Control = Busy
	return true
}

// EnterAgain is EnterAt for a tree that restarts, and that has just ended by itself.
func (g *Gate) EnterAgain(now time.Duration) bool {
	if outcome := g.Control &^ Finished; outcome == 0 || outcome > Failed || now < g.Clock.Get() {
		return false
	}
	g.Clock.Set(now)
	g.Control = Busy
	return true
}

// Busy reports whether the tick has not been ended.
func (g *Gate) Busy() bool { return g.Control&Busy != 0 }

// Single is one agent's tree. Behavior is nil for a loaded tree that was never given a program.
type Single struct {
	*Gate
	Behavior Behavior
	State    Pointer
}
