package adapt

import (
	"cmp"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/internal/leafform"
)

// wanted says what fills each role, for messages.
var wanted = map[dsl.Role]string{
	dsl.ConditionRole: "a leaf or a bool",
	dsl.ActRole:       "a leaf or a bool",
	dsl.TaskRole:      "a leaf, or a struct with a Tick method",
	dsl.HookRole:      "a leaf that returns nothing",
	dsl.ScoreRole:     "a leaf, a float32 or a float64",
	dsl.LengthRole:    "a time.Duration or a number of seconds",
	dsl.CountRole:     "an integer",
	dsl.WeightRole:    "a number",
	dsl.ValueRole:     "a value, or a leaf for one agent that returns T, (T, bool) or (T, error)",
	dsl.FoundRole:     "a leaf for one agent that returns (T, bool) or (T, error)",
	dsl.ListRole:      "a slice, an array or an integer",
	KindRole:          "a leaf",
	dsl.StateRole:     "a struct with Enter and Exit methods",
	dsl.CustomRole:    "a struct with a Tick method, or a bt.Behavior with this tree's parameters",
}

// Misfit says that what is called name cannot have a role, and why.
func Misfit(role dsl.Role, name, why string) *diag.Diagnostic {
	noun := cmp.Or(leafform.Table[role].Noun, "the value of a variable")
	return new(diag.Errorf(0, "%s does not fit as %s: %s", name, noun, why).WithFix("want %s", wanted[role]))
}

func wrongType(role dsl.Role, name string, v any) *diag.Diagnostic {
	t := reflect.TypeOf(v)
	if value, ok := v.(Value); ok {
		return Misfit(role, name, fmt.Sprintf("it has type %v", TypeOf(value)))
	}
	d := Misfit(role, name, "it has type "+t.String())
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() == reflect.Struct && t.PkgPath() != jobType.PkgPath() && HoldsStruct(role) {
		d.Fix = fmt.Sprintf("give it as dyn.Struct(%v{...})", t)
	}
	return d
}

// HoldsStruct reports whether a role takes a struct that lives in the agent's state.
func HoldsStruct(role dsl.Role) bool {
	return role == dsl.TaskRole || role == dsl.StateRole || role == dsl.CustomRole
}

// wrongLeaf shows the signature found and those that would fit.
func wrongLeaf[W, A any](role dsl.Role, name string, found reflect.Type) *diag.Diagnostic {
	d := Misfit(role, name, "found "+found.String())
	form := leafform.Table[role]
	if form.Results == nil {
		return d
	}
	var params []string
	for _, t := range Parameters[W, A]() {
		params = append(params, t.String())
	}
	result := form.Spelled[0]
	d.Fix = strings.TrimSpace(fmt.Sprintf("want func(%s) %s", strings.Join(params, ", "), result))
	if form.Batch {
		batch := slices.Clone(params)
		if batch[len(batch)-1] = "[]" + batch[len(batch)-1]; result != "" {
			batch = append(batch, "[]"+result)
		}
		d.Fix += fmt.Sprintf(", or func(%s) for a batch", strings.Join(batch, ", "))
	}
	return d
}

// Describe returns the name under which a node built in Go shows v.
func Describe(v any) string {
	switch v := v.(type) {
	case Value:
		if t := TypeOf(v); t != nil {
			return t.Name()
		}
		return "Value"
	case interface{ Name() string }:
		if !IsNil(v) {
			return v.Name()
		}
	}
	switch value := reflect.ValueOf(v); {
	case IsNil(v):
		return "nil"
	case value.Kind() == reflect.Func:
		name := strings.TrimSuffix(strings.ReplaceAll(runtime.FuncForPC(value.Pointer()).Name(), "[...]", ""), "-fm")
		return name[strings.LastIndexByte(name, '.')+1:]
	case value.CanInt() || value.CanFloat() || value.Kind() == reflect.Bool:
		return fmt.Sprint(v)
	}
	return fmt.Sprintf("%T", v)
}
