package adapt

import (
	"reflect"
	"strconv"
	"strings"
	"unsafe"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/eval"
	"github.com/btgen/btgen/runtime/internal/interp"
)

// A type switch cannot know the program's own types. But Go passes two types in the same way if they
// are made of the same parts, so a leaf that gives a Vec can be called as one that gives a pair of floats.

type (
	pair[T any]   struct{ _, _ T }
	triple[T any] struct{ _, _, _ T }
)

// layout spells the parts of a basic type or of a struct of those. For any other type it has a "?".
func layout(t reflect.Type) string {
	if t.Kind() != reflect.Struct {
		return scalarLayout(t)
	}
	var parts []string
	for field := range t.Fields() {
		parts = append(parts, scalarLayout(field.Type))
	}
	return strings.Join(parts, " ")
}

func scalarLayout(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.Bool || eval.IsInteger(t):
		return "i" + strconv.Itoa(int(t.Size()))
	case eval.IsFloat(t):
		return "f" + strconv.Itoa(int(t.Size()))
	case kind == reflect.Pointer || kind == reflect.String || kind == reflect.Slice:
		return kind.String()
	}
	return "?"
}

// callers makes the callers of the leaves that give or take one type.
type callers[W, A any] interface {
	giving(f reflect.Value, results eval.Results) eval.Caller
	taking(f reflect.Value, results eval.Results, timed bool) eval.Caller
	byAddress(f reflect.Value, gives bool) func(W, A, unsafe.Pointer) uint8
	bound(f reflect.Value, argument unsafe.Pointer) func(W, A) bt.Status
}

// callersFor returns nil for a type that is passed like none of the usual ones.
func callersFor[W, A any](t reflect.Type) callers[W, A] {
	if t == reflect.TypeFor[A]() {
		return like[W, A, A]{}
	}
	return map[string]callers[W, A]{
		"i1": like[W, A, int8]{}, "i2": like[W, A, int16]{}, "i4": like[W, A, int32]{}, "i8": like[W, A, int64]{},
		"f4": like[W, A, float32]{}, "f8": like[W, A, float64]{},
		"ptr": like[W, A, unsafe.Pointer]{}, "string": like[W, A, string]{}, "slice": like[W, A, []byte]{},
		"i4 i4": like[W, A, pair[int32]]{}, "i8 i8": like[W, A, pair[int64]]{},
		"f4 f4": like[W, A, pair[float32]]{}, "f4 f4 f4": like[W, A, triple[float32]]{},
		"f8 f8": like[W, A, pair[float64]]{}, "f8 f8 f8": like[W, A, triple[float64]]{},
	}[layout(t)]
}

// direct returns the caller of a leaf, or nil if its form is not a usual one.
// Its arguments are the world, also if that is a bt.NoWorld which f leaves out, the agent, and the rest.
func direct[W, A any](f reflect.Value, s Signature) eval.Caller {
	results, _ := eval.ResultsOf(f.Type())
	rest, timed := s.Rest, s.Timed
	switch {
	case f.Type().IsVariadic():
	case len(rest) == 0 && !timed && results.Value != nil:
		if c := callersFor[W, A](results.Value); c != nil {
			return c.giving(f, results)
		}
	case len(rest) == 1:
		if c := callersFor[W, A](rest[0]); c != nil {
			return c.taking(f, results, timed)
		}
	}
	return nil
}

// withShortcut lets the interpreter call the leaf in an expression by itself, if that has one argument, which is a constant or a variable.
func withShortcut[W, A any](leaf *interp.Leaf[W, A]) *interp.Leaf[W, A] {
	e := leaf.Expr
	if len(e.Args) != 1 || e.Refuses || e.TakesTask || e.Func.Type().IsVariadic() || e.Type != nil && layout(e.Type) != "i1" {
		return leaf
	}
	c := callersFor[W, A](e.Func.Type().In(e.Func.Type().NumIn() - 1))
	switch fixed, variable := e.Args[0].Place(); {
	case c == nil:
	case variable != nil:
		leaf.With, leaf.Variable = c.byAddress(e.Func, e.Type != nil), variable
	case fixed != nil && e.Type == nil:
		act := c.byAddress(e.Func, false)
		leaf.Act = func(w W, a A) { act(w, a, fixed) }
	case fixed != nil && e.Type.Kind() == reflect.Bool:
		leaf.Test = as[func(W, A) bool](reflect.ValueOf(c.bound(e.Func, fixed)))
	case fixed != nil:
		leaf.Tick = c.bound(e.Func, fixed)
	}
	return leaf
}

// as returns f under a signature that Go calls in the same way. A bt.NoWorld takes no room in a call.
func as[F any](f reflect.Value) F {
	held := reflect.New(f.Type())
	held.Elem().Set(f)
	return *(*F)(held.UnsafePointer())
}

// like has the callers for the types that are passed as a T is.
type like[W, A, T any] struct{}

func (like[W, A, T]) giving(leaf reflect.Value, results eval.Results) eval.Caller {
	return giving[W, A, T](leaf, results)
}

func giving[W, A, T any](leaf reflect.Value, results eval.Results) eval.Caller {
	switch {
	case results.Optional:
		f := as[func(W, A) (T, bool)](leaf)
		return func(args eval.Args, result unsafe.Pointer) (ok bool, _ error) {
			*(*T)(result), ok = f(*(*W)(args[0]), *(*A)(args[1]))
			return ok, nil
		}
	case results.Fallible:
		f := as[func(W, A) (T, error)](leaf)
		return func(args eval.Args, result unsafe.Pointer) (_ bool, err error) {
			*(*T)(result), err = f(*(*W)(args[0]), *(*A)(args[1]))
			return true, err
		}
	}
	f := as[func(W, A) T](leaf)
	return func(args eval.Args, result unsafe.Pointer) (bool, error) {
		*(*T)(result) = f(*(*W)(args[0]), *(*A)(args[1]))
		return true, nil
	}
}

func (like[W, A, T]) taking(leaf reflect.Value, results eval.Results, timed bool) eval.Caller {
	gives := "nothing"
	if results.Value != nil {
		gives = layout(results.Value)
	}
	switch {
	case timed && gives == "i1" && !results.Optional && !results.Fallible:
		return WithTwo(as[func(W, A, bt.Task, T) int8](leaf))
	case timed:
	case results.Value == nil && results.Fallible:
		return WithOne(as[func(W, A, T) error](leaf))
	case results.Value == nil:
		return ActWithOne(as[func(W, A, T)](leaf))
	case results.Value == reflect.TypeFor[A]():
		return takingAndGiving[W, A, T, A](leaf, results)
	case gives == "i1":
		return takingAndGiving[W, A, T, int8](leaf, results)
	case gives == "f8":
		return takingAndGiving[W, A, T, float64](leaf, results)
	}
	return nil
}

func (like[W, A, T]) byAddress(leaf reflect.Value, gives bool) func(W, A, unsafe.Pointer) uint8 {
	if gives {
		f := as[func(W, A, T) uint8](leaf)
		return func(w W, a A, x unsafe.Pointer) uint8 { return f(w, a, *(*T)(x)) }
	}
	f := as[func(W, A, T)](leaf)
	return func(w W, a A, x unsafe.Pointer) uint8 { f(w, a, *(*T)(x)); return 0 }
}

func (like[W, A, T]) bound(leaf reflect.Value, argument unsafe.Pointer) func(W, A) bt.Status {
	f, x := as[func(W, A, T) bt.Status](leaf), *(*T)(argument)
	return func(w W, a A) bt.Status { return f(w, a, x) }
}

func takingAndGiving[W, A, X, R any](leaf reflect.Value, results eval.Results) eval.Caller {
	switch {
	case results.Optional:
		f := as[func(W, A, X) (R, bool)](leaf)
		return func(args eval.Args, result unsafe.Pointer) (ok bool, _ error) {
			*(*R)(result), ok = f(*(*W)(args[0]), *(*A)(args[1]), *(*X)(args[2]))
			return ok, nil
		}
	case results.Fallible:
		f := as[func(W, A, X) (R, error)](leaf)
		return func(args eval.Args, result unsafe.Pointer) (_ bool, err error) {
			*(*R)(result), err = f(*(*W)(args[0]), *(*A)(args[1]), *(*X)(args[2]))
			return true, err
		}
	}
	return withOne(as[func(W, A, X) R](leaf))
}

// WithOne returns the caller of a leaf with one more argument.
func WithOne[W, A, X, R any](f func(W, A, X) R) eval.Caller {
	if f, fails := any(f).(func(W, A, X) error); fails {
		return func(args eval.Args, _ unsafe.Pointer) (bool, error) {
			return true, f(*(*W)(args[0]), *(*A)(args[1]), *(*X)(args[2]))
		}
	}
	return withOne(f)
}

func withOne[W, A, X, R any](f func(W, A, X) R) eval.Caller {
	return func(args eval.Args, result unsafe.Pointer) (bool, error) {
		*(*R)(result) = f(*(*W)(args[0]), *(*A)(args[1]), *(*X)(args[2]))
		return true, nil
	}
}

// ActWithOne is WithOne for a leaf without a result.
func ActWithOne[W, A, X any](f func(W, A, X)) eval.Caller {
	return func(args eval.Args, _ unsafe.Pointer) (bool, error) {
		f(*(*W)(args[0]), *(*A)(args[1]), *(*X)(args[2]))
		return true, nil
	}
}

// WithTwo returns the caller of a leaf with two more arguments, or nil if its result is an error.
func WithTwo[W, A, X, Y, R any](f func(W, A, X, Y) R) eval.Caller {
	if reflect.TypeFor[R]() == reflect.TypeFor[error]() {
		return nil
	}
	return func(args eval.Args, result unsafe.Pointer) (bool, error) {
		*(*R)(result) = f(*(*W)(args[0]), *(*A)(args[1]), *(*X)(args[2]), *(*Y)(args[3]))
		return true, nil
	}
}
