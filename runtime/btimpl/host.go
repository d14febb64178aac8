package btimpl

import (
	"fmt"
	"slices"
	"time"
	"unsafe"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/engine"
	"github.com/btgen/btgen/runtime/internal/follow"
	"github.com/btgen/btgen/runtime/internal/state"
)

// host is the engine.Host of a batch with this world and agent.
type host[W any, A comparable] struct {
	follow.Slice[A]
	tracker follow.Tracker[A]
	indexed bool

	world W
	given []A
}

// NewHost returns the host of a new batch.
func NewHost[W any, A comparable]() engine.Host {
	_, indexed := any((*A)(nil)).(*int)
	return &host[W, A]{indexed: indexed}
}

func (h *host[W, A]) give(w W, agents []A) { h.world, h.given = w, agents }

func (h *host[W, A]) Release() { h.give(*new(W), nil) }

func (h *host[W, A]) Indexed() bool { return h.indexed }

func (h *host[W, A]) World() State { return State(&h.world) }

func (h *host[W, A]) Agents() State {
	if len(h.Items) == 0 {
		return nil
	}
	return State(&h.Items[0])
}

func (h *host[W, A]) Agent(i int) any { return state.AgentAt[A](h.Agents(), i) }

func (h *host[W, A]) Given(k int) any { return h.given[k] }

func (h *host[W, A]) Find(agent any) int {
	if agent, ok := agent.(A); ok {
		return slices.Index(h.Items, agent)
	}
	return -1
}

func (h *host[W, A]) Resize(n int) {
	if !h.indexed {
		h.Slice.Resize(n)
	}
}

func (h *host[W, A]) Trim() {
	h.Slice.Trim()
	h.tracker.Trim()
}

func (h *host[W, A]) Follow(leave func(i int)) (*follow.Plan, error) {
	plan, err := h.tracker.Follow(h.Items, h.given)
	if plan != nil {
		for _, i := range plan.Gone {
			leave(i)
		}
		follow.Update(&h.Slice, plan, h.given)
	}
	return plan, err
}

func (h *host[W, A]) Take() { copy(h.Items, h.given) }

func (h *host[W, A]) Forget() { h.tracker = follow.Tracker[A]{} }

func (h *host[W, A]) CopyFrom(source engine.Host, byValue bool) {
	if h.given = source.(*host[W, A]).Items; byValue {
		_, _ = h.Follow(func(int) {}) // the source has accepted them
	} else {
		h.Assign(h.given)
	}
	h.given = nil
}

func (h *host[W, A]) add(agent A) error {
	err := h.tracker.Add(h.Items, agent)
	if err == nil {
		h.Resize(h.Len() + 1)
		h.Items[h.Len()-1] = agent
	}
	return err
}

func (h *host[W, A]) find(b *engine.Batch, agent A) (i int, found bool) {
	if position, indexed := any(&agent).(*int); indexed && uint(*position) < uint(b.Len()) {
		return *position, true
	}
	i = -1
	b.Finding(func(byValue bool) {
		if byValue {
			i, _ = h.tracker.Find(h.Items, agent)
		} else {
			i = slices.Index(h.Items, agent)
		}
	})
	return i, i >= 0
}

func (h *host[W, A]) rebind(b *engine.Batch, agents []A, id func(A) uint64) (gone []uint64, err error) {
	byID := make(map[uint64]int, len(agents))
	for k, agent := range agents {
		if byID[id(agent)] = k; len(byID) <= k {
			return nil, fmt.Errorf("%w: id %d", bt.ErrDuplicate, id(agent))
		}
	}
	kept, found := []uint64{}, []A(nil)
	for _, key := range b.IDs() {
		if k, ok := byID[key]; ok {
			kept, found = append(kept, key), append(found, agents[k])
		} else {
			gone = append(gone, key)
		}
	}
	if err := h.bind(b, found, kept); err != nil {
		return nil, err
	}
	return gone, nil
}

// bind takes the agents by position. Unless ids is nil, the saved agents with other ids are dropped first.
func (h *host[W, A]) bind(b *engine.Batch, agents []A, ids []uint64) error {
	var tracker follow.Tracker[A]
	if b.FollowsValues() {
		if _, err := tracker.Follow(nil, agents); err != nil {
			return fmt.Errorf("%w: %w", bt.ErrDuplicate, err)
		}
	}
	if ids != nil {
		b.Keep(ids)
	}
	h.Assign(agents)
	h.tracker = tracker
	b.Bound()
	return nil
}

func (h *host[W, A]) Cancel(b Behavior, r *Run, s State, i int, now time.Duration) {
	b.(*behavior[W, A]).code.Cancel(r, s, h.world, state.AgentAt[A](h.Agents(), i), now)
}

func (h *host[W, A]) Drop(value, agent any, call bool) (drops bool) {
	a, _ := agent.(A)
	if v, ok := value.(interface{ Drop(W, A) }); ok {
		if call {
			v.Drop(h.world, a)
		}
		return true
	}
	v, ok := value.(interface{ Drop(A) })
	_, noWorld := any(&h.world).(*bt.NoWorld)
	if ok && noWorld && call {
		v.Drop(a)
	}
	return ok && noWorld
}

func (h *host[W, A]) NewGatherer() engine.Gatherer { return new(gatherer[A]) }

type gatherer[A comparable] struct {
	list []A // as long as the longest since the last Release
}

func (g *gatherer[A]) Gather(agents State, positions []int) State {
	g.list = follow.Resized(g.list, max(len(g.list), len(positions)))
	list := g.list[:len(positions)]
	for k, i := range positions {
		list[k] = *(*A)(unsafe.Add(agents, uintptr(i)*g.AgentSize()))
	}
	return State(&list[0])
}

func (g *gatherer[A]) AgentSize() uintptr { return unsafe.Sizeof(g.list[0]) }

func (g *gatherer[A]) Intact(agents State, positions []int) bool {
	return slices.EqualFunc(g.list[:len(positions)], positions, func(agent A, i int) bool { return agent == state.AgentAt[A](agents, i) })
}

func (g *gatherer[A]) Release(one State) {
	g.list = follow.Resized(g.list, 0)
	(*One[A])(one).release()
}
