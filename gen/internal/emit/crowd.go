package emit

import (
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/dsl/ir"
	"github.com/btgen/btgen/gen/internal/flow"
	"github.com/btgen/btgen/runtime/bt"
)

// endRoot stands for the End of the bt.Crowd, given the status.
const endRoot ir.Func = "End"

// crowd is a function that ticks a list of agents.
type crowd struct{ *function }

func (t *tree) newCrowd(counts bool) *crowd { return &crowd{t.newFunction(counts)} }

// writeTickAll writes the TickAll of bt.Program, and after it the copy that counts.
func (t *tree) writeTickAll() {
	doc := "TickAll ticks the agents at these positions. The loop repeats the code of Tick, to save a call for each."
	body, counting := t.body(t.Tick), t.newCrowd(true)
	counted := body
	if t.isWide(body...) {
		doc = "TickAll ticks the agents at these positions together. Each batch leaf is called with all that wait\n" +
			"for it, and then each of them goes on until it must wait for another or its tick is over."
	} else {
		tick := &ir.Var{Type: ir.StatusType, Slot: flow.Outside}
		counting.aliases[tick], counted = counting.programTick, []ir.Stmt{ir.Set{Dst: t.Status, X: tick}}
	}
	name := t.members.fresh("tickAllCounting")
	observed := jen.If(t.id("c").Dot("Run").Dot("Counting").Call()).Block(t.callMany(name, t.local("positions")), jen.Return())
	t.newCrowd(false).writeRoot("TickAll", doc, body, observed)
	counting.writeRoot(name, name+" is TickAll for a batch that is observed.", counted)
}

func (c *crowd) writeRoot(name, doc string, body []ir.Stmt, first ...jen.Code) {
	ended := ir.Case{
		If:   ir.Binary{X: c.Status, Op: ir.NotEqual, Y: ir.StatusConst(bt.Running)},
		Body: []ir.Stmt{ir.Run{X: ir.Apply{Func: endRoot, Args: []ir.Expr{c.Status}}}},
	}
	code := flow.Code{Body: c.followedBy(body, ended), Status: c.Status, Counts: c.counts}
	c.declare(doc, c.finish(name, c.relay(code), first...))
	c.drain()
}

func (t *tree) callMany(name, list string) jen.Code {
	return jen.Id(t.programType).Values().Dot(name).Call(t.id("c"), jen.Id(list))
}

// followedBy adds a test of status to a block, within the same test if the block ends in one.
func (t *tree) followedBy(block []ir.Stmt, then ir.Case) []ir.Stmt {
	n := len(block) - 1
	if last := asIf(block[n]); last != nil && last.Default == nil && last.Cases[0].If == then.If && !flow.MaySetStatus(*last, t.Status) {
		block, then.Body = block[:n], slices.Concat(last.Cases[0].Body, then.Body)
	}
	return append(slices.Clone(block), ir.Switch{Cases: []ir.Case{then}})
}

func (t *tree) writeMany(name string, key functionKey) {
	c, proc := t.newCrowd(key.counts), key.proc
	t.declare(name+" "+proc.Doc+" "+t.cite(proc.Node)+", for the agents at these positions.", c.finish(name, c.relay(c.code(proc))))
}

func (c *crowd) finish(name string, body []jen.Code, first ...jen.Code) jen.Code {
	return c.programReceiver().Id(name).Add(c.parameters()).Block(append(first, c.withHead(body)...)...)
}

func (c *crowd) parameters() jen.Code {
	return jen.Params(c.id("c").Op("*").Id(c.crowdType), c.id("positions").Index().Int())
}

// withHead declares what a body has used.
func (c *crowd) withHead(body []jen.Code) []jen.Code {
	head := append(c.borrowOne(), c.borrow("to", c.listsType)...)
	for _, v := range c.columnsUsed {
		head = append(head, c.bt("Column").Call(c.use("r"), jen.Op("&").Add(c.columnField(v))))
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
	return append(head, body...)
}

// each writes a loop that runs one agent's code for each of a list.
func (c *crowd) each(list jen.Code, block []ir.Stmt) jen.Code {
	return c.loop(list, func() []jen.Code {
		body := c.outermost(block)
		if n := len(block); n > 0 {
			if _, sends := block[n-1].(flow.Send); sends {
				return body[:len(body)-1] // the continue
			}
		}
		return body
	})
}

func (c *crowd) loop(list jen.Code, write func() []jen.Code) jen.Code {
	outer := c.usage
	c.usage = newUsage()
	body := write()

	var head []jen.Code
	if c.fixed["s"] {
		head = append(head, c.id("s").Op(":=").Op("&").Add(c.use("states")).Index(c.use("i")))
	}
	if c.fixed["agent"] {
		head = append(head, c.id("agent").Op(":=").Add(c.use("agents")).Index(c.use("i")))
	}
	if c.fixed["r"] && c.counts {
		head = append(head, c.id("r").Dot("Position").Op("=").Add(c.use("i")))
	}
	header := jen.Range().Add(list)
	switch {
	case c.fixed["k"] && c.fixed["i"]:
		header = jen.List(c.id("k"), c.id("i")).Op(":=").Add(header)
	case c.fixed["i"]:
		header = jen.List(jen.Id("_"), c.id("i")).Op(":=").Add(header)
	case c.fixed["k"]:
		header = c.id("k").Op(":=").Add(header)
	}
	maps.Copy(outer.fixed, c.fixed)
	c.usage = outer
	return jen.For(header).Block(append(head, body...)...)
}
