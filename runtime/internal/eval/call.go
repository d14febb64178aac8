package eval

import (
	"reflect"
	"slices"
	"unsafe"
)

// Args are the addresses of a call's arguments.
type Args [4]unsafe.Pointer

// Caller calls one function without reflection. It leaves the first result, unless that is
// an error, at an address. It returns the function's bool and error, or true and nil.
type Caller func(args Args, result unsafe.Pointer) (bool, error)

var errorType = reflect.TypeFor[error]()

// Results describes what a function returns.
type Results struct {
	Value              reflect.Type // nil if there is none
	Optional, Fallible bool         // a bool or an error comes last
}

// ResultsOf returns the results of a function type, and false if an expression cannot call it.
func ResultsOf(t reflect.Type) (r Results, ok bool) {
	outs := slices.Collect(t.Outs())
	if n := len(outs); n > 0 && outs[n-1] == errorType {
		r.Fallible, outs = true, outs[:n-1]
	} else if n == 2 && outs[1] == boolType {
		r.Optional, outs = true, outs[:1]
	}
	if len(outs) > 0 {
		r.Value = outs[0]
	}
	return r, len(outs) <= 1
}

// Call is f(args...). It uses reflection if direct is nil.
func Call(f reflect.Value, direct Caller, args ...*Expr) *Expr {
	if direct == nil {
		return reflected(f.Type(), args, func(values []reflect.Value) ([]reflect.Value, error) { return f.Call(values), nil })
	}
	return called(f.Type(), args, func(temp int, parts []Code) Code {
		return func(f *Frame) unsafe.Pointer {
			var args Args
			for k, arg := range parts {
				if args[k] = arg(f); args[k] == nil {
					return nil
				}
			}
			if ok, err := direct(args, f.temps[temp]); !ok || err != nil {
				return f.fail(err)
			}
			return f.temps[temp]
		}
	})
}

// InterfaceCall calls a method of the interface that is the first of args.
func InterfaceCall(method reflect.Method, args ...*Expr) *Expr {
	return reflected(method.Type, args, func(values []reflect.Value) ([]reflect.Value, error) {
		if values[0].IsNil() {
			return nil, errNil
		}
		return values[0].Method(method.Index).Call(values[1:]), nil
	}).failing()
}

func called(t reflect.Type, args []*Expr, compile func(temp int, parts []Code) Code) *Expr {
	results, _ := ResultsOf(t)
	room := results.Value
	if room == nil {
		room = boolType // an address must say that all went well
	}
	e := newExpr(results.Value, func(c *Compiler, parts []Code) Code { return compile(c.temp(room), parts) }, args...)
	e.Optional, e.Fallible = results.Optional, e.Fallible || results.Fallible
	e.Refuses, e.Errs = results.Optional || results.Fallible, e.Errs || results.Fallible
	return e
}

func reflected(t reflect.Type, args []*Expr, call func([]reflect.Value) ([]reflect.Value, error)) *Expr {
	results, _ := ResultsOf(t)
	return called(t, args, func(temp int, parts []Code) Code {
		return func(f *Frame) unsafe.Pointer {
			values := make([]reflect.Value, len(parts))
			for k, arg := range parts {
				p := arg(f)
				if p == nil {
					return nil
				}
				values[k] = at(args[k].Type, p)
			}
			outs, err := call(values)
			if err == nil && results.Fallible {
				err, _ = reflect.TypeAssert[error](outs[len(outs)-1])
			}
			if err != nil || results.Optional && !outs[1].Bool() {
				return f.fail(err)
			}
			if results.Value != nil {
				at(results.Value, f.temps[temp]).Set(outs[0])
			}
			return f.temps[temp]
		}
	})
}
