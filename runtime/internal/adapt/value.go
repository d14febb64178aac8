package adapt

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/eval"
	"github.com/btgen/btgen/runtime/internal/interp"
	"github.com/btgen/btgen/runtime/internal/value"
)

// Value makes the struct of a task, a State or a custom node.
type Value struct {
	create func() any
	renew  func(pointer any)
	edit   func(change func(reflect.Value)) Value // nil unless the value is fixed

	computed *eval.Expr   // if not nil, it is evaluated in place of renew
	tree     reflect.Type // func(W, A), for the trees in which it may be
	flaws    []diag.Diagnostic
}

// Flawed returns a Value that could not be made.
func Flawed(flaws []diag.Diagnostic) Value { return Value{flaws: flaws} }

// Flaws undoes Flawed.
func Flaws(v Value) []diag.Diagnostic { return v.flaws }

// Computed returns a Value that evaluates e at each start.
func Computed[W, A any](e *eval.Expr) Value {
	return Value{create: func() any { return reflect.New(e.Type).Interface() }, computed: e, tree: reflect.TypeFor[func(W, A)]()}
}

// Made returns a Value that calls construct at each start.
func Made[T any](construct func() T) Value {
	if construct == nil {
		return Value{}
	}
	return Value{create: func() any { return new(T) }, renew: func(pointer any) { *pointer.(*T) = construct() }}
}

// Fixed returns a Value that starts each run as a copy of v.
func Fixed[T any](v T) Value {
	value := Made(func() T { return v })
	value.edit = func(change func(reflect.Value)) Value {
		changed := v
		change(reflect.ValueOf(&changed).Elem())
		return Fixed(changed)
	}
	return value
}

// TypeOf returns the type of a Value's struct, or nil if it has none.
func TypeOf(v Value) reflect.Type {
	if v.create == nil {
		return nil
	}
	return reflect.TypeOf(v.create()).Elem()
}

// Sample returns the struct with which a run would start.
func Sample(v Value) reflect.Value {
	pointer := v.create()
	if v.renew != nil {
		v.renew(pointer)
	}
	return reflect.ValueOf(pointer).Elem()
}

// Edit returns a fixed Value as change leaves a copy of its struct, or false if it is no fixed struct.
func Edit(v Value, change func(reflect.Value)) (Value, bool) {
	if v.edit == nil || TypeOf(v).Kind() != reflect.Struct {
		return v, false
	}
	return v.edit(change), true
}

func structOperand[W, A any](role dsl.Role, v Value) (*dsl.Operand, error) {
	if v.create == nil {
		return nil, errors.New("it holds no struct")
	}
	if v.computed != nil && v.tree != reflect.TypeFor[func(W, A)]() {
		return nil, errors.New("it is made for a tree with other parameters")
	}
	sample := v.create()
	t := reflect.TypeOf(sample).Elem()
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("%v is not a struct", t)
	}
	op := &dsl.Operand{Name: t.Name(), Result: dsl.Value, Type: typeFor(t)}
	op.Struct = &dsl.Struct{Type: op.Type.ID, Keeps: value.Kept(t, false) != nil, KeepsForParent: value.Kept(t, true) != nil}
	if err := findEmbedded(t, op.Struct, true); err != nil {
		return nil, err
	}
	s := &interp.Struct[W, A]{Renew: v.renew, Methods: map[ir.Method]interp.Method[W, A]{}}
	s.At = func(p unsafe.Pointer) any { return pointingAt(sample, p) }
	if s.Make = v.computed; s.Make != nil && s.Make.Fallible {
		s.Make = eval.Variable(addStep[W, A](op, s.Make))
	} else if s.Make != nil {
		op.Reads = s.Make.Reads()
	}
	op.Ref = &interp.Leaf[W, A]{Text: t.String(), Struct: s}
	if err := (methods[W, A]{sample, op, role == dsl.CustomRole, s}).find(role); err != nil {
		return nil, fmt.Errorf("%v %w", t, err)
	}
	return op, nil
}

// pointingAt takes an interface that holds a pointer, and returns it with another address.
func pointingAt[I any](pointer I, p unsafe.Pointer) I {
	(*[2]unsafe.Pointer)(unsafe.Pointer(&pointer))[1] = p // an interface is a type and then the pointer
	return pointer
}

var jobType = reflect.TypeFor[bt.Job]()

// findEmbedded notes whether t embeds bt.Job or bt.Work, and refuses either where the runtime
// would not find it. embedded says that only embedding by value has led to t.
func findEmbedded(t reflect.Type, s *dsl.Struct, embedded bool) error {
	found, behindPointer := &s.Job, t.Kind() == reflect.Pointer
	if behindPointer {
		t = t.Elem()
	}
	if t.PkgPath() == jobType.PkgPath() && strings.HasPrefix(t.Name(), "Work[") {
		found = &s.Work
	} else if t != jobType {
		if behindPointer {
			return nil
		}
		return findInParts(t, s, embedded)
	}
	if !embedded || behindPointer || *found {
		return fmt.Errorf("%v must be embedded in the struct, by value and once", t)
	}
	*found = true
	return nil
}

func findInParts(t reflect.Type, s *dsl.Struct, embedded bool) error {
	if t.Kind() == reflect.Array {
		return findEmbedded(t.Elem(), s, false)
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	for field := range t.Fields() {
		if err := findEmbedded(field.Type, s, embedded && field.Anonymous); err != nil {
			return err
		}
	}
	return nil
}
