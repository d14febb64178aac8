package adapt

import (
	"reflect"
	"slices"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/eval"
	"github.com/btgen/btgen/runtime/internal/interp"
)

// BatchCall is a batch leaf with its written arguments.
type BatchCall struct {
	Name string
	Leaf reflect.Value
	Args []BatchArg // for its last parameters
}

// BatchArg is one of the two: a value that is passed once, or an element for each agent.
type BatchArg struct {
	Once reflect.Value
	Each *eval.Expr
}

func batchCall[W, A any](role dsl.Role, name string, call BatchCall) (*dsl.Operand, *diag.Diagnostic) {
	t := call.Leaf.Type()
	supplied := slices.Collect(t.Ins())[:t.NumIn()-len(call.Args)]
	bare := reflect.FuncOf(supplied, slices.Collect(t.Outs()), false)
	op := function[W, A](role, reflect.Zero(bare).Interface())
	if op == nil || t.IsVariadic() {
		return nil, wrongLeaf[W, A](role, name, t)
	}
	gathering := &interp.Gathering[W, A]{Call: reflectedBatch[W, A](call, supplied, op)}
	for _, arg := range call.Args {
		if arg.Each != nil && arg.Each.Errs && role == dsl.HookRole {
			return nil, Misfit(role, name, hookErrs)
		}
		if arg.Each != nil {
			gathering.Variables = append(gathering.Variables, addStep[W, A](op, arg.Each))
		}
	}
	op.Name, op.Ref = call.Name, &interp.Leaf[W, A]{Text: name, Gathering: gathering}
	return op, nil
}

func reflectedBatch[W, A any](call BatchCall, supplied []reflect.Type, op *dsl.Operand) func(W, []A, []bt.Task, []reflect.Value, []word) error {
	returns, _ := eval.ResultsOf(call.Leaf.Type())
	hasWorld, timed, gives := supplied[0] == reflect.TypeFor[W](), op.TakesTask, returns.Value
	var outType reflect.Type
	if gives == nil && op.Result != dsl.Nothing {
		outType = supplied[len(supplied)-1]
		gives = outType.Elem()
	}
	read := interp.WordReader(gives, op.Result)
	return func(w W, agents []A, tasks []bt.Task, columns []reflect.Value, results []word) (err error) {
		var args []reflect.Value
		var out reflect.Value
		if hasWorld {
			args = append(args, reflect.ValueOf(&w).Elem())
		}
		if args = append(args, reflect.ValueOf(agents)); timed {
			args = append(args, reflect.ValueOf(tasks))
		}
		if outType != nil {
			out = reflect.MakeSlice(outType, len(agents), len(agents))
			args = append(args, out)
		}
		for _, arg := range call.Args {
			if arg.Each != nil {
				arg.Once, columns = columns[0], columns[1:]
			}
			args = append(args, arg.Once)
		}
		outs := call.Leaf.Call(args)
		if returns.Fallible {
			err, _ = reflect.TypeAssert[error](outs[len(outs)-1])
		}
		if returns.Value != nil {
			out = reflect.Append(reflect.Zero(reflect.SliceOf(gives)), outs[0])
		}
		if gives == nil {
			clear(results)
			return err
		}
		for k := range results {
			results[k] = read(out.Index(min(k, out.Len()-1)).Addr().UnsafePointer())
		}
		return err
	}
}
