package bt

import (
	"time"

	"github.com/btgen/btgen/runtime/internal/snapshot"
)

// slots is one agent's state, whatever its type.
type slots interface {
	snapshot.State
	shape() *Shape
}

// held is a state together with the program that can read it.
type held[W, A, S any, P Program[W, A, S]] struct {
	program P
	state   S
}

func (h *held[W, A, S, P]) shape() *Shape  { return h.program.Shape() }
func (h *held[W, A, S, P]) Slot(k int) any { return h.program.Slot(&h.state, k) }

// cursor points at the state of one agent of a batch.
type cursor[W, A, S any, P Program[W, A, S]] struct {
	program P
	state   *S
}

func (c *cursor[W, A, S, P]) shape() *Shape  { return c.program.Shape() }
func (c *cursor[W, A, S, P]) Slot(k int) any { return c.program.Slot(c.state, k) }

// lastTick returns the time of an agent's last tick, if anything in its tree can use it.
func lastTick(s slots) time.Duration {
	if k := s.shape().layout().clock; k >= 0 {
		return s.Slot(k).(*Time).Get()
	}
	return 0
}

// passTime moves the clock of an agent that is not ticked.
func passTime(s slots, now time.Duration) {
	if k := s.shape().layout().clock; k >= 0 {
		s.Slot(k).(*Time).Set(now)
	}
}

// eachValue visits the user's structs in a state and in what runs in its sockets,
// whether or not their nodes run, until visit returns false.
func eachValue(s slots, visit func(value any) bool) bool {
	l := s.shape().layout()
	for _, k := range l.values {
		if !visit(s.Slot(k)) {
			return false
		}
	}
	for _, k := range l.sockets {
		if inner := s.Slot(k).(filled).content(); inner != nil && !eachValue(inner, visit) {
			return false
		}
	}
	return true
}

// drop ends the jobs and the blocking work of a state that is thrown away. It calls no hooks.
func drop(s slots) {
	eachValue(s, func(value any) bool {
		if w, ok := value.(worker); ok {
			w.endWork()
		}
		if j, ok := value.(jobber); ok {
			EndJob(j) // a loop over jobs may still have its address
		}
		return true
	})
}
