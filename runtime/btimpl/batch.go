package btimpl

import (
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/engine"
	"github.com/btgen/btgen/runtime/internal/state"
)

// Batch is the state of a population's trees. A generated XBatch embeds it, and adds the
// methods that take the world. The zero value is ready to use. Do not copy a Batch.
//
// A position is an agent's index in the population as of the last Tick, TickSome or Sync.
type Batch[W any, A comparable, P Program] struct {
	_ noCopy
	// BtgenState is exported for encoding/json, as that of a Tree is.
	BtgenState BatchState[P] `json:"snapshot"`
}

// noCopy makes go vet report a copy.
type noCopy struct{}

func (*noCopy) Lock()   {}
func (*noCopy) Unlock() {}

// BatchState is all that a Batch holds.
type BatchState[P Program] struct{ core *engine.Batch }

func (b *BatchState[P]) get() *engine.Batch {
	if b.core == nil {
		var program P
		b.core = newCore(program.Behavior(), nil)
	}
	return b.core
}

func newCore(b Behavior, host engine.Host) *engine.Batch {
	if b == nil {
		return engine.NewBatch(nil, nil)
	}
	return engine.NewBatch(engine.ProgramOf(b), host)
}

// MarshalText returns a snapshot in base64.
func (b BatchState[P]) MarshalText() ([]byte, error) { return asText(b.get().Append(nil)) }

// UnmarshalText restores what MarshalText returned.
func (b *BatchState[P]) UnmarshalText(text []byte) error { return fromText(text, b.get().Restore) }

// Core returns the engine of a batch.
func Core[W any, A comparable, P Program](b *Batch[W, A, P]) *engine.Batch { return b.BtgenState.get() }

// SetLoaded gives a batch whose Program gives nil its behavior. It is for package dyn.
func SetLoaded[W any, A comparable, P Program](b *Batch[W, A, P], behavior Behavior) {
	b.BtgenState.core = newCore(behavior, NewHost[W, A]())
}

// Btgen is for btgen's own packages.
func (b *Batch[W, A, P]) Btgen() *state.Population { return &b.BtgenState.get().Population }

// Len returns the number of agents.
func (b *Batch[W, A, P]) Len() int { return b.BtgenState.core.Len() }

// Agent returns the agent at position i.
func (b *Batch[W, A, P]) Agent(i int) A {
	b.BtgenState.core.Check(i)
	return state.AgentAt[A](b.BtgenState.core.Agents, i)
}

// Status returns the status of the root of the agent at position i.
func (b *Batch[W, A, P]) Status(i int) bt.Status { return engine.Status(b.BtgenState.core.Control(i)) }

// Statuses returns Status for every position. The next call reuses the slice.
func (b *Batch[W, A, P]) Statuses() []bt.Status { return b.BtgenState.get().Statuses() }

// Outcome returns how the tree of the agent at position i ended, or zero while it has not.
func (b *Batch[W, A, P]) Outcome(i int) bt.Outcome {
	return bt.Outcome(b.BtgenState.core.Control(i) & state.Outcome)
}

// Broken reports whether a leaf or a hook of the agent at position i has panicked.
// Ticks then pass it over, until Cancel, Restart or Reset.
func (b *Batch[W, A, P]) Broken(i int) bool { return b.BtgenState.core.Control(i)&state.Broken != 0 }

// Finished returns the positions whose tree ended on the last tick, highest first. In a tree that
// restarts, most of them start again on the next. The next call of Finished or Stopped reuses the slice.
func (b *Batch[W, A, P]) Finished() []int { return b.BtgenState.get().Finished(false) }

// Stopped returns those of Finished that will not start again by themselves,
// highest first, so that each can be removed in turn.
func (b *Batch[W, A, P]) Stopped() []int { return b.BtgenState.get().Finished(true) }

// Pause makes ticks call nothing for the agent at position i, until Resume. Time still passes for its deadlines.
func (b *Batch[W, A, P]) Pause(i int) { b.BtgenState.core.Ask(i, engine.Pause) }

// Resume undoes Pause.
func (b *Batch[W, A, P]) Resume(i int) { b.BtgenState.core.Ask(i, engine.Resume) }

// Reset gives the agent at position i the state of a newcomer. It calls no hooks, but cancels blocking work.
func (b *Batch[W, A, P]) Reset(i int) { b.BtgenState.get().Reset(i) }

// Plug plugs a tree into the agent at position i under key, for the sockets with that key
// to run from their next tick. It panics if this tree has no socket at all.
func (b *Batch[W, A, P]) Plug(i int, key string, behavior bt.Behavior[W, A]) {
	b.BtgenState.get().Plug(i, key, behavior)
}

// Unplug empties the sockets with that key for the agent at position i.
func (b *Batch[W, A, P]) Unplug(i int, key string) { b.Plug(i, key, nil) }

// Signal sends a signal to the agent at position i, and to the trees in its sockets. It calls no leaf. The leaves of any batch
// may call it, on any worker. From a leaf of this batch, it takes effect when the tick ends.
func (b *Batch[W, A, P]) Signal(i int, s bt.Signal) {
	b.BtgenState.core.Check(i)
	b.BtgenState.core.Signal(i, string(s))
}

// Broadcast is Signal for every agent.
func (b *Batch[W, A, P]) Broadcast(s bt.Signal) {
	if b.Len() > 0 {
		b.BtgenState.core.Signal(engine.Everyone, string(s))
	}
}

// Find returns the position of an agent, and whether the batch has it. Leaves may call it. It takes constant time,
// unless the batch follows ids: see FindID.
func (b *Batch[W, A, P]) Find(agent A) (int, bool) {
	if b.Len() == 0 {
		return -1, false
	}
	return b.BtgenState.core.Host.(typedHost[W, A]).find(b.BtgenState.core, agent)
}

// FindID is Find for an id that Sync was given.
func (b *Batch[W, A, P]) FindID(id uint64) (int, bool) {
	if b.Len() == 0 {
		return -1, false
	}
	return b.BtgenState.core.FindID(id)
}

// Due returns the earliest now at which a tick could do anything. While anyone is awake, that is no later than the last tick.
// false means that only a signal, a job's report or another call can wake anyone.
func (b *Batch[W, A, P]) Due() (time.Duration, bool) { return b.BtgenState.get().Due() }

// Awake returns how many agents the last tick visited. The others were asleep, or left out of a TickSome.
func (b *Batch[W, A, P]) Awake() int { return b.BtgenState.get().Awake() }

// SetAudit is [Tree.SetAudit] for every agent, from the next tick.
func (b *Batch[W, A, P]) SetAudit(on bool) { b.BtgenState.get().SetAudit(on) }

// Sync says which agent is at each position for the next tick, by ids that never change.
// Newcomers start at the top, survivors keep their state, and those gone are dropped without
// hooks. The first Sync names the agents that the batch already has, by position.
// From then on every tick needs a Sync before it. After an error nothing has changed.
func (b *Batch[W, A, P]) Sync(ids []uint64) error { return b.BtgenState.get().Sync(ids) }

// SetWorkers makes later ticks use up to n goroutines, each with its own part of the population.
// Leaves must then keep to their own agents. With n below 2, ticks stay on the caller's goroutine.
func (b *Batch[W, A, P]) SetWorkers(n int) { b.BtgenState.get().SetWorkers(n) }

// Observe turns counting on or off, from the next tick.
func (b *Batch[W, A, P]) Observe(on bool) { b.BtgenState.get().Observe(on) }

// Counts returns a Count of the last tick for each written node, parents first, or nil
// unless Observe is on. After a socket come the nodes of each tree that has lately run in it.
// Trees that are written alike but for their numbers are counted as one.
func (b *Batch[W, A, P]) Counts() []bt.Count { return b.BtgenState.get().Counts() }

// Outline returns what the agent at position i is doing, as of its last tick.
func (b *Batch[W, A, P]) Outline(i int) bt.Outline { return b.BtgenState.get().Outline(i) }

// Trace returns the Outline of the agent at position i as text.
func (b *Batch[W, A, P]) Trace(i int) string { return b.Outline(i).String() }

// MarshalBinary returns a snapshot of the whole batch. It holds the ids given to Sync, but never
// the agents themselves: a batch that follows pointers or handles is better saved by MarshalWithIDs.
func (b *Batch[W, A, P]) MarshalBinary() ([]byte, error) { return b.AppendBinary(nil) }

// AppendBinary appends what MarshalBinary returns.
func (b *Batch[W, A, P]) AppendBinary(dst []byte) ([]byte, error) {
	return b.BtgenState.get().Append(dst)
}

// MarshalWithIDs is MarshalBinary for a batch that follows a slice of agents by value. It saves an id
// for each, by which Rebind finds it again. id must give each agent its own, which outlasts the process.
func (b *Batch[W, A, P]) MarshalWithIDs(id func(A) uint64) ([]byte, error) {
	return b.BtgenState.get().MarshalWithIDs(func(i int) uint64 { return id(b.Agent(i)) })
}

// MarshalAgent returns a snapshot of the agent at position i, the same as that of a tree value in its state.
func (b *Batch[W, A, P]) MarshalAgent(i int) ([]byte, error) {
	return b.BtgenState.get().MarshalAgent(i)
}

// UnmarshalBinary is Restore with no options.
func (b *Batch[W, A, P]) UnmarshalBinary(data []byte) error {
	return onlyError(b.Restore(data, bt.RestoreOptions{}))
}

// Restore replaces all of the batch's agents with those of a snapshot, and keeps its settings.
// It calls no hooks, but cancels the blocking work of the agents that it replaces. After an error
// nothing has changed. Unless the agents are ints, see Rebind for what comes next.
func (b *Batch[W, A, P]) Restore(data []byte, options bt.RestoreOptions) (bt.Migration, error) {
	return b.BtgenState.get().Restore(data, options)
}

// RestoreAgent is Restore for the agent at position i alone. To add an agent to the batch,
// make room with Spawn or Sync first, or call Admit.
func (b *Batch[W, A, P]) RestoreAgent(i int, data []byte, options bt.RestoreOptions) (bt.Migration, error) {
	return b.BtgenState.get().RestoreAgent(i, data, options)
}

// Admit adds an agent, in the state of a snapshot, to the end of a batch that follows a slice of
// agents by value. The next tick must have it in its slice. After an error nothing has changed.
func (b *Batch[W, A, P]) Admit(agent A, data []byte, options bt.RestoreOptions) (bt.Migration, error) {
	core := b.BtgenState.get()
	return core.Admit(data, options, func() error { return core.Host.(typedHost[W, A]).add(agent) })
}

// Rebind tells a restored batch which of these agents, in any order, each saved one now is. It
// goes by the ids of MarshalWithIDs or Sync, which id must give again. Saved agents that are not
// among them are dropped, and their ids returned. After an error nothing has changed.
//
// Until then a batch that follows values refuses to tick. One that follows ids needs Rebind
// only to run hooks or range over jobs before its next tick.
func (b *Batch[W, A, P]) Rebind(agents []A, id func(A) uint64) (gone []uint64, err error) {
	core := b.BtgenState.get()
	if awaits, err := core.AwaitsAgents(true); !awaits {
		return nil, err
	}
	return core.Host.(typedHost[W, A]).rebind(core, agents, id)
}

// RebindInOrder is Rebind for a snapshot without ids. The caller vouches that agents[i] is
// the one that Agent(i) was when the batch was saved: only their number can be checked.
func (b *Batch[W, A, P]) RebindInOrder(agents []A) error {
	core := b.BtgenState.get()
	if awaits, err := core.AwaitsInOrder(len(agents)); !awaits {
		return err
	}
	return core.Host.(typedHost[W, A]).bind(core, agents, nil)
}

// Same is a pointer to an XBatch of the same type.
type Same[W any, A comparable, P Program] interface{ same() *Batch[W, A, P] }

func (b *Batch[W, A, P]) same() *Batch[W, A, P] { return b }

// CopyFrom makes the batch an independent copy of source, with the same agents, and keeps its own
// settings. It is for rollback: once the batch has had room for as much, it allocates nothing
// but new slices and maps for tasks that have run since its last CopyFrom.
//
// It calls no hooks, but cancels the blocking work of the agents that it replaces.
// If source holds what cannot be copied, it returns bt.ErrUnsavable and changes nothing.
func (b *Batch[W, A, P]) CopyFrom(source Same[W, A, P]) error {
	return b.BtgenState.get().CopyFrom(source.same().BtgenState.get())
}
