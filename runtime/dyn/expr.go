package dyn

import (
	"reflect"
	"strings"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/runtime/internal/adapt"
	"github.com/btgen/btgen/runtime/internal/eval"
)

// Expr is a T that is worked out for an agent each time it is needed. It may stand wherever a leaf that gives a T may.
type Expr[W, A, T any] struct{ made source }

func (e Expr[W, A, T]) source(func(W, A)) source {
	if e.made.form == nil && e.made.faults == nil {
		return source{text: "Expr"}.fault("an Expr is the zero value: make it with a function such as With")
	}
	return e.made
}

// With calls a leaf with one more argument, such as a [Var].
func With[W, A, X, R any, F Leaf[W, A, X]](leaf func(W, A, X) R, x F) Expr[W, A, R] {
	return Expr[W, A, R]{calling[W, A](leaf, adapt.WithOne(leaf), valueOf[W, A, X](x))}
}

// With2 is [With] for two arguments.
func With2[W, A, X, Y, R any, F Leaf[W, A, X], G Leaf[W, A, Y]](leaf func(W, A, X, Y) R, x F, y G) Expr[W, A, R] {
	return Expr[W, A, R]{calling[W, A](leaf, adapt.WithTwo(leaf), valueOf[W, A, X](x), valueOf[W, A, Y](y))}
}

// ActWith is [With] for a leaf that returns nothing: an act or a halt hook.
func ActWith[W, A, X any, F Leaf[W, A, X]](leaf func(W, A, X), x F) Expr[W, A, struct{}] {
	return Expr[W, A, struct{}]{calling[W, A](leaf, adapt.ActWithOne(leaf), valueOf[W, A, X](x))}
}

// Call is [With] for a leaf of any form, batch forms too. Each argument is a [Var], an [Expr], another Call,
// or else a value that is passed as it is. [Build] reports what does not fit.
func Call[W, A any](leaf any, args ...any) Untyped {
	sources := make([]source, len(args))
	for k, arg := range args {
		sources[k] = sourceOf[W, A](arg)
	}
	return Untyped{Form: Expr[W, A, any]{calling[W, A](leaf, nil, sources...)}}
}

// StructOf returns a Value that starts each run as the expression makes it.
func StructOf[W, A, T any](e Expr[W, A, T]) Value {
	s := valueOf[W, A, T](e).single()
	if s.faults != nil {
		return adapt.Flawed(s.faults)
	}
	return adapt.Computed[W, A](s.form.(*eval.Expr))
}

// valueOf returns a form that gives a T, as an *eval.Expr.
func valueOf[W, A, T any](form any) source {
	s, t := sourceOf[W, A](form), reflect.TypeFor[T]()
	if s.faults != nil {
		return s
	}
	if f := reflect.ValueOf(s.form); f.Kind() == reflect.Func && !f.IsNil() {
		if caller := adapt.Giving[W, A, T](f); caller != nil {
			s.form = adapt.CallLeaf[W, A](s.text, adapt.Function{Value: f, Caller: caller}, nil)
		}
	} else if fixed, ok := s.form.(T); ok && !isExpr(s.form) {
		s.form = eval.Fixed(reflect.ValueOf(&fixed).Elem())
	}
	if e, ok := s.form.(*eval.Expr); !ok || e.Type != t {
		return s.fault("%s does not give a value of type %v", s.text, t)
	}
	return s
}

func isExpr(form any) bool {
	_, ok := form.(*eval.Expr)
	return ok
}

// single reports a source that cannot be part of an expression.
func (s source) single() source {
	_, isBatch := s.form.(adapt.BatchCall)
	if e, ok := s.form.(*eval.Expr); s.faults == nil && (isBatch || ok && (e.Type == nil || e.Optional || e.TakesTask)) {
		return s.fault("%s cannot be an argument: it must give one value, for one agent, and take no bt.Task", s.text)
	}
	return s
}

// calling returns the call of a leaf with written arguments. caller may be nil.
func calling[W, A any](leaf any, caller eval.Caller, args ...source) source {
	name, f := adapt.Describe(leaf), reflect.ValueOf(leaf)
	var s source
	texts := make([]string, len(args))
	for k, arg := range args {
		texts[k], s.faults = arg.text, s.faults.with(arg.single().faults...)
	}
	if s.text = call(name, strings.Join(texts, ", ")); s.faults != nil {
		return s
	}
	if f.Kind() != reflect.Func || f.IsNil() {
		return s.fault("%s is not a leaf", name)
	}
	signature, isLeaf := adapt.SignatureOf[W, A](f.Type())
	_, resultsFit := eval.ResultsOf(f.Type())
	first := len(signature.Rest) - len(args)
	if !isLeaf || !resultsFit || f.Type().IsVariadic() || first < 0 || first > 0 && !signature.Batch || signature.Timed && caller != nil {
		return s.fault("%s is not a leaf with %d written arguments: found %v", name, len(args), f.Type())
	}
	batch, written := adapt.BatchCall{Name: name, Leaf: adapt.Function{Value: f}}, []*eval.Expr{}
	for k, arg := range args {
		t := signature.Rest[first+k]
		passed, ok := arg.passedAs(t, signature.Batch)
		if !ok {
			return s.fault("%s does not fit as argument %d of %s, which has type %v", arg.text, k+1, name, t)
		}
		batch.Args, written = append(batch.Args, passed), append(written, passed.Each)
	}
	if s.form = batch; signature.Batch {
		return s
	}
	e := adapt.CallLeaf[W, A](name, adapt.Function{Value: f, Caller: caller}, written)
	if s.form = e; e.Size > dsl.MaxNodes {
		return s.fault("an expression has more than %d parts", dsl.MaxNodes)
	}
	return s
}

// passedAs returns an argument for a parameter of type t. Only a batch leaf is passed any once.
func (s source) passedAs(t reflect.Type, batch bool) (adapt.BatchArg, bool) {
	e, varies := s.form.(*eval.Expr)
	if !varies {
		fixed := reflect.ValueOf(s.form)
		if !fixed.IsValid() {
			return adapt.BatchArg{}, false
		}
		if batch && fixed.Type().AssignableTo(t) {
			return adapt.BatchArg{Once: eval.Convert(t, eval.Fixed(fixed))}, true
		}
		e = eval.Fixed(fixed)
	}
	if batch {
		if t.Kind() != reflect.Slice {
			return adapt.BatchArg{}, false
		}
		t = t.Elem()
	}
	if !e.Type.AssignableTo(t) {
		return adapt.BatchArg{}, false
	}
	return adapt.BatchArg{Each: eval.Convert(t, e)}, true
}
