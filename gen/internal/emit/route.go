package emit

import (
	"regexp"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/gen/internal/gocode"
	"github.com/btgen/btgen/internal/flow"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
)

// takesLists reports whether the tree's loops take their agents as lists.
func (t *tree) takesLists() bool { return t.Gathers || len(t.Shape.Places()) > shape.MaxIndexedPlaces }

func (t *tree) chunkParameter() jen.Code { return t.id("c").Op("*").Add(t.impl("Chunk")) }

// writePlan writes the routes' loops and the btimpl.Plan, and returns its name.
func (t *tree) writePlan() string {
	var plan literal
	routes, lists := make([]jen.Code, len(t.Routes)), t.takesLists()
	for k, route := range t.Routes {
		routes[k] = t.writeRoute(route, lists)
	}
	plan.add("Resume", true, jen.Id(t.resumeFunc))
	plan.add("Lists", lists, jen.True())
	plan.add("Locals", len(t.Kept) > 0, jen.Id(t.localsType).Values())
	if calls := t.writeCalls(); len(calls) > 0 {
		plan.add("Calls", true, jen.Index().Add(t.impl("Calls")).Values(calls...))
	}
	if embedded := t.embedded(); len(embedded) > 0 {
		behaviors := func() *jen.Statement { return jen.Index().Add(t.bt("AnyBehavior")) }
		plan.add("Embedded", true, jen.Func().Params().Add(behaviors()).Block(jen.Return(behaviors().Values(embedded...))))
	}
	if t.Quiet != nil {
		plan.add("Quiet", true, jen.Func().Params(t.runParameter(), t.id("state").Add(t.impl("State")), t.nowParameter()).Add(t.bt("Status")).
			Block(jen.Return(t.typedState().Dot(t.methods[t.Quiet]).Call(t.id("r"), t.id("now")))))
	}
	plan.add("Routes", len(routes) > 0, jen.Index().Add(t.impl("Route")).Custom(onePerLine, routes...))
	// In a function, a large plan would take much code. As a variable it must hold nothing that is computed,
	// since the initializer of a user's variable may read it, by an interface that hides this from Go.
	name := t.global(t.prefix + "Plan")
	t.declare(name+" tells a batch how to run the tree. A route is the tick of the agents that stay where they rest.",
		jen.Var().Id(name).Op("=").Add(t.impl("Plan")).Values(plan...))
	return name
}

var behaviorCall = regexp.MustCompile(`^([\pL\pN_]+\.)?[\pL\pN_]+Behavior\(\)$`)

// embedded returns the generated trees that are given to Custom, which a restore can then find by itself.
func (t *tree) embedded() (calls []jen.Code) {
	for _, n := range t.Nodes {
		if n != nil && n.Arg != nil && n.Arg.Result == dsl.Behavior {
			if bound := goOperand(n.Arg); bound.Form == gocode.Expression && bound.Code.IsFixed() && behaviorCall.MatchString(bound.Code.String()) {
				calls = append(calls, t.user(bound.Code))
			}
		}
	}
	return calls
}

// writeRoute writes a route's loops, and returns it as a btimpl.Route.
func (t *tree) writeRoute(route *flow.Route, lists bool) jen.Code {
	var fields literal
	running := jen.Lit(-1)
	if route.Running > 0 {
		running = jen.Id(t.places[route.Running])
	}
	fields.add("Place", true, jen.Id(t.places[route.Place]))
	fields.add("Running", route.Running != route.Place, running)
	fields.add("Changes", t.Changes(route), jen.True())
	if len(route.Legs) == 0 || route.Legs[0].Wait == nil { // an agent that is explained takes the whole tick instead
		if stmts := append(route.Legs, flow.Leg{})[0].WithoutNotes().Stmts; len(stmts) > 0 || !lists {
			fields.add("Loop", true, t.writeLoop(route.Place, stmts, lists, false))
		}
		return jen.Values(fields...)
	}
	legs := make([]jen.Code, len(route.Legs))
	for k, leg := range route.Legs {
		legs[k] = t.writeLeg(route.Place, leg)
	}
	fields.add("Legs", len(legs) > 0, jen.Index().Add(t.impl("Leg")).Custom(onePerLine, legs...))
	return jen.Values(fields...)
}

func (t *tree) writeLeg(at int, leg flow.Leg) jen.Code {
	var fields literal
	answers, leg := leg.Answers()
	fields.add("Notes", len(answers) > 0, t.answers(answers))
	if counts, only := leg.Counts(); only {
		list := make([]jen.Code, len(counts))
		for k, c := range counts {
			list[k] = jen.Values(jen.Id("From").Op(":").Id(t.places[c.From]), jen.Id("To").Op(":").Id(t.places[c.To]), jen.Id("Status").Op(":").Add(t.constant(c.Status.(ir.Const))))
		}
		fields.add("Counts", len(list) > 0, jen.Index().Add(t.impl("Count")).Values(list...))
	} else if plain := leg.WithoutNotes(); len(plain.Stmts) > 0 {
		fields.add("Loop", true, t.writeLoop(at, plain.Stmts, true, false))
	}
	if leg.HasNotes() { // here the whole tick will not do, since it would put the agent elsewhere in the list of a batch leaf
		fields.add("Explained", true, t.writeLoop(at, leg.Stmts, true, true))
	}
	if leg.Wait != nil {
		fields.add("Wait", true, jen.Id(t.entries[leg.Wait.To.Number]))
		want := t.impl("Yes")
		if leg.Wait.To.Batch.As == ir.StatusType {
			want = t.constant(ir.StatusConst(bt.Status(leg.Want)))
		}
		fields.add("Want", leg.Want != 0, want)
		fields.add("Locals", len(leg.Wait.Locals) > 0, t.newFunction(nil).locals(leg.Wait))
	}
	return jen.Values(fields...)
}

func (f *function) locals(exit *flow.Exit) jen.Code {
	var fields literal
	for _, set := range exit.Locals {
		fields.add(f.kept[set.Dst.(*ir.Var)], true, f.expr(set.X))
	}
	return jen.Id(f.localsType).Values(fields...)
}

// writeLoop writes a function that does statements for each agent of a chunk, and returns its name.
func (t *tree) writeLoop(at int, stmts []ir.Stmt, lists, explained bool) jen.Code {
	verb, does := "At", " ticks the agents"
	if explained {
		verb, does = "ExplainAt", " ticks, with notes for Why, agents"
	}
	f, name := t.newChunkFunction(nil), t.global(t.prefix+verb+t.labels[at])
	body := f.chain(stmts)
	body = slices.Concat(f.agentHead(), f.declarations(), body)
	loop := jen.For(jen.List(jen.Id("_"), t.id("c").Dot("Position")).Op("=").Range().Add(t.id("c")).Dot("List"))
	if !lists {
		word := func() *jen.Statement { return t.id("word") }
		loop = jen.For(word().Op(":=").Add(t.id("c")).Dot("Word"), t.id("c").Dot("Enter").Call(word()), word().Op("&=").Add(word()).Op("-").Lit(1))
	}
	t.declare(name+does+" that rest at "+t.cite(at)+".", jen.Func().Id(name).Params(t.chunkParameter()).Block(append(f.chunkHead(), loop.Block(body...))...))
	return jen.Id(name)
}

// chain writes the statements of a leg. Its exits become one chain of ifs.
func (f *function) chain(stmts []ir.Stmt) (code []jen.Code) {
	n := slices.IndexFunc(stmts, func(s ir.Stmt) bool { _, exits := s.(*flow.Exit); return exits })
	if n < 0 {
		return f.stmts(stmts)
	}
	exit := stmts[n].(*flow.Exit)
	init, has := f.initOf(stmts[:n], exit)
	code = f.chain(stmts[:n-has])
	test := jen.If(append(init(), f.condition(exit.If))...).Block(f.leave(exit)...)
	f.ifs[test] = true
	return append(code, f.orElse(test, f.chain(stmts[n+1:])))
}

// initOf returns the last statement before an exit as the first part of its if, and 1, if it is the call whose result the exit tests.
func (f *function) initOf(before []ir.Stmt, exit *flow.Exit) (init func() []jen.Code, n int) {
	if len(before) > 0 {
		test, _ := exit.If.(ir.Binary)
		if set, ok := before[len(before)-1].(ir.Set); ok && set.Dst == ir.Expr(f.Status) && test.X == set.Dst {
			return func() []jen.Code {
				call := f.condition(set.X)
				f.declared[f.Status] = true
				return []jen.Code{f.id("status").Op(":=").Add(call)}
			}, 1
		}
	}
	return func() []jen.Code { return nil }, 0
}

// leave resumes an agent that takes an exit.
func (f *function) leave(exit *flow.Exit) (code []jen.Code) {
	if len(exit.Locals) > 0 {
		code = append(code, jen.Op("*").Add(f.keptLocals()).Op("=").Add(f.locals(exit)))
	}
	status := jen.Lit(0)
	if exit.Status != nil {
		status = f.expr(exit.Status)
	}
	return append(code, jen.Id(f.resumeFunc).Call(f.id("c"), jen.Id(f.entries[exit.To.Number]), status))
}

// at returns something that the chunk has for the current agent.
func (f *function) at(what string, goType jen.Code) *jen.Statement {
	if f.overCalled {
		return f.impl(what).Types(goType).Call(f.id("c"), f.use("i"))
	}
	return f.impl(what).Types(goType).Call(f.id("c"), f.id("c").Dot("Position"))
}

// keptLocals returns the current agent's.
func (f *function) keptLocals() *jen.Statement {
	if f.overCalled {
		return f.impl("CalledLocals").Types(jen.Id(f.localsType)).Call(f.id("c"), f.use("k"))
	}
	return f.impl("Locals").Types(jen.Id(f.localsType)).Call(f.id("c"))
}

// agentHead declares what code has used of a chunk's current agent.
func (f *function) agentHead() []jen.Code {
	wishes := []string{"s", "l", "agent", "i"}
	if f.overCalled { // whose loop declares i
		wishes = wishes[:3]
	}
	return f.declareFixed(wishes, func(wish string) jen.Code {
		switch wish {
		case "i":
			return f.id("c").Dot("Position")
		case "s":
			return f.at("StateAt", jen.Id(f.stateType))
		case "l":
			return f.keptLocals()
		}
		return f.at("AgentAt", f.agentType())
	})
}

// chunkHead declares what code has used of the chunk itself.
func (f *function) chunkHead() []jen.Code {
	return f.declareFixed([]string{"r", "w"}, func(wish string) jen.Code {
		if wish == "r" {
			return jen.Op("&").Add(f.id("c")).Dot("Run")
		}
		return f.impl("World").Types(f.worldType()).Call(f.id("c"))
	})
}

// declareFixed declares those of some fixed locals that have been used, in one statement.
func (f *function) declareFixed(wishes []string, value func(wish string) jen.Code) []jen.Code {
	var names, values []jen.Code
	for _, wish := range wishes {
		if f.fixed[wish] {
			names, values = append(names, f.id(wish)), append(values, value(wish))
		}
	}
	if len(names) == 0 {
		return nil
	}
	return []jen.Code{jen.List(names...).Op(":=").List(values...)}
}
