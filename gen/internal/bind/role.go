package bind

import (
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/leafform"
)

// form says what may fill a role.
type form struct {
	noun    string
	results []dsl.Result
	spelled []string // the results as Go types; "" for none
	values  string   // what an expression that is no leaf must be; ", or a leaf" follows where one would do

	batch, task, infallible bool
	exact                   types.Type // if set, the only type that the result may have
}

// values has form.values for each role.
var values = map[dsl.Role]string{
	dsl.ConditionRole: "a bool",
	dsl.ActRole:       "a bool, a call that returns nothing",
	dsl.TaskRole:      "a struct with a Tick method, a bt.Status",
	dsl.HookRole:      "a call that returns nothing",
	dsl.ScoreRole:     "a float32, a float64",
	dsl.WeightRole:    "a number",
	dsl.LengthRole:    "a time.Duration, a number of seconds",
	dsl.CountRole:     "an integer",
	dsl.StateRole:     "a struct with Enter and Exit methods",
	dsl.CustomRole:    "a struct with a Tick method, or a bt.Behavior with this tree's parameters",
}

var forms = func() map[dsl.Role]form {
	all := map[dsl.Role]form{}
	for role, f := range leafform.Table {
		all[role] = form{
			noun: f.Noun, results: f.Results, spelled: f.Spelled, values: values[role],
			batch: f.Batch, task: f.Task, infallible: f.Infallible,
		}
	}
	return all
}()

// reflectKinds has the basic types that a leaf may give.
var reflectKinds = map[types.BasicKind]reflect.Kind{
	types.Bool: reflect.Bool, types.Float32: reflect.Float32, types.Float64: reflect.Float64,
	types.Int: reflect.Int, types.Int8: reflect.Int8, types.Int16: reflect.Int16, types.Int32: reflect.Int32, types.Int64: reflect.Int64,
	types.Uint: reflect.Uint, types.Uint8: reflect.Uint8, types.Uint16: reflect.Uint16, types.Uint32: reflect.Uint32,
	types.Uint64: reflect.Uint64, types.Uintptr: reflect.Uintptr,
}

// emittedTypes has the type in which generated code holds a result, where others are converted to it.
var emittedTypes = map[dsl.Result]types.BasicKind{dsl.Bool: types.Bool, dsl.Float: types.Float64, dsl.Integer: types.Int64}

// result is a type as a role reads it.
type result struct {
	kind              dsl.Result
	convert, unsigned bool
}

// read returns how a form reads a value of type t, which is nil for no value.
func (b *Binder) read(f form, t types.Type) (r result, fits bool) {
	if t == nil {
		r.kind, fits = leafform.Read(leafform.Type{}, f.results)
		return r, fits
	}
	if f.exact != nil {
		return result{kind: dsl.Integer, convert: true}, types.Identical(t, f.exact)
	}
	t = types.Default(t)
	basic, _ := t.Underlying().(*types.Basic)
	if basic == nil || reflectKinds[basic.Kind()] == reflect.Invalid {
		return r, false
	}
	r.kind, fits = leafform.Read(leafform.Type{
		Kind: reflectKinds[basic.Kind()], Defined: !types.Identical(t, basic),
		Status: types.Identical(t, b.runtimeType("Status")), Duration: types.Identical(t, b.duration),
	}, f.results)
	if emitted, ok := emittedTypes[r.kind]; ok {
		r.convert = !types.Identical(t, types.Typ[emitted])
	}
	r.unsigned = slices.Contains([]types.BasicKind{types.Uint, types.Uint64, types.Uintptr}, basic.Kind())
	return r, fits
}

// fitting lists the signatures that a leaf may have, written as methods if it is one.
func (h *header) fitting(f form, name string, method bool) string {
	receiver, single := "", h.spellAll(h.params)
	if method {
		receiver, single = single[0], single[1:]
	}
	var signatures []string
	for _, result := range f.spelled {
		signatures = append(signatures, signature(receiver, name, single, result))
	}
	if f.task {
		signatures = append(signatures, signature(receiver, name, slices.Concat(single, []string{"bt.Task"}), f.spelled[0]))
	}
	if f.batch && len(single) > 0 {
		batch := slices.Clone(single)
		batch[len(batch)-1] = "[]" + batch[len(batch)-1]
		if f.spelled[0] != "" {
			batch = append(batch, "[]"+f.spelled[0])
		}
		signatures = append(signatures, signature(receiver, name, batch, ""))
	}
	return oneOf(signatures)
}

// oneOf words a fix that offers signatures, one a line.
func oneOf(signatures []string) string {
	if len(signatures) == 1 {
		return "declare it as " + signatures[0]
	}
	return "declare it as one of\n" + strings.Join(signatures, "\n")
}

func signature(receiver, name string, params []string, result string) string {
	if receiver != "" {
		name = "(" + receiver + ") " + name
	}
	return strings.TrimSpace("func " + name + "(" + strings.Join(params, ", ") + ") " + result)
}

// found writes a function's signature as it was declared.
func (b *Binder) found(fn *types.Func) string {
	name := fn.Name()
	if receiver := fn.Signature().Recv(); receiver != nil {
		name = "(" + b.spell(receiver.Type()) + ") " + name
	}
	return "func " + name + strings.TrimPrefix(b.spell(fn.Signature()), "func")
}

// spell writes a type for a message.
func (b *Binder) spell(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == b.pkg.Types {
			return ""
		}
		return pkg.Name()
	})
}

func (b *Binder) spellResults(list []types.Type) string {
	return "(" + strings.Join(b.spellAll(list), ", ") + ")"
}

func (b *Binder) spellAll(list []types.Type) []string {
	spelled := make([]string, len(list))
	for k, t := range list {
		spelled[k] = b.spell(t)
	}
	return spelled
}
