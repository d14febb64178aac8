package engine

import (
	"fmt"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/follow"
	"github.com/btgen/btgen/runtime/internal/state"
	"github.com/btgen/btgen/runtime/internal/value"
)

// identity says how a batch tells its agents apart.
type identity uint8

const (
	undecided  identity = iota
	byPosition          // int agents, with Spawn and Remove
	byValue             // a slice of agents, followed from tick to tick
	synced              // ids; Sync has been called since the last tick
	unsynced            // ids; it has not
)

func (id identity) usesIDs() bool { return id == synced || id == unsynced }

// Sync says which agent is at each position for the next tick.
func (b *Batch) Sync(ids []uint64) error {
	if err := b.Ready(); err != nil {
		return err
	}
	first := !b.identity.usesIDs()
	if first && b.Unbound {
		return bt.ErrUnbound
	}
	if first && len(ids) < b.Len() {
		return fmt.Errorf("%w: the first Sync must name all %d agents, and has %d ids", bt.ErrPopulation, b.Len(), len(ids))
	}
	if err := b.followIDs(ids, first); err != nil {
		return err
	}
	if first {
		b.Host.Forget()
		b.Host.Resize(len(ids))
		b.resize(len(ids))
	}
	b.identity = synced
	return nil
}

// followIDs makes ids the batch's. Unless it only names them, the agents move with their ids.
func (b *Batch) followIDs(ids []uint64, onlyNames bool) error {
	b.wakeReported()
	plan, err := b.byID.Follow(b.ids.Items, ids)
	if err != nil {
		return fmt.Errorf("%w: %w", bt.ErrDuplicate, err)
	}
	if plan == nil {
		return nil
	}
	follow.Update(&b.ids, plan, ids)
	if onlyNames {
		return nil
	}
	for _, i := range plan.Gone {
		b.depart(i)
	}
	if !b.Host.Indexed() {
		plan.Apply(b.Host)
	}
	b.rearrange(plan)
	return nil
}

// rearrange moves states to where their agents now are.
func (b *Batch) rearrange(plan *follow.Plan) {
	if b.program.Sleeps() {
		plan.Apply(&b.Sleepers)
	}
	b.rearrangeExplained(plan)
	plan.Apply(&b.States)
	plan.Apply(&b.Controls)
	plan.Apply(&b.Index.Of)
	if b.Clocks.Each.Len() > 0 {
		plan.Apply(&b.Clocks.Each)
	}
	b.Index.Forget()
	b.unsure = b.unsure || len(b.finished) > 0
	b.resized()
}

// resize adds newcomers, or drops the last agents.
func (b *Batch) resize(n int) {
	b.States.Resize(n)
	b.Controls.Resize(n)
	b.Index.Resize(n)
	b.resizeSleepers()
	if b.Clocks.Each.Len() > 0 {
		b.Clocks.Each.Resize(n)
	}
	b.resized()
}

// A batch gives its memory back once it has shrunk to a quarter. So one that hovers around a size allocates nothing.
const shrinkFactor, smallPopulation = 4, 1024

// resized must follow every change in who the agents are.
func (b *Batch) resized() {
	if b.peak = max(b.peak, b.Len()); b.peak > shrinkFactor*max(b.Len(), smallPopulation/shrinkFactor) {
		for _, column := range []follow.Column{&b.States, &b.Controls, &b.Index.Of, &b.Sleepers, &b.Clocks.Each, &b.ids, b.Host} {
			column.Trim()
		}
		b.byID.Trim()
		b.pool.trim()
		b.Index.Words, b.chosen, b.statuses, b.listed, b.pending, b.sent = nil, chosen{}, nil, nil, nil, nil
		b.finished, b.unsure, b.arena, b.peak = nil, true, value.Arena{}, b.Len()
	}
	b.Agents = b.Host.Agents()
}

// admit brings the batch in line with the n agents of a tick.
func (b *Batch) admit(n int) error {
	switch {
	case b.identity == unsynced:
		return fmt.Errorf("%w: once Sync is used, call it before every tick", bt.ErrPopulation)
	case b.identity == synced && n != b.Len():
		return fmt.Errorf("%w: Sync had %d and the tick has %d", bt.ErrPopulation, b.Len(), n)
	case b.identity == synced:
		b.Host.Take()
		b.identity, b.Unbound = unsynced, false
	case !b.Host.Indexed():
		return b.followValues()
	case b.identity == undecided && n >= 0:
		b.identity = byPosition
		b.resize(n)
	case n != b.Len():
		return fmt.Errorf("%w: it has %d and the tick has %d: call Spawn and Remove, or Sync", bt.ErrPopulation, b.Len(), n)
	}
	return nil
}

func (b *Batch) followValues() error {
	if b.Unbound {
		return bt.ErrUnbound
	}
	if b.leave == nil {
		b.leave = b.depart
	}
	b.wakeReported()
	plan, err := b.Host.Follow(b.leave)
	if err != nil {
		return fmt.Errorf("%w: %w", bt.ErrDuplicate, err)
	}
	if b.identity = byValue; plan != nil {
		b.rearrange(plan)
	}
	return nil
}

// Spawn appends k new int agents.
func (b *Batch) Spawn(k int) {
	b.needPositions("Spawn", "note the birth, and spawn after the tick")
	if k < 0 {
		panic("bt: Spawn was given a negative number")
	}
	b.identity = byPosition
	b.resize(b.Len() + k)
}

// CanRemove panics unless Remove may be called.
func (b *Batch) CanRemove() {
	b.needPositions("Remove", "call Cancel, and after the tick remove the agents in Stopped")
}

// Remove moves the last agent into the place of int agent i, which has been canceled.
func (b *Batch) Remove(i int) {
	last := b.Len() - 1
	b.unsure = b.unsure || (b.Controls.Items[i]|b.Controls.Items[last])&state.Finished != 0
	if b.wakeReported(); b.program.Sleeps() {
		b.Sleepers.Move(i, last, 1)
	}
	b.removeExplained(i, last)
	b.States.Move(i, last, 1)
	b.Controls.Items[i] = b.Controls.Items[last]
	b.Index.Move(i, int(b.Index.Of.Items[last]))
	*b.Clocks.Of(i) = *b.Clocks.Of(last)
	b.resize(last)
	if b.watcher != nil {
		b.watcher.Removed(i, last)
	}
}

func (b *Batch) needPositions(call, instead string) {
	refuse(b.busy, call, instead)
	switch {
	case b.program == nil:
		panic(ErrNoProgram)
	case b.Loops.Load() > 0:
		panic("bt: " + call + " was called in a loop over jobs, which would then miss one: call it after the loop")
	case b.identity.usesIDs():
		panic("bt: " + call + " was called on a batch that follows ids: change the ids given to Sync")
	}
}

// FindID returns the position of the agent with an id, if the batch has it. Several goroutines may call it at once.
func (b *Batch) FindID(id uint64) (int, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.byID.Find(b.ids.Items, id)
}

// Finding runs find, which may build an index, for a batch that knows its agents. It says whether they are followed by value.
func (b *Batch) Finding(find func(byValue bool)) {
	if b.program != nil && !b.Unbound {
		b.mu.Lock()
		defer b.mu.Unlock()
		find(b.identity == byValue)
	}
}
