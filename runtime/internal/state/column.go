package state

import (
	"reflect"
	"slices"
	"unsafe"
)

// Column is a slice of values whose type is known only at run time. It is a follow.Column.
type Column struct {
	Base Pointer
	Size uintptr // of one value

	len, cap int
	slice    reflect.Type
	pointers bool
	aside    *Column
	views    [2][]byte // slice headers, through which reflect sees parts of a column without allocating
}

// NewColumn returns an empty column of values of type t.
func NewColumn(t reflect.Type) Column {
	return Column{Size: t.Size(), slice: reflect.SliceOf(t), pointers: hasPointers(t)}
}

func hasPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool { return hasPointers(f.Type) })
	case reflect.Array:
		return hasPointers(t.Elem())
	}
	return t.Kind() > reflect.Complex128
}

// HasPointers reports whether its values can keep other memory alive.
func (c *Column) HasPointers() bool { return c.pointers }

// Len returns the number of values.
func (c *Column) Len() int { return c.len }

// At returns the address of value i, which the caller has checked.
func (c *Column) At(i int) Pointer { return unsafe.Add(c.Base, uintptr(i)*c.Size) }

func (c *Column) bytes(i, n int) []byte { return unsafe.Slice((*byte)(c.At(i)), uintptr(n)*c.Size) }

// view returns n values from p on, as a slice of the column's type.
func (c *Column) view(k int, p Pointer, n int) reflect.Value {
	c.views[k] = unsafe.Slice((*byte)(p), n)
	return reflect.NewAt(c.slice, Pointer(&c.views[k])).Elem()
}

// Copy assigns n values of src, which may be the same column.
func (c *Column) Copy(to int, src *Column, from, n int) {
	switch {
	case n == 0:
	case c.pointers:
		reflect.Copy(c.view(0, c.At(to), n), c.view(1, src.At(from), n))
		c.views = [2][]byte{}
	default:
		copy(c.bytes(to, n), src.bytes(from, n))
	}
}

// Fill assigns one value to n in a row, which must not be none.
func (c *Column) Fill(from, n int, value Pointer) {
	c.Copy(from, &Column{Base: value, Size: c.Size}, 0, 1)
	for done := 1; done < n; done *= 2 {
		c.Move(from+done, from, min(done, n-done))
	}
}

// Move assigns n values within the column.
func (c *Column) Move(to, from, n int) { c.Copy(to, c, from, n) }

// Clear sets n values to zero.
func (c *Column) Clear(from, n int) {
	switch {
	case n == 0:
	case c.pointers:
		c.view(0, c.At(from), n).Clear()
		c.views[0] = nil
	default:
		clear(c.bytes(from, n))
	}
}

// Resize adds zero values, or drops the last ones.
func (c *Column) Resize(n int) {
	if n > c.cap {
		c.reallocate(max(n, c.cap+c.cap/4))
	} else if n < c.len {
		c.Clear(n, c.len-n)
	}
	c.len = n
}

// Trim gives up all room that is not in use.
func (c *Column) Trim() {
	c.reallocate(c.len)
	c.aside = nil
}

func (c *Column) reallocate(room int) {
	old := Column{Base: c.Base, Size: c.Size}
	c.Base, c.cap = reflect.MakeSlice(c.slice, room, room).UnsafePointer(), room
	c.Copy(0, &old, 0, c.len)
}

// SetAside keeps a copy of value i.
func (c *Column) SetAside(i int) {
	if c.aside == nil {
		c.aside = new(NewColumn(c.slice.Elem()))
	}
	c.aside.Resize(c.aside.len + 1)
	c.aside.Copy(c.aside.len-1, c, i, 1)
}

// TakeBack makes value i the last one that was set aside.
func (c *Column) TakeBack(i int) {
	c.Copy(i, c.aside, c.aside.len-1, 1)
	c.aside.Resize(c.aside.len - 1)
}
