package bt

import (
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/btgen/btgen/runtime/internal/follow"
	"github.com/btgen/btgen/runtime/internal/snapshot"
)

// RestoreOptions say how a snapshot is read. With the zero value, Restore is UnmarshalBinary.
type RestoreOptions struct {
	// Shift is added to every saved time: the new clock's reading, less the old one's at the same moment.
	Shift time.Duration
	// Migrate accepts a snapshot of a tree that has been edited since. Agents whose running
	// nodes still exist go on. The others restart, with no hooks.
	Migrate bool
	// Behaviors are the trees that may be in sockets and Custom nodes, beside those given to [Register].
	Behaviors []AnyBehavior
}

// AnyBehavior is a [Behavior] of any world and agent.
type AnyBehavior interface{ Name() string }

// Migration says what a restore did to fit a snapshot to an edited tree. It is empty if the tree is the same.
type Migration struct {
	Changes   []string // how the tree differs, a line each
	Restarted []int    // the positions of agents that could not go on; 0 for a tree value
}

type registration struct {
	name  string
	types any // a host, which stands for W and A
}

var registered sync.Map // from registration to Behavior

// Register lets every restore find a behavior by its name, as UnmarshalBinary must, which takes no
// options. It replaces one that was registered with the same name, world and agent.
func Register[W, A any](behavior Behavior[W, A]) {
	registered.Store(registration{behavior.Name(), host[W, A]{}}, behavior)
}

func findBehavior[W, A any](given []AnyBehavior, name string) Behavior[W, A] {
	for _, candidate := range given {
		if behavior, ok := candidate.(Behavior[W, A]); ok && behavior.Name() == name {
			return behavior
		}
	}
	found, _ := registered.Load(registration{name, host[W, A]{}})
	behavior, _ := found.(Behavior[W, A])
	return behavior
}

// restorer reads a snapshot into new states, so that nothing changes until all of it has been read.
type restorer[W, A, S any, P Program[W, A, S]] struct {
	in        *snapshot.Reader
	roster    roster
	ids       []uint64
	controls  []byte // part of the input
	agent     cursor[W, A, S, P]
	restarted []int
}

func newRestorer[W, A, S any, P Program[W, A, S]](program P, data []byte, o RestoreOptions) (*restorer[W, A, S, P], error) {
	in, err := snapshot.Open(data, savedLayout[W, A, S](program), snapshot.Options{
		Host: host[W, A]{}, Shift: o.Shift, Migrate: o.Migrate, MaxNesting: maxSocketDepth + 1,
		Find: func(name string) snapshot.Behavior { return findBehavior[W, A](o.Behaviors, name) },
	})
	if err != nil {
		return nil, err
	}
	r := &restorer[W, A, S, P]{in: in, roster: roster(in.Below(int(rosterValues))), agent: cursor[W, A, S, P]{program: program}}
	r.ids = make([]uint64, r.in.Array(1))
	for i := range r.ids {
		r.ids[i] = r.in.Uint()
	}
	r.controls = r.in.Bytes()
	if n := r.in.Array(leastRecord); n != len(r.controls) || !r.roster.allows(n, len(r.ids)) {
		r.in.Damaged("its numbers of agents disagree")
	}
	return r, r.in.Err()
}

// Limits on trust in the number of agents that a snapshot claims.
const (
	leastRecord = 3 // bytes that each agent takes
	mostGrowth  = 8 // how many times its length a snapshot may take in memory before it has been read once
)

// population reads the agents' states, which end the snapshot.
func (r *restorer[W, A, S, P]) population() (states []S, controls []byte, err error) {
	n := len(r.controls)
	if !isFlat[S]() || int(reflect.TypeFor[S]().Size()) > mostGrowth*r.in.Len()/max(n, 1) {
		if err := r.in.Rehearse(n); err != nil {
			return nil, nil, err
		}
	}
	states, controls = make([]S, n), slices.Clone(r.controls)
	reset := func() { *r.agent.state = *new(S) }
	stoppedRestarting := r.in.Restarts() && !r.agent.shape().Restarts
	for i, control := range controls {
		r.agent.state = &states[i]
		running, restarted := r.in.State(&r.agent, reset)
		if control > outcomeBits|paused|finished || running && control&outcomeBits != 0 {
			r.in.Damaged("an agent's outcome is impossible")
		}
		if r.in.Err() != nil {
			break
		}
		if restarted {
			r.restarted = append(r.restarted, i)
		}
		if stoppedRestarting && Outcome(control&outcomeBits) != Canceled {
			controls[i] &= paused // it had not ended for good
		}
	}
	return states, controls, r.in.Close()
}

// readAgent reads a snapshot of one agent, which is to be at position i.
func readAgent[W, A, S any, P Program[W, A, S]](program P, data []byte, o RestoreOptions, i int) (state S, control byte, m Migration, err error) {
	r, err := newRestorer[W, A, S](program, data, o)
	if err != nil {
		return state, 0, m, err
	}
	if r.roster != oneAgent {
		return state, 0, m, fmt.Errorf("%w: the snapshot is of a whole batch, not of one agent", ErrPopulation)
	}
	states, controls, err := r.population()
	if err != nil {
		return state, 0, m, err
	}
	if m.Changes = r.in.Changes; len(r.restarted) > 0 {
		m.Restarted = []int{i}
	}
	return states[0], controls[0], m, nil
}

// UnmarshalBinary is Restore with no options.
func (t *Tree[W, A, S, P]) UnmarshalBinary(data []byte) error {
	_, err := t.Restore(data, RestoreOptions{})
	return err
}

// Restore replaces the tree's state with a snapshot of one agent. It calls no hooks, but cancels
// the blocking work of the state that it replaces. After an error nothing has changed.
func (t *Tree[W, A, S, P]) Restore(data []byte, options RestoreOptions) (Migration, error) {
	if t.gate.phase == ticking {
		return Migration{}, ErrTicking
	}
	state, control, migration, err := readAgent[W, A, S](t.held.program, data, options, 0)
	if err == nil {
		t.Reset()
		t.held.state, t.gate.control = state, control
	}
	return migration, err
}

// RestoreAgent is [Tree.Restore] for the agent at position i. To add an agent to the batch,
// make room with Spawn or Sync first, or call Admit.
func (b *Batch[W, A, S, P]) RestoreAgent(i int, data []byte, options RestoreOptions) (Migration, error) {
	if err := b.phase.err(); err != nil {
		return Migration{}, err
	}
	state, control, migration, err := readAgent[W, A, S](b.program, data, options, i)
	if err == nil {
		b.Reset(i)
		b.states[i], b.controls[i], b.recent.known = state, control, false
	}
	return migration, err
}

// Admit adds an agent, in the state of a snapshot, to the end of a batch that follows a slice of
// agents by value. The next tick must have it in its slice. After an error nothing has changed.
func (b *Batch[W, A, S, P]) Admit(agent A, data []byte, options RestoreOptions) (Migration, error) {
	switch {
	case b.phase != idle:
		return Migration{}, b.phase.err()
	case b.indexed() || b.identity.usesIDs():
		return Migration{}, fmt.Errorf("%w: it does not follow its agents by value, so call Spawn or Sync, and then RestoreAgent", ErrPopulation)
	case b.unbound:
		return Migration{}, ErrUnbound
	}
	state, control, migration, err := readAgent[W, A, S](b.program, data, options, len(b.states))
	if err != nil {
		return Migration{}, err
	}
	if _, err := b.byValue.Follow(append(b.agents, agent)); err != nil {
		return Migration{}, fmt.Errorf("%w: %w", ErrDuplicate, err)
	}
	b.states, b.controls = append(b.states, state), append(b.controls, control)
	b.identity, b.agents, b.recent.known = byValue, b.byValue.Keys(), false
	return migration, nil
}

// UnmarshalBinary is Restore with no options.
func (b *Batch[W, A, S, P]) UnmarshalBinary(data []byte) error {
	_, err := b.Restore(data, RestoreOptions{})
	return err
}

// Restore replaces all of the batch's agents with those of a snapshot, and keeps its settings.
// It calls no hooks, but cancels the blocking work of the agents that it replaces. After an error
// nothing has changed. Unless the agents are ints, see [Batch.Rebind] for what comes next.
func (b *Batch[W, A, S, P]) Restore(data []byte, options RestoreOptions) (Migration, error) {
	if b.phase == ticking {
		return Migration{}, ErrTicking
	}
	r, err := newRestorer[W, A, S](b.program, data, options)
	if err != nil {
		return Migration{}, err
	}
	if err := b.accepts(r.roster); err != nil {
		return Migration{}, err
	}
	states, controls, err := r.population()
	if err != nil {
		return Migration{}, err
	}
	var byID follow.Tracker[uint64]
	if _, err := byID.Follow(r.ids); err != nil {
		return Migration{}, fmt.Errorf("%w: the same id is %w", ErrDamaged, err)
	}

	b.abandon()
	b.states, b.controls, b.identity = states, controls, rosterIdentities[r.roster]
	b.agents, b.byValue, b.byID = nil, follow.Tracker[A]{}, byID
	if !b.indexed() {
		b.agents = make([]A, len(states))
	}
	b.unbound = len(b.agents) > 0
	return Migration{r.in.Changes, r.restarted}, nil
}

// rosterIdentities leaves a batch that follows values undecided until Rebind.
var rosterIdentities = [rosterValues]identity{numbered: byPosition, syncedIDs: synced, unsyncedIDs: unsynced}

func (b *Batch[W, A, S, P]) accepts(who roster) error {
	switch {
	case who == oneAgent:
		return fmt.Errorf("%w: the snapshot is of one agent, so call RestoreAgent or Admit", ErrPopulation)
	case who == numbered && !b.indexed():
		return fmt.Errorf("%w: the snapshot is of int agents", ErrPopulation)
	case (who == anonymous || who == labeled) && b.indexed():
		return fmt.Errorf("%w: the snapshot is not of int agents", ErrPopulation)
	}
	return nil
}

// abandon readies the batch for other states: it ends the work of those it has, and forgets any panic.
func (b *Batch[W, A, S, P]) abandon() {
	if !isFlat[S]() {
		for i := range b.states {
			drop(b.at(i))
		}
	}
	if b.phase == broken {
		b.crew.hands, b.crew.busy = nil, 0 // they stopped in mid-tick
	}
	b.phase, b.pending, b.recent.known = idle, b.pending[:0], false
}
