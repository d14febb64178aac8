// Package interp runs the graph of a tree without generating code. It knows no kinds of node.
//
// Each block becomes a few instructions, which one loop runs for one agent. An agent starts at the route of its place.
// A batch takes a route a test at a time, for a whole list of agents, so that the cost of interpreting is shared among them.
package interp

import (
	"fmt"
	"sync"
	"time"
	"unsafe"

	"github.com/btgen/btgen/internal/flow"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/btimpl"
	"github.com/btgen/btgen/runtime/internal/engine"
	"github.com/btgen/btgen/runtime/internal/state"
)

// MaxSteps is how many nodes may be ticked, and how often loops may go round, in one tick of one agent.
const MaxSteps = 100_000

// ErrTooManySteps is the cause of the error of a tick that goes past MaxSteps.
var ErrTooManySteps = fmt.Errorf("one tick took more than %d steps, so the tree was canceled", MaxSteps)

// Program is a compiled tree, and a btimpl.Code. Any number of trees and goroutines may use it at once.
type Program[W, A any] struct {
	Behavior btimpl.Behavior
	engine   *engine.Program // which that embeds

	tick, windDown, cancel, quiet *op[W, A]
	holds                         expr[W, A]
	entries                       []entry[W, A] // by number; the first is the top of the tick
	width                         int           // how many words its locals take
	starts                        []*op[W, A]   // by place: its route, or the top of the tick
	at, size                      uintptr       // where a state has its place, and its size
	mayRunLong, restarts          bool
	values

	plan   engine.Plan
	frames sync.Pool // for Holds, which has no Run
}

// New compiles a program whose operands all refer to a *Leaf[W, A].
func New[W, A any](source *ir.Program) *Program[W, A] {
	layout, offsets := newLayout[W, A](source)
	c := newCompiler[W, A](flow.New(source), offsets, layout.Type.Size())
	p := c.program
	p.tick, p.windDown, p.cancel, p.holds = c.start(c.Tick), c.start(c.WindDown), c.start(c.Cancel), c.expr(source.Holds)
	if c.Quiet != nil {
		p.quiet = c.start(c.Quiet)
		p.plan.Quiet = func(r *engine.Run, s state.Pointer, now time.Duration) bt.Status {
			return p.runOne(p.quiet, r, s, *new(W), *new(A), now)
		}
	}
	c.compileEntries()
	c.compileStarts()
	c.compilePlan()
	p.Behavior = btimpl.NewBehavior(layout, p, p.plan, func(noted int) int { return noted }).(btimpl.Behavior)
	p.engine, p.restarts = engine.ProgramOf(p.Behavior), source.Shape.Restarts
	return p
}

// Plan is part of btimpl.Code.
func (p *Program[W, A]) Plan() engine.Plan { return p.plan }

// Tick is part of btimpl.Code.
func (p *Program[W, A]) Tick(r *engine.Run, s state.Pointer, w W, agent A, now time.Duration) bt.Status {
	start := p.tick
	if r.WindingDown {
		start = p.windDown
	} else if r.Counting == 0 && !r.Audit {
		start = p.start(s)
	}
	return p.runOne(start, r, s, w, agent, now)
}

// Cancel is part of btimpl.Code.
func (p *Program[W, A]) Cancel(r *engine.Run, s state.Pointer, w W, agent A, now time.Duration) {
	p.runOne(p.cancel, r, s, w, agent, now)
}

func (p *Program[W, A]) runOne(start *op[W, A], r *engine.Run, s state.Pointer, w W, agent A, now time.Duration) bt.Status {
	f := p.enter(r, s, w, agent, now)
	if start == p.cancel || start == p.quiet {
		f.exec(start)
	} else {
		p.run(f, start)
	}
	f.leave()
	f.giveBack()
	return f.status
}

// enter returns a frame for one agent.
func (p *Program[W, A]) enter(r *engine.Run, s state.Pointer, w W, agent A, now time.Duration) *frame[W, A] {
	f := enter[W, A](r)
	if len(f.own) < p.width {
		f.own = make([]Word, p.width)
	}
	f.locals, f.state, f.world, f.agent, f.now = state.Pointer(unsafe.SliceData(f.own)), s, w, agent, now
	if p.data != nil {
		f.locals = f.borrow(&p.values).own
	}
	if r.Frame == 1 {
		r.Steps = 0
	}
	return f
}

// run is exec, within MaxSteps. Past those it cancels the tree, which fails, and returns nil.
func (p *Program[W, A]) run(f *frame[W, A], start *op[W, A]) *op[W, A] {
	if p.mayRunLong {
		return p.withinLimit(f, start)
	}
	return f.exec(start)
}

func (p *Program[W, A]) withinLimit(f *frame[W, A], start *op[W, A]) *op[W, A] {
	alone := f.run.Alone
	f.limited = true
	defer func() {
		if f.limited = false; !f.exhausted {
			return
		}
		f.exhausted, f.run.Alone = false, alone+1
		btimpl.Raised(f.run, recover().(exhausted).node, f.agent, ErrTooManySteps)
		f.exec(p.cancel)
		f.status, f.run.Alone = bt.Failure, alone
	}()
	return f.exec(start)
}

// step counts a step of a node's, and leaves the tick if that is one too many.
func (f *frame[W, A]) step(node int) {
	if f.scratch.Steps++; f.scratch.Steps > MaxSteps && f.limited {
		f.exhausted = true
		panic(exhausted{node})
	}
}

// exhausted is the panic that leaves a tick from any depth, through the user's custom nodes too.
type exhausted struct{ node int }

// Holds is part of btimpl.Code.
func (p *Program[W, A]) Holds(s state.Pointer) bool {
	f, ok := p.frames.Get().(*frame[W, A])
	if !ok {
		f = &frame[W, A]{scratch: new(engine.Scratch)}
	}
	f.state = s
	holds := p.holds(f) != 0
	f.state = nil
	p.frames.Put(f)
	return holds
}
