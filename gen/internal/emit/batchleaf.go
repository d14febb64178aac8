package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/internal/flow"
	"github.com/btgen/btgen/internal/ir"
)

// callsPerFunction keeps the functions that call batch leaves small. Go's time and memory grow with the square of what it inlines into one.
const callsPerFunction = 16

// batchLeafForOne makes the agent wait for a batch leaf, or calls that for the agent alone.
func (f *function) batchLeafForOne(s *flow.Batch) (code []jen.Code) {
	if s.Entry != nil {
		code = append(code, jen.If(f.use("r").Dot("Gathers").Call()).Block(jen.Return(f.id("r").Dot("Wait").Call(jen.Id(f.entries[s.Entry.Number])))))
	}
	args, element := f.headerArguments(f.impl("OneAgent").Call(f.use("r"), f.agent())), goOperand(s.Operand).Type
	if s.Extra != nil {
		args = append(args, f.impl("OneTask").Call(f.id("r"), f.expr(s.Extra)))
	}
	if element != nil {
		args = append(args, f.impl("OneOut").Types(f.user(element)).Call(f.id("r")))
	}
	call, result := f.invoke(s.Eval, args, func(position int) jen.Code {
		return f.impl("OneOf").Call(f.id("r"), jen.Lit(position), f.value(perAgent(s.Eval, position)))
	}), f.id("value")
	if element != nil {
		result = f.impl("OneResult").Types(f.user(element)).Call(f.id("r"))
	}
	take := func(result *jen.Statement) jen.Code {
		if s.Dst != nil {
			return f.variable(s.Dst).Op("=").Add(f.convert(s.Eval, result))
		}
		return f.variable(f.Status).Op("=").Add(f.answer(s, result))
	}
	switch {
	case s.Operand.Fallible:
	case s.As == 0:
		return append(code, call)
	case element != nil:
		return append(code, call, take(result))
	default:
		return append(code, take(call))
	}
	var head, fine []jen.Code
	if s.As != 0 && element == nil {
		head, call = append(head, jen.List(f.id("value"), f.id("failure")).Op(":=").Add(call)), f.id("failure")
	}
	if s.As != 0 {
		fine = append(fine, take(result))
	}
	if s.As == 0 || s.Dst != nil {
		fine = append(fine, f.variable(f.Status).Op("=").Add(f.impl("No")))
	}
	raised := f.impl("Raised").Call(f.id("r"), f.expr(place(s.Node)), f.agent(), call)
	return append(code, jen.If(append(head, raised)...).Block(f.variable(f.Status).Op("=").Add(f.impl("Erred"))).Else().Block(fine...))
}

// answer turns a batch leaf's result for one agent into the status that carries it.
func (f *function) answer(s *flow.Batch, result *jen.Statement) *jen.Statement {
	switch {
	case s.Equals != nil:
		return f.impl("Answer").Call(result.Op("==").Add(f.user(goOperand(s.Equals).Code)))
	case s.As == ir.BoolType:
		return f.impl("Answer").Call(result)
	case s.Operand.Fallible:
		return f.impl("NotErred").Call(result)
	}
	return result
}

// writeCalls writes the functions that call batch leaves for the agents that wait, and returns them as btimpl.Calls.
func (t *tree) writeCalls() (all []jen.Code) {
	waited := slices.DeleteFunc(slices.Clone(t.Entries), func(e *flow.Entry) bool { return e.Batch == nil })
	for entries := range slices.Chunk(waited, callsPerFunction) {
		f, name := t.newChunkFunction(nil), t.global(t.prefix+"Call")
		cases := make([]entryCase, len(entries))
		for k, e := range entries {
			cases[k] = entryCase{entries[k : k+1], f.batchLeafForAll(e)}
		}
		t.declare(name+" calls the batch leaf that comes before an entry, for all the agents that wait for it.",
			jen.Func().Id(name).Params(t.chunkParameter(), t.id("from").Int()).Block(append(f.chunkHead(), t.byEntry(cases)...)...))
		all = append(all, jen.Values(jen.Id("Last").Op(":").Id(t.entries[entries[len(entries)-1].Number]), jen.Id("Call").Op(":").Id(name)))
	}
	return all
}

func (f *function) batchLeafForAll(e *flow.Entry) (code []jen.Code) {
	s, element := e.Batch, goOperand(e.Batch.Operand).Type
	args := f.headerArguments(f.impl("Called").Types(f.agentType()).Call(f.id("c"), f.expr(place(s.Node))))
	if s.Extra != nil {
		args, code = append(args, f.id("tasks")), append(code, f.id("tasks").Op(":=").Add(f.id("c")).Dot("Tasks").Call(),
			f.forCalled(e.Func, func(f *function) jen.Code { return f.id("tasks").Index(f.use("k")).Op("=").Add(f.expr(s.Extra)) }))
	}
	raised := func(err jen.Code) *jen.Statement { return f.id("c").Dot("Raised").Call(err) }
	plain := s.Dst == nil && s.Equals == nil // the leaf can write its answers itself
	switch {
	case element != nil && plain:
		args = append(args, f.impl("Answers").Types(f.user(element)).Call(f.id("c")))
	case element != nil:
		args, code = append(args, f.id("out")), append(code, f.id("out").Op(":=").Add(f.impl("Numbers")).Types(f.user(element)).Call(f.id("c")))
	}
	call, shared := f.invoke(s.Eval, args, func(position int) jen.Code {
		v, each := perAgent(s.Eval, position), f.fresh("each")
		room := f.impl("Each").Types(f.goType(v)).Call(f.use("r"), jen.Lit(position), jen.Len(f.id("c").Dot("List")))
		code = append(code, jen.Id(each).Op(":=").Add(room),
			f.forCalled(e.Func, func(f *function) jen.Code { return jen.Id(each).Index(f.use("k")).Op("=").Add(f.value(v)) }))
		return jen.Id(each)
	}), element == nil && s.As != 0
	if s.As == 0 || plain && element != nil {
		if s.Operand.Fallible {
			call = raised(call)
		}
		return append(code, call)
	}
	switch {
	case shared && s.Dst == nil && !s.Operand.Fallible:
		return append(code, f.id("c").Dot("Answer").Call(f.answer(s, call)))
	case shared && s.Operand.Fallible:
		call = jen.List(f.id("value"), f.id("failure")).Op(":=").Add(call)
	case shared:
		call = f.id("value").Op(":=").Add(call)
	case s.Operand.Fallible:
		call = f.id("failure").Op(":=").Add(call)
	}
	code = append(code, call, f.forCalled(e.Func, func(f *function) jen.Code {
		result := f.id("value")
		if !shared {
			result = f.id("out").Index(f.use("k"))
		}
		if s.Dst != nil {
			return f.variable(s.Dst).Op("=").Add(f.convert(s.Eval, result))
		}
		return f.id("c").Dot("Answers").Call().Index(f.use("k")).Op("=").Uint8().Call(f.answer(s, result))
	}))
	if s.Operand.Fallible {
		code = append(code, raised(f.id("failure")))
	}
	return code
}

// forCalled writes a loop over the agents of a batch leaf, whose statement may use their states and the kept locals of fn.
func (f *function) forCalled(fn *flow.Func, stmt func(*function) jen.Code) jen.Code {
	inner := f.newChunkFunction(fn)
	inner.overCalled = true
	body := stmt(inner)
	head, variables := inner.agentHead(), []jen.Code{jen.Id("_"), f.id("i")}
	for _, wish := range []string{"r", "w"} {
		f.fixed[wish] = f.fixed[wish] || inner.fixed[wish]
	}
	if inner.fixed["k"] {
		variables[0] = f.id("k")
	}
	if !inner.fixed["i"] {
		variables = variables[:1]
	}
	return jen.For(jen.List(variables...).Op(":=").Range().Add(f.id("c")).Dot("List")).Block(append(head, body)...)
}
