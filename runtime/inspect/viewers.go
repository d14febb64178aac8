package inspect

import (
	"crypto/rand"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	maxViewers = 16
	// A viewer has left once it has missed this many roll calls in a row. Counting them,
	// and not the time, lets it stay while a debugger holds the program still.
	maxAbsences  = 5
	rollCallTime = time.Second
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

// viewerFor returns the viewer with this id, or else a new one, or nil if there is no room.
func (a *viewerSet) viewerFor(id string) *viewer {
	a.mu.Lock()
	defer a.mu.Unlock()
	viewers := a.present()
	if k := slices.IndexFunc(viewers, func(v *viewer) bool { return v.id == id }); k >= 0 {
		viewers[k].absences = 0
		return viewers[k]
	}
	switch len(viewers) {
	case maxViewers:
		return nil
	case 0:
		time.AfterFunc(rollCallTime, a.callRoll)
	}
	v := &viewer{id: rand.Text()}
	a.viewers.Store(new(append(slices.Clip(viewers), v)))
	return v
}

// callRoll drops the viewers that have stopped asking, and comes again while any are left.
func (a *viewerSet) callRoll() {
	a.mu.Lock()
	defer a.mu.Unlock()
	var staying []*viewer
	for _, v := range a.present() {
		if v.absences++; v.absences <= maxAbsences {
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
