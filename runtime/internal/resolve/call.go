package resolve

import (
	"fmt"
	"go/ast"
	"reflect"

	"github.com/btgen/btgen/runtime/internal/adapt"
	"github.com/btgen/btgen/runtime/internal/eval"
)

var (
	errorType = reflect.TypeFor[error]()
	valueType = reflect.TypeFor[adapt.Value]()
	namedType = reflect.TypeFor[interface{ Name() string }]() // as a bt.Behavior of any types is
)

func isFunction(held any) bool { return reflect.ValueOf(held).Kind() == reflect.Func }

// isMaker reports whether held is a function that returns a leaf, a struct or a behavior.
func isMaker(held any) bool {
	if !isFunction(held) || adapt.IsNil(held) {
		return false
	}
	t := reflect.TypeOf(held)
	if t.NumOut() != 1 && (t.NumOut() != 2 || t.Out(1) != errorType) {
		return false
	}
	made := t.Out(0)
	return made.Kind() == reflect.Func || made == valueType || made.Kind() == reflect.Interface && made.Implements(namedType)
}

// isFactory is isMaker, but for the functions that generated code calls during ticks.
func (b *binder) isFactory(held any) bool {
	return isMaker(held) && b.invoker(reflect.TypeOf(held)) == nil
}

func isOverloads(held any) bool {
	_, is := held.(Overloads)
	return is
}

func (s *scope) call(call *ast.CallExpr) (value, problem) {
	fun := ast.Unparen(call.Fun)
	if call.Ellipsis.IsValid() && !s.trusted {
		return value{}, failf(call, "a loaded tree cannot spread the arguments of %s with ...", brief(fun))
	}
	name := s.nameOf(fun)
	v, found := s.lookUp(name)
	t, isType := v.held.(reflect.Type)
	_, takesArg := v.held.(adapt.ArgLeaf)
	selector, isSelector := fun.(*ast.SelectorExpr)
	switch {
	case isType:
		return computed(s.conversion(t, call))
	case takesArg || isFunction(v.held):
		return s.callRegistered(v, call)
	case isOverloads(v.held):
		return computed(s.instanceCall(v.held.(Overloads), call))
	case !found && name != "" && s.knows(name):
		return computed(s.builtin(name, call))
	case !found && s.isConstant(fun):
		return s.compute(&ast.CallExpr{Fun: fun}, nil) // which says what is wrong with it
	case !found && isSelector:
		return computed(s.selectorCall(selector, call))
	case s.trusted && s.isType(fun):
		t, p := s.typeOf(fun)
		if p != nil {
			return value{}, p
		}
		return computed(s.conversion(t, call))
	case s.trusted:
		return computed(s.valueCall(call))
	}
	return value{}, failf(call, "cannot call %s: it is not a registered function", brief(fun))
}

// valueCall calls whichever function an expression gives at the time.
func (s *scope) valueCall(call *ast.CallExpr) (*eval.Expr, problem) {
	f, p := s.part(call.Fun)
	if p != nil {
		return nil, p
	}
	if f.Type.Kind() != reflect.Func {
		return nil, failf(call, "cannot call %s (value of type %v): it is not a function", brief(call.Fun), f.Type)
	}
	defer s.allowNanoseconds()()
	args, p := s.varyingArguments(f.Type, 0, call)
	if p != nil {
		return nil, p
	}
	return eval.Invoke(f, s.invoker(f.Type), s.plainResults(f.Type), args...), nil
}

// plainResults says how to read the results of a call that is no leaf's. In Go, an error by itself is a value like any other.
func (b *binder) plainResults(t reflect.Type) eval.Results {
	results, _ := eval.ResultsOf(t)
	if b.generated != nil && results.Fallible && results.Value == nil {
		return eval.Results{Value: errorType}
	}
	return results
}

// callRegistered returns a call of a function or an adapt.ArgLeaf. A leaf without arguments stands for itself.
func (s *scope) callRegistered(v value, call *ast.CallExpr) (value, problem) {
	held := v.held
	var caller eval.Caller
	if l, ok := held.(adapt.ArgLeaf); ok {
		var factory any
		if held, factory, caller = adapt.Parts(l); adapt.IsNil(held) {
			return value{}, failf(call, "cannot call %s: it is nil", brief(call.Fun))
		}
		if signature, isLeaf := s.signature(reflect.TypeOf(held)); !isLeaf || len(signature.Rest) != 1 || len(call.Args) != 1 || s.isConstant(call.Args[0]) {
			return s.made(factory, call)
		}
	} else if s.isFactory(held) {
		// One that is not given the tree's parameters, and returns a behavior, is a leaf that chooses a tree.
		f := reflect.ValueOf(held)
		if signature, isLeaf := s.signature(f.Type()); isLeaf && !signature.Batch && len(signature.Rest) == len(call.Args) && f.Type().Out(0).Kind() == reflect.Interface {
			return computed(s.leafCall(s.function(f), signature, call))
		}
		return s.made(held, call)
	}
	f := s.function(reflect.ValueOf(held))
	f.Caller = caller
	signature, isLeaf := s.signature(f.Type())
	switch {
	case isLeaf && len(call.Args) == 0 && (signature.Batch || len(signature.Rest) == 0):
		return value{held: held, method: v.method}, nil
	case f.IsNil():
		return value{}, failf(call, "cannot call %s: it is nil", brief(call.Fun))
	case !isLeaf || s.trusted && !v.method && s.passesAll(f.Type(), call): // or it could act for another agent
		return computed(s.goCall(f.Value, call))
	case signature.Batch:
		return s.batchCall(f, signature, call)
	}
	return computed(s.leafCall(f, signature, call))
}

// passesAll reports whether a call gives a leaf the tree's parameters too, as plain Go does.
func (s *scope) passesAll(t reflect.Type, call *ast.CallExpr) bool {
	if !t.IsVariadic() || len(call.Args) < t.NumIn()-1 {
		return len(call.Args) == t.NumIn()
	}
	if s.generated == nil {
		return false
	}
	if s.argumentAt == call {
		first, _ := s.lookUp(s.nameOf(call.Args[0]))
		return first.header
	}
	_, p := s.assign(call.Args[0], parameter{t: t.In(0)})
	return p == nil
}

// made returns what a maker makes of the written arguments.
func (s *scope) made(maker any, call *ast.CallExpr) (value, problem) {
	defer s.shareSlices()()
	f := reflect.ValueOf(maker)
	values, types, p := s.arguments(f.Type(), 0, call)
	if p != nil {
		return value{}, p
	}
	if call.Ellipsis.IsValid() {
		return value{}, failf(call, "a loaded tree cannot spread the arguments of the factory %s with ...", brief(call.Fun))
	}
	args := make([]reflect.Value, len(values))
	for k, v := range values {
		if !isFixed(v) {
			return value{}, new(failf(call.Args[k], "%s is called while loading, so it takes only constants, and %s is none", brief(call.Fun), brief(call.Args[k])).
				WithFix("register the leaf itself, with the argument after the tree's parameters, or through dyn.WithArg"))
		}
		args[k] = goArgument(v, types[k])
	}
	made, err := callSafely(f, args)
	if err != nil {
		return value{}, failf(call, "%s: %v", brief(call), err)
	}
	return value{held: made}, nil
}

func (s *scope) leafCall(f adapt.Function, signature adapt.Signature, call *ast.CallExpr) (*eval.Expr, problem) {
	if f.IsNil() {
		return nil, failf(call, "cannot call %s: it is nil", brief(call.Fun))
	}
	args, p := s.varyingArguments(f.Type(), f.Type().NumIn()-len(signature.Rest), call)
	if p != nil {
		return nil, p
	}
	return s.callLeaf(brief(call.Fun), f, args), nil
}

// goCall returns an ordinary call, with the written arguments after any that are given.
func (s *scope) goCall(f reflect.Value, call *ast.CallExpr, given ...*eval.Expr) (*eval.Expr, problem) {
	args, p := s.varyingArguments(f.Type(), len(given), call)
	if p != nil {
		return nil, p
	}
	args = append(given, args...)
	if results := s.plainResults(f.Type()); results.Value == errorType {
		return eval.Invoke(eval.Fixed(f), s.invoker(f.Type()), results, args...), nil
	}
	return s.callGo(s.function(f), args), nil
}

func (s *scope) batchCall(f adapt.Function, signature adapt.Signature, call *ast.CallExpr) (value, problem) {
	name, first := brief(call.Fun), len(signature.Rest)-len(call.Args)
	if first < 0 {
		return value{}, failf(call.Args[len(signature.Rest)], "too many arguments for %s: found %v", name, f.Type())
	}
	batch := adapt.BatchCall{Name: name, Leaf: f, Args: make([]adapt.BatchArg, len(call.Args))}
	for k, at := range call.Args {
		var p problem
		if batch.Args[k], p = s.batchArgument(at, argumentOf(name, k, signature.Rest[first+k])); p != nil {
			return value{}, p
		}
	}
	return value{held: batch}, nil
}

// batchArgument passes what is assignable to its parameter once, and otherwise an element for each agent.
func (s *scope) batchArgument(at ast.Expr, target parameter) (adapt.BatchArg, problem) {
	v, p := s.element(at, target.t)
	if p != nil {
		return adapt.BatchArg{}, p
	}
	once, p := s.assignValue(v, at, target)
	switch {
	case p == nil && (isFixed(once) || s.trusted && !passed(once, target.t).PerAgent):
		return adapt.BatchArg{Once: passed(once, target.t)}, nil
	case p == nil:
		return adapt.BatchArg{}, new(failf(at, "a batch leaf is passed %s once for all its agents, so it must be a constant", brief(at)).
			WithFix("make parameter %s a []%v, which takes one for each agent", target.name, target.t))
	case target.t.Kind() != reflect.Slice:
		return adapt.BatchArg{}, p
	}
	target.t = target.t.Elem()
	if v, p = s.assignValue(v, at, target); p != nil {
		return adapt.BatchArg{}, p
	}
	each := passed(v, target.t)
	return adapt.BatchArg{Each: each}, s.spend(each, at)
}

func argumentOf(function string, k int, t reflect.Type) parameter {
	return parameter{t, fmt.Sprintf("%d of %s", k+1, function), "argument to " + function}
}

// parameterType returns the type that argument k of a call must have.
func parameterType(t reflect.Type, k int, spread bool) reflect.Type {
	if last := t.NumIn() - 1; t.IsVariadic() && k >= last && !spread {
		return t.In(last).Elem()
	}
	return t.In(k)
}

// arguments assigns the written arguments to the parameters of a function type that follow those supplied.
func (s *scope) arguments(t reflect.Type, supplied int, call *ast.CallExpr) (values []value, types []reflect.Type, p problem) {
	name, fixed := brief(call.Fun), t.NumIn()-supplied
	if t.IsVariadic() {
		fixed--
	}
	switch {
	case call.Ellipsis.IsValid() && (!t.IsVariadic() || len(call.Args) != fixed+1):
		return nil, nil, failf(call, "cannot use ... in this call of %s: found %v", name, t)
	case len(call.Args) < fixed:
		return nil, nil, failf(call, "not enough arguments for %s: found %v", name, t)
	case fixed < 0:
		return nil, nil, failf(call, "cannot call %s: found %v", name, t)
	case len(call.Args) > fixed && !t.IsVariadic():
		return nil, nil, failf(call.Args[fixed], "too many arguments for %s: found %v", name, t)
	}
	for k, at := range call.Args {
		target := argumentOf(name, k, parameterType(t, supplied+k, call.Ellipsis.IsValid()))
		assign := s.assign
		if k >= fixed {
			assign = s.assignElement
		}
		v, p := assign(at, target)
		if p != nil {
			return nil, nil, p
		}
		values, types = append(values, v), append(types, target.t)
	}
	return values, types, nil
}

// varyingArguments is arguments for a function that is called during ticks. Those of a variadic parameter become one slice.
func (s *scope) varyingArguments(t reflect.Type, supplied int, call *ast.CallExpr) ([]*eval.Expr, problem) {
	if _, ok := eval.ResultsOf(t); !ok {
		return nil, new(failf(call, "%s has too many results: found %v", brief(call.Fun), t).WithFix("want T, (T, bool) or (T, error)"))
	}
	values, types, p := s.arguments(t, supplied, call)
	if fixed := t.NumIn() - 1 - supplied; p == nil && t.IsVariadic() && !call.Ellipsis.IsValid() {
		var rest value
		if len(values) > fixed {
			rest = list(t.In(t.NumIn()-1), values[fixed:], true)
		}
		values, types = append(values[:fixed], rest), append(types[:fixed], t.In(t.NumIn()-1))
	}
	args := make([]*eval.Expr, len(values))
	for k, v := range values {
		args[k] = passed(v, types[k])
	}
	return args, p
}

// callSafely returns a panic as an error: the arguments come from text, which must not end the program.
func callSafely(f reflect.Value, args []reflect.Value) (made any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	results := f.Call(args)
	if len(results) == 2 {
		err, _ = results[1].Interface().(error)
	}
	return results[0].Interface(), err
}
