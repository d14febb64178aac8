package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/internal/flow"
)

// writeResume writes the function by which a batch ticks one agent from an entry.
func (t *tree) writeResume() {
	f := t.newChunkFunction(nil)
	f.fixed["l"] = len(t.Kept) > 0
	tick := f.callFromEntry(t.Tick)
	done := t.id("c").Dot("Done").Call(tick)
	if !t.takesLists() {
		rests := t.id("status").Op("==").Add(t.bt("Running"))
		for _, field := range t.branchFields() {
			rests.Op("&&").Add(t.id("s")).Dot(field).Op("==").Lit(0)
		}
		done = jen.If(t.id("status").Op("=").Add(tick), rests).
			Block(t.id("c").Dot("Rest").Call(jen.Int().Call(f.value(t.At)))).
			Else().Block(t.id("c").Dot("Leave").Call(t.id("status")))
	}
	body := f.unwindThen(done)
	t.declare(t.resumeFunc+" does the rest of the tick of an agent in a batch, from an entry or, for 0, from the top.",
		jen.Func().Id(t.resumeFunc).Params(t.chunkParameter(), t.id("from").Int(), t.id("status").Add(t.bt("Status"))).
			Block(slices.Concat(f.chunkHead(), f.agentHead(), body)...))
}

// branchFields returns the fields that note out branches, above any place.
func (t *tree) branchFields() (fields []string) {
	for _, place := range t.Shape.Places() {
		fields = append(fields, t.Shape.BranchFields(place)...)
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

func (f *function) callFromEntry(fn *flow.Func) jen.Code {
	return f.use("s").Dot(f.methods[fn]).Call(f.arguments(fn, f.id("l"), f.id("from"), f.id("status"))...)
}

// unwindThen returns code that finishes the function that an entry is in, then each of its callers, and in place of the tick does last.
func (f *function) unwindThen(last jen.Code) []jen.Code {
	t := f.tree
	var cases []entryCase
	loops := false
	for _, fn := range t.Funcs[2:] {
		if len(fn.Entries) == 0 {
			continue
		}
		loops = loops || fn.Waits || fn.After == nil || fn.After.Func != t.Tick
		back := jen.Int().Call(f.id("l").Dot(t.kept[fn.Back]))
		if fn.After != nil {
			back = jen.Id(t.entries[fn.After.Number])
		}
		cases = append(cases, entryCase{fn.Entries, []jen.Code{jen.List(f.id("status"), f.id("from")).Op("=").List(f.callFromEntry(fn), back)}})
	}
	if !loops {
		return append(f.byEntry(cases), last)
	}
	body := f.byEntry(append(cases, entryCase{body: []jen.Code{last, jen.Return()}}))
	if t.Gathers {
		body = append(body, jen.If(f.id("status").Op("==").Add(t.impl("Waiting"))).Block(f.id("c").Dot("Done").Call(f.id("status")), jen.Return()))
	}
	return []jen.Code{jen.For().Block(body...)}
}

// entryCase is the code for some entries or, without any, for all others.
type entryCase struct {
	entries []*flow.Entry
	body    []jen.Code
}

// byEntry returns the statement that chooses among cases by the parameter from, if there are any.
func (t *tree) byEntry(cases []entryCase) []jen.Code {
	if len(cases) == 0 {
		return nil
	}
	if only := cases[0]; len(cases) == 1 && len(only.entries) == 1 {
		return []jen.Code{jen.If(t.id("from").Op("==").Id(t.entries[only.entries[0].Number])).Block(only.body...)}
	}
	return []jen.Code{jen.Switch(t.id("from")).BlockFunc(func(g *jen.Group) {
		for _, c := range cases {
			if len(c.entries) == 0 {
				g.Default().Block(c.body...)
				continue
			}
			g.CaseFunc(func(g *jen.Group) {
				for _, e := range c.entries {
					g.Id(t.entries[e.Number])
				}
			}).Block(c.body...)
		}
	})}
}
