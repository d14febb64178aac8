package dyn

import (
	"slices"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/btimpl"
	"github.com/btgen/btgen/runtime/internal/interp"
)

// Tree runs a Program for one agent. It also has the methods of [btimpl.Tree].
//
// Make one with [NewTree]. It may be moved between ticks. A copy is independent only if it
// is made before the first tick or restore.
type Tree[W, A any] struct {
	treeCore[W, A] `json:"Tree"`
}

type treeCore[W, A any] = btimpl.Tree[W, A, btimpl.Loaded, perValue]

// NewTree returns a tree that has not started.
func NewTree[W, A any](p *Program[W, A]) (t Tree[W, A]) {
	t.loaded().Behavior = p.code()
	return t
}

func (t *Tree[W, A]) loaded() *btimpl.Loaded {
	_, loaded := btimpl.Parts(&t.treeCore)
	return loaded
}

// Tick ticks the tree at time now, and returns its status and any errors of its leaves.
func (t *Tree[W, A]) Tick(w W, agent A, now time.Duration) (bt.Status, error) {
	gate, loaded := btimpl.Parts(&t.treeCore)
	return interp.TickTree(gate, loaded, w, agent, now)
}

// Cancel cancels what runs. Tick then returns bt.Failure until Restart.
func (t *Tree[W, A]) Cancel(w W, agent A) { btimpl.CancelTree(t.Btgen(), w, agent) }

// Restart cancels what runs. The next Tick starts at the top; cooldowns last.
func (t *Tree[W, A]) Restart(w W, agent A) { btimpl.RestartTree(t.Btgen(), w, agent) }

// Reload replaces the program. Unless it is given [Migrate], it cancels what runs, with its hooks, and the next
// Tick starts at the top with no cooldowns. A pause lasts, so does what is plugged in, and a tree that has ended
// for good still needs Restart. One whose leaf has panicked starts again.
//
// It changes nothing if next is nil or if a leaf calls it, and says so.
func (t *Tree[W, A]) Reload(next *Program[W, A], w W, agent A, options ...ReloadOption) error {
	if next.code() == nil {
		return ErrNoProgram
	}
	return btimpl.ReloadTree(t.Btgen(), t.loaded(), next.code(), slices.Contains(options, Migrate), w, agent)
}
