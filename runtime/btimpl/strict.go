package btimpl

import (
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/engine"
)

// strict is the code of a strict tree, for one agent or in a socket.
type strict[W, A any] struct {
	Code[W, A]
	program *engine.Program
}

func (c strict[W, A]) Tick(r *Run, s State, w W, agent A, now time.Duration) bt.Status {
	return r.Strictly(c.program, func() bt.Status { return c.Code.Tick(r, s, w, agent, now) }, func() { c.Cancel(r, s, w, agent, now) })
}

// StopIfStrict cuts the tick of a strict tree short, if the node that has just ended had an error.
func StopIfStrict(r *Run) { r.StopIfStrict() }
