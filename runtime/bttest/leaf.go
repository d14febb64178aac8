package bttest

import (
	"reflect"
	"slices"
	"strings"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
	"github.com/btgen/btgen/runtime/internal/adapt"
	"github.com/btgen/btgen/runtime/internal/eval"
	"github.com/btgen/btgen/runtime/internal/resolve"
	"github.com/btgen/btgen/runtime/internal/value"
)

// Call is one call of a leaf.
type Call struct {
	Leaf string
	// Args are those that the tree writes: not the world, the agent or a bt.Task. An End has its bt.Outcome.
	Args []any

	leaf *leaf
	text string
}

// String returns the call with its arguments as they were then, and as a trace would show them: say("Halt!").
func (c Call) String() string { return c.text }

// leaves stands between a loaded tree and all that it calls.
type leaves struct {
	home   string // the path of the tree's package
	byName map[string]*leaf
	calls  []Call
	total  []Call // those that ForgetCalls has dropped too
	jobs   []func()
}

// leaf is a function, a struct, or a method of one.
type leaf struct {
	name string
	does bool // it is an act, a task or a hook, and not one that only answers

	// prepare checks what Stub was given, and returns it as a step. It is nil for a method that cannot be stubbed alone.
	prepare func(answer any) (step, error)
	script  []step // empty unless it is stubbed

	instances []*function // of a function: several if it is generic
	called    *function   // the one that a step stands in for
}

// A step stands in for one call.
type step func(args []reflect.Value) (results []reflect.Value)

// next returns the script's step for one call. The last is for all the rest.
func (l *leaf) next() step {
	first := l.script[0]
	if len(l.script) > 1 {
		l.script = l.script[1:]
	}
	return first
}

func (all *leaves) note(l *leaf, args ...reflect.Value) {
	call, shown := Call{Leaf: l.name, leaf: l, text: l.name}, make([]string, len(args))
	for k, arg := range args {
		call.Args, shown[k] = append(call.Args, arg.Interface()), value.Show(arg)
	}
	if len(args) > 0 {
		call.text += "(" + strings.Join(shown, ", ") + ")"
	}
	all.add(call)
}

func (all *leaves) add(calls ...Call) {
	all.calls, all.total = append(all.calls, calls...), append(all.total, calls...)
}

// intercept changes a registry, so that the trees which it loads make their calls through the result.
func intercept[W, A any](names dyn.Registry[W, A], home string) *leaves {
	all := &leaves{home: home, byName: map[string]*leaf{}}
	functions := map[string][]*function{} // by the name that their operands have
	for name, held := range names {
		instances, generic := held.(resolve.Overloads)
		if f := reflect.ValueOf(held); !resolve.IsName(name) || !generic && (f.Kind() != reflect.Func || f.IsNil()) {
			continue
		} else if !generic {
			instances = resolve.Overloads{held}
		}
		l, own := &leaf{name: name}, name[strings.LastIndex(name, ".")+1:]
		all.byName[name], l.prepare = l, l.step
		var wrapped resolve.Overloads
		for _, instance := range instances {
			fn := newFunction[W, A](l, reflect.ValueOf(instance))
			l.instances, functions[own] = append(l.instances, fn), append(functions[own], fn)
			wrapped = append(wrapped, reflect.MakeFunc(fn.real.Type(), func(args []reflect.Value) []reflect.Value { return fn.call(all, args) }).Interface())
		}
		if names[name] = wrapped[0]; generic {
			names[name] = wrapped
		}
	}
	names[resolve.WatchKey] = resolve.Watch(func(role dsl.Role, op *dsl.Operand) {
		if op.Struct != nil {
			interceptStruct[W, A](all, role, op)
			return
		}
		for _, fn := range functions[op.Name] {
			fn.usedAs(role, op)
		}
	})
	return all
}

// function is a leaf that is a function or a method, or any other function that a tree calls.
type function struct {
	*leaf
	real    reflect.Value
	results eval.Results

	written int  // the index of the first argument that the tree writes
	batch   bool // it takes many agents
	fills   bool // the argument before those is an out slice
}

func newFunction[W, A any](l *leaf, f reflect.Value) *function {
	fn := &function{leaf: l, real: f}
	fn.results, _ = eval.ResultsOf(f.Type())
	signature, isLeaf := adapt.SignatureOf[W, A](f.Type())
	if isLeaf {
		fn.written, fn.batch = f.Type().NumIn()-len(signature.Rest), signature.Batch
	}
	if fn.batch && len(signature.Rest) > 0 && signature.Rest[0] == reflect.TypeFor[[]bt.Task]() {
		fn.written++
	}
	fn.does = f.Type().NumOut() == 0 && !fn.batch || fn.results.Value == statusType
	return fn
}

// usedAs notes what only a function's place in a tree shows.
func (fn *function) usedAs(role dsl.Role, op *dsl.Operand) {
	fn.does = fn.does || role == dsl.ActRole || role == dsl.TaskRole || role == dsl.HookRole
	if fn.batch && op.Batch && !fn.fills && fn.results.Value == nil && op.Result != dsl.Nothing {
		fn.fills = true
		fn.written++
	}
}

func (fn *function) call(all *leaves, args []reflect.Value) []reflect.Value {
	written := slices.Clone(args[fn.written:])
	if fn.real.Type().IsVariadic() {
		rest := written[len(written)-1]
		written = written[:len(written)-1]
		for _, element := range rest.Seq2() {
			written = append(written, element)
		}
	}
	for k, arg := range written {
		if fn.batch && arg.Kind() == reflect.Slice { // which the tree will use again
			written[k] = reflect.AppendSlice(reflect.Zero(arg.Type()), arg)
		}
	}
	if all.note(fn.leaf, written...); len(fn.script) > 0 {
		fn.called = fn
		return fn.next()(args)
	}
	return calling(fn.real)(args)
}

// calling returns the step that calls f.
func calling(f reflect.Value) step {
	if f.Type().IsVariadic() {
		return f.CallSlice
	}
	return f.Call
}
