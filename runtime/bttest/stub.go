package bttest

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/eval"
)

// NotFound is the answer of a leaf that returns (T, bool), when it finds nothing.
const NotFound = notFound("bttest.NotFound")

type notFound string

// succeeds is the answer of a stub that is given none.
type succeeds struct{}

var statusType = reflect.TypeFor[bt.Status]()

// Stub replaces a leaf, from its next call on. Each call takes the next of the answers, and the last is given
// for ever. With no answers, the leaf succeeds. One that does not fit the leaf ends the test. An answer is:
//
//   - What the leaf returns: a bool, a bt.Status or any other value. A batch leaf gives it for each agent.
//   - An error, if the leaf can return one.
//   - [NotFound], if it returns (T, bool).
//   - A function with the leaf's parameters and results, which is called in its place. A method takes its receiver first.
//
// A struct is stubbed by the name of its type, and none of its methods is then called. A task or a custom node answers
// each tick with a bt.Status or an error, or with a value of the struct, which it becomes as it succeeds.
// A job reports its answer. A State takes none.
//
// A name of another package has that package's before it, as in "geo.Near".
func (r *Run[W, A]) Stub(leaf string, answers ...any) {
	r.t.Helper()
	l := r.find(leaf)
	switch {
	case r.record != nil:
		r.t.Fatalf("bttest: cannot stub %s under Agree, since a generated tree calls the real leaves", leaf)
	case l.prepare == nil:
		r.t.Fatalf("bttest: cannot stub the method %s alone: stub its struct", leaf)
	case len(answers) == 0:
		answers = []any{succeeds{}}
	}
	script := make([]step, len(answers))
	for k, answer := range answers {
		var err error
		if script[k], err = l.prepare(answer); err != nil {
			r.t.Fatalf("bttest: cannot stub %s: %v", leaf, err)
		}
	}
	l.script = script
}

// Unstub brings the real leaf back. A struct that is running as a stub stays one until it ends.
func (r *Run[W, A]) Unstub(leaf string) {
	r.t.Helper()
	r.find(leaf).script = nil
}

func (r *Run[W, A]) find(name string) *leaf {
	r.t.Helper()
	l := r.byName[name]
	if l == nil {
		r.t.Fatalf("bttest: the trees have no leaf %q%s", name, diag.Suggest(name, slices.Collect(maps.Keys(r.byName))))
	}
	return l
}

// step returns what gives an answer in a function's place. An instance of a generic one that it does not fit is called for real.
func (l *leaf) step(answer any) (_ step, err error) {
	steps, fits := map[*function]step{}, false
	for _, fn := range l.instances {
		if steps[fn], err = fn.giving(answer); err != nil {
			steps[fn] = calling(fn.real)
		}
		fits = fits || err == nil
	}
	if !fits {
		return nil, err
	}
	return func(args []reflect.Value) []reflect.Value { return steps[l.called](args) }, nil
}

func (fn *function) giving(answer any) (step, error) {
	t := fn.real.Type()
	if f := reflect.ValueOf(answer); f.Kind() == reflect.Func && !f.IsNil() && f.Type().AssignableTo(t) {
		return calling(f), nil
	}
	gives := fn.results.Value
	if fn.fills {
		gives = t.In(fn.written - 1).Elem()
	}
	var results []reflect.Value
	for out := range t.Outs() {
		results = append(results, reflect.Zero(out))
	}
	var given reflect.Value
	failure, isError := answer.(error)
	switch last := len(results) - 1; {
	case isError && fn.results.Fallible:
		results[last] = reflect.ValueOf(&failure).Elem()
	case answer == NotFound && fn.results.Optional:
	case gives == nil && (answer == succeeds{} || answer == nil):
	default:
		var err error
		if given, err = converted(answer, gives); err != nil {
			return nil, fmt.Errorf("%w, for a %v", err, t)
		}
		if fn.results.Value != nil {
			results[0] = given
		}
		if fn.results.Optional {
			results[last] = reflect.ValueOf(true)
		}
	}
	return func(args []reflect.Value) []reflect.Value {
		if fn.fills && given.IsValid() {
			for _, out := range args[fn.written-1].Seq2() {
				out.Set(given)
			}
		}
		return results
	}, nil
}

// converted returns an answer as a t, which is nil for no result. It converts as Go would an untyped constant.
func converted(answer any, t reflect.Type) (reflect.Value, error) {
	if answer == (succeeds{}) {
		if answer = any(true); t == statusType {
			answer = bt.Success
		} else if t.Kind() != reflect.Bool {
			return reflect.Value{}, errors.New("it needs an answer")
		}
	}
	v := reflect.ValueOf(answer)
	switch {
	case t == nil:
	case answer == nil && slices.Contains(nillable, t.Kind()):
		return reflect.Zero(t), nil
	case answer == nil:
	case v.Type().AssignableTo(t) && answer != NotFound, isConstantOf(v, t):
		return v.Convert(t), nil
	}
	if answer == NotFound {
		return reflect.Value{}, errors.New("NotFound is no answer")
	}
	return reflect.Value{}, fmt.Errorf("%v (%[1]T) is no answer", answer)
}

var nillable = []reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map, reflect.Chan, reflect.Func, reflect.Interface}

// isConstantOf reports whether v may have been an untyped constant that is a t. A number is no duration and no status.
func isConstantOf(v reflect.Value, t reflect.Type) bool {
	switch v.Interface().(type) {
	case bool, string:
		return v.Kind() == t.Kind()
	case int, float64:
		if !eval.IsNumber(t) || t == statusType || t == reflect.TypeFor[time.Duration]() && !v.IsZero() {
			return false
		}
		as, float := v.Convert(t), reflect.TypeFor[float64]()
		return eval.IsFloat(t) || as.Convert(float).Float() == v.Convert(float).Float()
	}
	return false
}
