// Package interp runs the graph of a tree without generating code. It knows no kinds of node.
//
// Each block becomes a few instructions, which one loop runs for one agent. A batch takes the graph's
// routes a test at a time, for a whole list of agents, so that the cost of interpreting is shared among them.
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

// program is a btimpl.Code. Any number of trees and goroutines may use it at once.
type program[W, A any] struct {
	tick, windDown, cancel, quiet *op[W, A]
	holds                         expr[W, A]
	entries                       []entry[W, A] // by number; the first is the top of the tick
	width                         int           // how many words its locals take
	mayRunLong                    bool
	values

	plan   engine.Plan
	frames sync.Pool // for Holds, which has no Run
}

// entry is where a tick can be taken up.
type entry[W, A any] struct {
	op *op[W, A]
	// after is the entry at which the function's caller goes on. If it is 0, the local at back has that, unless the function is the tick.
	after, back int
	inTick      bool
	call        func(*frame[W, A], *engine.Chunk) // of the batch leaf before it, if any
}

// New compiles a program whose operands all refer to a *Leaf[W, A].
func New[W, A any](source *ir.Program) bt.Behavior[W, A] {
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
	c.compilePlan()
	return btimpl.NewBehavior(layout, p, p.plan, func(noted int) int { return noted })
}

// Plan is part of btimpl.Code.
func (p *program[W, A]) Plan() engine.Plan { return p.plan }

// Tick is part of btimpl.Code.
func (p *program[W, A]) Tick(r *engine.Run, s state.Pointer, w W, agent A, now time.Duration) bt.Status {
	return p.runOne(p.tick, r, s, w, agent, now)
}

// WindDown is part of btimpl.Code.
func (p *program[W, A]) WindDown(r *engine.Run, s state.Pointer, w W, agent A, now time.Duration) bt.Status {
	return p.runOne(p.windDown, r, s, w, agent, now)
}

// Cancel is part of btimpl.Code.
func (p *program[W, A]) Cancel(r *engine.Run, s state.Pointer, w W, agent A, now time.Duration) {
	p.runOne(p.cancel, r, s, w, agent, now)
}

func (p *program[W, A]) runOne(start *op[W, A], r *engine.Run, s state.Pointer, w W, agent A, now time.Duration) bt.Status {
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
	if p.mayRunLong && start != p.cancel && start != p.quiet {
		p.withinLimit(f, func() { f.exec(start) })
	} else {
		f.exec(start)
	}
	f.leave()
	return f.status
}

// withinLimit runs code that may take too many steps. If it does, it is cut short, and the tree is canceled and fails.
func (p *program[W, A]) withinLimit(f *frame[W, A], code func()) {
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
	code()
}

// exhausted is the panic that leaves a tick from any depth, through the user's custom nodes too.
type exhausted struct{ node int }

// Holds is part of btimpl.Code.
func (p *program[W, A]) Holds(s state.Pointer) bool {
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
