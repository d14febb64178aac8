package interpret

import (
	"github.com/btgen/btgen/internal/conformance/probe"
	"github.com/btgen/btgen/internal/conformance/shape"
	"github.com/btgen/btgen/runtime/dyn"
)

func (b builder) count(a shape.Amount) dyn.Untyped {
	if a.Leaf == nil {
		return dyn.Untyped{Form: a.Count}
	}
	return b.leaf(a.Leaf)
}

func (b builder) length(a shape.Amount) dyn.Untyped {
	if a.Leaf == nil {
		return dyn.Untyped{Form: a.Length}
	}
	return b.leaf(a.Leaf)
}

// text reads a variable as a string.
func (b builder) text(v *shape.Variable) dyn.Untyped {
	switch v.Type {
	case shape.Index:
		return dyn.Untyped{Form: dyn.With(world.Digits, variable[int](b, v))}
	case shape.Report:
		return dyn.Untyped{Form: dyn.With(func(_ world, _ int, s probe.Scout) string { return s.Found }, variable[probe.Scout](b, v))}
	}
	return dyn.Untyped{Form: variable[string](b, v)}
}

// name returns a leaf's first argument.
func (b builder) name(l *shape.Leaf) dyn.Untyped {
	appended := func(_ world, _ int, suffix string) string { return l.Name + suffix }
	switch {
	case l.Inner != nil:
		return dyn.Untyped{Form: dyn.With(appended, b.leaf(l.Inner))}
	case l.Variable != nil:
		return dyn.Untyped{Form: dyn.With(appended, b.text(l.Variable))}
	}
	return dyn.Untyped{Form: l.Name}
}

func (b builder) leaf(l *shape.Leaf) dyn.Untyped {
	written := []any{b.name(l)}
	switch l.Func {
	case shape.Stepper:
		return structOf(b, l, func(name string) probe.Stepper { return probe.Stepper{Name: name, Left: l.Steps} })
	case shape.Errand:
		return structOf(b, l, func(name string) probe.Errand { return probe.Errand{Name: name} })
	case shape.Counter:
		return structOf(b, l, func(name string) probe.Counter { return probe.Counter{Name: name} })
	case shape.Scout:
		return structOf(b, l, func(name string) probe.Scout { return probe.Scout{Name: name} })
	case shape.Veteran:
		return structOf(b, l, func(name string) probe.Veteran { return probe.Veteran{Name: name, Ever: 7} })
	case shape.Mark:
		return structOf(b, l, func(name string) probe.Mark { return probe.Mark{Name: name} })
	case shape.Gate:
		return structOf(b, l, func(name string) probe.Gate { return probe.Gate{Name: name} })
	case shape.Turnstile:
		return structOf(b, l, func(name string) probe.Turnstile { return probe.Turnstile{Name: name} })
	case shape.Test:
		written = append(written, l.Input, l.Logged)
	case shape.Choice, shape.Letter:
		written = append(written, l.Input)
	case shape.Try:
		written = append(written, l.Usual)
	}
	return dyn.Call[world, int](registry[l.Method()], written...)
}

// structOf uses each of the three ways to make a dyn.Value.
func structOf[T any](b builder, l *shape.Leaf, construct func(name string) T) dyn.Untyped {
	switch {
	case l.Varies():
		return dyn.Untyped{Form: dyn.StructOf(dyn.With(func(_ world, _ int, name string) T { return construct(name) }, b.name(l)))}
	case l.Fallible:
		return dyn.Untyped{Form: dyn.Fresh(func() T { return construct(l.Name) })}
	}
	return dyn.Untyped{Form: dyn.Struct(construct(l.Name))}
}
