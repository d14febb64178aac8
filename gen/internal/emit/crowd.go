package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/dsl/ir"
	"github.com/btgen/btgen/runtime/bt"
)

// crowd is a function that ticks a list of agents. Statements with no batch leaf below them
// gather in a pending loop. A batch leaf, or a choice that leads to one, ends that loop, and
// locals that are needed after it are kept in columns.
type crowd struct {
	*function
	outer   usage // what the function uses outside its loops, or needs for them
	columns map[*ir.Var]string
	loaded  []*ir.Var // the keys of columns, in order

	code    []jen.Code // of the Go block being written
	list    string     // the agents that have reached this point
	pending []ir.Stmt
}

func (t *tree) newCrowd() *crowd {
	f := t.newFunction()
	return &crowd{function: f, outer: f.usage, columns: map[*ir.Var]string{}, list: t.local("positions")}
}

func (t *tree) writeTickAll() {
	c := t.newCrowd()
	ended := ir.Switch{Cases: []ir.Case{{
		If: ir.Binary{X: t.Status, Op: ir.NotEqual, Y: ir.Const{Type: ir.StatusType, Value: int64(bt.Running)}},
		Body: []ir.Stmt{ir.Run{X: c.alias(func() jen.Code {
			return c.use("c").Dot("End").Call(c.use("i"), c.value(t.Status))
		})}},
	}}}
	doc := "TickAll ticks the agents at these positions together, so that each batch leaf gets all that reach it."
	if !t.Shape.Wide {
		doc = "TickAll ticks the agents at these positions. The loop repeats the code of Tick, to save a call for each."
		tick := c.alias(c.programTick)
		c.code = append(c.code, jen.If(c.use("r").Dot("Counting").Call()).Block(c.nested(c.list, func() {
			c.pending = []ir.Stmt{ir.Set{Dst: t.Status, X: tick}, ended}
			c.flush(nil, nil)
			c.code = append(c.code, jen.Return())
		})...))
		c.counts = false
	}
	c.statements(append(slices.Clone(t.body(t.Tick)), ended), nil)
	c.flush(nil, nil)
	t.declare(doc, c.finish("TickAll"))
	t.drain()
}

func (t *tree) writeMany(name string, proc *ir.Proc) {
	c := t.newCrowd()
	live := locals{}
	if proc.Result {
		live[t.Status] = true
	}
	c.statements(t.body(proc), live)
	c.flush(live, nil)
	t.declare(name+" "+proc.Doc+" "+t.cite(proc.Node)+" for the agents at these positions.", c.finish(name))
}

func (c *crowd) finish(name string) jen.Code {
	var head []jen.Code
	for _, v := range c.loaded {
		column := c.bt("Column").Types(c.goType(v)).Call(c.use("r"), jen.Lit(c.columnNumber(v)))
		head = append(head, jen.Id(c.columns[v]).Op(":=").Add(column))
	}
	var wishes, fields []jen.Code
	for _, field := range [][2]string{{"r", "Run"}, {"w", "World"}, {"agents", "Agents"}, {"states", "States"}, {"now", "Now"}} {
		if c.fixed[field[0]] {
			wishes, fields = append(wishes, c.id(field[0])), append(fields, c.id("c").Dot(field[1]))
		}
	}
	if len(wishes) > 0 {
		head = slices.Insert(head, 0, jen.Code(jen.List(wishes...).Op(":=").List(fields...)))
	}
	crowdType := c.bt("Crowd").Types(c.worldType(), c.agentType(), jen.Id(c.stateType))
	return c.programReceiver().Id(name).Params(c.id("c").Op("*").Add(crowdType), c.id("positions").Index().Int()).
		Block(append(head, c.code...)...)
}

// columnNumber returns a number for a local that is the same in all of the tree's functions.
func (t *tree) columnNumber(v *ir.Var) int {
	if !slices.Contains(t.columnVars, v) {
		t.columnVars = append(t.columnVars, v)
	}
	return slices.Index(t.columnVars, v)
}

func (c *crowd) column(v *ir.Var) *jen.Statement {
	if c.columns[v] == "" {
		c.columns[v], c.loaded = c.fresh(v.Name+"Of"), append(c.loaded, v)
	}
	return jen.Id(c.columns[v]).Index(c.use("i"))
}

// tail is what a loop does last for each agent.
type tail struct {
	reads locals
	code  func() []jen.Code
}

// flush writes the pending loop. live is the locals that later loops read.
func (c *crowd) flush(live locals, last *tail) {
	needed := live
	if last != nil {
		needed = union(live, last.reads)
	}
	pending := c.withoutDeadSets(c.pending, needed)
	c.pending = nil
	// Comments at the end belong to what follows the loop.
	end := len(pending)
	for ; end > 0; end-- {
		if _, ok := pending[end-1].(ir.Comment); !ok {
			break
		}
	}
	comments := c.block(pending[end:])
	if end == 0 {
		c.code, comments = append(c.code, comments...), nil
	}
	if end > 0 || last != nil {
		c.code = append(c.code, c.loop(pending[:end], live, last))
	}
	c.code = append(c.code, comments...)
}

func (c *crowd) loop(block []ir.Stmt, live locals, last *tail) jen.Code {
	c.usage = newUsage()
	e, body := c.effectOf(block...), c.block(block)
	if last != nil {
		e.then(effect{reads: last.reads}, true)
		body = append(body, last.code()...)
	}
	var head []jen.Code
	var loads []*ir.Var
	for _, v := range slices.Clone(c.vars) {
		stored := e.maySet[v] && live[v]
		if stored {
			body = append(body, c.column(v).Op("=").Add(c.value(v)))
		}
		if e.reads[v] || stored && !e.sets[v] {
			head, loads = append(head, c.value(v).Op(":=").Add(c.column(v))), append(loads, v)
		}
	}
	head = append(c.agentLocals(), append(head, c.declarations(loads...)...)...)

	header := jen.For(jen.Range().Id(c.list))
	switch index, position := c.usedOrBlank("k"), c.usedOrBlank("i"); {
	case c.fixed["i"]:
		header = jen.For(jen.List(index, position).Op(":=").Range().Id(c.list))
	case c.fixed["k"]:
		header = jen.For(index.Op(":=").Range().Id(c.list))
	}
	for wish := range c.fixed {
		c.outer.fixed[wish] = true
	}
	c.usage = c.outer
	return header.Block(append(head, body...)...)
}

// agentLocals declares what one agent's code expects to find, as far as the loop uses it.
func (c *crowd) agentLocals() (code []jen.Code) {
	if c.fixed["s"] {
		code = append(code, c.id("s").Op(":=").Op("&").Add(c.use("states")).Index(c.use("i")))
	}
	if c.fixed["agent"] {
		code = append(code, c.id("agent").Op(":=").Add(c.use("agents")).Index(c.use("i")))
	}
	if c.fixed["r"] && c.counts {
		code = append(code, c.id("r").Dot("Position").Op("=").Add(c.use("i")))
	}
	return code
}

func (c *crowd) usedOrBlank(wish string) *jen.Statement {
	if c.fixed[wish] {
		return c.id(wish)
	}
	return jen.Id("_")
}

// nested returns the code that write makes, for the agents in list. Nothing may be pending.
func (c *crowd) nested(list string, write func()) []jen.Code {
	outerCode, outerList := c.code, c.list
	c.code, c.list = nil, list
	write()
	code := c.code
	c.code, c.list = outerCode, outerList
	return code
}

// statements writes a block. live is the locals that are read after it.
func (c *crowd) statements(block []ir.Stmt, live locals) {
	after := make([]locals, len(block))
	for k := len(block) - 1; k >= 0; k-- {
		after[k], live = live, c.effectOf(block[k]).liveBefore(live)
	}
	for k, s := range block {
		if !c.isWide(s) {
			c.pending = append(c.pending, s)
			continue
		}
		switch s := s.(type) {
		case ir.Call:
			c.batchLeaf(s, after[k])
		case ir.Do:
			c.flush(c.effectOf(s).liveBefore(after[k]), nil)
			name := c.function.function(functionKey{proc: s.Proc, many: true}, s.Proc.Verb+"All", s.Proc.Node,
				func(name string) { c.writeMany(name, s.Proc) })
			c.code = append(c.code, jen.Id(c.programType).Values().Dot(name).Call(c.use("c"), jen.Id(c.list)))
		case ir.Switch:
			c.splitChoice(s, after[k])
		case ir.Steps:
			c.narrowSteps(s, after[k])
		case ir.Loop:
			c.narrowLoop(s, after[k])
		}
	}
}

func (c *crowd) batchLeaf(s ir.Call, live locals) {
	size := func() jen.Code { return jen.Len(jen.Id(c.list)) }
	how := batchArguments{
		agents: jen.Id(c.list),
		out:    func(t jen.Code) jen.Code { return c.bt("Out").Types(t).Call(c.use("r"), size()) },
		index:  func() jen.Code { return c.use("k") },
	}
	if !c.source.Indexed {
		how.agents = c.use("c").Dot("Gather").Call(jen.Id(c.list))
	}
	var fill *tail
	if s.Extra != nil {
		tasks := c.fresh("tasks")
		how.tasks = jen.Id(tasks)
		c.code = append(c.code, jen.Id(tasks).Op(":=").Add(c.bt("Tasks").Call(c.use("r"), size())))
		fill = &tail{readsOf(s.Extra), func() []jen.Code {
			return []jen.Code{jen.Id(tasks).Index(c.use("k")).Op("=").Add(c.expr(s.Extra))}
		}}
	}
	c.flush(c.effectOf(ir.Call{Dst: s.Dst, OnError: s.OnError}).liveBefore(live), fill)
	code, after := c.batchCall(s, how)
	c.code, c.pending = append(c.code, code...), after
}
