// Package eval evaluates the Go expressions of trees that are made at run time.
//
// An [Expr] is typed by package reflect, and compiled to closures that pass values by address. So one
// closure serves all types of a size, and evaluating needs neither reflection nor new memory, unless
// the expression itself makes a string, a slice or an interface, or calls a function that has
// neither a [Caller] nor an [Invoker].
//
// The constructors trust their callers to have checked the types.
package eval

import (
	"errors"
	"reflect"
	"slices"
	"unsafe"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/runtime/bt"
)

// Expr is an expression for one agent. It never changes, and may be a part of many others.
type Expr struct {
	Type reflect.Type  // nil for a call without a result
	Leaf string        // the name of the leaf, if it is a call of one
	Func reflect.Value // and the leaf itself
	Args []*Expr       // and its written arguments
	Size int           // how many parts it has, counting each use

	Fallible  bool // it may give an error
	Refuses   bool // its own last result, and not just that of a part, is a bool or an error
	Errs      bool // the error may be one that a function returns
	Optional  bool // it may give no value, without an error
	TakesTask bool // it reads Frame.Task
	OfTree    bool // it reads the world, or is PerAgent
	PerAgent  bool // it reads the agent or a variable
	Calls     bool // it calls a function
	Addressed bool // its value is in the program's own memory, as a field behind a pointer is

	parts            []*Expr
	variable         *dsl.Variable
	shown            bool
	isWorld, isAgent bool
	fixed            unsafe.Pointer // the value, if it is always the same
	compile          func(c *Compiler, parts []Code) Code
}

// Code evaluates an expression. It returns the address of the value, which is only to be read, and only
// until the frame is used again. nil means that there is no value, and Frame.Err then has any error.
type Code func(*Frame) unsafe.Pointer

// Frame is what Code runs on. One goroutine uses it at a time.
type Frame struct {
	World, Agent  unsafe.Pointer
	State, Locals unsafe.Pointer // where the variables are
	Task          bt.Task
	Err           error
	Shower        Shower

	temps []unsafe.Pointer
	clear []func() // for the temps that hold pointers

	addresses []unsafe.Pointer // for the Invokers of the calls that are under way
}

// TakeErr returns and clears the error of the Code that has just given no value.
func (f *Frame) TakeErr() error {
	err := f.Err
	f.Err = nil
	return err
}

// Clear lets go of all that the frame points to, but for the room of the world and the agent.
func (f *Frame) Clear() {
	f.State, f.Locals, f.Shower = nil, nil, nil
	f.drop(0)
	for _, clearTemp := range f.clear {
		clearTemp()
	}
}

// errNoValue stands for a second result that is false.
var errNoValue = errors.New("no value")

func (f *Frame) fail(err error) unsafe.Pointer {
	if !errors.Is(err, errNoValue) {
		f.Err = err
	}
	return nil
}

// Compiler compiles the expressions of one program, which then share their frames.
type Compiler struct {
	temps  []reflect.Type
	byType map[reflect.Type][]int

	// These are for the expression at hand.
	Shows  bool
	used   map[reflect.Type]int
	locate func(*dsl.Variable) Code
}

// Compile returns the code of e. locate gives the code that finds a variable.
func (c *Compiler) Compile(e *Expr, locate func(*dsl.Variable) Code) Code {
	if c.byType == nil {
		c.byType, c.used = map[reflect.Type][]int{}, map[reflect.Type]int{}
	}
	clear(c.used)
	c.locate = locate
	return c.code(e)
}

// CompileTogether returns the code of expressions without variables, whose values must all be good at once. A nil stays nil.
func (c *Compiler) CompileTogether(all []*Expr) []Code {
	c.byType, c.used = map[reflect.Type][]int{}, map[reflect.Type]int{}
	codes := make([]Code, len(all))
	for k, e := range all {
		if e != nil {
			codes[k] = c.code(e)
		}
	}
	return codes
}

func (c *Compiler) code(e *Expr) Code {
	parts := make([]Code, len(e.parts))
	for k, part := range e.parts {
		parts[k] = c.code(part)
	}
	return e.compile(c, parts)
}

// temp returns the index of room for a t, which no other part of this expression uses.
func (c *Compiler) temp(t reflect.Type) int {
	k := c.used[t]
	if c.used[t]++; k == len(c.byType[t]) {
		c.byType[t], c.temps = append(c.byType[t], len(c.temps)), append(c.temps, t)
	}
	return c.byType[t][k]
}

// Prepare makes a frame ready for all the code compiled so far.
func (c *Compiler) Prepare(f *Frame) {
	f.temps = make([]unsafe.Pointer, len(c.temps))
	for k, t := range c.temps {
		temp := reflect.New(t).UnsafePointer()
		if f.temps[k] = temp; HasPointers(t) {
			zero := Clearer(t)
			f.clear = append(f.clear, func() { zero(temp) })
		}
	}
}

func newExpr(t reflect.Type, compile func(*Compiler, []Code) Code, parts ...*Expr) *Expr {
	e := &Expr{Type: t, Size: 1, parts: parts, compile: compile}
	for _, part := range parts {
		e.Size += part.Size
		e.Fallible, e.Errs, e.TakesTask = e.Fallible || part.Fallible, e.Errs || part.Errs, e.TakesTask || part.TakesTask
		e.OfTree, e.PerAgent, e.Calls = e.OfTree || part.OfTree, e.PerAgent || part.PerAgent, e.Calls || part.Calls
	}
	return e
}

func (e *Expr) failing() *Expr {
	e.Fallible = true
	return e
}

func plain(t reflect.Type, code Code) *Expr {
	return newExpr(t, func(*Compiler, []Code) Code { return code })
}

// Fixed is a copy of v.
func Fixed(v reflect.Value) *Expr {
	held := reflect.New(v.Type())
	held.Elem().Set(v)
	p := held.UnsafePointer()
	e := plain(v.Type(), func(*Frame) unsafe.Pointer { return p })
	e.fixed = p
	return e
}

// World is the tree's world, which has type t.
func World(t reflect.Type) *Expr {
	e := plain(t, func(f *Frame) unsafe.Pointer { return f.World })
	e.OfTree, e.isWorld = true, true
	return e
}

// Agent is the agent, which has type t.
func Agent(t reflect.Type) *Expr {
	e := plain(t, func(f *Frame) unsafe.Pointer { return f.Agent })
	e.OfTree, e.PerAgent, e.isAgent = true, true, true
	return e
}

// Pointee is what a pointer that is not nil points to, as it is at each evaluation.
func Pointee(pointer reflect.Value) *Expr {
	p := pointer.UnsafePointer()
	e := plain(pointer.Type().Elem(), func(*Frame) unsafe.Pointer { return p })
	e.Addressed = true
	return e
}

// Task is the bt.Task of the node that is being ticked.
func Task() *Expr {
	e := plain(reflect.TypeFor[bt.Task](), func(f *Frame) unsafe.Pointer { return unsafe.Pointer(&f.Task) })
	e.TakesTask = true
	return e
}

// Variable reads a variable, whose Type.Ref is a reflect.Type.
func Variable(v *dsl.Variable) *Expr {
	e := newExpr(v.Type.Ref.(reflect.Type), func(c *Compiler, _ []Code) Code { return c.locate(v) })
	e.variable, e.OfTree, e.PerAgent = v, true, true
	return e
}

// Place returns where the value of e is to be found without evaluating it: at an address, in a variable, or neither.
func (e *Expr) Place() (fixed unsafe.Pointer, variable *dsl.Variable) { return e.fixed, e.variable }

// Reads returns the variables that e reads.
func (e *Expr) Reads() []*dsl.Variable { return e.appendReads(nil) }

func (e *Expr) appendReads(reads []*dsl.Variable) []*dsl.Variable {
	if e.variable != nil && !slices.Contains(reads, e.variable) {
		return append(reads, e.variable)
	}
	for _, part := range e.parts {
		reads = part.appendReads(reads)
	}
	return reads
}

// derived is a t that compute leaves in result, given the address of x's value.
func derived(t reflect.Type, x *Expr, compute func(result, x unsafe.Pointer)) *Expr {
	return newExpr(t, func(c *Compiler, parts []Code) Code {
		x, temp := parts[0], c.temp(t)
		return func(f *Frame) unsafe.Pointer {
			p := x(f)
			if p == nil {
				return nil
			}
			compute(f.temps[temp], p)
			return f.temps[temp]
		}
	}, x)
}

// checked is a t that compute leaves in result, given the addresses of the values of any number of parts.
func checked(t reflect.Type, compute func(result unsafe.Pointer, parts []unsafe.Pointer) error, parts ...*Expr) *Expr {
	return newExpr(t, func(c *Compiler, parts []Code) Code {
		temp := c.temp(t)
		return func(f *Frame) unsafe.Pointer {
			base := len(f.addresses)
			defer f.drop(base)
			if !f.push(parts) {
				return nil
			}
			if err := compute(f.temps[temp], f.addresses[base:]); err != nil {
				return f.fail(err)
			}
			return f.temps[temp]
		}
	}, parts...)
}

// at returns the t at an address.
func at(t reflect.Type, p unsafe.Pointer) reflect.Value { return reflect.NewAt(t, p).Elem() }
