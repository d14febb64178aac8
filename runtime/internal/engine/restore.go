package engine

import (
	"fmt"
	"math"
	"slices"

	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/follow"
	"github.com/btgen/btgen/runtime/internal/snapshot"
	"github.com/btgen/btgen/runtime/internal/state"
)

// restored is a snapshot that has been read into new states, so that nothing changes until all of it has been.
type restored struct {
	bt.Migration
	roster   roster
	ids      []uint64
	controls []state.Control
	clocks   []state.Time // one for each agent, one for all, or none
	states   state.Column
	departed []departure
}

func (r *restored) clock(i int) state.Time {
	if len(r.clocks) == 0 {
		return state.Time{}
	}
	return r.clocks[min(i, len(r.clocks)-1)]
}

// Limits on trust in the number of agents that a snapshot claims.
const (
	leastRecord = 3 // bytes that each agent takes
	mostGrowth  = 8 // how many times its length a snapshot may take in memory before it has been read once
)

// read reads a snapshot, if accepts takes its roster. Its first agent is to be at position first.
func (p *Program) read(data []byte, o bt.RestoreOptions, first int, accepts func(roster) error) (*restored, error) {
	in, err := snapshot.Open(data, p.behavior, snapshot.Options{Shift: o.Shift, Migrate: o.Migrate, Behaviors: behaviors(o.Behaviors)})
	if err != nil {
		return nil, err
	}
	r := readHead(in)
	if err := in.Err(); err != nil {
		return nil, err
	}
	if err := accepts(r.roster); err != nil {
		return nil, err
	}
	if n := len(r.controls); !p.layout.Flat || int(p.layout.Type.Size()) > mostGrowth*in.Len()/max(n, 1) {
		if err := in.Check(r.controls); err != nil {
			return nil, err
		}
	}
	r.Changes, r.states = in.Changes, state.NewColumn(p.layout.Type)
	r.states.Resize(len(r.controls))
	for i := 0; i < len(r.controls) && in.Err() == nil; i++ {
		agent := p.readState(in, r.states.At(i), &r.controls[i])
		if agent.Restarted {
			r.Restarted = append(r.Restarted, first+i)
		}
		for _, lost := range agent.LostHooks {
			r.LostHooks = append(r.LostHooks, bt.LostHook{Position: first + i, Node: lost.Node, Hook: lost.Hook})
		}
		if in.Version == 1 && agent.Clock != (state.Time{}) {
			r.clocks = follow.Resized(r.clocks, len(r.controls))
			r.clocks[i] = agent.Clock
		}
	}
	if in.Version > 1 {
		p.readDeparted(in, r)
	}
	return r, in.Close()
}

// readHead reads all that comes before the agents' states.
func readHead(in *snapshot.Reader) *restored {
	r := &restored{roster: roster(in.Below(int(rosterValues)))}
	r.ids = make([]uint64, in.Array(1))
	for i := range r.ids {
		r.ids[i] = in.Uint()
	}
	r.controls = slices.Clone(in.Bytes())
	if in.Version > 1 {
		r.clocks = make([]state.Time, in.Array(1))
	}
	for i := range r.clocks {
		r.clocks[i].Set(in.Time())
	}
	n := in.Array(leastRecord)
	if n != len(r.controls) || !r.roster.allows(n, len(r.ids)) || len(r.clocks) != n && len(r.clocks) > min(n, 1) {
		in.Damaged("its numbers of agents disagree")
	}
	return r
}

// readState reads one agent into s, and brings its control in line with what was read.
func (p *Program) readState(in *snapshot.Reader, s state.Pointer, control *state.Control) snapshot.Agent {
	saved := *control
	outcome := saved & state.Outcome
	agent := in.State(s, saved)
	switch {
	case saved >= state.Busy, in.Version == 1 && saved&state.Interrupted != 0, agent.Running && outcome != 0,
		saved&state.Broken != 0 && (outcome != state.Failed || saved&state.Ending != 0), saved&state.Ending != 0 && outcome != 0:
		in.Damaged("an agent's outcome is impossible")
	case agent.Restarted && agent.HooksDue:
		*control |= state.Ending
	case in.Restarts() && !p.layout.Shape.Restarts:
		*control = goingOn(saved)
	}
	return agent
}

// goingOn returns the control of an agent whose tree restarted, in a tree that may not.
func goingOn(control state.Control) state.Control {
	if state.Stopped(control, true) {
		return control
	}
	return control &^ (state.Outcome | state.Finished)
}

func (p *Program) readDeparted(in *snapshot.Reader, r *restored) {
	for n := in.Array(leastRecord + 3); n > 0 && in.Err() == nil; n-- {
		in.Tuple(3)
		d := departure{state: p.layout.New(), position: in.Below(math.MaxInt32), control: state.Control(in.Below(int(state.Busy)))}
		for _, lost := range p.readState(in, d.state, &d.control).LostHooks {
			if lost.Hook != shape.HaltHook { // which is not called for one that has left
				r.LostHooks = append(r.LostHooks, bt.LostHook{Position: -1, Node: lost.Node, Hook: "Drop"})
			}
		}
		r.departed = append(r.departed, d)
	}
}

// readAgent reads a snapshot of one agent, which is to be at position i.
func (p *Program) readAgent(data []byte, options bt.RestoreOptions, i int) (*restored, error) {
	return p.read(data, options, i, func(who roster) error {
		if who != oneAgent {
			return fmt.Errorf("%w: the snapshot is of a whole batch, not of one agent", bt.ErrPopulation)
		}
		return nil
	})
}

// RestoreAgent replaces the agent at position i with a snapshot of one.
func (b *Batch) RestoreAgent(i int, data []byte, options bt.RestoreOptions) (bt.Migration, error) {
	if err := b.readable(); err != nil {
		return bt.Migration{}, err
	}
	saved, err := b.program.readAgent(data, options, i)
	if err != nil {
		return bt.Migration{}, err
	}
	b.Reset(i)
	b.put(i, saved)
	return saved.Migration, nil
}

func (b *Batch) put(i int, saved *restored) {
	b.States.Copy(i, &saved.states, 0, 1)
	b.setControl(i, saved.controls[0])
	if len(saved.clocks) > 0 {
		b.Clocks.Set(i, b.Len(), saved.clocks[0])
	}
}

// Admit adds an agent in the state of a snapshot to a batch that follows values. add gives that agent to the host.
func (b *Batch) Admit(data []byte, options bt.RestoreOptions, add func() error) (bt.Migration, error) {
	switch err := b.Ready(); {
	case err != nil:
		return bt.Migration{}, err
	case !b.FollowsValues():
		return bt.Migration{}, fmt.Errorf("%w: it does not follow its agents by value, so call Spawn or Sync, and then RestoreAgent", bt.ErrPopulation)
	case b.Unbound:
		return bt.Migration{}, bt.ErrUnbound
	}
	saved, err := b.program.readAgent(data, options, b.Len())
	if err != nil {
		return bt.Migration{}, err
	}
	if err := add(); err != nil {
		return bt.Migration{}, fmt.Errorf("%w: %w", bt.ErrDuplicate, err)
	}
	b.identity = byValue
	b.resize(b.Len() + 1)
	b.put(b.Len()-1, saved)
	return saved.Migration, nil
}

// Restore replaces all of the batch's agents with those of a snapshot.
func (b *Batch) Restore(data []byte, options bt.RestoreOptions) (bt.Migration, error) {
	if err := b.Ready(); err != nil {
		return bt.Migration{}, err
	}
	saved, err := b.program.read(data, options, 0, b.accepts)
	if err != nil {
		return bt.Migration{}, err
	}
	byID := new(follow.Tracker[uint64])
	if _, err := byID.Follow(nil, saved.ids); err != nil {
		return bt.Migration{}, fmt.Errorf("%w: the same id is %w", bt.ErrDamaged, err)
	}
	defer b.findExplained(b.identities())
	b.discardAll()
	b.States, b.Controls, b.departed = saved.states, follow.Slice[state.Control]{Items: saved.controls}, saved.departed
	b.identity, b.ids, b.byID = rosterIdentities[saved.roster], follow.Slice[uint64]{Items: saved.ids}, byID
	b.Clocks = state.Clocks{Latest: saved.clock(0)}
	for i := 1; i < len(saved.clocks); i++ {
		b.Clocks.Set(i, b.Len(), saved.clocks[i])
	}
	b.Host.Forget()
	b.Host.Resize(0)
	b.Host.Resize(b.Len())
	b.Unbound = b.Host.Len() > 0
	b.regroup()
	b.resized()
	return saved.Migration, nil
}

// rosterIdentities leaves a batch that follows values undecided until Rebind.
var rosterIdentities = [rosterValues]identity{numbered: byPosition, syncedIDs: synced, unsyncedIDs: unsynced}

func (b *Batch) accepts(who roster) error {
	switch {
	case who == oneAgent:
		return fmt.Errorf("%w: the snapshot is of one agent, so call RestoreAgent or Admit", bt.ErrPopulation)
	case who == numbered && !b.Host.Indexed():
		return fmt.Errorf("%w: the snapshot is of int agents", bt.ErrPopulation)
	case (who == anonymous || who == labeled) && b.Host.Indexed():
		return fmt.Errorf("%w: the snapshot is not of int agents", bt.ErrPopulation)
	}
	return nil
}

// discardAll ends the blocking work of states that are about to be replaced.
func (b *Batch) discardAll() {
	if !b.Layout.Flat {
		for i := range b.Len() {
			b.Layout.Discard(b.States.At(i))
		}
	}
}
