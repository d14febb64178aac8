package adapt

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/leafform"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/interp"
)

// predeclared has the predeclared type of each kind that a leaf may give.
var predeclared = func() map[reflect.Kind]reflect.Type {
	types := map[reflect.Kind]reflect.Type{}
	for _, zero := range []any{
		false, 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0), uintptr(0), float32(0), 0.0,
	} {
		types[reflect.TypeOf(zero).Kind()] = reflect.TypeOf(zero)
	}
	return types
}()

// function returns f as a leaf in this role, or nil if the table of forms does not allow it.
func function[W, A any](role dsl.Role, f any) *dsl.Operand {
	form, t := leafform.Table[role], reflect.TypeOf(f)
	if t.IsVariadic() || !takesParameters[W, A](t) {
		return nil
	}
	f, gives := simplified(f, len(Parameters[W, A]()))
	result, fits := leafform.Read(gives, form.Results)
	if !fits {
		return nil
	}
	var op *dsl.Operand
	switch result {
	case dsl.Nothing:
		op = effect[W, A](f)
	case dsl.Bool:
		op = condition[W, A](f)
	case dsl.Status:
		op = task[W, A](f)
	case dsl.Float:
		op = floating[W, A](f)
	case dsl.Duration:
		op = single[W, A](f, dsl.Duration, integerWord[time.Duration])
	case dsl.Integer:
		if op = kind[W, A](f); op == nil && role != leafform.KindRole {
			op = integer[W, A](f)
		}
	}
	if op == nil || !form.Allows(op) {
		return nil
	}
	return op
}

// simplified returns a leaf under the signature that a type switch can name, and describes its result.
// The tree has the given number of parameters.
//
// A type switch cannot know the program's own types, such as a named bool. But Go calls a function that
// gives one just as it calls one that gives the underlying type, so the same function value can be
// read under the other signature, and no call needs reflection.
func simplified(f any, parameters int) (any, leafform.Type) {
	t := reflect.TypeOf(f)
	ins, outs := slices.Collect(t.Ins()), slices.Collect(t.Outs())
	if len(ins) > 0 && ins[0] == reflect.TypeFor[bt.NoWorld]() {
		parameters = 2 // a leaf may spell the missing world out
	}
	var gives leafform.Type
	switch last := len(ins) - 1; {
	case len(outs) > 0 && outs[0] != reflect.TypeFor[error]():
		outs[0], gives = simplifiedResult(outs[0])
	case last >= parameters && ins[last].Kind() == reflect.Slice && ins[last].Name() == "":
		var element reflect.Type
		element, gives = simplifiedResult(ins[last].Elem())
		ins[last] = reflect.SliceOf(element)
	}
	held := reflect.New(t)
	held.Elem().Set(reflect.ValueOf(f))
	return reflect.NewAt(reflect.FuncOf(ins, outs, false), held.UnsafePointer()).Elem().Interface(), gives
}

func simplifiedResult(t reflect.Type) (reflect.Type, leafform.Type) {
	basic := predeclared[t.Kind()]
	described := leafform.Type{
		Kind: t.Kind(), Defined: t != basic, Status: t == reflect.TypeFor[bt.Status](), Duration: t == reflect.TypeFor[time.Duration](),
	}
	if basic == nil || described.Status || described.Duration {
		return t, described
	}
	return basic, described
}

func condition[W, A any](f any) *dsl.Operand {
	op := returning[W, A](f, dsl.Bool, interp.BoolWord)
	if op != nil {
		op.Ref.(*interp.Leaf[W, A]).Test = plain[W, A, bool](f)
	}
	return op
}

func task[W, A any](f any) *dsl.Operand {
	op := returning[W, A](f, dsl.Status, integerWord[bt.Status])
	if op == nil {
		return timed[W, A](f)
	}
	op.Ref.(*interp.Leaf[W, A]).Tick = plain[W, A, bt.Status](f)
	return op
}

func floating[W, A any](f any) *dsl.Operand {
	return cmp.Or(
		returning[W, A](f, dsl.Float, interp.FloatWord),
		returning[W, A](f, dsl.Float, func(x float32) word { return interp.FloatWord(float64(x)) }),
	)
}

// kind takes the integers that can tell an agent's kind, which alone have batch forms.
func kind[W, A any](f any) *dsl.Operand {
	return cmp.Or(returning[W, A](f, dsl.Integer, integerWord[uint8]), returning[W, A](f, dsl.Integer, integerWord[int]))
}

// integer takes the integers that kind does not.
func integer[W, A any](f any) *dsl.Operand {
	return cmp.Or(
		single[W, A](f, dsl.Integer, integerWord[int8]), single[W, A](f, dsl.Integer, integerWord[int16]),
		single[W, A](f, dsl.Integer, integerWord[int32]), single[W, A](f, dsl.Integer, integerWord[int64]),
		single[W, A](f, dsl.Integer, integerWord[uint16]), single[W, A](f, dsl.Integer, integerWord[uint32]),
		single[W, A](f, dsl.Integer, saturated[uint]), single[W, A](f, dsl.Integer, saturated[uint64]),
		single[W, A](f, dsl.Integer, saturated[uintptr]),
	)
}

func integerWord[N ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32](n N) word {
	return word(n)
}

func saturated[N uint | uint64 | uintptr](n N) word { return word(min(uint64(n), math.MaxInt64)) }
