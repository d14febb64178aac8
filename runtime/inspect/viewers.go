package inspect

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	maxViewers = 16
	// A viewer has left once it has missed this many roll calls in a row. Counting them,
	// and not the time, lets it stay while a debugger holds the program still.
	maxAbsences = 5
	// One that follows an agent gets longer, unless it has said that it is leaving:
	// a browser slows or stops a page that is out of sight, and the history must go on.
	maxAbsencesFollowing = 600
	rollCallTime         = time.Second
)

// viewerSet is the pages that have a tree open.
type viewerSet struct {
	mu      sync.Mutex                // for writers of viewers, and their absences; ticks never take it
	viewers atomic.Pointer[[]*viewer] // nil while there are none
}

func (a *viewerSet) present() []*viewer {
	if viewers := a.viewers.Load(); viewers != nil {
		return *viewers
	}
	return nil
}

// of returns a page's viewer, or nil.
func (a *viewerSet) of(page string) *viewer {
	for _, v := range a.present() {
		if v.page == page {
			return v
		}
	}
	return nil
}

// attend notes a page's wish, and returns its viewer, or nil if there is no room for one more.
func (a *viewerSet) attend(page string, w wish) *viewer {
	a.mu.Lock()
	defer a.mu.Unlock()
	if v := a.of(page); v != nil {
		v.absences = 0
		v.wish.Store(&w)
		return v
	}
	viewers := slices.Clone(a.present())
	switch len(viewers) {
	case maxViewers:
		k := slices.IndexFunc(viewers, func(v *viewer) bool { return v.left || v.absences > maxAbsences })
		if k < 0 {
			return nil
		}
		viewers = slices.Delete(viewers, k, k+1)
	case 0:
		time.AfterFunc(rollCallTime, a.callRoll)
	}
	v := &viewer{page: page}
	v.wish.Store(&w)
	a.viewers.Store(new(append(viewers, v)))
	return v
}

// renew keeps the agent that a page follows here, while the page shows another tree.
func (a *viewerSet) renew(page string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if v := a.of(page); v != nil && v.follows() {
		v.absences = 0
	}
}

// dismiss notes that some pages will not ask again. Their viewers stay a few seconds, in which a reload can take over.
func (a *viewerSet) dismiss(leaves func(*viewer) bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, v := range a.present() {
		if leaves(v) {
			v.left, v.absences = true, 0
		}
	}
}

func everyone(*viewer) bool { return true }

func (v *viewer) follows() bool { return !v.left && !v.wish.Load().agent.empty() }

// callRoll drops the viewers that have stopped asking, and comes again while any are left.
func (a *viewerSet) callRoll() {
	a.mu.Lock()
	defer a.mu.Unlock()
	var staying []*viewer
	for _, v := range a.present() {
		if v.absences++; v.absences <= maxAbsences || v.follows() && v.absences <= maxAbsencesFollowing {
			staying = append(staying, v)
		}
	}
	if staying == nil {
		a.viewers.Store(nil)
		return
	}
	a.viewers.Store(&staying)
	time.AfterFunc(rollCallTime, a.callRoll)
}
