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

// Call is f(args...), by a Caller that is for that function.
func Call(t reflect.Type, direct Caller, args ...*Expr) *Expr {
	results, _ := ResultsOf(t)
	room := results.Value
	if room == nil {
		room = boolType // an address must say that all went well
	}
	given := 0 // the world and the agent need no evaluating
	if len(args) >= 2 && args[0].isWorld && args[1].isAgent {
		given = 2
	}
	return newExpr(results.Value, func(c *Compiler, parts []Code) Code {
		temp := c.temp(room)
		return func(f *Frame) unsafe.Pointer {
			args := Args{f.World, f.Agent}
			for k := given; k < len(parts); k++ {
				if args[k] = parts[k](f); args[k] == nil {
					return nil
				}
			}
			if ok, err := direct(args, f.temps[temp]); !ok || err != nil {
				return f.fail(err)
			}
			return f.temps[temp]
		}
	}, args...).giving(results)
}

// giving marks e as a call with these results.
func (e *Expr) giving(results Results) *Expr {
	e.Calls, e.Optional, e.Fallible = true, results.Optional, e.Fallible || results.Fallible
	e.Refuses, e.Errs = results.Optional || results.Fallible, e.Errs || results.Fallible
	return e
}
