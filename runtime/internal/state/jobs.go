package state

import (
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/btgen/btgen/internal/shape"
)

// This file finds the running jobs of one type.

// JobSlot is where a state keeps a job's struct, whether or not that runs.
type JobSlot struct{ value, job, started uintptr }

func (p *Piece) jobSlot() JobSlot { return JobSlot{p.Offsets[0], p.job, p.Offsets[1]} }

func (j JobSlot) in(s Pointer) *Job { return (*Job)(unsafe.Add(s, j.job)) }

// CatchUp makes a running job as old as it is at the time of its agent's last tick.
func (j JobSlot) CatchUp(s Pointer, last time.Duration) {
	j.in(s).SetAge(last - (*Time)(unsafe.Add(s, j.started)).Get())
}

// Running reports whether the job runs in state s, with no report yet.
func (j JobSlot) Running(s Pointer) bool { return j.in(s).Status == JobRunning }

// Struct returns the job's struct in state s.
func (j JobSlot) Struct(s Pointer) Pointer { return unsafe.Add(s, j.value) }

// EachJob visits the running jobs of type t in a state and its plugged trees, until visit returns false.
func (l *Layout) EachJob(s Pointer, t reflect.Type, visit func(JobSlot, Pointer) bool) bool {
	for _, p := range l.Jobs {
		// The type comes first, since another goroutine may be reporting on jobs of other types.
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

// jobSearch says where the agents of a population may have jobs of one type.
type jobSearch struct {
	layout *Layout
	usual  JobSlot // the tree's first for the type. Only jobs that run side by side need another.

	inUsual, elsewhere groupSet
}

// groupSet is some of a tree's groups.
type groupSet struct {
	list []int
	has  []uint8 // by group, 0 or 1
}

// search returns the search for jobs of type t. Several goroutines may call it at once.
func (p *Population) search(t reflect.Type) *jobSearch {
	p.searching.Lock()
	defer p.searching.Unlock()
	if known := p.searches[t]; known == nil || known.layout != p.Layout {
		if p.searches == nil {
			p.searches = map[reflect.Type]*jobSearch{}
		}
		p.searches[t] = newJobSearch(p.Layout, t)
	}
	return p.searches[t]
}

func newJobSearch(l *Layout, t reflect.Type) *jobSearch {
	s := &jobSearch{layout: l}
	if k := slices.IndexFunc(l.Jobs, func(p *Piece) bool { return p.GoType == t }); k >= 0 {
		s.usual = l.Jobs[k].jobSlot()
	}
	wanted := func(p Piece) bool { return p.Type == shape.Job && p.GoType == t }
	s.inUsual = l.groupsThatKeep(func(p Piece) bool { return wanted(p) && p.jobSlot() == s.usual })
	s.elsewhere = l.groupsThatKeep(func(p Piece) bool { return wanted(p) && p.jobSlot() != s.usual || p.Type == shape.Socket })
	return s
}

// groupsThatKeep returns the groups in which a node with such a piece may be running.
func (l *Layout) groupsThatKeep(wanted func(Piece) bool) groupSet {
	before := make([]int, len(l.Nodes)+1) // how many nodes before each have one
	for id, n := range l.Nodes {
		if before[id+1] = before[id]; slices.ContainsFunc(n.Pieces, wanted) {
			before[id+1]++
		}
	}
	set := groupSet{has: make([]uint8, l.Idle+1)}
	for group, place := range l.Places {
		first, last := place, place
		if group == General {
			last = len(l.Nodes) - 1
		}
		for id := place; id != 0; id = l.Shape.Nodes[id].Parent {
			if l.Shape.Nodes[id].Is(shape.SideBySide) {
				first, last = id, l.Nodes[id].Last
			}
		}
		if before[last+1] > before[first] {
			set.list, set.has[group] = append(set.list, group), 1
		}
	}
	return set
}

// members returns a bit for each agent of a block that is in one of the groups.
func (s *groupSet) members(x *Index, block int) (bits uint64) {
	if len(x.Words) > 0 || len(s.list) == 0 {
		for _, group := range s.list {
			bits |= x.Words[block*x.Width+group]
		}
		return bits
	}
	groups := x.Of.Items[block*Block:]
	for _, group := range slices.Backward(groups[:min(len(groups), Block)]) {
		bits = bits<<1 + uint64(s.has[group])
	}
	return bits
}
