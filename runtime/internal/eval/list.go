package eval

import (
	"reflect"
	"unsafe"
)

// List works on slices of one type, which it is given by address.
type List struct {
	t      reflect.Type
	size   uintptr
	assign func(to, from unsafe.Pointer)
	clear  func(unsafe.Pointer)
}

// ListOf returns the List for a slice type.
func ListOf(t reflect.Type) *List {
	return &List{t, t.Elem().Size(), Copier(t.Elem()), Clearer(t.Elem())}
}

// Len returns the length of any slice.
func Len(list unsafe.Pointer) int { return (*header)(list).len }

func (l *List) element(list unsafe.Pointer, k int) unsafe.Pointer {
	return unsafe.Add((*header)(list).data, uintptr(k)*l.size)
}

// Get copies element k.
func (l *List) Get(to, list unsafe.Pointer, k int) { l.assign(to, l.element(list, k)) }

// Append adds a copy of a value.
func (l *List) Append(list, value unsafe.Pointer) {
	h := (*header)(list)
	if h.len == h.cap {
		at(l.t, list).Grow(1)
	}
	l.assign(l.element(list, h.len), value)
	h.len++
}

// Fill replaces the elements of list with those of another, in the room that it has.
func (l *List) Fill(list, from unsafe.Pointer) {
	l.Empty(list)
	if n := Len(from); n > (*header)(list).cap {
		at(l.t, list).Grow(n)
	}
	for k := range Len(from) {
		l.Append(list, l.element(from, k))
	}
}

// Empty zeroes and drops the elements, and keeps their room.
func (l *List) Empty(list unsafe.Pointer) {
	for k := range Len(list) {
		l.clear(l.element(list, k))
	}
	(*header)(list).len = 0
}

// Elements is a slice or an array, as a plain slice that is good for as long as its value is.
func Elements(x *Expr) *Expr {
	t := reflect.SliceOf(x.Type.Elem())
	if x.Type.Kind() == reflect.Slice {
		return Convert(t, x)
	}
	n := x.Type.Len()
	return derived(t, x, func(result, p unsafe.Pointer) { *(*header)(result) = header{p, n, n} })
}

// SliceLiteral is a new slice of type t.
func SliceLiteral(t reflect.Type, elements []*Expr) *Expr {
	return newExpr(t, func(c *Compiler, parts []Code) Code {
		list, temp := ListOf(t), c.temp(t)
		return func(f *Frame) unsafe.Pointer {
			result := f.temps[temp]
			*(*header)(result) = header{}
			at(t, result).Grow(len(parts))
			for _, element := range parts {
				p := element(f)
				if p == nil {
					return nil
				}
				list.Append(result, p)
			}
			return result
		}
	}, elements...)
}
