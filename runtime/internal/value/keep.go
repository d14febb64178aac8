package value

import (
	"reflect"
	"slices"
	"sync"
)

// keptFields has the indexes of a struct's kept fields.
type keptFields struct{ forGood, forParent [][]int }

// kept holds the keptFields of each type. A tick reads it, so it has no lock.
var kept sync.Map

// Kept returns the indexes of a struct's fields that are tagged bt:"keep", or else bt:"keep=parent".
// They may be in structs that it holds by value.
func Kept(t reflect.Type, forParent bool) [][]int {
	known, ok := kept.Load(t)
	if !ok {
		fields := &keptFields{}
		fields.find(t, nil)
		known, _ = kept.LoadOrStore(t, fields)
	}
	if forParent {
		return known.(*keptFields).forParent
	}
	return known.(*keptFields).forGood
}

func (k *keptFields) find(t reflect.Type, outer []int) {
	for f := range t.Fields() {
		switch index, tag := slices.Concat(outer, f.Index), tagOf(f); {
		case f.Name == "_":
		case tag.keep:
			k.forGood = append(k.forGood, index)
		case tag.keepForParent:
			k.forParent = append(k.forParent, index)
		case f.Type.Kind() == reflect.Struct:
			k.find(f.Type, index)
		}
	}
}

// CopyKept copies the fields that Kept returns between two addressable structs, unexported ones too.
func CopyKept(to, from reflect.Value, forParent bool) {
	settable := func(v reflect.Value) reflect.Value { return reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem() }
	for _, index := range Kept(to.Type(), forParent) {
		settable(to.FieldByIndex(index)).Set(settable(from.FieldByIndex(index)))
	}
}
