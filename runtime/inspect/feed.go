package inspect

import (
	"slices"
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

	// The rest belongs to the goroutine that ticks.
	active bool // the last tick was watched
	trails trails
}

// snapshot is the whole population after one tick.
type snapshot struct {
	Ticks   int     `json:"ticks"`   // that have been watched
	Current bool    `json:"current"` // the last tick was one of them; if not, there are no figures
	Now     float64 `json:"now"`
	Agents  int     `json:"agents"`
	Asleep  int     `json:"asleep"`
	Faults  []fault `json:"faults,omitempty"`
	counts  []bt.Count
}

// withoutFigures keeps the nodes and the faults, which are all that stays true over ticks that nobody watches.
func (s *snapshot) withoutFigures() *snapshot {
	counts := slices.Clone(s.counts)
	for k := range counts {
		c := &counts[k]
		c.Success, c.Running, c.Failure = 0, 0, 0
	}
	return &snapshot{Ticks: s.Ticks, Faults: s.Faults, counts: counts}
}

// Watching is part of engine.Watcher.
func (f *feed) Watching() bool {
	watching := f.viewers.Load() != nil
	if f.active && !watching {
		f.trails = nil
		f.latest.Store(f.latest.Load().withoutFigures())
	}
	f.active = watching
	return watching
}

// Ticked is part of engine.Watcher.
func (f *feed) Ticked(view engine.View, now time.Duration, err error) {
	t, viewers := tick{view, now.Seconds(), leafErrors(err), view.Counts()}, f.present()
	for _, followed := range f.trails {
		followed.record(t)
	}
	for _, v := range viewers {
		v.ticked(t, &f.trails, f.single)
	}
	f.trails.prune(t, viewers)

	last := f.latest.Load()
	f.latest.Store(&snapshot{
		Ticks: last.Ticks + 1, Current: true, Now: t.now, Agents: t.Len(), Asleep: t.CountAsleep(),
		Faults: addFaults(last.Faults, t), counts: t.counts,
	})
}

// Removed is part of engine.Watcher.
func (f *feed) Removed(i, last int) {
	for _, followed := range f.trails {
		followed.removed(i, last)
	}
	for _, v := range f.present() {
		v.search.removed(i, last)
	}
}

// tick is a tick that has just ended.
type tick struct {
	engine.View
	now    float64 // in seconds
	errors []*bt.Error
	counts []bt.Count
}
