package play

import (
	"errors"
	"slices"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

// Subject is a population in its world.
type Subject interface {
	// Tick ticks the agents at some positions, or all for nil.
	Tick(some []int, now time.Duration) error
	Call(call Call, i int)
	Signal(i int, s bt.Signal)
	Broadcast(s bt.Signal)
	Results() []Result
}

// Tree is an XTree whose agent is an int.
type Tree[W any] interface {
	Savable
	Tick(w W, i int, now time.Duration) (bt.Status, error)
	Cancel(w W, i int)
	Restart(w W, i int)
	Reset()
	Pause()
	Resume()
	Signal(s bt.Signal)
	Due() (time.Duration, bool)
	SetAudit(on bool)
	Plug(key string, behavior bt.Behavior[W, int])
	Outcome() bt.Outcome
	Finished() bool
	Outline() bt.Outline
}

// Batch is an XBatch whose agents are ints.
type Batch[W any] interface {
	Savable
	MarshalAgent(i int) ([]byte, error)
	RestoreAgent(i int, data []byte, options bt.RestoreOptions) (bt.Migration, error)
	Spawn(k int)
	Tick(w W, n int, now time.Duration) error
	TickSome(w W, n int, positions []int, now time.Duration) error
	Cancel(w W, i int)
	Restart(w W, i int)
	Reset(i int)
	Pause(i int)
	Resume(i int)
	Signal(i int, s bt.Signal)
	Broadcast(s bt.Signal)
	Due() (time.Duration, bool)
	Awake() int
	SetAudit(on bool)
	Plug(i int, key string, behavior bt.Behavior[W, int])
	SetWorkers(k int)
	Observe(on bool)
	Len() int
	Statuses() []bt.Status
	Outcome(i int) bt.Outcome
	Finished() []int
	Outline(i int) bt.Outline
	Counts() []bt.Count
}

// Implementation is one tree, generated or made at run time.
type Implementation[W any] struct {
	NewTree  func() Tree[W]
	NewBatch func() Batch[W]
	Copy     func(dst, src Batch[W]) error  // calls CopyFrom
	Plugs    map[string]bt.Behavior[W, int] // what every agent has plugged in
}

// Trees is a Subject with a tree for each agent.
type Trees[W any] struct {
	world    W
	plugs    map[string]bt.Behavior[W, int]
	trees    []Tree[W]
	statuses []bt.Status
}

// Trees returns n new trees.
func (m Implementation[W]) Trees(w W, n int) *Trees[W] {
	s := &Trees[W]{world: w, plugs: m.Plugs, statuses: slices.Repeat([]bt.Status{bt.Running}, n)}
	for i := range n {
		s.trees = append(s.trees, m.NewTree())
		s.plug(i)
	}
	return s
}

func (s *Trees[W]) plug(i int) {
	for key, behavior := range s.plugs {
		s.trees[i].Plug(key, behavior)
	}
}

// Tick ticks the trees one by one.
func (s *Trees[W]) Tick(some []int, now time.Duration) error {
	errs := make([]error, len(s.trees))
	for i, tree := range s.trees {
		if some == nil || slices.Contains(some, i) {
			s.statuses[i], errs[i] = tree.Tick(s.world, i, now)
		}
	}
	return errors.Join(errs...)
}

// Call makes a call on one tree.
func (s *Trees[W]) Call(call Call, i int) {
	switch tree := s.trees[i]; call {
	case Cancel:
		tree.Cancel(s.world, i)
	case Restart:
		tree.Restart(s.world, i)
	case Reset:
		tree.Reset()
		s.plug(i)
	case Pause:
		tree.Pause()
	case Resume:
		tree.Resume()
	}
}

// Signal sends a signal to one tree.
func (s *Trees[W]) Signal(i int, signal bt.Signal) { s.trees[i].Signal(signal) }

// Broadcast sends a signal to each tree.
func (s *Trees[W]) Broadcast(signal bt.Signal) {
	for _, tree := range s.trees {
		tree.Signal(signal)
	}
}

// SetAudit sets the audit of each tree.
func (s *Trees[W]) SetAudit(on bool) {
	for _, tree := range s.trees {
		tree.SetAudit(on)
	}
}

// Due returns the earliest time at which a tree is due.
func (s *Trees[W]) Due() (earliest time.Duration, found bool) {
	for _, tree := range s.trees {
		if at, ok := tree.Due(); ok && (!found || at < earliest) {
			earliest, found = at, true
		}
	}
	return earliest, found
}

// Results returns what each tree says of its last tick.
func (s *Trees[W]) Results() []Result {
	results := make([]Result, len(s.trees))
	for i, tree := range s.trees {
		results[i] = Result{s.statuses[i], tree.Outcome(), tree.Finished()}
	}
	return results
}

// Outline returns one tree's outline.
func (s *Trees[W]) Outline(i int) bt.Outline { return s.trees[i].Outline() }

// Population is a Subject with one batch for all agents.
type Population[W any] struct {
	Batch[W]
	world W
	plugs map[string]bt.Behavior[W, int]
}

// Population returns a new batch of n agents.
func (m Implementation[W]) Population(w W, n int) *Population[W] {
	s := &Population[W]{Batch: m.NewBatch(), world: w, plugs: m.Plugs}
	s.Spawn(n)
	for i := range n {
		s.plug(i)
	}
	return s
}

func (s *Population[W]) plug(i int) {
	for key, behavior := range s.plugs {
		s.Plug(i, key, behavior)
	}
}

// Tick calls the batch's Tick or TickSome.
func (s *Population[W]) Tick(some []int, now time.Duration) error {
	if some == nil {
		return s.Batch.Tick(s.world, s.Len(), now)
	}
	return s.TickSome(s.world, s.Len(), some, now)
}

// Call makes a call for one agent.
func (s *Population[W]) Call(call Call, i int) {
	switch call {
	case Cancel:
		s.Cancel(s.world, i)
	case Restart:
		s.Restart(s.world, i)
	case Reset:
		s.Reset(i)
		s.plug(i)
	case Pause:
		s.Pause(i)
	case Resume:
		s.Resume(i)
	}
}

// Results returns what the batch says of its last tick.
func (s *Population[W]) Results() []Result {
	results := make([]Result, s.Len())
	for i, status := range s.Statuses() {
		results[i] = Result{Status: status, Outcome: s.Outcome(i)}
	}
	for _, i := range s.Finished() {
		results[i].Finished = true
	}
	return results
}
