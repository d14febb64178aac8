package adapt

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
)

// want says what fills a role, for messages.
type want struct {
	noun   string
	result string // of the simplest leaf
	values string // what else fits
}

var wants = map[dsl.Role]want{
	dsl.ConditionRole: {"a condition", "bool", "a leaf or a bool"},
	dsl.ActRole:       {"an act", "", "a leaf or a bool"},
	dsl.TaskRole:      {"a task", "bt.Status", "a leaf, or a struct with a Tick method"},
	dsl.HookRole:      {"a halt hook", "", "a leaf that returns nothing"},
	dsl.ScoreRole:     {"a score or a roll", "float64", "a leaf, a float32 or a float64"},
	dsl.LengthRole:    {"a length", "time.Duration", "a time.Duration or a number of seconds"},
	dsl.CountRole:     {"a count", "int", "an integer"},
	KindRole:          {"the leaf of kinds", "uint8", "a leaf"},
	dsl.StateRole:     {noun: "a State", values: "a struct with Enter and Exit methods"},
	dsl.CustomRole:    {noun: "a custom node", values: "a struct with a Tick method, or a bt.Behavior with this tree's parameters"},
}

// Misfit says that what is called name cannot have a role, and why.
func Misfit(role dsl.Role, name, why string) *diag.Diagnostic {
	return new(diag.Errorf(0, "%s does not fit as %s: %s", name, wants[role].noun, why).WithFix("want %s", wants[role].values))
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
	if t.Kind() == reflect.Struct && t.PkgPath() != jobType.PkgPath() && holdsStruct(role) {
		d.Fix = fmt.Sprintf("give it as dyn.Struct(%v{...})", t)
	}
	return d
}

func holdsStruct(role dsl.Role) bool {
	return role == dsl.TaskRole || role == dsl.StateRole || role == dsl.CustomRole
}

// wrongLeaf shows the signature found and those that would fit.
func wrongLeaf[W, A any](role dsl.Role, name string, found reflect.Type) *diag.Diagnostic {
	d := Misfit(role, name, "found "+found.String())
	if role == dsl.StateRole || role == dsl.CustomRole {
		return d
	}
	var params []string
	for _, t := range Parameters[W, A]() {
		params = append(params, t.String())
	}
	result := wants[role].result
	d.Fix = strings.TrimSpace(fmt.Sprintf("want func(%s) %s", strings.Join(params, ", "), result))
	if role != dsl.LengthRole && role != dsl.CountRole {
		batch := slices.Clone(params)
		if batch[len(batch)-1] = "[]" + batch[len(batch)-1]; result != "" {
			batch = append(batch, "[]"+result)
		}
		d.Fix += fmt.Sprintf(", or func(%s) for a batch", strings.Join(batch, ", "))
	}
	if found.NumIn() > len(params) {
		d.Fix += "\nfor written arguments, use a function that takes them and returns the leaf, as dyn.WithArg makes"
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
