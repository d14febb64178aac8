package bt

import (
	"fmt"
	"time"
)

// TickCount is the Tick of an XBatch of int agents. It is for generated code.
func TickCount[W, S any, P Program[W, int, S]](b *Batch[W, int, S, P], w W, n int, now time.Duration) error {
	if err := b.phase.err(); err != nil {
		return err
	}
	if err := b.admitCount(n); err != nil {
		return err
	}
	return b.tick(w, share{hi: n}, now)
}

// TickAgents is the Tick of any other XBatch. It is for generated code.
func TickAgents[W any, A comparable, S any, P Program[W, A, S]](b *Batch[W, A, S, P], w W, agents []A, now time.Duration) error {
	if err := b.phase.err(); err != nil {
		return err
	}
	if err := b.admitAgents(agents); err != nil {
		return err
	}
	return b.tick(w, share{hi: len(agents)}, now)
}

// TickSomeCount is the TickSome of an XBatch of int agents. It is for generated code.
func TickSomeCount[W, S any, P Program[W, int, S]](b *Batch[W, int, S, P], w W, n int, positions []int, now time.Duration) error {
	if err := b.checkPositions(n, positions); err != nil {
		return err
	}
	if err := b.admitCount(n); err != nil {
		return err
	}
	return b.tickSome(w, positions, now)
}

// TickSomeAgents is the TickSome of any other XBatch. It is for generated code.
func TickSomeAgents[W any, A comparable, S any, P Program[W, A, S]](b *Batch[W, A, S, P], w W, agents []A, positions []int, now time.Duration) error {
	if err := b.checkPositions(len(agents), positions); err != nil {
		return err
	}
	if !b.inPlace(agents, positions) {
		if err := b.admitAgents(agents); err != nil {
			return err
		}
	}
	return b.tickSome(w, positions, now)
}

// inPlace reports whether the agents at these positions are those the batch has there.
// If so, following the others can wait for a tick that needs them. A tick of nobody is made only to follow them.
func (b *Batch[W, A, S, P]) inPlace(agents []A, positions []int) bool {
	if b.identity != byValue || len(agents) != len(b.agents) || len(positions) == 0 {
		return false
	}
	for _, i := range positions {
		if agents[i] != b.agents[i] {
			return false
		}
	}
	return true
}

// recent remembers a tick of some agents, so that the next need not visit all to clear "finished".
type recent struct {
	positions []int
	known     bool
	marks     []bool // all false between calls
}

func (b *Batch[W, A, S, P]) checkPositions(n int, positions []int) (err error) {
	if err := b.phase.err(); err != nil {
		return err
	}
	b.recent.marks = sized(b.recent.marks, max(n, 0), 0)
	marks, checked := b.recent.marks, 0
	for _, i := range positions {
		if i < 0 || i >= n {
			err = fmt.Errorf("%w: position %d is not among %d agents", ErrPopulation, i, n)
			break
		}
		if marks[i] {
			err = fmt.Errorf("%w: position %d", ErrDuplicate, i)
			break
		}
		marks[i] = true
		checked++
	}
	for _, i := range positions[:checked] {
		marks[i] = false
	}
	return err
}

func (b *Batch[W, A, S, P]) tickSome(w W, positions []int, now time.Duration) error {
	if b.recent.known {
		for _, i := range b.recent.positions {
			b.controls[i] &^= finished
		}
	} else {
		for i := nextFlagged(b.controls, 0); i < len(b.controls); i = nextFlagged(b.controls, i+1) {
			b.controls[i] &^= finished
		}
	}
	b.recent.positions = append(b.recent.positions[:0], positions...)
	return b.tick(w, share{hi: len(positions), positions: b.recent.positions, some: true}, now)
}

func (b *Batch[W, A, S, P]) tick(w W, all share, now time.Duration) error {
	b.phase, b.recent.known = ticking, all.some
	b.exposed.Store(true)
	defer b.phase.leave()
	crowd := Crowd[W, A, S]{World: w, Agents: b.agents, States: b.states, Now: now, controls: b.controls}
	watched := b.watcher != nil && b.watcher.Watching()
	errors := b.crew.tick(b.program, crowd, all, b.observing || watched)
	b.serve(w, true)
	err := errors.join()
	if watched {
		b.watcher.Ticked(scene[W, A, S, P]{b}, now, err)
	}
	return err
}

// SetWorkers makes later ticks use up to n goroutines, each with its own part of the population.
// Leaves must then keep to their own agents. With n below 2, ticks stay on the caller's goroutine.
func (b *Batch[W, A, S, P]) SetWorkers(n int) { b.crew.size = n }
