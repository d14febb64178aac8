package emit

import (
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/dsl/ir"
	"github.com/btgen/btgen/gen/internal/flow"
)

// writeShortcuts writes the Shortcut of bt.Program, and the functions that it returns.
func (t *tree) writeShortcuts() {
	places, names := slices.Sorted(maps.Keys(t.shortcuts)), map[int]string{}
	var cases, body []jen.Code
	for _, id := range places {
		names[id] = t.global(lowerFirst(t.source.Name) + "StayAt" + t.labels[id])
		cases = append(cases, jen.Case(jen.Id(t.places[id])).Block(jen.Return(jen.Id(names[id]))))
	}
	if len(cases) > 0 {
		body = append(body, jen.Switch(t.id("place")).Block(cases...))
	}
	t.declare("Shortcut returns code for agents that rest at a place and mostly stay there. It is Tick, less all that\n"+
		"such a tick does not do. For an agent that does more, it returns the answers so far, and Tick goes on from them.",
		t.programReceiver().Id("Shortcut").Params(t.id("place").Int()).
			Add(t.bt("Shortcut").Types(t.worldType(), t.agentType(), jen.Id(t.stateType))).Block(append(body, jen.Return(jen.Nil()))...))
	for _, id := range places {
		t.newCrowd(false).writeShortcut(names[id], id)
	}
}

func (c *crowd) writeShortcut(name string, place int) {
	body := []jen.Code{
		c.each(c.id("positions"), c.shortcuts[place]),
		jen.Return(jen.Len(c.id("positions")), jen.Lit(""), jen.Lit(0)),
	}
	c.declare(name+" is the shortcut for "+c.cite(place)+".",
		jen.Func().Id(name).Add(c.parameters()).Params(jen.Int(), jen.String(), c.bt("Status")).Block(c.withHead(body)...))
}

func (f *function) giveUp(s flow.GiveUp) jen.Code {
	status := jen.Lit(0)
	if s.Status != nil {
		status = f.expr(s.Status)
	}
	return jen.Return(f.use("k"), jen.Lit(s.Heard), status)
}

func (f *function) tally(s flow.Tally) jen.Code {
	return f.use("r").Dot("CountFor").Call(f.use("i"), f.expr(place(s.Node)), f.constant(s.Status))
}

// resumed returns the body of a procedure that may have to go on from a shortcut. Only the copy that counts does.
func (f *function) resumed(proc *ir.Proc) []ir.Stmt {
	if !f.counts || proc.Verb != f.Tick.Verb {
		return f.body(proc)
	}
	return f.shortcutCalls.Resume(f.body(proc))
}
