package inspect

import (
	"sync/atomic"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/engine"
)

// feed carries one tree from the goroutine that ticks it to the pages that show it.
// The two sides share only atomic pointers to values that never change, so neither waits for the other.
type feed struct {
	name   string
	single bool
	viewerSet
	latest atomic.Pointer[snapshot]
}

// snapshot is the whole population after one tick.
type snapshot struct {
	Ticks  int     `json:"ticks"` // that have been watched
	Now    float64 `json:"now"`
	Agents int     `json:"agents"`
	Faults []fault `json:"faults,omitempty"`
	counts []bt.Count
}

// Watching is part of engine.Watcher.
func (f *feed) Watching() bool { return f.viewers.Load() != nil }

// Ticked is part of engine.Watcher.
func (f *feed) Ticked(batchView engine.View, now time.Duration, err error) {
	t := tick{batchView, now.Seconds(), leafErrors(err)}
	for _, v := range f.present() {
		v.ticked(t, f.single)
	}
	last := f.latest.Load()
	f.latest.Store(&snapshot{last.Ticks + 1, t.now, batchView.Len(), addFaults(last.Faults, t), batchView.Counts()})
}

// Removed is part of engine.Watcher.
func (f *feed) Removed(i, last int) {
	for _, v := range f.present() {
		v.removed(i, last)
	}
}

// tick is a tick that has just ended.
type tick struct {
	engine.View
	now    float64 // in seconds
	errors []*bt.Error
}
