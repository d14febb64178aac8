package eval

import (
	"reflect"
	"unsafe"
)

// Shower takes the values that a comparison compares, for whoever explains a tick.
type Shower = interface{ Show(value any) }

// Shown is x, as a side of a comparison. Code that is compiled with Compiler.Shows gives its value to the frame's Shower, if there is one.
func Shown(x *Expr) *Expr {
	e := newExpr(x.Type, func(c *Compiler, parts []Code) Code {
		side := parts[0]
		if !c.Shows {
			return side
		}
		return func(f *Frame) unsafe.Pointer {
			p := side(f)
			if p != nil && f.Shower != nil {
				f.Shower.Show(reflect.NewAt(x.Type, p).Elem().Interface())
			}
			return p
		}
	}, x)
	e.Size, e.shown = x.Size, true
	return e
}

// Shows reports whether a part of e is Shown.
func (e *Expr) Shows() bool {
	for _, part := range e.parts {
		if part.Shows() {
			return true
		}
	}
	return e.shown
}
