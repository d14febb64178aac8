// Package interpret makes test trees at run time, in both ways that package dyn offers.
package interpret

import (
	"maps"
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
	text, library := tree.Source(name).Files()
	files := fstest.MapFS{"trees.bt": {Data: []byte(text)}, "lib.bt": {Data: []byte(library)}}
	names := maps.Clone(registry)
	names["lib"] = dyn.Library(files, "lib.bt")
	if slices.ContainsFunc(tree.Root.Leaves(), func(l *shape.Leaf) bool { return l.Direct }) {
		names = names.Trusted()
	}
	programs, err := names.LoadFS(files, "trees.bt")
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
		"probe.Ping":      probe.Ping,
		"probe.Pong":      probe.Pong,
		"speciesOf":       world.Kind,
		"probe.Stepper":   dyn.Struct(probe.Stepper{}),
		"probe.Errand":    dyn.Struct(probe.Errand{}),
		"probe.Counter":   dyn.Struct(probe.Counter{}),
		"probe.Mark":      dyn.Struct(probe.Mark{}),
		"probe.Gate":      dyn.Struct(probe.Gate{}),
		"probe.Scout":     dyn.Struct(probe.Scout{}),
		"probe.Veteran":   dyn.Struct(probe.Veteran{}),
		"probe.Turnstile": dyn.Struct(probe.Turnstile{}),
		"probe.Conduit":   dyn.Struct(probe.Conduit{}),
		"probe.Relay":     dyn.Struct(probe.Relay{}),
	}
	for method := range reflect.TypeFor[world]().Methods() {
		r[method.Name] = method.Func.Interface()
	}
	return r
}
