// Package interp runs the lowered form of a tree without generating code. It knows no kinds of node.
//
// A program is compiled once to closures, each of which does one statement for a whole list
// of agents, so that the cost of interpreting is shared among them. A choice partitions its list
// in place and hands each arm its part; afterwards the list holds the same agents, so nothing
// needs rejoining.
//
// Agents that rest in one place mostly have the same locals from the start of a tick to its end. They
// form a cohort, for which a test or an assignment is done once. Only leaves are left to do for each.
//
// Generic code is compiled in the user's package, where it cannot inline this package's plain
// functions. So the hot loops that need neither W nor A are methods of plain types.
package interp

import (
	"slices"
	"sync"
	"time"

	"github.com/btgen/btgen/dsl/ir"
	"github.com/btgen/btgen/runtime/bt"
)

// chunk is how many agents are ticked together when no batch leaf needs them all:
// few enough that their states stay in cache, and no fewer than a full group.
const chunk = 1024

// Program is a [bt.Program]. Any number of trees and goroutines may use it at once.
type Program[W, A any] struct {
	shape  *bt.Shape
	layout layout

	tickAll                step[W, A]
	tick, windDown, cancel soloStep[W, A]
	holds                  scalar[W, A]

	width     int // how many registers it has
	callbacks []callback[W, A]
	frames    sync.Pool
}

// New compiles a program whose operands all refer to a *Leaf[W, A].
func New[W, A any](source *ir.Program) *Program[W, A] {
	source.Shape.Interpreted = true
	p := &Program[W, A]{shape: source.Shape, layout: newLayout[W, A](source)}
	p.keepPlugs()
	c := newCompiler(p, source.Status)
	p.tick, p.windDown, p.cancel = c.soloProc(source.Tick), c.soloProc(source.WindDown), c.soloProc(source.Cancel)
	p.tickAll, p.holds = c.proc(source.Tick), c.scalar(source.Holds)
	return p
}

// keepPlugs gives a tree without sockets a place for plugs too. Whether text has a socket is
// up to its author, and may change with a reload, so a program's Plug must work either way.
// No tick uses the place, so only an agent that is plugged into pays for it.
func (p *Program[W, A]) keepPlugs() {
	whole := &p.shape.Nodes[0]
	if !slices.ContainsFunc(whole.Vars, func(v bt.Var) bool { return v.Role == bt.PlugsVar }) {
		whole.Vars = append(whole.Vars, bt.Var{Role: bt.PlugsVar, Slot: len(p.layout.homes)})
		p.layout.homes = append(p.layout.homes, home{area: plugs})
	}
}

// Shape describes the tree.
func (p *Program[W, A]) Shape() *bt.Shape { return p.shape }

// Slot returns the address of one part of a state.
func (p *Program[W, A]) Slot(s *State, slot int) any {
	h := p.layout.homes[slot]
	if s.far == nil && (p.layout.spills || h.area == plugs) {
		s.far = p.layout.newFar()
	}
	return h.address(s)
}

// Tick ticks one agent.
func (p *Program[W, A]) Tick(r *bt.Run, s *State, w W, agent A, now time.Duration) bt.Status {
	return p.runOne(p.tick, r, s, w, agent, now)
}

// WindDown ticks one agent whose tree is asked to stop.
func (p *Program[W, A]) WindDown(r *bt.Run, s *State, w W, agent A, now time.Duration) bt.Status {
	return p.runOne(p.windDown, r, s, w, agent, now)
}

// Cancel cancels what runs for one agent.
func (p *Program[W, A]) Cancel(r *bt.Run, s *State, w W, agent A, now time.Duration) {
	p.runOne(p.cancel, r, s, w, agent, now)
}

func (p *Program[W, A]) runOne(code soloStep[W, A], r *bt.Run, s *State, w W, agent A, now time.Duration) bt.Status {
	f := p.borrow(1)
	p.layout.furnish(s)
	f.run, f.world, f.now = r, w, now
	f.seatOne(s, agent, r.Position)
	code(f)
	status := bt.Status(*f.register(statusRegister))
	p.release(f, 1)
	return status
}

// Holds reports whether what runs holds.
func (p *Program[W, A]) Holds(s *State) bool {
	f := p.borrow(1)
	p.layout.furnish(s)
	f.seatOne(s, *new(A), 0)
	holds := p.holds(f, 0) != 0
	p.release(f, 1)
	return holds
}

// Group adds agents to g by where they rest, until one of its lists is full.
func (p *Program[W, A]) Group(g bt.Groups, states []State, first int) (dealt int, cursors [4]int) {
	for k := 0; k < len(states); k += 4 {
		s := states[k : k+4]
		a, b, c, d := int(s[0].numbers[rootNumber]), int(s[1].numbers[rootNumber]), int(s[2].numbers[rootNumber]), int(s[3].numbers[rootNumber])
		if a, b, c, d = g.Next(a), g.Next(b), g.Next(c), g.Next(d); g.Put(a, b, c, d, first+k) {
			return k + 4, [4]int{a, b, c, d}
		}
	}
	return len(states), cursors
}

// Shortcut returns nil: a group already goes through the tree together.
func (p *Program[W, A]) Shortcut(int) bt.Shortcut[W, A, State] { return nil }

// TickAll ticks the agents at these positions together.
func (p *Program[W, A]) TickAll(c *bt.Crowd[W, A, State], positions []int) {
	size := len(positions)
	if !p.shape.Wide {
		size = min(size, chunk)
	}
	f := p.borrow(size)
	f.run, f.world, f.now = c.Run, c.World, c.Now
	for len(positions) > 0 {
		part := positions[:min(size, len(positions))]
		positions = positions[len(part):]
		if p.layout.spills {
			for _, i := range part {
				p.layout.furnish(&c.States[i])
			}
		}
		list := f.seat(c, part)
		p.tickAll(f, list)
		for rest := list; len(rest) > 0; {
			cohort := f.next(&rest)
			if status := bt.Status(*f.register(statusRegister)); status != bt.Running {
				for _, l := range cohort {
					c.End(part[l], status)
				}
			}
		}
	}
	p.release(f, size)
}
