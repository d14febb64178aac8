package lower

import (
	"github.com/btgen/btgen/dsl/ir"
	"github.com/btgen/btgen/runtime/bt"
)

// storage hands out slots and locals. Nodes that never run together get the same ones.
type storage struct {
	shared map[slotKind][]*ir.Var
	taken  map[slotKind]int // how many of each kind belong to nodes that may run with the current one
	locals map[localKey]*ir.Var

	cooldowns    map[string]*ir.Var
	clock, plugs *ir.Var
}

type slotKind struct {
	name, valueType string
	length          int
}

type localKey struct {
	name                 string
	depth, length, index int
}

func newStorage() storage {
	return storage{
		shared: map[slotKind][]*ir.Var{}, taken: map[slotKind]int{},
		locals: map[localKey]*ir.Var{}, cooldowns: map[string]*ir.Var{},
	}
}

// ownSlot returns a slot that no other node gets.
func (l *lowering) ownSlot(v ir.Var) *ir.Var {
	v.Slot = len(l.Slots)
	l.Slots = append(l.Slots, &v)
	return &v
}

// slot returns a slot that is the current node's while it runs.
func (l *lowering) slot(v ir.Var) *ir.Var {
	kind := slotKind{name: v.Name, length: v.Len}
	if v.Value != nil {
		kind = slotKind{valueType: v.Value.Struct.Type}
	}
	if l.taken[kind] == len(l.shared[kind]) {
		l.shared[kind] = append(l.shared[kind], l.ownSlot(v))
	}
	l.taken[kind]++
	return l.shared[kind][l.taken[kind]-1]
}

var roleSlots = map[bt.Role]ir.Var{
	bt.DeadlineVar: {Name: "deadline", Type: ir.TimeType},
	bt.StartVar:    {Name: "started", Type: ir.TimeType},
	bt.LeftVar:     {Name: "left", Type: ir.CountType},
	bt.NextVar:     {Name: "tried", Type: ir.ByteType},
	bt.LengthVar:   {Name: "cooldown", Type: ir.DurationType},
	bt.OrderVar:    {Name: "order", Type: ir.ByteType},
	bt.ValueVar:    {Name: "value", Type: ir.ValueType},
}

// remember returns a slot for something that the node keeps while it runs.
func (n *node) remember(role bt.Role) *ir.Var {
	v := roleSlots[role]
	switch role {
	case bt.OrderVar:
		v.Len = len(n.children)
	case bt.ValueVar:
		v.Value = n.Arg
	}
	slot := n.slot(v)
	n.describe(bt.Var{Role: role, Slot: slot.Slot})
	return slot
}

func (n *node) describe(v bt.Var) { n.row().Vars = append(n.row().Vars, v) }

// treeSlot returns a slot of the whole tree, which it makes at first use.
func (l *lowering) treeSlot(slot **ir.Var, role bt.Role, name string, t ir.Type) *ir.Var {
	if *slot == nil {
		*slot = l.ownSlot(ir.Var{Name: name, Type: t})
		l.Shape.Nodes[0].Vars = append(l.Shape.Nodes[0].Vars, bt.Var{Role: role, Slot: (*slot).Slot})
	}
	return *slot
}

// needClock keeps the time of the last tick, which a cancel between ticks starts cooldowns from.
func (l *lowering) needClock() { l.treeSlot(&l.clock, bt.ClockVar, "lastTick", ir.TimeType) }

func (l *lowering) plugTable() *ir.Var {
	l.Roomy = true
	return l.treeSlot(&l.plugs, bt.PlugsVar, "plugs", ir.PlugsType)
}

// local returns a local that keeps its value while the node's children are ticked.
func (n *node) local(name string, t ir.Type) *ir.Var {
	return n.localAt(localKey{name: name, depth: n.depth}, t)
}

// temporary returns a local that is read before any other node is ticked.
func (n *node) temporary(name string, t ir.Type) *ir.Var { return n.localAt(localKey{name: name}, t) }

func (l *lowering) localAt(key localKey, t ir.Type) *ir.Var {
	if l.locals[key] == nil {
		l.locals[key] = &ir.Var{Name: key.name, Type: t, Len: key.length, Slot: ir.Local}
	}
	return l.locals[key]
}
