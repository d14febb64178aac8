package eval

import (
	"math"
	"reflect"
	"unsafe"
)

// header is a slice of any type.
type header struct {
	data     unsafe.Pointer
	len, cap int
}

// Copier returns a function that assigns a t.
func Copier(t reflect.Type) func(to, from unsafe.Pointer) {
	if size := t.Size(); !HasPointers(t) {
		return func(to, from unsafe.Pointer) {
			copy(unsafe.Slice((*byte)(to), size), unsafe.Slice((*byte)(from), size))
		}
	}
	// The collector must see each pointer that is written.
	switch t.Kind() {
	case reflect.String:
		return assign[string]
	case reflect.Slice:
		return assign[header]
	case reflect.Interface:
		return assign[[2]unsafe.Pointer]
	case reflect.Array:
		element, size, n := Copier(t.Elem()), t.Elem().Size(), uintptr(t.Len())
		return func(to, from unsafe.Pointer) {
			for k := range n {
				element(unsafe.Add(to, k*size), unsafe.Add(from, k*size))
			}
		}
	case reflect.Struct:
		var all [][]int
		for field := range t.Fields() {
			all = append(all, field.Index)
		}
		return FieldCopier(t, all)
	}
	return assign[unsafe.Pointer]
}

func assign[T any](to, from unsafe.Pointer) { *(*T)(to) = *(*T)(from) }

// FieldCopier returns a function that assigns some fields of a struct, or of structs that it holds by value.
func FieldCopier(t reflect.Type, indexes [][]int) func(to, from unsafe.Pointer) {
	offsets, copiers := make([]uintptr, len(indexes)), make([]func(to, from unsafe.Pointer), len(indexes))
	for k, index := range indexes {
		inner := t
		for _, step := range index {
			field := inner.Field(step)
			offsets[k], inner = offsets[k]+field.Offset, field.Type
		}
		copiers[k] = Copier(inner)
	}
	return func(to, from unsafe.Pointer) {
		for k, offset := range offsets {
			copiers[k](unsafe.Add(to, offset), unsafe.Add(from, offset))
		}
	}
}

// Clearer returns a function that sets a t to its zero value.
func Clearer(t reflect.Type) func(unsafe.Pointer) {
	assign, zero := Copier(t), reflect.New(t).UnsafePointer()
	return func(p unsafe.Pointer) { assign(p, zero) }
}

// part returns the first type in t, outside all pointers, that is no struct or array and is as wanted. It is nil if none is.
func part(t reflect.Type, wanted func(reflect.Kind) bool) reflect.Type {
	switch t.Kind() {
	case reflect.Array:
		return part(t.Elem(), wanted)
	case reflect.Struct:
		for field := range t.Fields() {
			if found := part(field.Type, wanted); found != nil {
				return found
			}
		}
		return nil
	}
	if !wanted(t.Kind()) {
		return nil
	}
	return t
}

// HasPointers reports whether a t can keep other memory alive.
func HasPointers(t reflect.Type) bool {
	return part(t, func(kind reflect.Kind) bool { return kind > reflect.Complex128 }) != nil
}

// Incomparable returns the part of t that == cannot compare without the risk of a panic, or nil.
func Incomparable(t reflect.Type) reflect.Type {
	return part(t, func(kind reflect.Kind) bool {
		return kind == reflect.Interface || kind == reflect.Slice || kind == reflect.Map || kind == reflect.Func
	})
}

// Matcher returns == for a type without an Incomparable part, but with a NaN equal to a NaN.
func Matcher(t reflect.Type) func(a, b unsafe.Pointer) bool { return comparer(t, true) }

func comparer(t reflect.Type, matchNaN bool) func(a, b unsafe.Pointer) bool {
	switch t.Kind() {
	case reflect.String:
		return func(a, b unsafe.Pointer) bool { return *(*string)(a) == *(*string)(b) }
	case reflect.Float32, reflect.Float64:
		load := FloatReader(t)
		return func(a, b unsafe.Pointer) bool {
			x, y := load(a), load(b)
			return x == y || matchNaN && math.IsNaN(x) && math.IsNaN(y)
		}
	case reflect.Complex64:
		return comparer(reflect.TypeFor[[2]float32](), matchNaN)
	case reflect.Complex128:
		return comparer(reflect.TypeFor[[2]float64](), matchNaN)
	case reflect.Array:
		element, size, n := comparer(t.Elem(), matchNaN), t.Elem().Size(), uintptr(t.Len())
		return func(a, b unsafe.Pointer) bool {
			for k := range n {
				if !element(unsafe.Add(a, k*size), unsafe.Add(b, k*size)) {
					return false
				}
			}
			return true
		}
	case reflect.Struct:
		return fieldComparer(t, matchNaN)
	}
	size := t.Size()
	return func(a, b unsafe.Pointer) bool {
		return unsafe.String((*byte)(a), size) == unsafe.String((*byte)(b), size)
	}
}

func fieldComparer(t reflect.Type, matchNaN bool) func(a, b unsafe.Pointer) bool {
	var offsets []uintptr
	var comparers []func(a, b unsafe.Pointer) bool
	for field := range t.Fields() {
		if field.Name != "_" {
			offsets, comparers = append(offsets, field.Offset), append(comparers, comparer(field.Type, matchNaN))
		}
	}
	return func(a, b unsafe.Pointer) bool {
		for k, offset := range offsets {
			if !comparers[k](unsafe.Add(a, offset), unsafe.Add(b, offset)) {
				return false
			}
		}
		return true
	}
}
