// Package measure times implementations side by side on a noisy machine.
//
// Every case gets a world of its own and the same ticks. The cases take turns
// in short rounds, so that whatever slows the machine slows them all, and a
// case's time is the lower quartile of its rounds, since noise only adds time.
package measure

import "time"

// Step is the game time that passes per tick.
const Step = 50 * time.Millisecond

// The names of the implementations that every workload has.
const (
	Hand  = "hand"
	Tree  = "tree"
	Batch = "batch"
)

// A World is what an implementation acts on.
type World interface {
	// Stir sends a tick's events. It is not timed.
	Stir(tick int)
	// Checksum is equal for all correct implementations after the same ticks.
	Checksum() uint64
}

// Steps is what an implementation does in a tick, after the world is stirred.
type Steps struct {
	// Timed is the work to measure.
	Timed func(now time.Duration) error
	// Before and After, if not nil, run around it untimed: the tick itself, say,
	// when Sync is timed.
	Before, After func(now time.Duration) error
}

// A Workload makes worlds. Cases of one workload must end with one checksum.
type Workload[W World] struct {
	Name   string
	Agents int
	New    func(agents int) W
}

// Case returns an implementation of the workload. What attach and its steps
// keep on the heap counts as the implementation's memory.
func (l Workload[W]) Case(name string, attach func(W) Steps) Case {
	return Case{Name: name, workload: l.Name, agents: l.Agents, start: func() (World, func() Steps) {
		w := l.New(l.Agents)
		return w, func() Steps { return attach(w) }
	}}
}

// A Case is one implementation of a workload at one size.
type Case struct {
	Name     string
	workload string
	agents   int
	start    func() (World, func() Steps)
}
