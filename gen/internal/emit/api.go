package emit

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/internal/flow"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
)

// public declares XTree or XBatch. It embeds its part of the runtime by an alias, so as not to export it, and returns the alias.
func (t *tree) public(name, generic, doc string, arguments []jen.Code, fields ...jen.Code) string {
	alias := t.global(t.prefix + generic + "Core")
	doc = fmt.Sprintf("%s runs tree %s for %s. The zero value is ready to use.\nIt also has the methods of [btimpl.%s].", name, t.source.Name, doc, generic)
	if t.source.Doc != "" {
		doc += "\n\n" + t.source.Doc
	}
	embedded := jen.Id(alias).Tag(map[string]string{"json": name})
	t.declare(doc, jen.Type().Id(name).Struct(append([]jen.Code{embedded}, fields...)...))
	t.declare("", jen.Type().Id(alias).Op("=").Add(t.impl(generic)).
		Types(slices.Concat([]jen.Code{t.worldType(), t.agentType()}, arguments, []jen.Code{jen.Id(t.programType)})...))
	return alias
}

func (t *tree) writeTreeType() {
	name, f := TreeType(t.source.Name), t.newFunction(nil)
	var one []jen.Code
	if t.HasBatchLeaves && !t.borrowsRun() {
		one = append(one, jen.Id("one").Add(t.impl("One")).Types(t.agentType()))
	}
	alias := t.public(name, "Tree", "one agent", []jen.Code{jen.Id(t.stateType)}, one...)
	method := func(method string) *jen.Statement { return jen.Func().Params(t.id("t").Op("*").Id(name)).Id(method) }

	body := []jen.Code{jen.Return(f.withTree("TickTree", nil, t.id("now")))}
	if !t.borrowsRun() {
		body = f.quickTick(alias, body[0])
	}
	t.declare("Tick ticks the tree at time now, and returns its status and any errors of its leaves.",
		method("Tick").Params(f.parameters()...).Params(t.bt("Status"), jen.Error()).Block(body...))
	for _, m := range [][2]string{
		{"Cancel", "cancels what runs. Tick then returns bt.Failure until Restart."},
		{"Restart", "cancels what runs. The next Tick starts at the top; cooldowns last."},
	} {
		t.declare(m[0]+" "+m[1], method(m[0]).Params(t.headerParameters()...).Add(brief(f.withTree(m[0]+"Tree", nil))))
	}
}

// borrowsRun reports whether one agent's tick needs more than a Run on the stack.
func (t *tree) borrowsRun() bool { return t.HasSockets || t.Raises || t.Shape.Strict }

// withTree calls a function of the runtime with the receiver, run unless that is nil, the world, the agent and more.
func (f *function) withTree(name string, run jen.Code, more ...jen.Code) *jen.Statement {
	return f.impl(name).Call(append([]jen.Code{f.id("t").Dot("Btgen").Call(), run, f.world(), f.agent()}, more...)...)
}

// quickTick is the body of Tick for a tree that needs no borrowed Run. slow is the tick that serves for any tree.
func (f *function) quickTick(alias string, slow jen.Code) []jen.Code {
	gate := func(method string, args ...jen.Code) *jen.Statement { return f.id("gate").Dot(method).Call(args...) }
	refused, enter := jen.Op("!").Add(gate("Runs")), gate("Enter")
	if f.source.Restarts {
		refused = jen.Op("!").Add(gate("RunsAgain"))
	}
	if f.UsesTime {
		refused, enter = refused.Op("||").Add(gate("Later", f.id("now"))), gate("EnterAt", f.id("now"))
	}
	var room literal
	room.add("One", f.HasBatchLeaves, f.impl("State").Call(jen.Op("&").Add(f.id("t")).Dot("one")))
	room.add("Audit", f.Audits, f.id("gate").Dot("Audit"))
	var skip, sleep jen.Code
	if f.Quiet != nil {
		skip = jen.If(gate("Skips", f.id("now"))).Block(jen.Return(f.bt("Running"), jen.Nil()))
		sleep = jen.If(f.condition(f.maySleep())).Block(gate("Sleep", f.id("r").Dot("Until").Call(f.call(f.Quiet))))
		if slices.ContainsFunc(f.Slots, func(v *ir.Var) bool { return v.Value != nil && v.Value.Struct.Job }) {
			refused = refused.Op("||").Add(gate("Slept")) // its jobs must first catch up
		}
	}
	return []jen.Code{
		jen.List(f.id("gate"), f.id("s")).Op(":=").Add(f.impl("Parts")).Call(jen.Op("&").Add(f.id("t")).Dot(alias)),
		skip,
		jen.If(refused).Block(slow),
		enter,
		f.id("r").Op(":=").Op("&").Add(f.impl("Run")).Values(room...),
		jen.Defer().Func().Params().Block(jen.If(gate("Busy")).Block(f.withTree("Fail", f.id("r"), jen.Recover()))).Call(),
		f.id("status").Op(":=").Add(f.fromTop(f.id("s"))),
		jen.If(f.id("r").Dot("Unsettled").Call(f.id("gate"))).Block(jen.Return(f.withTree("Settle", f.id("r"), f.id("status")))),
		sleep,
		jen.Return(f.id("r").Dot("Leave").Call(f.id("gate"), f.id("status")), jen.Nil()),
	}
}

// maySleep returns a quick test that most agents fail who rest where none can sleep.
func (t *tree) maySleep() ir.Expr {
	places := slices.DeleteFunc(t.Shape.Places(), func(id int) bool { return !t.Shape.Nodes[id].Is(shape.Sleeps) })
	return ir.Within{At: t.At, Lo: places[0], Hi: places[len(places)-1]}
}

// fromTop calls the tick of a state, with new locals.
func (f *function) fromTop(state *jen.Statement) jen.Code {
	return state.Dot(f.methods[f.Tick]).Call(f.arguments(f.Tick, jen.New(jen.Id(f.localsType)), jen.Lit(0), jen.Lit(0))...)
}

func (t *tree) writeBatchType() {
	name, f := BatchType(t.source.Name), t.newFunction(nil)
	alias := t.public(name, "Batch", "a whole population", nil)
	core := func() *jen.Statement { return t.impl("Core").Call(jen.Op("&").Add(t.id("b")).Dot(alias)) }
	method := func(method string) *jen.Statement { return jen.Func().Params(t.id("b").Op("*").Id(name)).Id(method) }

	// forward declares a method that passes the world and its other parameters to the runtime.
	forward := func(name, doc string, function *jen.Statement, fails bool, params ...parameter) {
		declared, args := t.worldParameter(), []jen.Code{core(), f.world()}
		for _, p := range params {
			declared, args = append(declared, t.id(p.wish).Add(p.goType)), append(args, t.id(p.wish))
		}
		signature, call := method(name).Params(declared...), function.Call(args...)
		if fails {
			signature, call = signature.Error(), jen.Return(call)
		}
		t.declare(name+" "+doc, signature.Add(brief(call)))
	}
	population, form, all := parameter{"agents", jen.Index().Add(t.agentType())}, "Agents", "each of the agents"
	if t.source.Indexed {
		population, form, all = parameter{"n", jen.Int()}, "Count", "agents 0 to n-1"
	}
	now, position := parameter{"now", t.time("Duration")}, parameter{"i", jen.Int()}
	forward("Tick", "ticks "+all+" at time now, and returns any errors of their leaves.", t.impl("Tick"+form), true, population, now)
	forward("TickSome", "is Tick for the agents at these positions only.", t.impl("TickSome"+form), true,
		population, parameter{"positions", jen.Index().Int()}, now)
	forward("Cancel", "cancels what runs for the agent at position i, whose status is then bt.Failure until Restart.",
		t.impl("CancelAgent").Types(t.agentType()), false, position)
	forward("Restart", "cancels what runs for the agent at position i. Its next tick starts at the top; cooldowns last.",
		t.impl("RestartAgent").Types(t.agentType()), false, position)
	if t.source.Indexed {
		forward("Remove", "cancels agent i, and moves the last agent into its place.", t.impl("Remove"), false, position)
		t.declare("Spawn appends k new agents.", method("Spawn").Params(t.id("k").Int()).Add(brief(core().Dot("Spawn").Call(t.id("k")))))
	}
}

type parameter struct {
	wish   string
	goType jen.Code
}

func (t *tree) writeBehavior() {
	name := BehaviorFunc(t.source.Name)
	behavior := func() jen.Code { return t.bt("Behavior").Types(t.worldType(), t.agentType()) }
	t.declare(name+" returns the tree, to be plugged into a socket or given to Custom.",
		jen.Func().Id(name).Params().Add(behavior()).Block(
			jen.Return(jen.Id(t.programType).Values().Dot("Behavior").Call().Assert(behavior()))))
}

// writeProgram writes the methods of btimpl.Code.
func (t *tree) writeProgram(plan string) {
	t.declare(t.programType+" is the tree's code, as the runtime calls it.", jen.Type().Id(t.programType).Struct())
	// Inlined, this would make each package that calls it compile Define and a host again.
	t.declare("", jen.Comment("//go:noinline").Line().Add(t.programReceiver()).Id("Behavior").Params().Add(t.impl("Behavior")).Block(
		jen.Return(t.impl("Define").Types(t.worldType(), t.agentType()).Call(jen.Op("&").Id(t.shapeVar), jen.Id(t.programType).Values()))))
	t.declare("", t.programReceiver().Id("Plan").Params().Add(t.impl("Plan")).Add(brief(jen.Return(jen.Id(plan)))))

	f := t.newFunction(nil)
	t.declare("", t.codeMethod("Tick").Add(t.bt("Status")).Block(jen.Return(f.fromTop(t.typedState()))))
	t.declare("Cancel runs the hooks that are due.", t.codeMethod("Cancel").Block(t.rootBody(t.Cancel)...))

	f = t.newFunction(nil)
	condition := t.Holds
	if test, named := condition.(ir.Test); named && t.predicates[test.Predicate] == "" { // it needs no function of its own
		condition = test.X
	}
	holds := jen.Return(f.expr(condition))
	t.declare("", t.programReceiver().Id("Holds").Params(t.id("state").Add(t.impl("State"))).Bool().Add(brief(append(f.rootHead(), holds)...)))
}

func (t *tree) codeMethod(name string) *jen.Statement {
	params := []jen.Code{t.runParameter(), t.id("state").Add(t.impl("State"))}
	if !t.hasWorld() {
		params = append(params, jen.Id("_").Add(t.worldType()))
	}
	return t.programReceiver().Id(name).Params(append(params, t.newFunction(nil).parameters()...)...)
}

func (t *tree) typedState() *jen.Statement {
	return jen.Parens(jen.Op("*").Id(t.stateType)).Call(t.id("state"))
}

func (t *tree) rootBody(fn *flow.Func) []jen.Code {
	f := t.newFunction(fn)
	body := f.body()
	return append(f.rootHead(), body...)
}

// rootHead declares what a method of btimpl.Code has used, and is not given.
func (f *function) rootHead() (head []jen.Code) {
	if f.fixed["s"] {
		head = append(head, f.id("s").Op(":=").Add(f.typedState()))
	}
	if f.fixed["l"] {
		head = append(head, f.id("l").Op(":=").New(jen.Id(f.localsType)))
	}
	return head
}
