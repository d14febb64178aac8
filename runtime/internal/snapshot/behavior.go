package snapshot

import (
	"fmt"
	"path"
	"slices"
	"sync"

	"github.com/btgen/btgen/runtime/internal/schema"
	"github.com/btgen/btgen/runtime/internal/state"
)

// Behavior is a tree that can be plugged in.
type Behavior interface {
	state.Behavior
	Described() *Tree
	// Embedded returns the trees that it gives to Custom, as far as those are known beforehand.
	Embedded() []Behavior
	// Parameters is equal for trees with the same world and agent.
	Parameters() any
}

type registration struct {
	name       string
	parameters any
}

var registry = struct {
	sync.Mutex
	behaviors map[registration][]Behavior // each from another package
}{behaviors: map[registration][]Behavior{}}

// Register lets every restore find a behavior.
func Register(b Behavior) {
	registry.Lock()
	defer registry.Unlock()
	key := registration{b.Name(), b.Parameters()}
	others := slices.DeleteFunc(slices.Clone(registry.behaviors[key]), func(old Behavior) bool { return packageOf(old) == packageOf(b) })
	registry.behaviors[key] = append(others, b)
}

func packageOf(b Behavior) string { return b.Layout().Shape.Package }

// finder finds the behaviors that a snapshot names.
type finder struct {
	parameters      any
	given, embedded []Behavior
	bare            bool // the snapshot does not say which package a tree is from
}

// learn adds the trees that b embeds to those that can be found.
func (f *finder) learn(b Behavior) {
	for _, inner := range b.Embedded() {
		if !slices.Contains(f.embedded, inner) {
			f.embedded = append(f.embedded, inner)
			f.learn(inner)
		}
	}
}

// find returns the behavior for a saved tree, and whether it is written exactly alike.
// Those given to the restore come before all others, unless only those others are of its package.
func (f *finder) find(saved schema.Outline) (b Behavior, exact bool, err error) {
	name := saved[0].Label
	registry.Lock()
	registered := registry.behaviors[registration{name, f.parameters}]
	registry.Unlock()
	fits := f.fitting(f.given, saved[0])
	sure := func(fits []Behavior) bool { return len(fits) > 0 && !f.bare && packageOf(fits[0]) == saved[0].Leaf }
	if others := f.fitting(slices.Concat(f.embedded, registered), saved[0]); len(fits) == 0 || sure(others) && !sure(fits) {
		fits = others
	}
	if len(fits) == 0 {
		return nil, false, fmt.Errorf("%w: pass %.80q%s to bt.Register, or in RestoreOptions.Behaviors", ErrNoBehavior, name, ofPackage(saved[0].Leaf))
	}
	if k := slices.IndexFunc(fits, func(b Behavior) bool { return packageOf(b) != packageOf(fits[0]) }); k >= 0 {
		return nil, false, fmt.Errorf("%w: %.80q fits the trees of both %q and %q, so pass the right one in RestoreOptions.Behaviors",
			ErrNoBehavior, name, packageOf(fits[0]), packageOf(fits[k]))
	}
	k := slices.IndexFunc(fits, func(b Behavior) bool { return writtenAlike(saved, b.Described().outline) })
	b = fits[max(k, 0)]
	f.learn(b)
	return b, k >= 0, nil
}

func ofPackage(path string) string {
	if path == "" {
		return ""
	}
	return fmt.Sprintf(" of package %.200q", path)
}

// fitting returns the behaviors that a saved tree may be: those of its package or, if there are none,
// those that were loaded, which have no package, and those of a package that seems to have moved.
func (f *finder) fitting(all []Behavior, saved schema.Node) (fits []Behavior) {
	var likely []Behavior
	for _, b := range all {
		switch own := packageOf(b); {
		case b.Name() != saved.Label || b.Parameters() != f.parameters:
		case own == saved.Leaf && !f.bare:
			fits = append(fits, b)
		case own == "" || saved.Leaf == "" || path.Base(own) == path.Base(saved.Leaf):
			likely = append(likely, b)
		}
	}
	if fits == nil {
		return likely
	}
	return fits
}

func writtenAlike(a, b schema.Outline) bool {
	return slices.EqualFunc(a, b, func(a, b schema.Node) bool {
		return a.Parent == b.Parent && a.Kind == b.Kind && a.Label == b.Label && a.When == b.When
	})
}
