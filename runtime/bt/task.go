package bt

import "time"

// Task tells a task about its run.
type Task struct {
	now, start         time.Duration `bt:"time"`
	first, interrupted bool
}

// NewTask returns the Task for one tick of a run that began at start.
// Trees make their own; call it to test a leaf by itself.
func NewTask(now, start time.Duration, first, interrupted bool) Task {
	return Task{now, start, first, interrupted}
}

// Now returns the time of this tick.
func (t Task) Now() time.Duration { return t.now }

// Elapsed returns the time since the run's first tick.
func (t Task) Elapsed() time.Duration { return t.now - t.start }

// First reports whether this is the run's first tick.
func (t Task) First() bool { return t.first }

// Interrupted reports whether a Graceful task is being asked to stop on this tick.
func (t Task) Interrupted() bool { return t.interrupted }
