// Package interpret makes test trees at run time, in both ways that package dyn offers.
package interpret

import (
	"reflect"
	"slices"
	"testing/fstest"

	"github.com/btgen/btgen/internal/conformance/play"
	"github.com/btgen/btgen/internal/conformance/probe"
	"github.com/btgen/btgen/internal/conformance/shape"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

type (
	world   = *probe.World
	program = *dyn.Program[world, int]
)

// Load loads the text from which the generator would make the tree.
func Load(name string, tree *shape.Tree) (play.Implementation[world], error) {
	text, _ := tree.Source(name).Files()
	files := fstest.MapFS{"trees.bt": {Data: []byte(text)}}
	programs, err := registry.LoadFS(files, "*.bt")
	if err != nil {
		return play.Implementation[world]{}, err
	}
	plugs := map[string]bt.Behavior[world, int]{}
	for _, key := range tree.Keys() {
		plugs[key] = programs[name+key].Behavior()
	}
	return implementation(programs[name], plugs), nil
}

func implementation(p program, plugs map[string]bt.Behavior[world, int]) play.Implementation[world] {
	return play.Implementation[world]{
		NewTree:  func() play.Tree[world] { return new(dyn.NewTree(p)) },
		NewBatch: func() play.Batch[world] { return dyn.NewBatch(p) },
		Copy: func(dst, src play.Batch[world]) error {
			return dst.(*dyn.Batch[world]).CopyFrom(src.(*dyn.Batch[world]))
		},
		Plugs: plugs,
	}
}

var registry = newRegistry()

func newRegistry() dyn.Registry[world, int] {
	r := dyn.Registry[world, int]{
		"speciesOf":     world.Kind,
		"probe.Stepper": dyn.Struct(probe.Stepper{}),
		"probe.Errand":  dyn.Struct(probe.Errand{}),
		"probe.Counter": dyn.Struct(probe.Counter{}),
		"probe.Mark":    dyn.Struct(probe.Mark{}),
		"probe.Gate":    dyn.Struct(probe.Gate{}),
		"probe.Relay":   dyn.Struct(probe.Relay{}),
	}
	for method := range reflect.TypeFor[world]().Methods() {
		// What a tree writes begins with the leaf's name, so a method without one is no leaf.
		if k := slices.Index(slices.Collect(method.Type.Ins()), reflect.TypeFor[string]()); k >= 0 {
			r[method.Name] = curry(method.Func, k).Interface()
		}
	}
	return r
}

// curry returns a function that takes f's parameters from the k-th on, and returns one that takes those before.
func curry(f reflect.Value, k int) reflect.Value {
	parameters := slices.Collect(f.Type().Ins())
	leaf := reflect.FuncOf(parameters[:k], slices.Collect(f.Type().Outs()), false)
	return reflect.MakeFunc(reflect.FuncOf(parameters[k:], []reflect.Type{leaf}, false), func(written []reflect.Value) []reflect.Value {
		written = slices.Clone(written)
		return []reflect.Value{reflect.MakeFunc(leaf, func(supplied []reflect.Value) []reflect.Value {
			return f.Call(slices.Concat(supplied, written))
		})}
	})
}
