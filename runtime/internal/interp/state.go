package interp

import (
	"reflect"
	"slices"
	"strconv"

	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/internal/state"
)

var slotTypes = map[ir.Type]reflect.Type{
	ir.PlaceType: reflect.TypeFor[uint32](), ir.ByteType: reflect.TypeFor[uint8](), ir.BoolType: reflect.TypeFor[uint8](),
	ir.CountType: reflect.TypeFor[int64](), ir.DurationType: reflect.TypeFor[int64](), ir.TimeType: reflect.TypeFor[state.Time](),
	ir.SocketType: reflect.TypeFor[state.Socket](), ir.PlugsType: reflect.TypeFor[state.Plugs](),
}

func slotType[W, A any](slot *ir.Var) reflect.Type {
	switch {
	case slot.Len > 0:
		return reflect.ArrayOf(slot.Len, slotTypes[slot.Type])
	case slot.Of != nil, slot.Type == ir.BehaviorType:
		return dataType(slot)
	case slot.Type == ir.ValueType:
		return reflect.TypeOf(leafOf[W, A](slot.Value).Struct.At(nil)).Elem()
	}
	return slotTypes[slot.Type]
}

// newLayout makes the struct that generated code would declare for the state, and returns the offset of each slot.
func newLayout[W, A any](source *ir.Program) (*state.Layout, []uintptr) {
	slots := keepPlugs(source)
	fields := make([]reflect.StructField, len(slots))
	for k, slot := range slots {
		fields[k] = reflect.StructField{Type: slotType[W, A](slot), Index: []int{k}}
	}
	slices.SortStableFunc(fields, func(a, b reflect.StructField) int { return b.Type.Align() - a.Type.Align() })
	for k := range fields {
		fields[k].Name = "F" + strconv.Itoa(k) // so that programs with the same slots share a type, which is never collected
	}
	t := reflect.StructOf(fields)
	byName, offsets := map[string]reflect.StructField{}, make([]uintptr, len(slots))
	for k, f := range fields {
		byName[slots[f.Index[0]].Name], offsets[f.Index[0]] = t.Field(k), t.Field(k).Offset
	}
	return state.NewLayout(source.Shape, t, byName), offsets
}

// keepPlugs returns the slots, with one for plugs even if the tree has no socket. Whether text has a
// socket is up to its author, and may change with a reload, so a program's Plug must work either way.
func keepPlugs(source *ir.Program) []*ir.Var {
	if source.HasSockets {
		return source.Slots
	}
	const name = "plugs without sockets"
	whole := &source.Shape.Nodes[0]
	whole.Keeps = append(whole.Keeps, shape.Piece{Name: "plugs", Type: shape.Plugs, Life: shape.Lasting, Fields: []string{name}})
	return append(slices.Clip(source.Slots), &ir.Var{Name: name, Type: ir.PlugsType})
}
