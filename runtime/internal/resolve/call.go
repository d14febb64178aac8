package resolve

import (
	"fmt"
	"go/ast"
	"reflect"

	"github.com/btgen/btgen/runtime/internal/adapt"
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

// call returns what a maker makes of the written arguments. A leaf stands for itself.
func (s *scope) call(f any, call *ast.CallExpr) (value, problem) {
	if !isMaker(f) {
		if len(call.Args) > 0 {
			return value{}, s.notMaker(f, call)
		}
		return value{held: f}, nil
	}
	args, p := s.callArguments(reflect.TypeOf(f), call)
	if p != nil {
		return value{}, p
	}
	made, err := callSafely(reflect.ValueOf(f), args)
	if err != nil {
		return value{}, failf(call, "%s: %v", brief(call), err)
	}
	return value{held: made}, nil
}

func (s *scope) notMaker(f any, call *ast.CallExpr) problem {
	name, t := brief(call.Fun), reflect.TypeOf(f)
	if t.NumIn() < len(s.parameters)+len(call.Args) && t.NumIn() > 0 && t.In(0) == s.parameters[0] {
		return failf(call.Args[0], "too many arguments for %s: found %v", name, t)
	}
	return new(failf(call, "%s cannot be given arguments: found %v", name, t).
		WithFix("register a function that takes them and returns a leaf, as dyn.WithArg makes, or a dyn.Value"))
}

func (s *scope) callArguments(t reflect.Type, call *ast.CallExpr) ([]reflect.Value, problem) {
	name, fixed := brief(call.Fun), t.NumIn()
	if t.IsVariadic() {
		fixed--
	}
	switch {
	case call.Ellipsis.IsValid():
		return nil, failf(call, "a loaded tree cannot spread the arguments of %s with ...", name)
	case len(call.Args) < fixed:
		return nil, failf(call, "not enough arguments for %s: found %v", name, t)
	case len(call.Args) > fixed && !t.IsVariadic():
		return nil, failf(call.Args[fixed], "too many arguments for %s: found %v", name, t)
	}
	args := make([]reflect.Value, len(call.Args))
	for k, expr := range call.Args {
		target := parameter{t.In(min(k, fixed)), fmt.Sprintf("%d of %s", k+1, name), "argument to " + name}
		if k >= fixed {
			target.t = target.t.Elem()
		}
		var p problem
		if args[k], p = s.goArgument(expr, target); p != nil {
			return nil, p
		}
	}
	return args, nil
}

// goArgument is assign for a place in Go code, which takes a struct itself rather than its Value.
func (s *scope) goArgument(expr ast.Expr, target parameter) (reflect.Value, problem) {
	v, p := s.assign(expr, target)
	if made, ok := v.held.(adapt.Value); ok && p == nil && target.t != valueType {
		return adapt.Sample(made), nil
	}
	if v.held == nil {
		return reflect.Zero(target.t), p
	}
	return reflect.ValueOf(v.held), p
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
