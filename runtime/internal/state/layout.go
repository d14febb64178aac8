// Package state reads and changes an agent's state through its address, whatever its Go type.
//
// A generated tree declares a struct for its state, and a loaded tree has one made at run time. A [Layout] ties
// the tree's shape to the offsets in that struct, so the rest of the runtime is compiled once, not for each tree.
package state

import (
	"reflect"
	"sync"
	"unsafe"

	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/internal/value"
)

// Pointer is the address of one agent's state, or of a part of it.
type Pointer = unsafe.Pointer

// Layout says where a tree's states keep what its shape describes.
type Layout struct {
	Shape *shape.Tree
	Type  reflect.Type
	Nodes []Node // by row

	// These have one piece for each field, whichever nodes share it. Values are the Structs and the Values.
	Values, Sockets, Jobs []*Piece
	Plugs                 *Piece // nil if the tree has no socket

	// Signals has what sending each signal that the tree names does to a state.
	Signals map[string][]Change
	Answers []*Piece
	// Deadlines has the offsets of all times that a sleeper may wait for, outside its sockets.
	Deadlines []uintptr

	// Flat says that assigning a state makes an independent copy, and UsesTime that it may hold a time.
	Flat, UsesTime bool
	Forks          bool // some node runs its children side by side
	Groups

	digestOnce sync.Once
	digest     Digest
}

// Node is where one row of the shape keeps its state.
type Node struct {
	At     Number // says whether it runs
	Last   int    // its last descendant, or itself
	Depth  int    // counting written nodes only
	Pieces []Piece

	forks bool // it or a node above it runs its children side by side
}

// Piece is a shape.Piece with its place in the state.
type Piece struct {
	shape.Piece
	Node    int
	Row     *shape.Node
	Offsets []uintptr    // of the Fields
	GoType  reflect.Type // of the first of them
	Plan    *value.Plan  // of a Struct or a Value

	job uintptr // of a Job: its offset in the state
}

// Number is a field that holds the number of a row.
type Number struct{ Offset, Size uintptr }

// Get returns the field of state s.
func (n Number) Get(s Pointer) int {
	switch p := unsafe.Add(s, n.Offset); n.Size {
	case 1:
		return int(*(*uint8)(p))
	case 2:
		return int(*(*uint16)(p))
	default:
		return int(*(*uint32)(p))
	}
}

// Set sets the field of state s.
func (n Number) Set(s Pointer, to int) {
	switch p := unsafe.Add(s, n.Offset); n.Size {
	case 1:
		*(*uint8)(p) = uint8(to)
	case 2:
		*(*uint16)(p) = uint16(to)
	default:
		*(*uint32)(p) = uint32(to)
	}
}

// NewLayout returns the layout of states of type t, which has the fields that the shape names.
func NewLayout(tree *shape.Tree, t reflect.Type, fields map[string]reflect.StructField) *Layout {
	l := &Layout{Shape: tree, Type: t, Nodes: make([]Node, len(tree.Nodes)), Flat: true}
	listed := map[[2]string]bool{}
	for id := range tree.Nodes {
		row, n := &tree.Nodes[id], &l.Nodes[id]
		parent := &l.Nodes[row.Parent]
		n.Last, n.At, n.forks = id, parent.At, parent.forks || row.Is(shape.SideBySide)
		l.Forks = l.Forks || n.forks
		if row.At != "" {
			n.At = Number{fields[row.At].Offset, fields[row.At].Type.Size()}
		}
		if above := tree.WrittenParent(id); above != 0 {
			n.Depth = l.Nodes[above].Depth + 1
		}
		n.Pieces = make([]Piece, len(row.Keeps))
		for k, piece := range row.Keeps {
			n.Pieces[k] = newPiece(id, piece, fields)
			n.Pieces[k].Row = row
			if key := [2]string{piece.Fields[0], shape.TypeNames[piece.Type]}; !listed[key] {
				listed[key] = true
				l.list(&n.Pieces[k])
			}
		}
	}
	for id := len(tree.Nodes) - 1; id > 0; id-- {
		parent := &l.Nodes[tree.Nodes[id].Parent]
		parent.Last = max(parent.Last, l.Nodes[id].Last)
	}
	l.Groups = newGroups(tree, fields)
	l.listSignals()
	l.listDeadlines(fields)
	return l
}

func newPiece(node int, piece shape.Piece, fields map[string]reflect.StructField) Piece {
	p := Piece{Piece: piece, Node: node, GoType: fields[piece.Fields[0]].Type}
	for _, name := range piece.Fields {
		p.Offsets = append(p.Offsets, fields[name].Offset)
	}
	switch piece.Type {
	case shape.Struct, shape.Value, shape.Variable:
		p.Plan = value.For(p.GoType)
	case shape.Job:
		p.job = p.Offsets[0] + jobOffset(p.GoType)
	}
	return p
}

func (l *Layout) list(p *Piece) {
	switch p.Type {
	case shape.Struct, shape.Value, shape.Variable:
		l.Values, l.Flat = append(l.Values, p), l.Flat && p.Plan.Flat()
	case shape.Job:
		l.Jobs = append(l.Jobs, p)
	case shape.Socket:
		l.Sockets, l.Flat, l.UsesTime = append(l.Sockets, p), false, true
	case shape.Plugs:
		l.Plugs = p
	case shape.Time:
		l.UsesTime = true
	}
}

// New returns a state that has not started.
func (l *Layout) New() Pointer { return reflect.New(l.Type).UnsafePointer() }

// Assign sets dst to src, as Go's assignment would.
func (l *Layout) Assign(dst, src Pointer) {
	reflect.NewAt(l.Type, dst).Elem().Set(reflect.NewAt(l.Type, src).Elem())
}

// Clear makes s a state that has not started.
func (l *Layout) Clear(s Pointer) { reflect.NewAt(l.Type, s).Elem().SetZero() }

// Field returns one of a piece's fields in state s.
func Field[T any](p *Piece, k int, s Pointer) *T { return (*T)(unsafe.Add(s, p.Offsets[k])) }

// Value returns a Struct or a Value in state s.
func (p *Piece) Value(s Pointer) reflect.Value {
	return reflect.NewAt(p.GoType, unsafe.Add(s, p.Offsets[0])).Elem()
}

// Address returns a pointer to a Struct or a Value in state s.
func (p *Piece) Address(s Pointer) any {
	return reflect.NewAt(p.GoType, unsafe.Add(s, p.Offsets[0])).Interface()
}

// Order returns the array of an Order in state s.
func (p *Piece) Order(s Pointer) []uint8 { return unsafe.Slice(Field[uint8](p, 0, s), p.GoType.Len()) }

// Due reports whether a Hook has yet to be called, or a Signal to be taken.
func (p *Piece) Due(s Pointer) bool { return *Field[uint8](p, 0, s)&p.Mask != 0 }

// Out reports whether a child's bit is set in Branches.
func (p *Piece) Out(s Pointer, child int) bool {
	return *Field[uint8](p, child/8, s)&(1<<(child%8)) != 0
}
