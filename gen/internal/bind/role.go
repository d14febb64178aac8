package bind

import (
	"go/types"
	"slices"
	"strings"

	"github.com/btgen/btgen/dsl"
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

var forms = map[dsl.Role]form{
	dsl.ConditionRole: {
		noun: "a condition", results: []dsl.Result{dsl.Bool}, spelled: []string{"bool"}, batch: true,
		values: "a bool",
	},
	dsl.ActRole: {
		noun: "an act", results: []dsl.Result{dsl.Nothing, dsl.Bool}, spelled: []string{"", "bool"}, batch: true,
		values: "a bool, a call that returns nothing",
	},
	dsl.TaskRole: {
		noun: "a task", results: []dsl.Result{dsl.Status}, spelled: []string{"bt.Status"}, batch: true, task: true,
		values: "a struct with a Tick method, a bt.Status",
	},
	dsl.HookRole: {
		noun: "a halt hook", results: []dsl.Result{dsl.Nothing}, spelled: []string{""}, batch: true, infallible: true,
		values: "a call that returns nothing",
	},
	dsl.ScoreRole: {
		noun: "a score or a roll", results: []dsl.Result{dsl.Float}, spelled: []string{"float64", "float32"}, batch: true,
		values: "a float32, a float64",
	},
	dsl.LengthRole: {
		noun: "a length", results: []dsl.Result{dsl.Duration, dsl.Float, dsl.Integer}, spelled: []string{"time.Duration", "float64"},
		values: "a time.Duration, a number of seconds",
	},
	dsl.CountRole: {
		noun: "a count", results: []dsl.Result{dsl.Integer}, spelled: []string{"int"},
		values: "an integer",
	},
	dsl.StateRole:  {noun: "a State", values: "a struct with Enter and Exit methods"},
	dsl.CustomRole: {noun: "a custom node", values: "a struct with a Tick method, or a bt.Behavior with this tree's parameters"},
}

// result is a type as a role reads it.
type result struct {
	kind              dsl.Result
	convert, unsigned bool
}

// read returns how a form reads a value of type t, which is nil for no value.
func (b *Binder) read(f form, t types.Type) (r result, fits bool) {
	if t == nil {
		return result{kind: dsl.Nothing}, slices.Contains(f.results, dsl.Nothing)
	}
	if f.exact != nil {
		return result{kind: dsl.Integer, convert: true}, types.Identical(t, f.exact)
	}
	t = types.Default(t)
	basic, _ := t.Underlying().(*types.Basic)
	differs := func(kind types.BasicKind) bool { return !types.Identical(t, types.Typ[kind]) }
	switch {
	case basic == nil:
		return r, false
	case types.Identical(t, b.runtimeType("Status")):
		r = result{kind: dsl.Status}
	case types.Identical(t, b.duration):
		r = result{kind: dsl.Duration}
	case basic.Kind() == types.Bool:
		r = result{kind: dsl.Bool, convert: differs(types.Bool)}
	case basic.Info()&types.IsFloat != 0:
		r = result{kind: dsl.Float, convert: differs(types.Float64)}
	case basic.Kind() == types.Int64 && differs(types.Int64) && slices.Contains(f.results, dsl.Duration):
		return r, false // it may be defined from time.Duration, and nanoseconds must not pass as seconds
	case basic.Info()&types.IsInteger != 0:
		wide := []types.BasicKind{types.Uint, types.Uint64, types.Uintptr}
		r = result{kind: dsl.Integer, convert: differs(types.Int64), unsigned: slices.Contains(wide, basic.Kind())}
	default:
		return r, false
	}
	return r, slices.Contains(f.results, r.kind)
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

func (b *Binder) spellAll(list []types.Type) []string {
	spelled := make([]string, len(list))
	for k, t := range list {
		spelled[k] = b.spell(t)
	}
	return spelled
}
