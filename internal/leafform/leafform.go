// Package leafform says which Go functions may be leaves in each place of a tree.
// The generator and the run-time loader both go by its table.
package leafform

import (
	"math"
	"reflect"
	"slices"

	"github.com/btgen/btgen/dsl"
)

// KindRole is the role of the leaf that tells an agent's kind.
const KindRole dsl.Role = math.MaxUint8

// Form says what a leaf in one role may take and give.
type Form struct {
	Noun    string       // names the role in messages
	Results []dsl.Result // none if the role takes no leaf
	Spelled []string     // the usual results as Go types, for messages; "" for no result

	Batch      bool // it may take a slice of agents
	Task       bool // it may take a bt.Task
	Infallible bool // it may not return an error
}

// Table has the form of each role.
var Table = map[dsl.Role]Form{
	dsl.ConditionRole: {Noun: "a condition", Results: []dsl.Result{dsl.Bool}, Spelled: []string{"bool"}, Batch: true},
	dsl.ActRole:       {Noun: "an act", Results: []dsl.Result{dsl.Nothing, dsl.Bool}, Spelled: []string{"", "bool"}, Batch: true},
	dsl.TaskRole:      {Noun: "a task", Results: []dsl.Result{dsl.Status}, Spelled: []string{"bt.Status"}, Batch: true, Task: true},
	dsl.HookRole:      {Noun: "a halt hook", Results: []dsl.Result{dsl.Nothing}, Spelled: []string{""}, Batch: true, Infallible: true},
	dsl.ScoreRole:     {Noun: "a score or a roll", Results: []dsl.Result{dsl.Float}, Spelled: []string{"float64", "float32"}, Batch: true},
	dsl.WeightRole:    {Noun: "a weight", Results: []dsl.Result{dsl.Float, dsl.Integer}, Spelled: []string{"float64", "int"}, Batch: true},
	dsl.LengthRole:    {Noun: "a length", Results: []dsl.Result{dsl.Duration, dsl.Float, dsl.Integer}, Spelled: []string{"time.Duration", "float64"}},
	dsl.CountRole:     {Noun: "a count", Results: []dsl.Result{dsl.Integer}, Spelled: []string{"int"}},
	KindRole:          {Noun: "the leaf of kinds", Results: []dsl.Result{dsl.Integer}, Spelled: []string{"uint8"}, Batch: true},
	dsl.StateRole:     {Noun: "a State"},
	dsl.CustomRole:    {Noun: "a custom node"},
}

// Type describes a leaf's result, so that go/types and reflect can both ask about it.
// The zero value stands for no result.
type Type struct {
	Kind     reflect.Kind // of the underlying type
	Defined  bool         // it is not the predeclared type of that kind
	Status   bool         // it is bt.Status itself
	Duration bool         // it is time.Duration itself
}

// Read returns what a result of type t means, and whether it is among those that a role takes.
func Read(t Type, takes []dsl.Result) (result dsl.Result, fits bool) {
	switch {
	case t == Type{}:
		result = dsl.Nothing
	case t.Status:
		result = dsl.Status
	case t.Duration:
		result = dsl.Duration
	case t.Kind == reflect.Bool:
		result = dsl.Bool
	case t.Kind == reflect.Float32 || t.Kind == reflect.Float64:
		result = dsl.Float
	case t.Kind == reflect.Int64 && t.Defined && slices.Contains(takes, dsl.Duration):
		return dsl.Nothing, false // it may be defined from time.Duration, and nanoseconds must not pass as seconds
	case reflect.Int <= t.Kind && t.Kind <= reflect.Uintptr:
		result = dsl.Integer
	default:
		return dsl.Nothing, false
	}
	return result, slices.Contains(takes, result)
}

// Allows reports whether a leaf may be called in the way that an operand says.
func (f Form) Allows(op *dsl.Operand) bool {
	return (f.Batch || !op.Batch) && (f.Task || !op.TakesTask) && (!f.Infallible || !op.Fallible)
}
