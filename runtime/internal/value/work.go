package value

import (
	"reflect"

	"github.com/btgen/btgen/runtime/internal/wire"
)

// Work is the field of a bt.Work, by its address. No snapshot or copy can take a goroutine along,
// so all that they keep is whether the task was waiting for one.
type Work interface {
	// Awaited reports whether the task has yet to poll a result, or the loss of one.
	Awaited() bool
	// Replace forgets whatever the field holds, and says whether a result was lost.
	Replace(lost bool)
}

// lostWork goes before a struct whose work was lost. It makes a map with the struct as its one value.
// A mark outside the struct leaves its description as it is, and also serves one that saves itself.
var lostWork = wire.AppendText(wire.AppendMap(nil, 1), "lost")

// findWork returns the index of the Work that t has, by way of the structs that it embeds, or nil.
func findWork(t reflect.Type) []int {
	if t.Kind() != reflect.Struct {
		return nil
	}
	for f := range t.Fields() {
		if reflect.PointerTo(f.Type).Implements(reflect.TypeFor[Work]()) && !f.IsExported() && tagOf(f).omitted {
			return f.Index
		}
		if f.Anonymous {
			if index := findWork(f.Type); index != nil {
				return append([]int{f.Index[0]}, index...)
			}
		}
	}
	return nil
}

func (p *Plan) workIn(v reflect.Value) Work {
	part := v.FieldByIndex(p.work)
	return reflect.NewAt(part.Type(), part.Addr().UnsafePointer()).Interface().(Work)
}

// awaitsWork reports whether v has a Work that is awaited.
func (p *Plan) awaitsWork(v reflect.Value) bool { return p.work != nil && p.workIn(v).Awaited() }
