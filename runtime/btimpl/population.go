package btimpl

import (
	"time"

	"github.com/btgen/btgen/runtime/internal/engine"
)

// This file has the calls on a batch that take its world.

// typedHost is what a host has beside engine.Host. A package that only calls a batch sees this, and so does not compile a host.
type typedHost[W, A any] interface {
	// give sets the world and the agents of the call that follows.
	give(w W, agents []A)
	add(agent A) error
	find(b *engine.Batch, agent A) (int, bool)
	rebind(b *engine.Batch, agents []A, id func(A) uint64) (gone []uint64, err error)
	bind(b *engine.Batch, agents []A, ids []uint64) error
}

func tick[W, A any](b *engine.Batch, w W, agents []A, n int, some bool, positions []int, now time.Duration) error {
	if err := b.Ready(); err != nil {
		return err
	}
	b.Host.(typedHost[W, A]).give(w, agents)
	return b.Tick(n, some, positions, now)
}

// TickCount is the Tick of an XBatch of int agents.
func TickCount[W any](b *engine.Batch, w W, n int, now time.Duration) error {
	return tick[W, int](b, w, nil, n, false, nil, now)
}

// TickAgents is the Tick of any other XBatch.
func TickAgents[W, A any](b *engine.Batch, w W, agents []A, now time.Duration) error {
	return tick(b, w, agents, len(agents), false, nil, now)
}

// TickSomeCount is the TickSome of an XBatch of int agents.
func TickSomeCount[W any](b *engine.Batch, w W, n int, positions []int, now time.Duration) error {
	return tick[W, int](b, w, nil, n, true, positions, now)
}

// TickSomeAgents is the TickSome of any other XBatch.
func TickSomeAgents[W, A any](b *engine.Batch, w W, agents []A, positions []int, now time.Duration) error {
	return tick(b, w, agents, len(agents), true, positions, now)
}

func ask[W, A any](b *engine.Batch, w W, i int, q engine.Request) {
	if b.Check(i); !b.Busy() { // a leaf's call waits, and is served with the world of the tick
		b.Host.(typedHost[W, A]).give(w, nil)
	}
	b.Ask(i, q)
}

// CancelAgent is the Cancel of an XBatch.
func CancelAgent[A, W any](b *engine.Batch, w W, i int) { ask[W, A](b, w, i, engine.Cancel) }

// RestartAgent is the Restart of an XBatch.
func RestartAgent[A, W any](b *engine.Batch, w W, i int) { ask[W, A](b, w, i, engine.Restart) }

// Remove is the Remove of an XBatch.
func Remove[W any](b *engine.Batch, w W, i int) {
	b.CanRemove()
	CancelAgent[int](b, w, i)
	b.Remove(i)
}

// ReloadBatch gives a loaded batch another behavior. It is for package dyn.
func ReloadBatch[A, W any](b *engine.Batch, next Behavior, migrate bool, w W) error {
	if err := b.Ready(); err != nil {
		return err
	}
	b.Host.(typedHost[W, A]).give(w, nil)
	return b.Reload(engine.ProgramOf(next), migrate)
}
