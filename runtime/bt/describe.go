package bt

import (
	"reflect"

	"github.com/btgen/btgen/runtime/internal/schema"
	"github.com/btgen/btgen/runtime/internal/snapshot"
	"github.com/btgen/btgen/runtime/internal/value"
)

// subtreeKind is the Kind of a node that puts a subtree in place.
const subtreeKind = "@"

// savedLayout describes a program's tree as snapshots do.
func savedLayout[W, A, S any, P Program[W, A, S]](program P) *snapshot.Layout {
	shape := program.Shape()
	shape.saving.Do(func() { describeNodes(&shape.saving.layout, &held[W, A, S, P]{program: program}) })
	return &shape.saving.layout
}

// describeNodes leaves out the rows that are gaps: a snapshot knows one by the node after it.
func describeNodes(l *snapshot.Layout, blank slots) {
	shape := blank.shape()
	numbers := make([]int, len(shape.Nodes)) // in the outline, by row
	l.Places = make([]snapshot.Position, len(shape.Nodes))
	for id, row := range shape.Nodes {
		next := len(l.Outline)
		if row.Flags&Gap != 0 {
			l.Places[id] = snapshot.Before(next)
			continue
		}
		numbers[id], l.Places[id] = next, snapshot.At(next)
		n := schema.Node{
			Identity: schema.Identity{Kind: row.Kind, Leaf: row.Leaf}, Traits: traitsOf(row),
			Label: row.Name, When: row.When, Parent: numbers[row.Parent],
		}
		at := snapshot.Storage{Name: row.Name, At: row.At, Place: id}
		if row.Source != "" {
			at.Name = row.Source + ": " + row.Name
		}
		if id == 0 && shape.Restarts {
			n.Traits |= schema.Restarts
		}
		if id == 0 && shape.Nodes[1].Source == "" { // built in Go, where no text says what is imported
			n.Traits |= schema.BareNames
		}
		if id > 0 && shape.Nodes[id-1].Flags&Gap != 0 {
			n.Traits, at.Gap = n.Traits|schema.Awaited, id-1
		}
		for _, v := range row.Vars {
			describeVar(&n, &at, v, blank)
		}
		if at.Mask != 0 {
			l.Outline[n.Parent].Traits |= schema.Out
		}
		l.Outline.Add(n)
		l.Nodes = append(l.Nodes, at)
	}
	l.Finish()
}

var flagTraits = map[Flags]schema.Traits{
	Rests: schema.Rests, Named: schema.Named, SideBySide: schema.SideBySide, Implicit: schema.Grouping,
}

func traitsOf(row Node) (traits schema.Traits) {
	for flag, trait := range flagTraits {
		if row.Flags&flag != 0 {
			traits |= trait
		}
	}
	if row.Kind == subtreeKind {
		traits |= schema.Grouping
	}
	return traits
}

func describeVar(n *schema.Node, at *snapshot.Storage, v Var, blank slots) {
	keep := func(trait schema.Traits, slot *int) { n.Traits, *slot = n.Traits|trait, v.Slot }
	switch v.Role {
	case DeadlineVar:
		keep(schema.Deadline, &at.Deadline)
	case StartVar:
		keep(schema.Start, &at.Start)
	case LeftVar:
		keep(schema.Left, &at.Left)
	case OrderVar:
		keep(schema.Order, &at.Order)
	case NextVar:
		keep(schema.Order, &at.Next)
	case LengthVar:
		keep(schema.Length, &at.Length)
	case ClockVar:
		keep(schema.Clock, &at.Clock)
	case PlugsVar:
		keep(schema.Plugs, &at.Plugs)
	case OutVar:
		at.Out, at.Mask = v.Slot, v.Mask
	case CooldownVar:
		keep(schema.Cooldown, &at.Cooldown)
		n.Shared = v.Key
	case SocketVar:
		keep(schema.Socket, &at.Socket)
		n.Key = v.Key
	case ValueVar:
		keep(schema.Value, &at.Value)
		pointer := blank.Slot(v.Slot)
		at.Plan = value.For(reflect.TypeOf(pointer).Elem())
		n.Leaf, n.Type = n.Leaf+at.Plan.Name(), at.Plan.String()
		if _, ok := pointer.(jobber); ok {
			n.Traits |= schema.Job
		}
	}
}
