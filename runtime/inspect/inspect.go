// Package inspect serves a page that shows running trees live: each node's counts and source
// line, the errors of leaves, and what one agent runs, what it ran before, and why.
//
// An [Inspector] is an [net/http.Handler] that you mount as you would pprof. It never listens by
// itself and changes nothing in your program. It has no passwords: serve it on loopback, or
// behind your own.
//
// Requests never touch a tree. While a page is open, the goroutine that ticks leaves
// a snapshot at the end of each tick, and requests read that. While none is, a
// tick pays one atomic load.
package inspect

import (
	"slices"
	"sync"
	"time"

	"github.com/btgen/btgen/runtime/internal/engine"
	agents "github.com/btgen/btgen/runtime/internal/state"

	"github.com/btgen/btgen/runtime/bt"
)

// Inspector serves the page for the trees that it has been given. The zero value is ready to use.
type Inspector struct {
	// Hosts lists the names, such as "debug.example.com", by which a proxy on this machine asks for the page.
	// On a loopback connection the inspector refuses all others but localhost and loopback addresses,
	// since any web page can point its own name at loopback. Set it before serving.
	Hosts []string

	mu    sync.Mutex
	feeds []*feed
}

// Watch shows a batch under a name, in place of whatever had that name.
// Call it between ticks, on the goroutine that ticks b. A batch has one watcher at a time.
func (in *Inspector) Watch(name string, b Watchable) {
	f := &feed{name: name}
	first := snapshot{counts: engine.Watch(b.Btgen(), f).Counts()}
	f.latest.Store(first.withoutFigures())
	in.add(f)
}

// Probe shows one agent's tree under a name, in place of whatever had that name.
// A tree is too small to carry a watcher, so hand it to the Probe after each tick.
func (in *Inspector) Probe(name string) *Probe {
	f := &feed{name: name, single: true}
	f.latest.Store(new(snapshot))
	in.add(f)
	return &Probe{f}
}

// Probe takes one agent's tree to an [Inspector].
type Probe struct{ feed *feed }

// Record shows the tree after a tick at time now that returned err. Call it on the goroutine that ticks t.
func (p *Probe) Record(t bt.Single, now time.Duration, err error) {
	if was := p.feed.active; p.feed.Watching() {
		p.feed.Ticked(engine.ViewOf(t.Btgen()), now, err)
	} else if was {
		engine.ViewOf(t.Btgen()).Explain(0, false)
	}
}

// Forget takes the tree with that name off the page.
func (in *Inspector) Forget(name string) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if k := in.index(name); k >= 0 {
		in.feeds[k].dismiss(everyone)
		in.feeds = slices.Delete(in.feeds, k, k+1)
	}
}

func (in *Inspector) add(f *feed) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if k := in.index(f.name); k >= 0 {
		in.feeds[k].dismiss(everyone)
		in.feeds[k] = f
	} else {
		in.feeds = append(in.feeds, f)
	}
}

func (in *Inspector) index(name string) int {
	return slices.IndexFunc(in.feeds, func(f *feed) bool { return f.name == name })
}

func (in *Inspector) all() []*feed {
	in.mu.Lock()
	defer in.mu.Unlock()
	return slices.Clone(in.feeds)
}

// Watchable is any XBatch.
type Watchable interface {
	// Btgen is for btgen's own packages.
	Btgen() *agents.Population
}
