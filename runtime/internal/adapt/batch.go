package adapt

import (
	"cmp"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/eval"
	"github.com/btgen/btgen/runtime/internal/interp"
)

// BatchCall is a batch leaf with its written arguments.
type BatchCall struct {
	Name string
	Leaf Function
	Args []BatchArg // for its last parameters
}

// BatchArg is one of the two: a value that is passed once, and so is not PerAgent, or an element for each agent.
type BatchArg struct{ Once, Each *eval.Expr }

func batchCall[W, A any](role dsl.Role, name string, call BatchCall) (*dsl.Operand, *diag.Diagnostic) {
	t := call.Leaf.Type()
	supplied := slices.Collect(t.Ins())[:t.NumIn()-len(call.Args)]
	bare := reflect.FuncOf(supplied, slices.Collect(t.Outs()), false)
	op := function[W, A](role, reflect.Zero(bare).Interface())
	if op == nil || t.IsVariadic() {
		return nil, wrongLeaf[W, A](role, name, t)
	}
	gathering := &interp.Gathering[W, A]{Call: newBatchCaller[W, A](call, supplied, op).call}
	for _, arg := range call.Args {
		if cmp.Or(arg.Once, arg.Each).Errs && role == dsl.HookRole {
			return nil, Misfit(role, name, hookErrs)
		}
		if arg.Each != nil {
			gathering.Variables = append(gathering.Variables, addStep[W, A](op, arg.Each))
		} else if arg.Once.Fallible && role != dsl.HookRole {
			op.Fallible = true
		}
	}
	op.Name, op.Ref = call.Name, &interp.Leaf[W, A]{Text: name, Gathering: gathering}
	return op, nil
}

// batchCaller calls a batch leaf that has written arguments.
type batchCaller[W, A any] struct {
	leaf    reflect.Value // a pointer to it
	invoke  eval.Invoker
	returns eval.Results

	hasWorld, timed bool
	outSize         uintptr // of an element of its out slice, if it has one
	read            func(unsafe.Pointer) word

	compiler eval.Compiler
	once     []eval.Code // by written argument; nil for one that has a column
	rooms    sync.Pool   // of *batchRoom
}

// batchRoom is the memory of one call.
type batchRoom[W, A any] struct {
	frame  eval.Frame
	at     []unsafe.Pointer
	world  W
	agents []A
	tasks  []bt.Task
	out    []word // stands for a slice of any element that is no larger
	result word
	err    error
}

func newBatchCaller[W, A any](call BatchCall, supplied []reflect.Type, op *dsl.Operand) *batchCaller[W, A] {
	t := call.Leaf.Type()
	b := &batchCaller[W, A]{leaf: reflect.New(t), invoke: call.Leaf.Invoker, hasWorld: supplied[0] == reflect.TypeFor[W](), timed: op.TakesTask}
	if b.leaf.Elem().Set(call.Leaf.Value); b.invoke == nil {
		b.invoke = eval.Reflecting(t)
	}
	b.returns, _ = eval.ResultsOf(t)
	gives := b.returns.Value
	if gives == nil && op.Result != dsl.Nothing {
		gives = supplied[len(supplied)-1].Elem()
		b.outSize = gives.Size()
	}
	b.read = interp.WordReader(gives, op.Result)
	var once []*eval.Expr
	for _, arg := range call.Args {
		once = append(once, arg.Once)
	}
	b.once = b.compiler.CompileTogether(once)
	return b
}

func (b *batchCaller[W, A]) call(w W, agents []A, tasks []bt.Task, columns []unsafe.Pointer, results []word) error {
	room, ok := b.rooms.Get().(*batchRoom[W, A])
	if !ok {
		room = new(batchRoom[W, A])
		b.compiler.Prepare(&room.frame)
	}
	clear(results)
	room.world, room.agents, room.tasks, room.out = w, agents, tasks, slices.Clip(results)
	if b.gather(room, columns) {
		b.invoke(b.leaf.UnsafePointer(), room.at)
		for k := len(results) - 1; k >= 0; k-- { // backwards, since out is in the same memory
			from := unsafe.Pointer(&room.result)
			if b.outSize > 0 {
				from = unsafe.Add(unsafe.Pointer(&results[0]), uintptr(k)*b.outSize)
			}
			results[k] = b.read(from)
		}
	}
	err := cmp.Or(room.err, room.frame.TakeErr())
	room.frame.Clear()
	clear(room.at)
	*room = batchRoom[W, A]{frame: room.frame, at: room.at[:0]}
	b.rooms.Put(room)
	return err
}

// gather lists the addresses of the arguments and the results, and reports whether each argument had a value.
func (b *batchCaller[W, A]) gather(room *batchRoom[W, A], columns []unsafe.Pointer) bool {
	add := func(wanted bool, p unsafe.Pointer) {
		if wanted {
			room.at = append(room.at, p)
		}
	}
	room.frame.World = unsafe.Pointer(&room.world)
	add(b.hasWorld, room.frame.World)
	add(true, unsafe.Pointer(&room.agents))
	add(b.timed, unsafe.Pointer(&room.tasks))
	add(b.outSize > 0, unsafe.Pointer(&room.out))
	for _, once := range b.once {
		if once == nil {
			room.at, columns = append(room.at, columns[0]), columns[1:]
		} else if p := once(&room.frame); p != nil {
			room.at = append(room.at, p)
		} else {
			return false
		}
	}
	add(b.returns.Value != nil, unsafe.Pointer(&room.result))
	add(b.returns.Fallible, unsafe.Pointer(&room.err))
	return true
}
