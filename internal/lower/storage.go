package lower

import (
	"go/token"
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
)

// storage hands out slots and locals. Nodes that never run together get the same ones.
type storage struct {
	shared map[slotKind][]*ir.Var
	taken  map[slotKind]int // how many of each kind belong to nodes that may run with the current one
	locals map[localKey]*ir.Var

	cooldowns map[string]*ir.Var
	plugs     *ir.Var
	slotNames map[string]int // the last number that each has been given

	lastHook, lastFlag bit
	jobStarts          map[*ir.Var]*ir.Var // by the slot of the job
	released           []*ir.Var           // the slots that a cancel of the whole tree must clear
	mustClear          map[*ir.Var]bool    // the slots that are zero while they have no meaning, even if they point to nothing
}

type slotKind struct {
	name, valueType string
	length          int
	t               ir.Type
}

type localKey struct {
	name                 string
	depth, length, index int
	of                   *dsl.Type
}

func newStorage() storage {
	return storage{
		shared: map[slotKind][]*ir.Var{}, taken: map[slotKind]int{},
		locals: map[localKey]*ir.Var{}, cooldowns: map[string]*ir.Var{}, slotNames: map[string]int{},
		mustClear: map[*ir.Var]bool{}, jobStarts: map[*ir.Var]*ir.Var{},
	}
}

// ownSlot returns a slot that no other node gets, under a name that no other slot has.
func (l *lowering) ownSlot(v ir.Var) *ir.Var {
	wish := v.Name
	for l.slotNames[v.Name] > 0 || token.IsKeyword(v.Name) {
		l.slotNames[wish] = max(l.slotNames[wish], 1) + 1
		v.Name = wish + strconv.Itoa(l.slotNames[wish])
	}
	l.slotNames[v.Name], v.Slot = 1, len(l.Slots)
	l.Slots = append(l.Slots, &v)
	return &v
}

// slot returns a slot that is the current node's while it runs.
func (l *lowering) slot(v ir.Var) *ir.Var {
	kind := slotKind{name: v.Name, length: v.Len}
	if v.Value != nil {
		kind = slotKind{valueType: v.Value.Struct.Type}
	} else if v.Of != nil {
		kind = slotKind{valueType: v.Of.ID, t: v.Type}
	}
	if l.taken[kind] == len(l.shared[kind]) {
		l.shared[kind] = append(l.shared[kind], l.ownSlot(v))
	}
	l.taken[kind]++
	return l.shared[kind][l.taken[kind]-1]
}

// keep declares a piece of the node's state, and returns its slot. This is all that saving,
// rollback and migration need. Slots that do not outlast the run are shared with other nodes.
func (n *node) keep(piece shape.Piece, v ir.Var) *ir.Var {
	if v.Name == "" {
		v.Name = piece.Name
	}
	slot := n.slot
	if piece.Life != shape.ForRun {
		slot = n.ownSlot
	}
	return n.keepIn(piece, slot(v))
}

// keepIn is keep for a piece whose slots have been chosen. It returns the first.
func (n *node) keepIn(piece shape.Piece, slots ...*ir.Var) *ir.Var {
	for _, slot := range slots {
		piece.Fields = append(piece.Fields, slot.Name)
	}
	n.row().Keeps = append(n.row().Keeps, piece)
	n.UsesTime = n.UsesTime || piece.Type == shape.Time || piece.Type == shape.Socket || piece.Type == shape.Answer && len(slots) > 1
	return slots[0]
}

// keepTime returns a slot for a time that the node keeps while it runs.
func (n *node) keepTime(name string) *ir.Var {
	return n.keep(shape.Piece{Name: name, Type: shape.Time}, ir.Var{Type: ir.TimeType})
}

// fieldName names a slot after the type that it holds.
func fieldName(typeName string) string {
	first, size := utf8.DecodeRuneInString(typeName)
	if name := string(unicode.ToLower(first)) + typeName[size:]; token.IsIdentifier(name+"x") && name != "_" {
		return name
	}
	return "value"
}

func (l *lowering) plugTable() *ir.Var {
	if l.plugs == nil {
		l.HasSockets, l.plugs = true, l.ownSlot(ir.Var{Name: "plugs", Type: ir.PlugsType})
		l.Shape.Nodes[0].Keeps = append(l.Shape.Nodes[0].Keeps, shape.Piece{Name: "plugs", Type: shape.Plugs, Life: shape.Lasting, Fields: []string{l.plugs.Name}})
	}
	return l.plugs
}

// local returns a local that keeps its value while the node's children are ticked.
func (n *node) local(name string, t ir.Type) *ir.Var {
	return n.localAt(localKey{name: name, depth: n.depth}, t)
}

// temporary returns a local that is read before any other node is ticked.
func (n *node) temporary(name string, t ir.Type) *ir.Var { return n.localAt(localKey{name: name}, t) }

func (l *lowering) localAt(key localKey, t ir.Type) *ir.Var {
	if l.locals[key] == nil {
		l.locals[key] = &ir.Var{Name: key.name, Type: t, Len: key.length, Of: key.of, Slot: ir.Local, Serial: len(l.locals)}
	}
	return l.locals[key]
}
