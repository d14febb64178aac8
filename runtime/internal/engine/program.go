// Package engine ticks, follows, counts and saves agents. It has no type parameters, so it is compiled once:
// a tree's code reaches it as a [Plan], its states by their address, and its world and agents through a [Host].
//
// It knows no node kinds.
package engine

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/snapshot"
	"github.com/btgen/btgen/runtime/internal/state"
)

// Plan is how a batch runs a tree's code.
type Plan struct {
	// Resume ticks the agent at c.Position from an entry, or from the top for entry 0, and calls c.Done.
	Resume func(c *Chunk, entry int, status bt.Status)
	Routes []Route
	// Lists says that the routes' loops take c.List, and not c.Word.
	Lists bool
	// Calls call the batch leaves that agents wait for, whose entries are numbered from 1.
	Calls []Calls
	// Locals is a zero value of the type that holds the locals which entries need, or nil.
	Locals any
	// Embedded returns the trees that are given to Custom, as far as those are known beforehand.
	Embedded func() []bt.AnyBehavior
	// Quiet returns Running if the tick of state s would do nothing, and notes in r until when. It is nil if that is never so.
	Quiet func(r *Run, s state.Pointer, now time.Duration) bt.Status
	// Host returns a new Host for the tree's world and agent.
	Host func() Host
}

// Route is the tick of the agents that rest at Place, for as long as they stay there.
type Route struct {
	Place int
	// Running is the lowest node that the route leaves to the engine to count as running, if that is not Place. It is -1 for none.
	Running int
	Loop    func(c *Chunk) // short for one Leg that has only a Loop
	Legs    []Leg
	// Changes says that an agent may be asleep after the route, though it was awake before.
	Changes bool
}

// Leg is a part of a route. Each of its fields may be zero.
type Leg struct {
	// Loop does the leg for each of the chunk's agents, and resumes those that leave the route.
	Loop func(c *Chunk)
	// Counts is what a leg that needs no Loop counts.
	Counts []Count
	// An agent that is explained begins the leg with Notes, and takes Explained in place of Loop unless that is nil.
	Notes     []Note
	Explained func(c *Chunk)
	// Wait is the entry after the batch leaf that comes next. An agent whose answer is not Want is resumed there, with Locals.
	Wait   int
	Want   bt.Status
	Locals any

	next   *Leg
	locals state.Pointer // to a copy of Locals
}

// Count is a status that the written nodes from From up to To have returned.
type Count struct {
	From, To int
	Status   bt.Status
}

// Calls calls the batch leaves before the entries up to Last, for c.List.
type Calls struct {
	Last int
	Call func(c *Chunk, entry int)
}

// Program is one tree. A behavior embeds it.
type Program struct {
	plan     Plan
	layout   *state.Layout
	behavior snapshot.Behavior
	types    Types
	blame    func(noted int) (node int)

	routes      []Route // by group
	noRoutes    []Route // the same for an audit, in which every agent has the whole tick
	maySleep    []bool  // by group
	sleepGroups []int   // the groups of the places that are flagged shape.Sleeps
	hasLegs     bool    // some route is more than a Loop, or agents wait for batch leaves
	locals      reflect.Type
	described   func() *snapshot.Tree
	runs        sync.Pool
	coverOnce   sync.Once
	reached     []reached
}

// Types stands for a tree's world and agent types, and is equal for equal ones.
type Types interface {
	// NewOne returns room for the arguments of a batch leaf that is called for one agent.
	NewOne() state.Pointer
}

// Init sets a program up. behavior embeds it. blame, which is called while a leaf's panic is being recovered, finds that leaf's node,
// given the one that the Run has noted.
func (p *Program) Init(behavior snapshot.Behavior, layout *state.Layout, plan Plan, types Types, blame func(noted int) int) {
	p.plan, p.layout, p.behavior, p.types, p.blame = plan, layout, behavior, types, blame
	p.described = sync.OnceValue(func() *snapshot.Tree { return snapshot.Describe(layout) })
	p.locals = reflect.TypeOf(plan.Locals)
	p.routes, p.hasLegs = make([]Route, layout.Idle), p.gathers()
	for group := range p.routes {
		if p.routes[group].Loop = tickWord; plan.Lists {
			p.routes[group].Loop = tickList
		}
	}
	p.noRoutes, p.maySleep = slices.Clone(p.routes), make([]bool, layout.Idle+1)
	for group, place := range layout.Places {
		p.maySleep[group] = group == state.General || layout.Shape.Nodes[place].Is(shape.Sleeps)
		if layout.Shape.Nodes[place].Is(shape.Sleeps) {
			p.sleepGroups = append(p.sleepGroups, group)
		}
	}
	p.maySleep[layout.Idle] = true
	for _, route := range plan.Routes {
		route.Legs, route.Running = slices.Clone(route.Legs), cmp.Or(route.Running, route.Place)
		if p.hasLegs = p.hasLegs || len(route.Legs) > 0; route.Loop != nil {
			route.Legs = []Leg{{Loop: route.Loop, Explained: tickList}}
		} else {
			route.Loop = func(*Chunk) {}
		}
		for k, leg := range route.Legs {
			if leg.Locals != nil {
				locals := reflect.New(p.locals)
				locals.Elem().Set(reflect.ValueOf(leg.Locals))
				route.Legs[k].locals = locals.UnsafePointer()
			}
		}
		linkLegs(route.Legs)
		group, _ := slices.BinarySearch(layout.Places, route.Place)
		p.routes[group] = route
	}
}

// Name returns the tree's name.
func (p *Program) Name() string { return p.layout.Shape.Name }

// Layout is part of state.Behavior.
func (p *Program) Layout() *state.Layout { return p.layout }

// Described is part of snapshot.Behavior.
func (p *Program) Described() *snapshot.Tree { return p.described() }

// Parameters is part of snapshot.Behavior.
func (p *Program) Parameters() any { return p.types }

// Embedded is part of snapshot.Behavior.
func (p *Program) Embedded() []snapshot.Behavior {
	if p.plan.Embedded == nil {
		return nil
	}
	return behaviors(p.plan.Embedded())
}

// behaviors leaves out what is nil or no tree.
func behaviors(given []bt.AnyBehavior) (all []snapshot.Behavior) {
	for _, b := range given {
		if b, ok := b.(snapshot.Behavior); ok {
			all = append(all, b)
		}
	}
	return all
}

func (p *Program) program() *Program { return p }

// ProgramOf returns the Program that a behavior embeds.
func ProgramOf(b state.Behavior) *Program { return b.(interface{ program() *Program }).program() }

// gathers reports whether a batch's agents wait for batch leaves.
func (p *Program) gathers() bool { return len(p.plan.Calls) > 0 }

// ErrNoProgram is the error of a loaded tree or batch that has no program.
var ErrNoProgram = errors.New("dyn: there is no program: make a tree or a batch with NewTree, NewBatch or NewAgentBatch, from what Load or Build returned without an error")
