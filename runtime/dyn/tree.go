package dyn

import (
	"errors"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/interp"
)

// ErrNoProgram is returned by Reload when it is given nil, which is what a failed Load or Build returns.
var ErrNoProgram = errors.New("dyn: no program to reload: the old one goes on")

// Tree runs a Program for one agent. It also has the methods of [bt.Tree].
//
// Make one with [NewTree]. It may be moved between ticks, but a copy is not independent of the original.
type Tree[W, A any] struct {
	treeCore[W, A]
	code *interp.Program[W, A]
}

type treeCore[W, A any] = bt.Tree[W, A, interp.State, *interp.Program[W, A]]

// NewTree returns a tree that has not started.
func NewTree[W, A any](p *Program[W, A]) Tree[W, A] {
	return Tree[W, A]{bt.NewTree[W, A, interp.State](p.code), p.code}
}

// Tick ticks the tree at time now, and returns its status and any errors of its leaves.
func (t *Tree[W, A]) Tick(w W, agent A, now time.Duration) (bt.Status, error) {
	gate, state := bt.Parts(&t.treeCore)
	if !gate.Enter() && !bt.Wake(&t.treeCore, now) {
		return gate.Refusal()
	}
	defer gate.Leave()
	r := bt.Borrow(t.code.Shape())
	defer r.Return()
	if status := t.code.Tick(r, state, w, agent, now); gate.Pass(r, status) {
		return status, nil
	}
	return bt.Settle(&t.treeCore, r, w, agent)
}

// Cancel cancels what runs. Tick then returns bt.Failure until Restart.
func (t *Tree[W, A]) Cancel(w W, agent A) { bt.CancelTree(&t.treeCore, w, agent) }

// Restart cancels what runs. The next Tick starts at the top; cooldowns last.
func (t *Tree[W, A]) Restart(w W, agent A) { bt.RestartTree(&t.treeCore, w, agent) }

// Reload cancels what runs, with its hooks, and replaces the program. The next Tick starts at
// the top of the new one, with no cooldowns. A pause lasts, so does what is plugged in, and a tree
// that has ended for good still needs Restart.
//
// It changes nothing if next is nil, if a leaf calls it, or if the tree is broken, and says so.
func (t *Tree[W, A]) Reload(next *Program[W, A], w W, agent A) error {
	if next == nil {
		return ErrNoProgram
	}
	err := bt.ReloadTree(&t.treeCore, next.code, w, agent)
	if err == nil {
		t.code = next.code
	}
	return err
}
