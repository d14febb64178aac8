package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/dsl/ir"
	"github.com/btgen/btgen/gen/internal/flow"
)

// function is a Go function being written. It notes what its code uses, since Go
// refuses a variable that is declared and not used.
type function struct {
	*tree
	counts bool // whether it counts what nodes return
	queues map[*flow.Stage]string

	own      *names
	varNames map[*ir.Var]string
	aliases  map[*ir.Var]func() jen.Code // stand for expressions that the lowered form has no word for

	columnsUsed []*ir.Var
	usage
}

// usage is what a stretch of code mentions.
type usage struct {
	fixed map[string]bool // by wish: r, s, w, now and so on
	vars  []*ir.Var       // in order of appearance
	read  map[*ir.Var]bool
}

func newUsage() usage { return usage{fixed: map[string]bool{}, read: map[*ir.Var]bool{}} }

func (t *tree) newFunction(counts bool) *function {
	// The fixed names come first, so that no function's own can take them.
	for _, wish := range []string{"r", "s", "w", "i", "k", "c", "agent", "agents", "states", "positions", "now", "status", "one", "to"} {
		t.local(wish)
	}
	return &function{
		tree: t, counts: counts, queues: map[*flow.Stage]string{}, own: newNames(), usage: newUsage(),
		varNames: map[*ir.Var]string{t.Status: t.local("status")}, aliases: map[*ir.Var]func() jen.Code{},
	}
}

// use returns one of the fixed locals.
func (f *function) use(wish string) *jen.Statement {
	f.fixed[wish] = true
	return f.id(wish)
}

func (f *function) agent() *jen.Statement { return f.use(f.agentWish()) }

func (f *function) world() *jen.Statement {
	if !f.hasWorld() {
		return f.bt("NoWorld").Values()
	}
	return f.use("w")
}

// fresh returns a new local name. Reserving it in the file keeps later imports clear of it.
func (f *function) fresh(wish string) string {
	return f.local(f.own.fresh(wish))
}

// variable returns a slot or a local, as a place to assign to.
func (f *function) variable(v *ir.Var) *jen.Statement {
	switch {
	case v.Slot == flow.Column:
		return f.column(v)
	case v.Slot != ir.Local:
		return f.use("s").Dot(f.fields[v.Slot])
	}
	if f.varNames[v] == "" {
		f.varNames[v] = f.fresh(v.Name)
	}
	if _, seen := f.read[v]; !seen {
		f.vars, f.read[v] = append(f.vars, v), false
	}
	return jen.Id(f.varNames[v])
}

// value returns a slot or a local, to be read.
func (f *function) value(v *ir.Var) *jen.Statement {
	if alias := f.aliases[v]; alias != nil {
		return jen.Add(alias())
	}
	code := f.variable(v)
	if v.Slot == ir.Local {
		f.read[v] = true
	}
	return code
}

// declarations declares the locals that have been used, apart from those declared elsewhere.
func (f *function) declarations(elsewhere ...*ir.Var) (code []jen.Code) {
	for _, v := range f.vars {
		if slices.Contains(elsewhere, v) {
			continue
		}
		code = append(code, jen.Var().Id(f.varNames[v]).Add(f.goType(v)))
		if !f.read[v] {
			code = append(code, jen.Id("_").Op("=").Id(f.varNames[v]))
		}
	}
	return code
}

// parameters are those that all code for one agent has, after the bt.Run.
func (f *function) parameters() []jen.Code { return append(f.headerParameters(), f.nowParameter()) }

func (t *tree) runParameter() jen.Code { return t.id("r").Op("*").Add(t.bt("Run")) }

// headerParameters are those of the tree's header.
func (t *tree) headerParameters() []jen.Code {
	return append(t.worldParameter(), t.id(t.agentWish()).Add(t.agentType()))
}

func (t *tree) worldParameter() []jen.Code {
	if !t.hasWorld() {
		return nil
	}
	return []jen.Code{t.id("w").Add(t.worldType())}
}

func (t *tree) nowParameter() jen.Code { return t.id("now").Add(t.time("Duration")) }

// headerArguments are the arguments that every leaf begins with.
func (f *function) headerArguments(agent jen.Code) []jen.Code {
	if !f.hasWorld() {
		return []jen.Code{agent}
	}
	return []jen.Code{f.world(), agent}
}

// keyOf says which copy of a procedure to call. Counting would slow every tick even while it is off,
// so what ticks a node has a copy without it. What runs more rarely has only the one that counts.
func (f *function) keyOf(proc *ir.Proc) functionKey {
	return functionKey{proc: proc, counts: f.counts || proc.Verb != f.Tick.Verb}
}

// call calls a procedure that is a function.
func (f *function) call(proc *ir.Proc, extra ...jen.Code) *jen.Statement {
	key := f.keyOf(proc)
	name := f.function(key, proc.Verb, proc.Node, func(name string) { f.writeMethod(name, key) })
	first := []jen.Code{f.use("r")}
	if f.needsOne(proc) {
		first = append(first, f.use("one"))
	}
	return f.use("s").Dot(name).Call(slices.Concat(first, f.headerArguments(f.agent()), []jen.Code{f.use("now")}, extra)...)
}

// programTick calls the Tick of bt.Program.
func (f *function) programTick() jen.Code {
	return jen.Id(f.programType).Values().Dot("Tick").Call(f.use("r"), f.use("s"), f.world(), f.agent(), f.use("now"))
}

func (t *tree) stateReceiver() *jen.Statement {
	return jen.Func().Params(t.id("s").Op("*").Id(t.stateType))
}

func (t *tree) programReceiver() *jen.Statement { return jen.Func().Params(jen.Id(t.programType)) }

func (t *tree) writeMethod(name string, key functionKey) {
	f, proc := t.newFunction(key.counts), key.proc
	params := []jen.Code{t.runParameter()}
	if t.needsOne(proc) {
		params = append(params, t.id("one").Op("*").Id(t.oneType))
	}
	params = append(params, f.parameters()...)
	for _, p := range proc.Params {
		params = append(params, f.variable(p).Add(t.goType(p)))
	}
	t.declare(name+" "+proc.Doc+" "+t.cite(proc.Node)+".", f.finish(t.stateReceiver().Id(name).Params(params...), proc, nil))
}

// writeRoot writes one of the methods of bt.Program that tick or cancel one agent.
func (t *tree) writeRoot(name, doc string, proc *ir.Proc) {
	f := t.newFunction(true)
	params := []jen.Code{t.runParameter(), t.id("s").Op("*").Id(t.stateType)}
	if !t.hasWorld() {
		params = append(params, jen.Id("_").Add(t.worldType()))
	}
	t.declare(name+" "+doc, f.finish(t.programReceiver().Id(name).Params(append(params, f.parameters()...)...), proc, f.borrowOne))
	t.drain()
}

// code returns the body of a procedure.
func (f *function) code(proc *ir.Proc) flow.Code {
	return flow.Code{Body: f.resumed(proc), Status: f.Status, Result: proc.Result, Counts: f.counts}
}

// finish adds the result and the body to a function's signature. head, if not nil, declares what the body turns out to need.
func (f *function) finish(signature *jen.Statement, proc *ir.Proc, head func() []jen.Code) jen.Code {
	body := f.outermost(flow.Simplify(f.code(proc)), append([]*ir.Var{f.Status}, proc.Params...)...)
	if proc.Result {
		signature.Params(f.id("status").Add(f.bt("Status")))
		body = append(body, jen.Return(f.id("status")))
	}
	if head != nil {
		body = append(head(), body...)
	}
	return signature.Block(body...)
}

func (t *tree) writeHolds() {
	holds := t.newFunction(false).expr(t.Holds)
	t.declare("Holds reports whether the tree must be wound down rather than canceled.",
		t.programReceiver().Id("Holds").Params(t.id("s").Op("*").Id(t.stateType)).Bool().Block(jen.Return(holds)))
	t.drain()
}

// test calls a predicate.
func (f *function) test(p *ir.Predicate) *jen.Statement {
	name := f.function(functionKey{predicate: p}, p.Verb, p.Node, func(name string) {
		f.declare(name+" reports whether "+f.cite(p.Node)+" "+p.Verb+".",
			f.stateReceiver().Id(name).Params().Bool().Block(jen.Return(f.newFunction(false).expr(p.X))))
	})
	return f.use("s").Dot(name).Call()
}
