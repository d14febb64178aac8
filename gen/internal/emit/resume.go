package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/internal/flow"
)

// writeResume writes the function by which a batch ticks one agent from an entry.
func (t *tree) writeResume() {
	f := t.newFunction(nil)
	f.fixed["l"] = len(t.Kept) > 0
	unwind, tick := f.unwinding()
	done := t.id("c").Dot("Done").Call(t.id("i"), tick)
	if !t.takesLists() {
		rests := t.id("status").Op("==").Add(t.bt("Running"))
		for _, field := range t.branchFields() {
			rests.Op("&&").Add(t.id("s")).Dot(field).Op("==").Lit(0)
		}
		done = jen.If(t.id("status").Op("=").Add(tick), rests).
			Block(t.id("c").Dot("Rest").Call(t.id("i"), jen.Int().Call(f.value(t.At)))).
			Else().Block(t.id("c").Dot("Done").Call(t.id("i"), t.id("status")))
	}
	t.declare(t.resumeFunc+" does the rest of the tick of an agent in a batch, from an entry or, for 0, from the top.",
		jen.Func().Id(t.resumeFunc).Params(t.chunkParameter(), jen.List(t.id("i"), t.id("from")).Int(), t.id("status").Add(t.bt("Status"))).
			Block(slices.Concat(f.chunkHead(), f.agentHead(), []jen.Code{unwind, done})...))
}

// branchFields returns the fields that note out branches, above any place.
func (t *tree) branchFields() (fields []string) {
	for _, place := range t.Shape.Places() {
		fields = append(fields, t.Shape.BranchFields(place)...)
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

// unwinding returns the code that takes up a tick at an entry of any function: a statement, which may be nil, and then a call.
func (f *function) unwinding() (first, last jen.Code) {
	t := f.tree
	call := func(fn *flow.Func) jen.Code {
		return f.use("s").Dot(t.methods[fn]).Call(f.arguments(fn, f.id("l"), f.id("from"), f.id("status"))...)
	}
	var cases []jen.Code
	loops := false
	for _, fn := range t.Funcs[2:] {
		if len(fn.Entries) == 0 {
			continue
		}
		loops = loops || fn.Waits || fn.After == nil || fn.After.Func != t.Tick
		entries := make([]jen.Code, len(fn.Entries))
		for k, e := range fn.Entries {
			entries[k] = jen.Id(t.entries[e.Number])
		}
		back := jen.Int().Call(f.id("l").Dot(t.kept[fn.Back]))
		if fn.After != nil {
			back = jen.Id(t.entries[fn.After.Number])
		}
		cases = append(cases, jen.Case(entries...).Block(jen.List(f.id("status"), f.id("from")).Op("=").List(call(fn), back)))
	}
	switch {
	case len(cases) == 0:
		return nil, call(t.Tick)
	case !loops:
		return jen.Switch(f.id("from")).Block(cases...), call(t.Tick)
	}
	body := []jen.Code{jen.Switch(f.id("from")).Block(append(cases, jen.Default().Block(jen.Return(call(t.Tick))))...)}
	if t.Gathers {
		body = append(body, jen.If(f.id("status").Op("==").Add(t.impl("Waiting"))).Block(jen.Return(f.id("status"))))
	}
	name := t.members.fresh("resume")
	t.declare(name+" finishes the function that an entry is in, and then each of its callers.",
		t.stateReceiver().Id(name).Params(t.newFunction(nil).methodParameters(true)...).Add(t.bt("Status")).Block(jen.For().Block(body...)))
	return nil, f.id("s").Dot(name).Call(f.arguments(&flow.Func{Entries: t.Entries}, f.id("l"), f.id("from"), f.id("status"))...)
}
