package emit

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/gen/internal/flow"
)

// core declares the alias by which a generated type embeds its part of the runtime
// without exporting it, and returns the alias.
func (t *tree) core(public, generic, doc string, fields ...jen.Code) string {
	alias := t.global(lowerFirst(t.source.Name) + generic + "Core")
	t.declare(doc, jen.Type().Id(public).Struct(append([]jen.Code{jen.Id(alias)}, fields...)...))
	t.declare("", jen.Type().Id(alias).Op("=").Add(t.bt(generic)).
		Types(t.worldType(), t.agentType(), jen.Id(t.stateType), jen.Id(t.programType)))
	return alias
}

func (t *tree) writeTreeType() {
	name, f := TreeType(t.source.Name), t.newFunction(false)
	var one []jen.Code
	if t.needsOne(t.Tick) && !t.Roomy {
		one = append(one, jen.Id("one").Id(t.oneType))
	}
	alias := t.core(name, "Tree", fmt.Sprintf(
		"%s runs the tree at %s for one agent. The zero value is ready to use.\nIt also has the methods of [bt.Tree].",
		name, oneLine(t.source.Source.String())), one...)
	core := func() jen.Code { return jen.Op("&").Add(t.id("t")).Dot(alias) }
	method := func(method string) *jen.Statement { return jen.Func().Params(t.id("t").Op("*").Id(name)).Id(method) }
	gate := func(method string) *jen.Statement { return t.id("gate").Dot(method) }

	body := []jen.Code{
		jen.If(jen.Op("!").Add(gate("Enter")).Call()).Block(
			jen.If(jen.Op("!").Add(t.bt("Wake")).Call(core(), t.id("now"))).Block(jen.Return(gate("Refusal").Call()))),
		jen.Defer().Add(gate("Leave")).Call(),
	}
	if shape := jen.Op("&").Id(t.shapeVar); t.Roomy {
		body = append(body,
			t.id("r").Op(":=").Add(t.bt("Borrow")).Call(shape),
			jen.Defer().Add(t.id("r")).Dot("Return").Call(),
			t.id("status").Op(":=").Add(f.programTick()))
	} else {
		tick := f.outermost(flow.Simplify(f.code(t.Tick)), t.Status)
		body = append(body, t.id("r").Op(":=").New(t.bt("NewRun").Call(shape)))
		if f.fixed["one"] {
			body = append(body, t.id("one").Op(":=").Op("&").Add(t.id("t")).Dot("one"))
			tick = append(tick, jen.Op("*").Add(t.id("one")).Op("=").Id(t.oneType).Values())
		}
		body = slices.Concat(body, []jen.Code{jen.Var().Add(t.id("status")).Add(t.bt("Status")).Line()}, tick, []jen.Code{jen.Line()})
	}
	state := jen.Id("_")
	if f.fixed["s"] {
		state = t.id("s")
	}
	body = slices.Insert(body, 0, jen.Code(jen.List(t.id("gate"), state).Op(":=").Add(t.bt("Parts")).Call(core())))
	body = append(body,
		jen.If(gate("Pass").Call(t.id("r"), t.id("status"))).Block(jen.Return(t.id("status"), jen.Nil())),
		jen.Return(t.bt("Settle").Call(core(), t.id("r"), f.world(), f.agent())))
	t.declare("Tick ticks the tree at time now, and returns its status and any errors of its leaves.",
		method("Tick").Params(append(t.headerParameters(), t.nowParameter())...).Params(t.bt("Status"), jen.Error()).Block(body...))
	t.drain()

	for _, m := range [][2]string{
		{"Cancel", "cancels what runs. Tick then returns bt.Failure until Restart."},
		{"Restart", "cancels what runs. The next Tick starts at the top; cooldowns last."},
	} {
		t.declare(m[0]+" "+m[1], method(m[0]).Params(t.headerParameters()...).Block(t.bt(m[0]+"Tree").Call(core(), f.world(), f.agent())))
	}
}

func (t *tree) writeBatchType() {
	name, f := BatchType(t.source.Name), t.newFunction(false)
	alias := t.core(name, "Batch", fmt.Sprintf(
		"%s runs the tree for a whole population. The zero value is ready to use.\nIt also has the methods of [bt.Batch].", name))
	// forward declares a method that passes the world and its other parameters to the runtime.
	forward := func(method, doc, function string, fails bool, params ...parameter) {
		declared, args := t.worldParameter(), []jen.Code{jen.Op("&").Add(t.id("b")).Dot(alias), f.world()}
		for _, p := range params {
			declared, args = append(declared, t.id(p.wish).Add(p.goType)), append(args, t.id(p.wish))
		}
		signature, call := jen.Func().Params(t.id("b").Op("*").Id(name)).Id(method).Params(declared...), t.bt(function).Call(args...)
		if fails {
			signature, call = signature.Error(), jen.Return(call)
		}
		t.declare(method+" "+doc, signature.Block(call))
	}
	population, form, all := parameter{"agents", jen.Index().Add(t.agentType())}, "Agents", "each of the agents"
	if t.source.Indexed {
		population, form, all = parameter{"n", jen.Int()}, "Count", "agents 0 to n-1"
	}
	now, position := parameter{"now", t.time("Duration")}, parameter{"i", jen.Int()}

	forward("Tick", "ticks "+all+" at time now, and returns any errors of their leaves.", "Tick"+form, true, population, now)
	forward("TickSome", "is Tick for the agents at these positions only.", "TickSome"+form, true,
		population, parameter{"positions", jen.Index().Int()}, now)
	forward("Cancel", "cancels what runs for the agent at position i, whose status is then bt.Failure until Restart.", "CancelAgent", false, position)
	forward("Restart", "cancels what runs for the agent at position i. Its next tick starts at the top; cooldowns last.", "RestartAgent", false, position)
	if t.source.Indexed {
		forward("Remove", "cancels agent i, and moves the last agent into its place.", "Remove", false, position)
		t.declare("Spawn appends k new agents.", jen.Func().Params(t.id("b").Op("*").Id(name)).Id("Spawn").Params(t.id("k").Int()).
			Block(t.bt("Spawn").Call(jen.Op("&").Add(t.id("b")).Dot(alias), t.id("k"))))
	}
}

type parameter struct {
	wish   string
	goType jen.Code
}

func (t *tree) writeBehavior() {
	name := BehaviorFunc(t.source.Name)
	t.declare(name+" returns the tree, to be plugged into a socket or given to Custom.",
		jen.Func().Id(name).Params().Add(t.bt("Behavior").Types(t.worldType(), t.agentType())).Block(
			jen.Return(t.bt("NewBehavior").Call(jen.Id(t.programType).Values()))))
}
