// Package snapshot writes, reads and copies one agent's state. docs/saving.md has the format.
//
// A [Layout] ties a tree's outline to the slots of one program. Writing follows the outline of the
// tree at hand. Reading follows the outline in the snapshot, and puts what it finds into the slots
// of the matching nodes, so a plain restore and a migration are the same code.
package snapshot

import (
	"errors"
	"reflect"
	"time"

	"github.com/btgen/btgen/runtime/internal/schema"
	"github.com/btgen/btgen/runtime/internal/value"
)

// The errors that are not about the bytes.
var (
	ErrUnsavable  = errors.New("bt: the state cannot be saved or copied")
	ErrChanged    = errors.New("bt: the snapshot is of a different tree")
	ErrNoBehavior = errors.New("bt: the snapshot needs a behavior that was not given")
)

// State is one agent's state in one tree.
type State interface {
	Layout() *Layout
	// Slot is bt.Program's.
	Slot(k int) any
}

// Behavior is a tree that can be plugged in.
type Behavior interface{ Name() string }

// Job is what a bt.Job holds.
type Job struct {
	Now, Start         time.Duration
	First, Interrupted bool
	Status             int // 1 success, 2 failure, 3 not reported
}

// Host reaches into the runtime's own types, given the results of Slot.
type Host interface {
	// Content returns what a socket holds, or nils.
	Content(socket any) (Behavior, State)
	// Load puts b, which may be nil, into a socket, and returns its state: a new one unless b was there.
	Load(socket any, b Behavior) State
	// Blank returns a new state of b.
	Blank(b Behavior) State

	Plugs(plugs any) int
	Plug(plugs any, k int) (key string, b Behavior)
	// SetPlug makes plug k the last. With a nil b, the one before it is.
	SetPlug(plugs any, k int, key string, b Behavior)

	Job(value any) Job
	SetJob(value any, job Job)
}

// Layout says where one program keeps what its outline describes.
type Layout struct {
	Outline schema.Outline
	Nodes   []Storage // by node of the outline
	// Places has, for each number that an "at" slot may hold, where an agent then rests.
	Places []Position

	encoded []byte
	itself  *link
	lasting []int // nodes
	slots   []int // those that hold numbers, times and orders
	values  []int // slots
}

// Storage is where a node's variables are. A field has meaning only if the node has the trait.
type Storage struct {
	Name       string // for messages
	At         int    // the slot that says whether it runs
	Place, Gap int    // what that slot holds while an agent rests at the node, or just before it

	Length, Deadline, Start, Left, Order, Next, Value, Cooldown, Socket, Clock, Plugs int

	Out  int   // its own out bit is in this slot
	Mask uint8 // or nowhere, if this is zero
	Plan *value.Plan

	last  int
	outs  []outBit // of its children
	forks bool     // it or an ancestor runs its children side by side
}

// outBit says where one child's out bit is.
type outBit struct {
	branch, slot int
	mask         uint8
}

// Position is where an agent rests: nowhere, at a node, or just before one.
type Position int

// At is the position at a node.
func At(node int) Position { return Position(2 * node) }

// Before is the position just before a node, in its parent.
func Before(node int) Position { return Position(2*node + 1) }

// node returns the innermost node that runs, or 0.
func (p Position) node(o schema.Outline) int {
	if p&1 == 1 {
		return o[p/2].Parent
	}
	return int(p / 2)
}

// Finish works out the rest of a layout from its exported fields.
func (l *Layout) Finish() {
	l.encoded, l.lasting = l.Outline.Append(nil), lasting(l.Outline)
	seen := map[int]bool{}
	note := func(list *[]int, has bool, slot int) {
		if has && !seen[slot] {
			seen[slot], *list = true, append(*list, slot)
		}
	}
	for id := range l.Nodes {
		n, at := &l.Outline[id], &l.Nodes[id]
		parent := &l.Nodes[n.Parent]
		at.last, at.forks = l.Outline.Last(id), parent.forks || n.Has(schema.SideBySide)
		if at.Mask != 0 {
			parent.outs = append(parent.outs, outBit{n.Branch, at.Out, at.Mask})
		}
		note(&l.values, n.Has(schema.Value), at.Value)
		note(&l.slots, true, at.At)
		note(&l.slots, at.Mask != 0, at.Out)
		note(&l.slots, n.Has(schema.Order), at.Next)
		for trait, slot := range map[schema.Traits]int{
			schema.Length: at.Length, schema.Deadline: at.Deadline, schema.Start: at.Start, schema.Left: at.Left,
			schema.Order: at.Order, schema.Cooldown: at.Cooldown, schema.Clock: at.Clock,
		} {
			note(&l.slots, n.Has(trait), slot)
		}
	}
	l.itself = newLink(l.Outline, l)
}

// lasting lists the nodes with state that has meaning whether or not they run.
func lasting(o schema.Outline) (nodes []int) {
	for id := range o {
		if o[id].Has(schema.Cooldown | schema.Socket) {
			nodes = append(nodes, id)
		}
	}
	return nodes
}

// position returns where an agent rests within a node whose parent runs it side by side with
// others, or is the tree. It stops at the first node inside whose children run side by side.
func (l *Layout) position(s State, top int) Position {
	p := l.Places[number(s.Slot(l.Nodes[top].At))]
	id := p.node(l.Outline)
	if id < top || id > l.Nodes[top].last {
		return 0
	}
	for ; id >= top && l.Nodes[id].forks; id = l.Outline[id].Parent {
		if l.Outline[id].Has(schema.SideBySide) {
			p = At(id)
		}
	}
	return p
}

// moment is a *bt.Time.
type moment interface {
	Get() time.Duration
	Set(time.Duration)
}

func number(slot any) int64 {
	switch n := slot.(type) {
	case *uint8:
		return int64(*n)
	case *uint16:
		return int64(*n)
	case *uint32:
		return int64(*n)
	case *time.Duration:
		return int64(*n)
	}
	return *slot.(*int64)
}

func setNumber(slot any, to int64) {
	switch n := slot.(type) {
	case *uint8:
		*n = uint8(to)
	case *uint16:
		*n = uint16(to)
	case *uint32:
		*n = uint32(to)
	case *time.Duration:
		*n = time.Duration(to)
	default:
		*slot.(*int64) = to
	}
}

func order(slot any) []uint8 { return reflect.ValueOf(slot).Elem().Bytes() }
