package interp

import (
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

// lane is an agent's index in a frame's columns.
type lane = int32

// frame is the memory of one call into a program. Each call has its own, so calls may nest.
type frame[W, A any] struct {
	run   *bt.Run
	world W
	now   time.Duration

	// By lane.
	states    []*State
	agents    []A
	positions []int // in the population; set only while counting
	status    []Word
	locals    [][]Word // the first is status

	lanes []lane // 0, 1, 2 and so on
	list  []lane // the same, for statements to reorder
	spare []lane // those that fail the test in progress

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
	var noWorld W
	f.run, f.world = nil, noWorld
	clear(f.states[:n])
	clear(f.agents[:n])
	if p.shape.Wide {
		clear(f.called[:n])
	}
	p.frames.Put(f)
}

func (p *Program[W, A]) newFrame(n int) *frame[W, A] {
	f := &frame[W, A]{
		states: make([]*State, n), agents: make([]A, n), positions: make([]int, n),
		lanes: make([]lane, n), list: make([]lane, n), spare: make([]lane, n),
	}
	for k := range f.lanes {
		f.lanes[k] = lane(k)
	}
	for _, width := range p.widths {
		f.locals = append(f.locals, make([]Word, n*width))
	}
	f.status = f.locals[0]
	if p.shape.Wide {
		f.called, f.tasks, f.results = make([]A, n), make([]bt.Task, n), make([]Word, n)
	}
	for _, serve := range p.callbacks {
		f.callbacks = append(f.callbacks, func(op bt.ChildOp, child int) bt.Status { return serve(f, op, child) })
	}
	return f
}

// alone returns a list of one agent, which no statement can reorder.
func (f *frame[W, A]) alone(l lane) []lane { return f.lanes[l : l+1] }
