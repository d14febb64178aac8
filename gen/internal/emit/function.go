package emit

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/internal/flow"
	"github.com/btgen/btgen/internal/ir"
)

// function is a Go function being written. It notes what its code uses, since Go
// refuses a variable that is declared and not used.
type function struct {
	*tree
	fn *flow.Func // nil if it is not one of the graph's

	hasChunk   bool // it is given a btimpl.Chunk
	overCalled bool // it is a loop over the agents of a batch leaf

	own      *names
	varNames map[*ir.Var]string
	fixed    map[string]bool // by wish: r, s, w, now and so on
	vars     []*ir.Var       // the locals that need declaring, in order of appearance
	read     map[*ir.Var]bool
	declared map[*ir.Var]bool
	ifs      map[jen.Code]bool // the statements that are ifs
}

func (t *tree) newFunction(fn *flow.Func) *function {
	// The fixed names come first, so that no function's own can take them.
	for _, wish := range strings.Fields("r s l w i k c t b n agent agents positions now status from state gate word tasks out value failure") {
		t.local(wish)
	}
	return &function{
		tree: t, fn: fn, own: newNames(), varNames: map[*ir.Var]string{t.Status: t.local("status")},
		fixed: map[string]bool{}, read: map[*ir.Var]bool{}, declared: map[*ir.Var]bool{}, ifs: map[jen.Code]bool{},
	}
}

// newChunkFunction is newFunction for one that is given a btimpl.Chunk.
func (t *tree) newChunkFunction(fn *flow.Func) *function {
	f := t.newFunction(fn)
	f.hasChunk = true
	return f
}

// use returns one of the fixed locals.
func (f *function) use(wish string) *jen.Statement {
	f.fixed[wish] = true
	return f.id(wish)
}

func (f *function) agent() *jen.Statement { return f.use(f.agentWish()) }

func (f *function) now() *jen.Statement {
	if f.hasChunk {
		return f.id("c").Dot("Now")
	}
	return f.id("now")
}

func (f *function) world() *jen.Statement {
	if !f.hasWorld() {
		return f.bt("NoWorld").Values()
	}
	return f.use("w")
}

// fresh returns a new local name. Reserving it in the file keeps later imports clear of it.
// The wish may be a variable's name, so it must not be taken for one of the fixed locals.
func (f *function) fresh(wish string) string {
	name := f.own.fresh(wish)
	return f.localFor("own "+name, name)
}

// variable returns a slot or a local, as a place to assign to.
func (f *function) variable(v *ir.Var) *jen.Statement {
	switch {
	case v == ir.WindingDown:
		return f.use("r").Dot("WindingDown")
	case v.Slot != ir.Local:
		return f.use("s").Dot(v.Name)
	case f.fn != nil && f.fn.Kept[v]:
		return f.use("l").Dot(f.kept[v])
	case f.varNames[v] == "":
		f.varNames[v] = f.fresh(v.Name)
	}
	if !f.declared[v] && !slices.Contains(f.vars, v) {
		f.vars = append(f.vars, v)
	}
	return jen.Id(f.varNames[v])
}

// value returns a slot or a local, to be read.
func (f *function) value(v *ir.Var) *jen.Statement {
	f.read[v] = f.read[v] || !f.declared[v]
	return f.variable(v)
}

// declarations declares the locals that have been used. They come first, since no goto may jump over one.
func (f *function) declarations() (code []jen.Code) {
	for _, v := range f.vars {
		if code = append(code, jen.Var().Id(f.varNames[v]).Add(f.goType(v))); !f.read[v] {
			code = append(code, jen.Id("_").Op("=").Id(f.varNames[v]))
		}
	}
	return code
}

// parameters are those that all code for one agent has, after the bt.Run.
func (f *function) parameters() []jen.Code { return append(f.headerParameters(), f.nowParameter()) }

func (t *tree) runParameter() jen.Code { return t.id("r").Op("*").Add(t.impl("Run")) }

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

// arguments are those of a call of one of the graph's functions. It takes only those of the last three that it needs.
func (f *function) arguments(fn *flow.Func, locals, from, status jen.Code) []jen.Code {
	args := []jen.Code{f.use("r")}
	if len(f.Kept) > 0 {
		args = append(args, locals)
	}
	if args = append(append(args, f.headerArguments(f.agent())...), f.now()); len(fn.Entries) > 0 {
		args = append(args, from, status)
	}
	return args
}

// call calls one of the graph's functions, from its start.
func (f *function) call(fn *flow.Func, extra ...jen.Code) *jen.Statement {
	if fn.Quiet {
		return f.use("s").Dot(f.methods[fn]).Call(f.use("r"), f.now())
	}
	f.fixed["l"] = len(f.Kept) > 0
	return f.use("s").Dot(f.methods[fn]).Call(append(f.arguments(fn, f.id("l"), jen.Lit(0), jen.Lit(0)), extra...)...)
}

func (t *tree) stateReceiver() *jen.Statement {
	return jen.Func().Params(t.id("s").Op("*").Id(t.stateType))
}

func (t *tree) programReceiver() *jen.Statement { return jen.Func().Params(jen.Id(t.programType)) }

// methodParameters are the parameters that match arguments.
func (f *function) methodParameters(entries bool) []jen.Code {
	params := []jen.Code{f.runParameter()}
	if len(f.Kept) > 0 {
		params = append(params, f.id("l").Op("*").Id(f.localsType))
	}
	if params = append(params, f.parameters()...); entries {
		params, f.declared[f.Status] = append(params, f.id("from").Int(), f.id("status").Add(f.bt("Status"))), true
	}
	return params
}

func (t *tree) writeMethod(fn *flow.Func) {
	f, name := t.newFunction(fn), t.methods[fn]
	params := f.methodParameters(len(fn.Entries) > 0)
	if fn.Quiet {
		params = []jen.Code{t.runParameter(), t.nowParameter()}
	}
	for _, p := range fn.Params {
		f.declared[p] = true
		params = append(params, f.variable(p).Add(t.goType(p)))
	}
	signature := t.stateReceiver().Id(name).Params(params...)
	if fn.Result || fn.Waits {
		signature.Add(t.bt("Status"))
	}
	doc := name + " " + fn.Doc + " " + t.cite(fn.Node) + "."
	if fn == t.Tick {
		doc = name + " is the tree, for one agent."
	}
	if len(fn.Entries) > 0 {
		doc += " A batch may take it up halfway, at the entry from."
	}
	t.declare(doc, signature.Block(f.body()...))
}

// test calls a predicate.
func (f *function) test(p *ir.Predicate) *jen.Statement {
	if f.predicates[p] == "" {
		name := f.members.fresh(p.Verb + f.labels[p.Node])
		f.predicates[p], f.queue = name, append(f.queue, func() {
			f.declare(name+" reports whether "+f.cite(p.Node)+" "+p.Verb+".",
				f.stateReceiver().Id(name).Params().Bool().Add(brief(jen.Return(f.newFunction(nil).expr(p.X)))))
		})
	}
	return f.use("s").Dot(f.predicates[p]).Call()
}
