package eval

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"
)

var errNil = errors.New("nil pointer dereference")

var (
	intType  = reflect.TypeFor[int]()
	byteType = reflect.TypeFor[byte]()
)

// Field is a field that x's struct has itself, not through one that it embeds.
func Field(x *Expr, field reflect.StructField) *Expr {
	e := newExpr(field.Type, func(_ *Compiler, parts []Code) Code {
		x, offset := parts[0], field.Offset
		return func(f *Frame) unsafe.Pointer {
			if p := x(f); p != nil {
				return unsafe.Add(p, offset)
			}
			return nil
		}
	}, x)
	e.Addressed = x.Addressed
	return e
}

// Deref is *x.
func Deref(x *Expr) *Expr {
	e := newExpr(x.Type.Elem(), func(_ *Compiler, parts []Code) Code {
		x := parts[0]
		return func(f *Frame) unsafe.Pointer {
			p := x(f)
			if p == nil {
				return nil
			}
			if p = *(*unsafe.Pointer)(p); p == nil {
				return f.fail(errNil)
			}
			return p
		}
	}, x)
	e.Addressed = true
	return e.failing()
}

// Address is &x if x is Addressed, and otherwise the address of a new copy.
func Address(x *Expr) *Expr {
	t := reflect.PointerTo(x.Type)
	if x.Addressed {
		return derived(t, x, func(result, p unsafe.Pointer) { *(*unsafe.Pointer)(result) = p })
	}
	assign := Copier(x.Type)
	return derived(t, x, func(result, p unsafe.Pointer) {
		fresh := reflect.New(x.Type).UnsafePointer()
		assign(fresh, p)
		*(*unsafe.Pointer)(result) = fresh
	})
}

// Length is len(x), or nil if its type has none.
func Length(x *Expr) *Expr {
	var length func(unsafe.Pointer) int
	switch t := x.Type; t.Kind() {
	case reflect.Slice:
		length = Len
	case reflect.String:
		length = func(p unsafe.Pointer) int { return len(*(*string)(p)) }
	case reflect.Array, reflect.Map, reflect.Chan:
		length = func(p unsafe.Pointer) int { return at(t, p).Len() }
	default:
		return nil
	}
	return derived(intType, x, func(result, p unsafe.Pointer) { *(*int)(result) = length(p) })
}

// Capacity is cap(x), or nil if its type has none.
func Capacity(x *Expr) *Expr {
	if kind := x.Type.Kind(); kind != reflect.Slice && kind != reflect.Array && kind != reflect.Chan {
		return nil
	}
	return derived(intType, x, func(result, p unsafe.Pointer) { *(*int)(result) = at(x.Type, p).Cap() })
}

// Assert is x.(t). If optional, it gives no value where x holds another type.
func Assert(x *Expr, t reflect.Type, optional bool) *Expr {
	e := checked(t, func(result unsafe.Pointer, parts []unsafe.Pointer) error {
		switch held := at(x.Type, parts[0]).Elem(); {
		case held.IsValid() && (held.Type() == t || t.Kind() == reflect.Interface && held.Type().Implements(t)):
			at(t, result).Set(held)
			return nil
		case optional:
			return errNoValue
		case held.IsValid():
			return fmt.Errorf("an interface holds a %v, not a %v", held.Type(), t)
		}
		return fmt.Errorf("an interface is nil, not a %v", t)
	}, x)
	e.Fallible, e.Optional, e.Refuses = e.Fallible || !optional, optional, optional
	return e
}

// Index is x[k], for a slice, an array or a string.
func Index(x, k *Expr) *Expr {
	addressed := x.Addressed && x.Type.Kind() == reflect.Array || x.Type.Kind() == reflect.Slice
	if x.Type.Kind() == reflect.String {
		x = derived(reflect.SliceOf(byteType), x, func(result, p unsafe.Pointer) {
			*(*[]byte)(result) = unsafe.Slice(unsafe.StringData(*(*string)(p)), len(*(*string)(p)))
		})
	}
	size, index := x.Type.Elem().Size(), IntegerReader(k.Type)
	e := newExpr(x.Type.Elem(), func(_ *Compiler, parts []Code) Code {
		x, k := parts[0], parts[1]
		return func(f *Frame) unsafe.Pointer {
			p := x(f)
			if p == nil {
				return nil
			}
			q := k(f)
			if q == nil {
				return nil
			}
			list, n := (*header)(p), index(q)
			if n < 0 || n >= int64(list.len) {
				return f.fail(fmt.Errorf("index %d is out of range for length %d", n, list.len))
			}
			return unsafe.Add(list.data, uintptr(n)*size)
		}
	}, Elements(x), k)
	e.Addressed = addressed
	return e.failing()
}

// Lookup is m[key], for a map. If optional, it gives no value for a key that the map does not have.
func Lookup(m, key *Expr, optional bool) *Expr {
	t, risky := m.Type.Elem(), Incomparable(key.Type) != nil
	e := combined(t, m, key, func(result, p, q unsafe.Pointer) error {
		k := at(key.Type, q)
		if risky && !k.Comparable() {
			return errIncomparable
		}
		if found := at(m.Type, p).MapIndex(k); found.IsValid() {
			at(t, result).Set(found)
		} else if optional {
			return errNoValue
		} else {
			at(t, result).SetZero()
		}
		return nil
	})
	e.Fallible, e.Optional, e.Refuses = e.Fallible || risky, optional, optional
	return e
}

// StructLiteral is a copy of base, with values in some of its fields.
func StructLiteral(base reflect.Value, fields []reflect.StructField, values []*Expr) *Expr {
	t := base.Type()
	start, assign := Fixed(base).fixed, Copier(t)
	setters := make([]func(to, from unsafe.Pointer), len(fields))
	for k, field := range fields {
		setters[k] = Copier(field.Type)
	}
	return newExpr(t, func(c *Compiler, parts []Code) Code {
		temp := c.temp(t)
		return func(f *Frame) unsafe.Pointer {
			result := f.temps[temp]
			assign(result, start)
			for k, value := range parts {
				p := value(f)
				if p == nil {
					return nil
				}
				setters[k](unsafe.Add(result, fields[k].Offset), p)
			}
			return result
		}
	}, values...)
}
