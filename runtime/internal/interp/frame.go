package interp

import (
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

// frame is the memory of one call into a program. Each call has its own, so calls may nest.
type frame[W, A any] struct {
	cohorts

	run    *bt.Run
	world  W
	now    time.Duration
	agents []A // by lane

	lanes  []lane // 0, 1, 2 and so on
	list   []lane // the same, for statements to reorder
	raised []bool // by lane: the leaf just called returned an error

	ownAgents   []A
	ownPosition [1]int

	// The arguments and results of one call of a batch leaf.
	called  []A
	tasks   []bt.Task
	results []Word

	scores    []float64
	caller    lane // the agent whose custom node is being ticked
	callbacks []func(bt.ChildOp, int) bt.Status
}

// borrow returns a frame with at least n lanes. One that a panic leaves behind is simply collected.
func (p *Program[W, A]) borrow(n int) *frame[W, A] {
	f, _ := p.frames.Get().(*frame[W, A])
	switch {
	case f == nil:
		return p.newFrame(n)
	case len(f.lanes) < n:
		return p.newFrame(max(n, len(f.lanes)+len(f.lanes)/4))
	}
	return f
}

// release gives back a frame of which n lanes were used, without what it pointed to.
func (p *Program[W, A]) release(f *frame[W, A], n int) {
	f.run, f.world, f.agents, f.whereabouts = nil, *new(W), nil, whereabouts{}
	clear(f.ownAgents[:n])
	if p.shape.Wide {
		clear(f.called[:n])
	}
	p.frames.Put(f)
}

func (p *Program[W, A]) newFrame(n int) *frame[W, A] {
	f := &frame[W, A]{
		cohorts: cohorts{sizes: make([]int32, n), registers: make([]Word, n*p.width), width: p.width, spare: make([]lane, n), values: make([]Word, n)},
		lanes:   make([]lane, n), list: make([]lane, n), raised: make([]bool, n), ownAgents: make([]A, n),
	}
	for k := range f.lanes {
		f.lanes[k] = lane(k)
	}
	if p.shape.Wide {
		f.called, f.tasks, f.results = make([]A, n), make([]bt.Task, n), make([]Word, n)
	}
	for _, serve := range p.callbacks {
		f.callbacks = append(f.callbacks, func(op bt.ChildOp, child int) bt.Status { return serve(f, op, child) })
	}
	return f
}

// alone returns a list of one agent, which no statement can reorder. The agent must be a cohort of its own.
func (f *frame[W, A]) alone(l lane) []lane { return f.lanes[l : l+1] }

// seatOne gives one agent the first lane, and makes it the current cohort.
func (f *frame[W, A]) seatOne(s *State, agent A, position int) {
	f.ownAgents[0], f.ownPosition[0] = agent, position
	f.agents, f.positions, f.only = f.ownAgents, f.ownPosition[:], s
	f.gather(f.alone(0), s)
}

// seat gives the agents at these positions a lane each, and returns the lanes.
func (f *frame[W, A]) seat(c *bt.Crowd[W, A, State], positions []int) []lane {
	f.positions, f.states = positions, c.States
	if indexes, ok := any(&f.agents).(*[]int); ok {
		*indexes = positions
	} else {
		f.agents = f.ownAgents
		for k, i := range positions {
			f.agents[k] = c.Agents[i]
		}
	}
	list := f.list[:copy(f.list, f.lanes[:len(positions)])]
	f.gatherAll(list)
	return list
}
