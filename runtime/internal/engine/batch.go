package engine

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/follow"
	"github.com/btgen/btgen/runtime/internal/state"
	"github.com/btgen/btgen/runtime/internal/value"
)

// Host is the part of a batch that knows its world and agent types.
// Its methods use the world and the slice of agents that the current call was given.
type Host interface {
	follow.Column // of the agents; it stays empty for int agents

	Indexed() bool
	World() state.Pointer
	Agents() state.Pointer // the first, or nil
	Agent(i int) any
	Given(k int) any // from the slice of the call
	Find(agent any) int

	// Follow makes the agents those of the call, and returns how they have moved. If the call has
	// an agent twice, it returns an error. Before any agent is lost, it calls leave with that one's position.
	Follow(leave func(i int)) (*follow.Plan, error)
	// Take makes the agents those of the call, by position.
	Take()
	// Forget stops following the agents by value.
	Forget()
	CopyFrom(source Host, byValue bool)
	// Release lets go of what the call was given.
	Release()

	Cancel(b state.Behavior, r *Run, s state.Pointer, i int, now time.Duration)
	// Drop reports whether a struct has a Drop method, and calls it if call is set.
	Drop(value, agent any, call bool) bool
	// NewGatherer returns a worker's room for the agents of a batch leaf.
	NewGatherer() Gatherer
}

// idTracker is a *follow.Tracker[uint64]. As a field of that type, it would be compiled again in each package that holds a batch.
type idTracker interface {
	Follow(old, ids []uint64) (*follow.Plan, error)
	Find(list []uint64, id uint64) (int, bool)
	Trim()
}

// Batch is the state of a population's trees.
type Batch struct {
	state.Population
	Host Host

	program *Program
	busy    bool // leaves or hooks may be running

	identity identity
	ids      follow.Slice[uint64] // from Sync, or from a snapshot until Rebind
	byID     idTracker
	departed []departure
	leave    func(i int) // depart, made once
	peak     int         // the most agents since the columns were last trimmed

	finished  []int // the positions that have state.Finished, unless unsure
	unsure    bool
	anyEnding bool

	mu         sync.Mutex // guards what leaves on several goroutines add to, and the indexes of Find
	pending    []positioned
	sent       []sent
	broadcasts []string
	holds      int // see holdSignals
	log        *errorLog

	quiet            *Run // for finding out who sleeps
	awake            int
	debt             int // see putToSleep
	audit, nextAudit bool

	pool      pool
	chosen    chosen
	observing bool
	watcher   Watcher
	explaining

	statuses []bt.Status
	listed   []int
	arena    value.Arena // the slices and maps that CopyFrom gave to tasks
}

// NewBatch returns a batch with no agents. With a nil program, every call that needs one is refused.
//
//go:noinline
func NewBatch(p *Program, host Host) *Batch {
	b := &Batch{Host: host, byID: new(follow.Tracker[uint64])}
	if b.Batch = b; p != nil {
		if host == nil {
			b.Host = p.plan.Host()
		}
		b.setProgram(p, state.NewColumn(p.layout.Type))
	}
	return b
}

func (b *Batch) setProgram(p *Program, states state.Column) {
	b.program, b.Layout, b.States, b.pool.chunks, b.pool.busy = p, p.layout, states, nil, 0
	if b.Index.Width = 0; p.layout.Idle-1 <= shape.MaxIndexedPlaces {
		b.Index.Width = p.layout.Idle + 1
	}
	b.Index.Forget()
	b.quiet = &Run{Scratch: new(Scratch)}
	b.Sleepers.Resize(0)
}

// Len returns the number of agents. The batch may be nil.
func (b *Batch) Len() int {
	if b == nil {
		return 0
	}
	return len(b.Controls.Items)
}

// Busy reports whether the call comes from a leaf or a hook.
func (b *Batch) Busy() bool { return b.busy }

// readable returns the reason why the states cannot be read, if there is one.
func (b *Batch) readable() error {
	switch {
	case b.program == nil:
		return ErrNoProgram
	case b.busy:
		return bt.ErrTicking
	}
	return nil
}

// Ready returns the reason why the batch cannot be ticked or given other agents, if there is one.
func (b *Batch) Ready() error {
	if b.Loops.Load() > 0 {
		return bt.ErrTicking
	}
	return b.readable()
}

// Check panics unless the batch has an agent at position i. It reads nothing that a worker writes.
func (b *Batch) Check(i int) {
	if uint(i) >= uint(b.Len()) {
		panic(fmt.Sprintf("bt: position %d is not among the batch's %d agents: first add it with Spawn, Sync or a tick", i, b.Len()))
	}
}

// state returns the state of the agent at position i.
func (b *Batch) state(i int) state.Pointer {
	b.Check(i)
	return b.States.At(i)
}

// Control returns the control of the agent at position i.
func (b *Batch) Control(i int) state.Control {
	b.Check(i)
	return b.Controls.Items[i]
}

// setControl must follow every change to an agent outside its own tick, since that may change its group.
func (b *Batch) setControl(i int, control state.Control) {
	b.wake(i)
	if old := b.Controls.Items[i]; old&state.Finished == 0 && control&state.Finished != 0 {
		b.finished = append(b.finished, i)
	} else if old&state.Finished != control&state.Finished {
		b.unsure = true
	}
	b.Controls.Items[i], b.anyEnding = control, b.anyEnding || control&state.Ending != 0
	b.Index.Move(i, b.Layout.Group(b.States.At(i), control))
}

// regroup works out anew all that follows from the states and the controls.
func (b *Batch) regroup() {
	b.Index.Forget()
	b.Index.Resize(b.Len())
	for i, control := range b.Controls.Items {
		b.Index.Of.Items[i] = uint16(b.Layout.Group(b.States.At(i), control))
		b.anyEnding = b.anyEnding || control&state.Ending != 0
	}
	b.unsure = true
	b.Sleepers.Resize(0)
	b.resizeSleepers()
	b.Sleepers.WakeAll()
}

func (b *Batch) resizeSleepers() {
	if b.program.Sleeps() {
		b.Sleepers.Resize(b.Len())
	}
}

// Statuses returns the status of each agent's root. The next call reuses the slice.
func (b *Batch) Statuses() []bt.Status {
	b.statuses = follow.Resized(b.statuses, b.Len())
	for i, control := range b.Controls.Items {
		b.statuses[i] = Status(control)
	}
	return b.statuses
}

// Finished returns the positions whose tree ended on the last tick, highest first, or only those that
// will not start again by themselves. The next call reuses the slice.
func (b *Batch) Finished(forGood bool) []int {
	b.listed = append(b.listed[:0], b.allFinished()...)
	if forGood {
		b.listed = slices.DeleteFunc(b.listed, func(i int) bool { return !state.Stopped(b.Controls.Items[i], b.Layout.Shape.Restarts) })
	}
	if len(b.listed) > b.Len()/state.Block { // then it is faster to look at every agent than to sort
		b.listed = b.flagged(b.listed[:0], state.Finished, forGood)
	} else {
		slices.Sort(b.listed)
	}
	slices.Reverse(b.listed)
	return b.listed
}

func (b *Batch) allFinished() []int {
	if b.unsure {
		b.finished, b.unsure = b.flagged(b.finished[:0], state.Finished, false), false
	}
	return b.finished
}

// flagged appends the positions whose control has a flag, in order, or only those that have ended for good.
func (b *Batch) flagged(list []int, flag state.Control, forGood bool) []int {
	controls, eight := b.Controls.Items, uint64(flag)*0x0101010101010101
	for i := 0; i < len(controls); i++ {
		for i+8 < len(controls) && binary.LittleEndian.Uint64(controls[i:])&eight == 0 {
			i += 8
		}
		if controls[i]&flag != 0 && (!forGood || state.Stopped(controls[i], b.Layout.Shape.Restarts)) {
			list = append(list, i)
		}
	}
	return list
}

// Reset gives the agent at position i the state of a newcomer. It calls no hooks, but cancels blocking work.
func (b *Batch) Reset(i int) {
	refuse(b.busy, "Reset", insteadOfReset)
	b.Layout.Discard(b.state(i))
	b.wake(i)
	b.States.Clear(i, 1)
	b.forgetExplained(i)
	b.setControl(i, 0)
}

// Plug plugs a behavior into the agent at position i, or unplugs with nil.
func (b *Batch) Plug(i int, key string, behavior bt.AnyBehavior) {
	if i >= b.Len() {
		panic("bt: Plug or Unplug of " + key + " for an agent that the batch does not have: first add it with Spawn, Sync or a tick")
	}
	plugged, _ := behavior.(state.Behavior)
	b.Layout.Plug(b.state(i), key, plugged)
	if !b.busy {
		b.wake(i)
	} else {
		b.Ask(i, 0) // which wakes it when the tick ends
	}
}

// Outline returns what the agent at position i is doing.
func (b *Batch) Outline(i int) bt.Outline {
	return trace(b.Layout, b.state(i), b.Control(i), b.Clocks.Of(i).Get()).lines
}

// Observe turns counting on or off, from the next tick.
func (b *Batch) Observe(on bool) { b.observing = on }

// SetWorkers makes later ticks use up to n goroutines.
func (b *Batch) SetWorkers(n int) { b.pool.size = n }
