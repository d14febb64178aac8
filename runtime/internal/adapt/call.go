package adapt

import (
	"reflect"
	"slices"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/eval"
)

var (
	taskType    = reflect.TypeFor[bt.Task]()
	noWorldType = reflect.TypeFor[bt.NoWorld]()
)

// ArgLeaf is a leaf that takes one written argument, with the ways to call it that need no reflection.
type ArgLeaf struct {
	leaf, factory any
	direct        eval.Caller
}

// NewArgLeaf returns the ArgLeaf of a leaf. factory takes the argument, and returns a leaf that takes none.
func NewArgLeaf(leaf, factory any, direct eval.Caller) ArgLeaf { return ArgLeaf{leaf, factory, direct} }

// Parts undoes NewArgLeaf.
func Parts(l ArgLeaf) (leaf, factory any, direct eval.Caller) { return l.leaf, l.factory, l.direct }

// Signature is what a leaf takes.
type Signature struct {
	Batch bool
	Timed bool           // a leaf for one agent takes a bt.Task next
	Rest  []reflect.Type // after those, and for a batch leaf after its agents
}

// SignatureOf returns what a function takes after the tree's parameters, or false if it does not begin with them.
func SignatureOf[W, A any](t reflect.Type) (s Signature, ok bool) {
	ins, world, agent := slices.Collect(t.Ins()), reflect.TypeFor[W](), reflect.TypeFor[A]()
	if len(ins) > 0 && ins[0] == world {
		ins = ins[1:]
	} else if world != noWorldType {
		return s, false
	}
	if len(ins) == 0 || ins[0] != agent && ins[0] != reflect.TypeFor[[]A]() {
		return s, false
	}
	s.Batch, s.Rest = ins[0] != agent, ins[1:]
	if s.Timed = !s.Batch && len(s.Rest) > 0 && s.Rest[0] == taskType; s.Timed {
		s.Rest = s.Rest[1:]
	}
	return s, true
}

// Function is a function with the ways to call it that need no reflection. Either may be nil.
type Function struct {
	reflect.Value
	Caller  eval.Caller
	Invoker eval.Invoker
}

func (f Function) call(args []*eval.Expr) *eval.Expr {
	if f.Caller != nil {
		return eval.Call(f.Type(), f.Caller, args...)
	}
	results, _ := eval.ResultsOf(f.Type())
	return eval.Invoke(eval.Fixed(f.Value), f.Invoker, results, args...)
}

// CallLeaf returns the call of a leaf for one agent, whose Signature and results have been checked.
func CallLeaf[W, A any](name string, f Function, written []*eval.Expr) *eval.Expr {
	s, _ := SignatureOf[W, A](f.Type())
	args := []*eval.Expr{eval.World(reflect.TypeFor[W]()), eval.Agent(reflect.TypeFor[A]())}
	if s.Timed {
		args = append(args, eval.Task())
	}
	if f.Caller == nil {
		f.Caller = direct[W, A](f.Value, s)
	}
	if f.Caller == nil && f.Type().In(0) != args[0].Type {
		args = args[1:]
	}
	call := f.call(append(args, written...))
	call.Leaf, call.Func, call.Args = name, f.Value, written
	return call
}

// CallGo returns a call with all its arguments written out, which is as fast as a leaf's if it has the form of one.
func CallGo[W, A any](f Function, args []*eval.Expr) *eval.Expr {
	if s, isLeaf := SignatureOf[W, A](f.Type()); isLeaf && !s.Batch && f.Type().In(0) == reflect.TypeFor[W]() {
		f.Caller = direct[W, A](f.Value, s)
	}
	return f.call(args)
}

// Giving returns the caller of a leaf that takes no written argument, if it gives a T, and otherwise nil.
func Giving[W, A, T any](f reflect.Value) eval.Caller {
	s, isLeaf := SignatureOf[W, A](f.Type())
	results, ok := eval.ResultsOf(f.Type())
	if !isLeaf || s.Batch || s.Timed || len(s.Rest) > 0 || !ok || results.Value != reflect.TypeFor[T]() {
		return nil
	}
	return giving[W, A, T](f, results)
}
