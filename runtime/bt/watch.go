package bt

import (
	"slices"
	"strconv"
	"time"
)

// Watcher looks at a batch between ticks. It is for package inspect.
// Its methods are called by whoever ticks the batch, and must not wait.
type Watcher interface {
	// Watching is asked before each tick. If so the tick is counted, and Ticked follows it.
	Watching() bool
	Ticked(scene Scene, now time.Duration, err error)
	// Removed says that Remove took the agent at position i, and put there the one that was last.
	Removed(i, last int)
}

// Scene is a batch as a [Watcher] sees it, good until the call that it came with returns.
// It is for package inspect.
type Scene interface {
	Len() int
	// Counts is the batch's Counts, whether or not Observe is on.
	Counts() []Count
	Outline(i int) Outline
	Outcome(i int) Outcome
	Paused(i int) bool
	// Runs returns a test of whether the node with this ID runs for the agent at a position.
	Runs(id string) func(i int) bool

	// Agent returns the agent as an [Error] has it, and Name a few words for it.
	Agent(i int) any
	Name(i int) string
	// Key returns what the batch follows an agent by, or nil if it goes by position.
	Key(i int) any
	// Find returns the position of the agent with that key, or -1.
	Find(key any) int
}

// Watchable is any XBatch.
type Watchable interface{ watch(w Watcher) Scene }

// Watch makes w the batch's watcher, in place of any other, and returns
// the batch as it stands. It is for package inspect.
func Watch(b Watchable, w Watcher) Scene { return b.watch(w) }

func (b *Batch[W, A, S, P]) watch(w Watcher) Scene {
	b.watcher = w
	return scene[W, A, S, P]{b}
}

// scene does not embed its batch, or each tree would compile a wrapper for every method of that.
type scene[W any, A comparable, S any, P Program[W, A, S]] struct{ b *Batch[W, A, S, P] }

func (s scene[W, A, S, P]) Len() int              { return s.b.Len() }
func (s scene[W, A, S, P]) Outline(i int) Outline { return s.b.Outline(i) }
func (s scene[W, A, S, P]) Outcome(i int) Outcome { return s.b.Outcome(i) }
func (s scene[W, A, S, P]) Counts() []Count       { return s.b.counts() }
func (s scene[W, A, S, P]) Paused(i int) bool     { return s.b.controls[i]&paused != 0 }
func (s scene[W, A, S, P]) Agent(i int) any       { return s.b.Agent(i) }

func (s scene[W, A, S, P]) Runs(id string) func(i int) bool {
	path := parseID(id)
	return func(i int) bool { return path.runs(s.b.at(i)) }
}

func (s scene[W, A, S, P]) Name(i int) string {
	if s.b.identity.usesIDs() && s.b.indexed() {
		return "id " + strconv.FormatUint(s.b.byID.Keys()[i], 10)
	}
	return describe(s.Agent(i))
}

// syncID keeps an id from being taken for an agent of type uint64.
type syncID uint64

func (s scene[W, A, S, P]) Key(i int) any {
	switch {
	case s.b.identity.usesIDs():
		return syncID(s.b.byID.Keys()[i])
	case s.b.identity == byValue:
		return s.b.agents[i]
	}
	return nil
}

func (s scene[W, A, S, P]) Find(key any) int {
	if id, ok := key.(syncID); ok {
		return slices.Index(s.b.byID.Keys(), uint64(id))
	}
	if agent, ok := key.(A); ok {
		return slices.Index(s.b.agents, agent)
	}
	return -1
}

// SceneOf returns one agent's tree as a population of one. Since its ticks are not
// counted, its counts show only what runs. It is for package inspect.
func SceneOf(t Single) Scene { return t.scene() }

func (t *Tree[W, A, S, P]) scene() Scene { return solo{&t.held, t.gate.control} }

type solo struct {
	state   slots
	control byte
}

func (s solo) Len() int            { return 1 }
func (s solo) Outline(int) Outline { return outline(s.state) }
func (s solo) Outcome(int) Outcome { return Outcome(s.control & outcomeBits) }
func (s solo) Paused(int) bool     { return s.control&paused != 0 }
func (s solo) Agent(int) any       { return nil }
func (s solo) Name(int) string     { return s.state.shape().Name }
func (s solo) Key(int) any         { return nil }
func (s solo) Find(any) int        { return -1 }

func (s solo) Runs(id string) func(int) bool {
	return func(int) bool { return parseID(id).runs(s.state) }
}

func (s solo) Counts() []Count {
	t := trace(s.state)
	counts := make([]Count, len(t.lines))
	for k, line := range t.lines {
		counts[k] = line.count(t.nodes[k].Text)
		counts[k].Running = Bit(line.Running)
	}
	return counts
}
