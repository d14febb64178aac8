package bt

import "time"

// Behavior is a tree that can be plugged into a socket or given to Custom. It holds no state:
// each agent runs its own copy. Two behaviors are the same tree if they are equal.
type Behavior[W, A any] interface {
	// Name returns the tree's name.
	Name() string
	instantiate() instance[W, A]
}

// instance is one agent's copy of a Behavior.
type instance[W, A any] interface {
	slots
	tick(r *Run, w W, agent A, now time.Duration, asked bool) Status
	cancel(r *Run, w W, agent A, now time.Duration)
	holds() bool
}

// NewBehavior returns a program, which must be comparable, as a Behavior. It is for generated code.
func NewBehavior[W, A, S any, P Program[W, A, S]](program P) Behavior[W, A] {
	return behavior[W, A, S, P]{program}
}

type behavior[W, A, S any, P Program[W, A, S]] struct{ program P }

func (b behavior[W, A, S, P]) Name() string { return b.program.Shape().Name }

func (b behavior[W, A, S, P]) instantiate() instance[W, A] {
	return &held[W, A, S, P]{program: b.program}
}

func (h *held[W, A, S, P]) tick(r *Run, w W, agent A, now time.Duration, asked bool) Status {
	if asked {
		return h.program.WindDown(r, &h.state, w, agent, now)
	}
	return h.program.Tick(r, &h.state, w, agent, now)
}

func (h *held[W, A, S, P]) cancel(r *Run, w W, agent A, now time.Duration) {
	h.program.Cancel(r, &h.state, w, agent, now)
}

func (h *held[W, A, S, P]) holds() bool { return h.program.Holds(&h.state) }
