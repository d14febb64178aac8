// Package ledger has a tree whose structs each take a token when they start, and give it back when they end.
// Its tests play random sequences of calls on a batch and on single trees, and then look for tokens that are left.
package ledger

import (
	"errors"
	"fmt"

	"github.com/btgen/btgen/runtime/bt"
)

//go:generate go tool btgen gen

// The signals.
const (
	Fright bt.Signal = "fright"
	Call   bt.Signal = "call"
)

// World is read by leaves, which write only to their own Agent.
type World struct {
	Tick       int
	Rehearsal  bool     // the tick will be rolled back, so it must leave no mark
	ByID       []*Agent // everyone there has ever been
	ByPosition []*Agent // for int agents
}

// Agent keeps the record of its own calls.
type Agent struct {
	ID     int
	Log    []string
	Held   map[int]bool // its tokens, by serial number
	Faults []string
	// Fuse counts calls down, and the one that takes it to zero panics.
	Fuse int
	// Next is called by its next leaf, once.
	Next func()

	serial int
}

// ErrFuse is what an Agent's leaf panics with.
var ErrFuse = errors.New("the fuse has blown")

// note logs a call, and returns a number from 0 to 99 that depends only on it, the agent and the tick.
func (w *World) note(a *Agent, call string) int {
	if !w.Rehearsal {
		a.Log = append(a.Log, call)
		if next := a.Next; next != nil {
			a.Next = nil
			next()
		}
		if a.Fuse--; a.Fuse == 0 {
			panic(ErrFuse)
		}
	}
	return dice(a.ID, w.Tick, len(call))
}

func dice(id, turn, salt int) int {
	x := uint32(id*7919+turn*104729+salt*613) * 2654435761
	return int((x ^ x>>15) * 2246822519 >> 8 % 100)
}

func result(roll int) bt.Status {
	if roll < 30 {
		return bt.StatusOf(roll < 22)
	}
	return bt.Running
}

func scared(w *World, a *Agent) bool { w.note(a, "scared"); return dice(a.ID, w.Tick/4, 1) < 25 }
func hungry(w *World, a *Agent) bool { w.note(a, "hungry"); return dice(a.ID, w.Tick/5, 2) < 50 }
func halt(w *World, a *Agent)        { w.note(a, "halt") }

// march never panics, since that would cost other agents too, and does not in a single tree.
func march(w *World, agents []*Agent, out []bt.Status) {
	for k, a := range agents {
		if out[k] = result(dice(a.ID, w.Tick, 3)); !w.Rehearsal {
			a.Log = append(a.Log, "march")
		}
	}
}

func agentOf[A any](w *World, agent A) *Agent {
	if i, ok := any(agent).(int); ok {
		return w.ByPosition[i]
	}
	return any(agent).(*Agent)
}

// token is embedded in each struct. A is *Agent or int.
type token[A any] struct{ owner, serial int }

func (t *token[A]) take(w *World, agent A) {
	a := agentOf(w, agent)
	if w.note(a, "start"); !w.Rehearsal {
		a.serial++
		t.owner, t.serial, a.Held[a.serial] = a.ID, a.serial, true
	}
}

func (t *token[A]) end(w *World, agent A, how string) {
	a := agentOf(w, agent)
	if a.ID != t.owner && !w.Rehearsal {
		a.Faults = append(a.Faults, fmt.Sprintf("it ended a struct of agent %d", t.owner))
	}
	t.Drop(w, agent)
	w.note(a, fmt.Sprint(how, t.serial))
}

// Drop gives the token back.
func (t *token[A]) Drop(w *World, _ A) {
	if a := w.ByID[t.owner]; !w.Rehearsal {
		if !a.Held[t.serial] {
			a.Faults = append(a.Faults, fmt.Sprintf("it gave back token %d, which it did not hold", t.serial))
		}
		delete(a.Held, t.serial)
	}
}

// run is a token with the hooks of a task or a custom node.
type run[A any] struct{ token[A] }

func (r *run[A]) Start(w *World, a A)             { r.take(w, a) }
func (r *run[A]) End(w *World, a A, o bt.Outcome) { r.end(w, a, o.String()) }

type (
	// Use is a task.
	Use = use[*Agent]
	// Haul is a job.
	Haul = haul[*Agent]
	// Stay is a State.
	Stay = stay[*Agent]
	// Pair is a custom node.
	Pair = pair[*Agent]
)

type use[A any] struct {
	run[A]
	ticks []int
}

func (u *use[A]) Tick(w *World, a A, t bt.Task) bt.Status {
	u.ticks = append(u.ticks, w.Tick)
	return result(w.note(agentOf(w, a), fmt.Sprint("use", u.ticks, t.Elapsed(), t.Interrupted())))
}

type haul[A any] struct {
	bt.Job
	run[A]
}

type stay[A any] struct{ token[A] }

func (s *stay[A]) Enter(w *World, a A) { s.take(w, a) }
func (s *stay[A]) Exit(w *World, a A)  { s.end(w, a, "exit") }

// pair runs its children side by side, and ends with the first of them.
type pair[A any] struct{ run[A] }

func (*pair[A]) Tick(w *World, a A, c bt.Children) bt.Status {
	for k := range c.Len() {
		if status := c.Tick(k); status != bt.Running {
			return status
		}
		w.note(agentOf(w, a), "between")
	}
	return bt.Running
}
