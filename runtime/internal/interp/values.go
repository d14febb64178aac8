package interp

import (
	"reflect"
	"sync"
	"unsafe"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/flow"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/btimpl"
	"github.com/btgen/btgen/runtime/internal/eval"
	"github.com/btgen/btgen/runtime/internal/value"
)

func isData(v *ir.Var) bool {
	return v.Type == ir.DataType || v.Type == ir.ListType || v.Type == ir.ValueType || v.Type == ir.BehaviorType
}

func dataType(v *ir.Var) reflect.Type {
	if v.Type == ir.BehaviorType {
		return reflect.TypeFor[bt.AnyBehavior]()
	}
	return v.Of.Ref.(reflect.Type)
}

func (c *compiler[W, A]) dataLocal(v *ir.Var) *dataLocal {
	if c.data[v] == nil {
		local := &dataLocal{t: dataType(v)}
		if v.Of == nil || !v.Of.Plain {
			local.clear = eval.Clearer(local.t)
		}
		c.data[v], c.program.data = local, append(c.program.data, local)
	}
	return c.data[v]
}

// address finds a value of a user's type: a variable, or the result of an operand that cannot fail.
func (c *compiler[W, A]) address(x ir.Expr) func(*frame[W, A]) unsafe.Pointer {
	if operand, ok := x.(ir.Eval); ok {
		evaluate := c.evaluate(operand)
		return func(f *frame[W, A]) unsafe.Pointer {
			p, _ := evaluate(f)
			return p
		}
	}
	if v := x.(*ir.Var); v.Slot == ir.Local {
		local := c.dataLocal(v)
		return func(f *frame[W, A]) unsafe.Pointer { return unsafe.Add(f.locals, local.offset) }
	}
	offset := c.offset(x)
	return func(f *frame[W, A]) unsafe.Pointer { return unsafe.Add(f.state, offset) }
}

// evaluate returns the address of the value of an operand's expression, or nil if it has none.
func (c *compiler[W, A]) evaluate(x ir.Eval) func(*frame[W, A]) (unsafe.Pointer, error) {
	leaf := leafOf[W, A](x.Operand)
	e := leaf.Expr
	if leaf.Struct != nil {
		e = leaf.Struct.Make
	}
	values, task, timed := &c.program.values, c.task(x.Extra), e.TakesTask
	shows := x.Shows
	values.compiler.Shows = shows
	code := values.compiler.Compile(e, func(variable *dsl.Variable) eval.Code {
		v := x.Scope.Of(variable)
		if v.Slot == ir.Local {
			local := c.dataLocal(v)
			return func(f *eval.Frame) unsafe.Pointer { return unsafe.Add(f.Locals, local.offset) }
		}
		offset := c.offset(v)
		return func(f *eval.Frame) unsafe.Pointer { return unsafe.Add(f.State, offset) }
	})
	return func(f *frame[W, A]) (unsafe.Pointer, error) {
		w := f.borrow(values)
		if w.State, w.Locals, f.scratch.Node = f.state, f.locals, x.Node; timed {
			w.Task = task(f)
		}
		if shows {
			w.Shower = f.run.Shower()
		}
		if p := code(&w.Frame); p != nil {
			return p, nil
		}
		return nil, w.TakeErr()
	}
}

// computed is leaf for an operand that is an expression.
func (c *compiler[W, A]) computed(x ir.Eval, e *eval.Expr) func(*frame[W, A]) (Word, error) {
	evaluate, read := c.evaluate(x), WordReader(e.Type, x.Operand.Result)
	if becomesFloat(x) {
		read = WordReader(e.Type, dsl.Float)
	}
	return func(f *frame[W, A]) (Word, error) {
		p, err := evaluate(f)
		if p == nil {
			return 0, err
		}
		return read(p), nil
	}
}

// setData assigns to a variable of a user's type, or to the struct of a node.
func (c *compiler[W, A]) setData(dst *ir.Var, x ir.Expr) func(*frame[W, A]) {
	to, t := c.address(dst), slotType[W, A](dst)
	if _, isZero := x.(ir.Zero); isZero {
		zero := eval.Clearer(t)
		return func(f *frame[W, A]) { zero(to(f)) }
	}
	if operand, ok := x.(ir.Eval); ok && operand.As == ir.ValueType {
		if s := leafOf[W, A](operand.Operand).Struct; s.Renew != nil {
			return func(f *frame[W, A]) { f.scratch.Node = operand.Node; s.Renew(s.At(to(f))) }
		}
	}
	from, assign := c.address(x), eval.Copier(t)
	return func(f *frame[W, A]) { assign(to(f), from(f)) }
}

// tryData is try for an operand that gives a variable its value.
func (c *compiler[W, A]) tryData(s flow.Try) func(*frame[W, A]) {
	evaluate, to, assign := c.evaluate(s.Eval), c.address(s.Dst), eval.Copier(dataType(s.Dst))
	var found func(*frame[W, A], Word)
	if s.Found != nil {
		found = c.store(s.Found)
	}
	return func(f *frame[W, A]) {
		p, err := evaluate(f)
		if p != nil {
			assign(to(f), p)
		}
		if found == nil {
			f.err = err
			return
		}
		btimpl.Raised(f.run, s.Node, f.agent, err) // of an argument: no later statement looks for it
		found(f, BoolWord(p != nil))
	}
}

// batchCall calls a batch leaf, and leaves its results in the frame. positions are those of the agents in
// the frame's chunk, or nil for the frame's agent alone.
type batchCall[W, A any] func(f *frame[W, A], room unsafe.Pointer, agents []A, tasks []bt.Task, positions []int) error

func (c *compiler[W, A]) batchCall(x ir.Eval) batchCall[W, A] {
	leaf, size := leafOf[W, A](x.Operand), c.program.size
	if leaf.Gathering == nil {
		return func(f *frame[W, A], room unsafe.Pointer, agents []A, tasks []bt.Task, _ []int) error {
			return leaf.Batch(room, f.world, agents, tasks, f.results[:len(agents)])
		}
	}
	var types []reflect.Type
	var lists []*eval.List
	var sources []func(*frame[W, A]) unsafe.Pointer
	for _, variable := range leaf.Gathering.Variables {
		v := x.Scope.Of(variable)
		t := reflect.SliceOf(dataType(v))
		types, lists, sources = append(types, t), append(lists, eval.ListOf(t)), append(sources, c.address(v))
	}
	spare := sync.Pool{New: func() any {
		columns := make([]unsafe.Pointer, len(types))
		for j, t := range types {
			columns[j] = reflect.New(t).UnsafePointer()
		}
		return &columns
	}}
	return func(f *frame[W, A], _ unsafe.Pointer, agents []A, tasks []bt.Task, positions []int) error {
		columns := spare.Get().(*[]unsafe.Pointer)
		for j, column := range *columns {
			for k := range agents {
				if positions != nil {
					f.setCalled(k, size)
				}
				lists[j].Append(column, sources[j](f))
			}
		}
		err := leaf.Gathering.Call(f.world, agents, tasks, *columns, f.results[:len(agents)])
		for j, column := range *columns {
			lists[j].Empty(column)
		}
		spare.Put(columns)
		return err
	}
}

// applyToData does the functions on the user's values.
func (c *compiler[W, A]) applyToData(x ir.Apply) expr[W, A] {
	args := x.Args
	first, t := c.address(args[0]), slotType[W, A](args[0].(*ir.Var))
	switch x.Func {
	case ir.Same:
		second, same := c.address(args[1]), eval.Matcher(t)
		return func(f *frame[W, A]) Word { return BoolWord(same(first(f), second(f))) }
	case ir.Fill:
		from, list := c.address(args[1]), eval.ListOf(t)
		return func(f *frame[W, A]) Word { list.Fill(first(f), from(f)); return 0 }
	case ir.Empty:
		list := eval.ListOf(t)
		return func(f *frame[W, A]) Word { list.Empty(first(f)); return 0 }
	case ir.Length:
		return func(f *frame[W, A]) Word { return Word(eval.Len(first(f))) }
	case ir.Element:
		from, k, list := c.address(args[1]), c.expr(args[2]), eval.ListOf(dataType(args[1].(*ir.Var)))
		return func(f *frame[W, A]) Word { list.Get(first(f), from(f), int(k(f))); return 0 }
	case ir.Number:
		k, write := c.expr(args[1]), eval.IntegerWriter(t)
		return func(f *frame[W, A]) Word { write(first(f), k(f)); return 0 }
	}
	from, assign := c.address(args[1]), eval.FieldCopier(t, value.Kept(t, x.Func == ir.CopyKeptForParent))
	return func(f *frame[W, A]) Word { assign(first(f), from(f)); return 0 }
}
