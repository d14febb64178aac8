package engine

import (
	"slices"
	"strconv"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/label"
	"github.com/btgen/btgen/runtime/internal/state"
)

// Watcher looks at a batch between ticks.
// Its methods are called by whoever ticks the batch, and must not wait.
type Watcher interface {
	// Watching is asked before each tick. If so the tick is counted, and Ticked follows it.
	Watching() bool
	Ticked(batchView View, now time.Duration, err error)
	// Removed says that Remove took the agent at position i, and put there the one that was last.
	Removed(i, last int)
}

// View is a batch as a [Watcher] sees it, good until the call that it came with returns.
type View interface {
	Len() int
	// Counts is the batch's Counts, whether or not Observe is on.
	Counts() []bt.Count
	Outline(i int) bt.Outline
	// Explain says whether Why is to tell the agent's later ticks, whatever the user has said. A batch forgets that once a tick is not watched.
	Explain(i int, on bool)
	Why(i int) bt.Why
	Outcome(i int) bt.Outcome
	Paused(i int) bool
	// Asleep reports whether the next tick will pass the agent over unless something wakes it.
	Asleep(i int) bool
	// CountAsleep returns how many agents slept through the tick, with those that are paused or have ended.
	CountAsleep() int
	// Runs returns a test of whether the node with this ID runs for the agent at a position.
	Runs(id string) func(i int) bool
	// Ended returns the positions of a few agents for which that node succeeded or failed in the tick.
	Ended(id string) []int

	// Agent returns the agent as a bt.Error has it, and Name a few words for it.
	Agent(i int) any
	Name(i int) string
	// Numbered reports whether the agents are positions or ids, and so have no names of their own.
	Numbered() bool
	// IDs returns the id at each position, or nil unless the batch goes by ids.
	IDs() []uint64
	// Key returns what the batch follows an agent by, or nil if it goes by position.
	Key(i int) any
	// Find returns the position of the agent with that key, or -1.
	Find(key any) int
}

// Watch makes w a batch's watcher, in place of any other, and returns the batch as it stands.
func Watch(p *state.Population, w Watcher) View {
	b := p.Batch.(*Batch)
	if b.program == nil {
		panic(ErrNoProgram)
	}
	b.StopExplainingToWatcher()
	b.watcher = &watch{Watcher: w, batch: b}
	return batchView{b}
}

// watch stops a batch from explaining to a watcher that has stopped watching.
type watch struct {
	Watcher
	batch *Batch
	on    bool
}

func (w *watch) Watching() bool {
	was := w.on
	if w.on = w.Watcher.Watching(); was && !w.on {
		w.batch.StopExplainingToWatcher()
	}
	return w.on
}

type batchView struct{ *Batch }

func (s batchView) Outcome(i int) bt.Outcome { return bt.Outcome(s.Control(i) & state.Outcome) }
func (s batchView) Counts() []bt.Count       { return s.counts() }
func (s batchView) Paused(i int) bool        { return s.Control(i)&state.Paused != 0 }
func (s batchView) Agent(i int) any          { return s.Host.Agent(i) }

func (s batchView) Explain(i int, on bool) { s.ExplainToWatcher(i, on) }
func (s batchView) Asleep(i int) bool      { return s.Sleepers.Has(i) }

func (s batchView) CountAsleep() (n int) {
	if !s.pool.chunks[0].share.some {
		return s.Len() - s.Awake()
	}
	// Awake does not count those that TickSome left out, who need not be asleep.
	for i, group := range s.Index.Of.Items {
		if s.Asleep(i) || int(group) == s.Layout.Idle {
			n++
		}
	}
	return n
}

func (s batchView) Runs(id string) func(i int) bool {
	path := parseID(id)
	return func(i int) bool { return s.Control(i)&state.Interrupted == 0 && path.runs(tree{s.Layout, s.state(i)}) }
}

func (s batchView) Ended(id string) (positions []int) {
	path := parseID(id)
	for _, c := range s.pool.chunks[:s.pool.busy] {
		positions = append(positions, path.ended(c.tally)...)
	}
	return positions
}

func (s batchView) Numbered() bool { return s.Host.Indexed() }

func (s batchView) IDs() []uint64 {
	if !s.identity.usesIDs() {
		return nil
	}
	return s.ids.Items
}

func (s batchView) Name(i int) string {
	if s.identity.usesIDs() && s.Host.Indexed() {
		return "id " + strconv.FormatUint(s.ids.Items[i], 10)
	}
	return label.Agent(s.Agent(i))
}

// syncID keeps an id from being taken for an agent of type uint64.
type syncID uint64

func (s batchView) Key(i int) any {
	switch {
	case s.identity.usesIDs():
		return syncID(s.ids.Items[i])
	case s.identity == byValue:
		return s.Agent(i)
	}
	return nil
}

func (s batchView) Find(key any) int {
	if id, ok := key.(syncID); ok {
		return slices.Index(s.ids.Items, uint64(id))
	}
	return s.Host.Find(key)
}

// ViewOf returns one agent's tree as a population of one. Since its ticks are not counted, its counts show only what runs.
func ViewOf(t state.Single) View {
	if t.Behavior == nil {
		panic(ErrNoProgram)
	}
	return singleView{t}
}

type singleView struct{ state.Single }

func (s singleView) trace() *tracer {
	return trace(s.Behavior.Layout(), s.State, s.Control, s.Clock.Get())
}

func (s singleView) Len() int               { return 1 }
func (s singleView) Outline(int) bt.Outline { return s.trace().lines }
func (s singleView) Outcome(int) bt.Outcome { return bt.Outcome(s.Control & state.Outcome) }
func (s singleView) Paused(int) bool        { return s.Control&state.Paused != 0 }
func (s singleView) Agent(int) any          { return nil }
func (s singleView) Name(int) string        { return s.Behavior.Name() }
func (s singleView) CountAsleep() int       { return 0 }
func (s singleView) Ended(string) []int     { return nil }
func (s singleView) Numbered() bool         { return true }
func (s singleView) IDs() []uint64          { return nil }
func (s singleView) Key(int) any            { return nil }
func (s singleView) Find(any) int           { return -1 }

func (s singleView) Explain(_ int, on bool) { Single(s).ExplainToWatcher(on) }
func (s singleView) Why(int) bt.Why         { return Single(s).Why() }

func (s singleView) Asleep(int) bool {
	due, wakes := Single(s).Due()
	return !wakes || due > s.Clock.Get()
}

func (s singleView) Runs(id string) func(int) bool {
	return func(int) bool {
		return s.Control&state.Interrupted == 0 && parseID(id).runs(tree{s.Behavior.Layout(), s.State})
	}
}

func (s singleView) Counts() []bt.Count {
	t := s.trace()
	counts := make([]bt.Count, len(t.lines))
	for k, line := range t.lines {
		if counts[k] = newCount(line, t.texts[k]); line.Running {
			counts[k].Running = 1
		}
	}
	return counts
}
