package eval

import (
	"math"
	"reflect"
	"unsafe"
)

// Numbers are calculated as an int64, a uint64 or a float64, and cut to their own size when they are
// stored. That gives the same results as calculating in their own type.

// IsInteger reports whether t is a signed or an unsigned integer type.
func IsInteger(t reflect.Type) bool { return reflect.Int <= t.Kind() && t.Kind() <= reflect.Uintptr }

// IsFloat reports whether t is a floating-point type.
func IsFloat(t reflect.Type) bool { return t.Kind() == reflect.Float32 || t.Kind() == reflect.Float64 }

// IsNumber reports whether t is an integer or a floating-point type.
func IsNumber(t reflect.Type) bool { return IsInteger(t) || IsFloat(t) }

func isUnsigned(t reflect.Type) bool { return reflect.Uint <= t.Kind() && t.Kind() <= reflect.Uintptr }

type number interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

// cell reads and writes the values of one type as a T.
type cell[T any] struct {
	load  func(unsafe.Pointer) T
	store func(unsafe.Pointer, T)
}

func exact[T any]() cell[T] {
	return cell[T]{func(p unsafe.Pointer) T { return *(*T)(p) }, func(p unsafe.Pointer, x T) { *(*T)(p) = x }}
}

func widened[T, N number]() cell[T] {
	return cell[T]{func(p unsafe.Pointer) T { return T(*(*N)(p)) }, func(p unsafe.Pointer, x T) { *(*N)(p) = N(x) }}
}

// numbers returns the cell of a numeric type, or of a bool, which is 0 or 1.
func numbers[T int64 | uint64 | float64](t reflect.Type) cell[T] {
	bySize := map[uintptr]func() cell[T]{1: widened[T, int8], 2: widened[T, int16], 4: widened[T, int32], 8: widened[T, int64]}
	switch {
	case IsFloat(t):
		bySize = map[uintptr]func() cell[T]{4: widened[T, float32], 8: widened[T, float64]}
	case isUnsigned(t):
		bySize = map[uintptr]func() cell[T]{1: widened[T, uint8], 2: widened[T, uint16], 4: widened[T, uint32], 8: widened[T, uint64]}
	}
	return bySize[t.Size()]()
}

// IntegerReader returns a function that reads an integer or a bool of type t. What is too large for an int64 is the largest.
func IntegerReader(t reflect.Type) func(unsafe.Pointer) int64 {
	if isUnsigned(t) {
		load := numbers[uint64](t).load
		return func(p unsafe.Pointer) int64 { return int64(min(load(p), math.MaxInt64)) }
	}
	return numbers[int64](t).load
}

// IntegerWriter returns a function that writes an integer of type t.
func IntegerWriter(t reflect.Type) func(unsafe.Pointer, int64) { return numbers[int64](t).store }

// FloatReader returns a function that reads a number of type t.
func FloatReader(t reflect.Type) func(unsafe.Pointer) float64 { return numbers[float64](t).load }

// Convert is t(x), for types that Go can convert, other than a slice to an array.
func Convert(t reflect.Type, x *Expr) *Expr {
	from := x.Type
	switch {
	case from == t:
		return x
	case from.Kind() == t.Kind() && t.Kind() != reflect.Interface: // they differ only in name
		return newExpr(t, func(_ *Compiler, parts []Code) Code { return parts[0] }, x)
	case IsNumber(t) && IsFloat(from):
		return renumbered[float64](t, x)
	case IsNumber(t) && isUnsigned(from):
		return renumbered[uint64](t, x)
	case IsNumber(t):
		return renumbered[int64](t, x)
	}
	return derived(t, x, func(result, p unsafe.Pointer) { at(t, result).Set(at(from, p).Convert(t)) })
}

func renumbered[T int64 | uint64 | float64](t reflect.Type, x *Expr) *Expr {
	load, store := numbers[T](x.Type).load, numbers[T](t).store
	return derived(t, x, func(result, p unsafe.Pointer) { store(result, load(p)) })
}
