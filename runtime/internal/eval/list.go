package eval

import (
	"fmt"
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

// noElements is where an empty slice that is not nil points.
var noElements struct{}

// SliceLiteral is a new slice of type t.
func SliceLiteral(t reflect.Type, elements []*Expr) *Expr {
	return newExpr(t, func(c *Compiler, parts []Code) Code {
		list, temp := ListOf(t), c.temp(t)
		return func(f *Frame) unsafe.Pointer {
			result := f.temps[temp]
			*(*header)(result) = header{data: unsafe.Pointer(&noElements)}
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

// Cut is x[low:high:limit], for a string, a slice or an array that is Addressed. Each bound may be nil.
func Cut(x, low, high, limit *Expr) *Expr {
	if x.Type.Kind() == reflect.Array {
		x = Elements(x)
	}
	parts := []*Expr{x}
	var readers [3]func(unsafe.Pointer) int64
	for k, bound := range []*Expr{low, high, limit} {
		if bound != nil {
			parts, readers[k] = append(parts, bound), IntegerReader(bound.Type)
		}
	}
	isString := x.Type.Kind() == reflect.String
	return checked(x.Type, func(result unsafe.Pointer, parts []unsafe.Pointer) error {
		var list header
		if isString {
			list.len, list.cap = len(*(*string)(parts[0])), len(*(*string)(parts[0]))
		} else {
			list = *(*header)(parts[0])
		}
		bounds, given := [3]int64{0, int64(list.len), int64(list.cap)}, parts[1:]
		for k, read := range readers {
			if read != nil {
				bounds[k], given = read(given[0]), given[1:]
			}
		}
		from, to, most := bounds[0], bounds[1], bounds[2]
		switch {
		case from < 0 || from > to || to > most || most > int64(list.cap):
			return fmt.Errorf("slice bounds [%d:%d] are out of range for capacity %d", from, to, min(most, int64(list.cap)))
		case isString:
			*(*string)(result) = (*(*string)(parts[0]))[from:to]
			return nil
		case from < most: // or else the address would be past the end
			list.data = unsafe.Add(list.data, uintptr(from)*x.Type.Elem().Size())
		}
		*(*header)(result) = header{list.data, int(to - from), int(most - from)}
		return nil
	}, parts...).failing()
}

// ToArray converts a slice to an array, or to a pointer to one.
func ToArray(t reflect.Type, x *Expr) *Expr {
	return checked(t, func(result unsafe.Pointer, parts []unsafe.Pointer) error {
		list := at(x.Type, parts[0])
		if !list.CanConvert(t) {
			return fmt.Errorf("a slice of length %d is too short for a %v", list.Len(), t)
		}
		at(t, result).Set(list.Convert(t))
		return nil
	}, x).failing()
}

// ArrayLiteral is an array of type t with these elements.
func ArrayLiteral(t reflect.Type, elements []*Expr) *Expr {
	assign, size := Copier(t.Elem()), t.Elem().Size()
	return checked(t, func(result unsafe.Pointer, parts []unsafe.Pointer) error {
		for k, element := range parts {
			assign(unsafe.Add(result, uintptr(k)*size), element)
		}
		return nil
	}, elements...)
}

// MapLiteral is a new map of type t. Its keys and their values take turns in pairs.
func MapLiteral(t reflect.Type, pairs []*Expr) *Expr {
	risky := Incomparable(t.Key()) != nil
	e := checked(t, func(result unsafe.Pointer, parts []unsafe.Pointer) error {
		made := reflect.MakeMapWithSize(t, len(parts)/2)
		for k := 0; k < len(parts); k += 2 {
			key := at(t.Key(), parts[k])
			if risky && !key.Comparable() {
				return errIncomparable
			}
			made.SetMapIndex(key, at(t.Elem(), parts[k+1]))
		}
		at(t, result).Set(made)
		return nil
	}, pairs...)
	e.Fallible = e.Fallible || risky
	return e
}
