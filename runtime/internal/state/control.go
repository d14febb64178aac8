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
	Clock     Time // of the last tick, if the tree uses time
	Until     Time // before which the agent sleeps; zero while it is not known to
	Control   Control
	Explained uint8 // 1 while its ticks are recorded
	Pending   uint8 // the calls that leaves have made, and that wait for the end of the tick
	Audit     bool
}

// Skips is the whole tick of a sleeper. It reports whether the agent is one.
func (g *Gate) Skips(now time.Duration) bool {
	rank := Rank(now)
	if rank >= binary.LittleEndian.Uint64(g.Until[:]) || rank < binary.LittleEndian.Uint64(g.Clock[:]) {
		return false
	}
	binary.LittleEndian.PutUint64(g.Clock[:], rank)
	return true
}

// Slept reports whether ticks may have been skipped.
func (g *Gate) Slept() bool { return g.Until != Time{} }

// Sleep lets ticks be skipped before a time.
func (g *Gate) Sleep(until time.Duration) {
	if !g.Audit && g.Explained == 0 {
		g.Until.Set(until)
	}
}

// Runs reports whether a tree simply runs, and so a tick needs nothing but Enter and Leave.
// These are apart, and small, so that they are inlined into plain jumps.
func (g *Gate) Runs() bool { return g.whole() == 0 }

// RunsAgain is Runs for a tree that restarts, and so may also have ended by itself. It takes no branch on which of those it is.
func (g *Gate) RunsAgain() bool {
	return g.whole()&^uint16(Finished) < uint16(Canceled)
}

// Later reports whether the last tick was after now.
func (g *Gate) Later(now time.Duration) bool {
	return Rank(now) < binary.LittleEndian.Uint64(g.Clock[:])
}

// Enter begins a tick.
func (g *Gate) Enter() { g.Control = Busy }

// EnterAt is Enter for a tree that uses time.
func (g *Gate) EnterAt(now time.Duration) {
	binary.LittleEndian.PutUint64(g.Clock[:], Rank(now))
	g.Control = Busy
}

// Busy reports whether the tick has not been ended.
func (g *Gate) Busy() bool { return g.Control&Busy != 0 }

// Single is one agent's tree. Behavior is nil for a loaded tree that was never given a program.
type Single struct {
	*Gate
	Behavior Behavior
	State    Pointer
}

// CatchUp makes the jobs of a sleeper as old as the ticks that it has slept through would have.
func (t Single) CatchUp() {
	if t.Slept() {
		t.Behavior.Layout().CatchUp(t.State, t.Clock.Get())
	}
}

// Wake must come before any change to the tree outside its tick.
func (t Single) Wake() {
	if t.Slept() {
		t.CatchUp()
		t.Until = Time{}
	}
}
