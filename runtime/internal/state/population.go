package state

import (
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/internal/follow"
)

// Population is the columns of a batch, by position.
type Population struct {
	Layout   *Layout
	States   Column
	Controls follow.Slice[Control]
	Index    Index
	Clocks   Clocks
	Sleepers Sleepers
	Agents   Pointer // to the first; nil for int agents
	Unbound  bool    // it was restored, and its agents are all zero

	// Loops is how many loops over jobs are under way. Exposed says that the user's code
	// has seen the states since the last CopyFrom.
	Loops   atomic.Int32
	Exposed atomic.Bool

	// Batch is the *engine.Batch that it is part of.
	Batch any

	searching sync.Mutex
	searches  map[reflect.Type]*JobSearch
}

// AgentAt returns an agent by a position that the caller has checked. Int agents are their own positions.
func AgentAt[A any](agents Pointer, i int) (agent A) {
	if agents == nil {
		*any(&agent).(*int) = i
		return agent
	}
	return *(*A)(unsafe.Add(agents, uintptr(i)*unsafe.Sizeof(agent)))
}

// JobSlot is where a state keeps a job's struct, whether or not that runs.
type JobSlot struct{ value, job, started uintptr }

func (p *Piece) jobSlot() JobSlot { return JobSlot{p.Offsets[0], p.job, p.Offsets[1]} }

// CatchUp makes a running job as old as it is at the time of its agent's last tick.
func (j JobSlot) CatchUp(s Pointer, last time.Duration) {
	(*Job)(unsafe.Add(s, j.job)).SetAge(last - (*Time)(unsafe.Add(s, j.started)).Get())
}

// Running reports whether the job runs in state s, with no report yet.
func (j JobSlot) Running(s Pointer) bool { return (*Job)(unsafe.Add(s, j.job)).Status == JobRunning }

// Struct returns the job's struct in state s.
func (j JobSlot) Struct(s Pointer) Pointer { return unsafe.Add(s, j.value) }

// JobSearch says where the agents of a population may have jobs of one type.
type JobSearch struct {
	Slots   []JobSlot
	layout  *Layout
	groups  []int
	byGroup []bool
}

// Search returns the search for jobs of type t. Several goroutines may call it at once.
func (p *Population) Search(t reflect.Type) *JobSearch {
	p.searching.Lock()
	defer p.searching.Unlock()
	if known := p.searches[t]; known != nil && known.layout == p.Layout {
		return known
	}
	l := p.Layout
	s := &JobSearch{layout: l, byGroup: make([]bool, l.Idle+1)}
	wanted := func(piece Piece) bool {
		return piece.Type == shape.Socket || piece.Type == shape.Job && piece.GoType == t
	}
	for _, piece := range l.Jobs {
		if wanted(*piece) {
			s.Slots = append(s.Slots, piece.jobSlot())
		}
	}
	before := make([]int, len(l.Nodes)+1) // how many nodes before each may have such a job
	for id, n := range l.Nodes {
		if before[id+1] = before[id]; slices.ContainsFunc(n.Pieces, wanted) {
			before[id+1]++
		}
	}
	for group, place := range l.Places {
		first, last := place, place
		for id := place; id != 0; id = l.Shape.Nodes[id].Parent {
			if l.Shape.Nodes[id].Is(shape.SideBySide) {
				first, last = id, l.Nodes[id].Last
			}
		}
		if s.byGroup[group] = group == General || before[last+1] > before[first]; s.byGroup[group] {
			s.groups = append(s.groups, group)
		}
	}
	if p.searches == nil {
		p.searches = map[reflect.Type]*JobSearch{}
	}
	p.searches[t] = s
	return s
}

// Candidates returns a bit for each agent of a block that may have such a job running.
func (p *Population) Candidates(s *JobSearch, block int) (bits uint64) {
	if x := &p.Index; len(x.Words) > 0 {
		for _, group := range s.groups {
			bits |= x.Words[block*x.Width+group]
		}
		return bits
	}
	groups := p.Index.Of.Items[block*Block:]
	for k, group := range groups[:min(len(groups), Block)] {
		var bit uint64
		if s.byGroup[group] {
			bit = 1
		}
		bits |= bit << k
	}
	return bits
}

// EachJob visits the running jobs of type t in a state and its plugged trees, until visit returns false.
func (l *Layout) EachJob(s Pointer, t reflect.Type, visit func(JobSlot, Pointer) bool) bool {
	for _, p := range l.Jobs {
		if p.GoType == t && p.Job(s).Status == JobRunning && !visit(p.jobSlot(), s) {
			return false
		}
	}
	for _, p := range l.Sockets {
		if socket := Field[Socket](p, 0, s); socket.State != nil && !socket.Behavior.Layout().EachJob(socket.State, t, visit) {
			return false
		}
	}
	return true
}
