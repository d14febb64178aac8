package eval

import (
	"reflect"
	"slices"
	"unsafe"
)

// Invoker calls the function at f, which has the one type that the Invoker is for. at has the address of each
// argument, and then of room for each result. The arguments of a variadic parameter are one slice.
type Invoker func(f unsafe.Pointer, at []unsafe.Pointer)

// Reflecting returns the Invoker that serves for any function type, and is slow.
func Reflecting(t reflect.Type) Invoker {
	ins, outs := slices.Collect(t.Ins()), slices.Collect(t.Outs())
	return func(f unsafe.Pointer, addresses []unsafe.Pointer) {
		args := make([]reflect.Value, 0, 8) // on the stack
		for k, in := range ins {
			args = append(args, at(in, addresses[k]))
		}
		var results []reflect.Value
		if t.IsVariadic() {
			results = at(t, f).CallSlice(args)
		} else {
			results = at(t, f).Call(args)
		}
		for k, result := range results {
			at(outs[k], addresses[len(ins)+k]).Set(result)
		}
	}
}

// Invoke is f(args...), whose results are to be read as given. It uses reflection if invoke is nil.
func Invoke(f *Expr, invoke Invoker, results Results, args ...*Expr) *Expr {
	if invoke == nil {
		invoke = Reflecting(f.Type)
	}
	if f.fixed == nil || *(*unsafe.Pointer)(f.fixed) == nil {
		f = NotNil(f)
	}
	return newExpr(results.Value, func(c *Compiler, parts []Code) Code {
		var outs []int
		for t := range f.Type.Outs() {
			outs = append(outs, c.temp(t))
		}
		return invoking(invoke, results, parts[0], parts[1:], outs)
	}, append([]*Expr{f}, args...)...).giving(results)
}

func invoking(invoke Invoker, results Results, function Code, args []Code, outs []int) Code {
	return func(f *Frame) unsafe.Pointer {
		called, base := function(f), len(f.addresses)
		if called == nil {
			return nil
		}
		if !f.push(args) {
			f.drop(base)
			return nil
		}
		for _, out := range outs {
			f.addresses = append(f.addresses, f.temps[out])
		}
		invoke(called, f.addresses[base:])
		if f.drop(base); len(outs) == 0 {
			return called // any address says that all went well
		}
		switch last := f.temps[outs[len(outs)-1]]; {
		case results.Optional && !*(*bool)(last):
			return nil
		case results.Fallible && *(*error)(last) != nil:
			return f.fail(*(*error)(last))
		}
		return f.temps[outs[0]]
	}
}

// push adds the address of each part's value to the frame's, and reports whether each had one.
func (f *Frame) push(parts []Code) bool {
	for _, part := range parts {
		p := part(f)
		if p == nil {
			return false
		}
		f.addresses = append(f.addresses, p)
	}
	return true
}

// drop ends a call whose addresses begin at base.
func (f *Frame) drop(base int) {
	clear(f.addresses[base:])
	f.addresses = f.addresses[:base]
}

// Bound is the function that calls method with x as its receiver.
func Bound(method reflect.Value, x *Expr) *Expr {
	ins, outs := slices.Collect(method.Type().Ins()), slices.Collect(method.Type().Outs())
	t, call := reflect.FuncOf(ins[1:], outs, method.Type().IsVariadic()), method.Call
	if t.IsVariadic() {
		call = method.CallSlice
	}
	return derived(t, x, func(result, p unsafe.Pointer) {
		receiver := reflect.New(x.Type).Elem()
		receiver.Set(at(x.Type, p))
		at(t, result).Set(reflect.MakeFunc(t, func(args []reflect.Value) []reflect.Value {
			return call(append([]reflect.Value{receiver}, args...))
		}))
	})
}

// InterfaceMethod returns a method of an interface type as a function that takes the interface first.
func InterfaceMethod(t reflect.Type, method reflect.Method) reflect.Value {
	ins, outs := slices.AppendSeq([]reflect.Type{t}, method.Type.Ins()), slices.Collect(method.Type.Outs())
	return reflect.MakeFunc(reflect.FuncOf(ins, outs, method.Type.IsVariadic()), func(args []reflect.Value) []reflect.Value {
		if method.Type.IsVariadic() {
			return args[0].Method(method.Index).CallSlice(args[1:])
		}
		return args[0].Method(method.Index).Call(args[1:])
	})
}

// NotNil is x, or an error if that is nil.
func NotNil(x *Expr) *Expr {
	return newExpr(x.Type, func(_ *Compiler, parts []Code) Code {
		return func(f *Frame) unsafe.Pointer {
			p := parts[0](f)
			if p != nil && *(*unsafe.Pointer)(p) == nil {
				return f.fail(errNil)
			}
			return p
		}
	}, x).failing()
}
