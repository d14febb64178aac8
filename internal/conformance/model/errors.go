package model

import (
	"github.com/btgen/btgen/internal/conformance/shape"
	"github.com/btgen/btgen/runtime/bt"
)

// abort is the panic by which the first error of a strict tree leaves the tick.
type abort struct{}

// check returns ok, and notes an error for this tick if it is false.
func (a *Agent) check(ok bool) bool {
	if !ok && !a.auditing {
		if a.erred = true; a.tree.Strict {
			panic(abort{})
		}
	}
	return ok
}

// tickRoot ticks the root. After an abort, the task that erred fails and all else is canceled.
func (a *Agent) tickRoot() (status bt.Status) {
	defer func() {
		if !a.erred || !a.tree.Strict {
			return
		}
		if cause := recover(); cause != (abort{}) {
			panic(cause)
		}
		if n := a.ticking; n.Kind == shape.Task && n.running {
			n.end(bt.Failed)
		}
		a.root.cancel()
		status, a.windDowns = bt.Failure, 0
	}()
	a.ticking = nil
	return a.root.tick(false)
}
