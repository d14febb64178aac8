package emit

import (
	"cmp"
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
type crowd struct {
	*function
	queues map[*flow.Stage]string
}

func (t *tree) newCrowd() *crowd {
	c := &crowd{function: t.newFunction(), queues: map[*flow.Stage]string{}}
	c.send = c.enqueue
	return c
}

func (t *tree) writeTickAll() {
	ended := ir.Case{
		If:   ir.Binary{X: t.Status, Op: ir.NotEqual, Y: ir.Const{Type: ir.StatusType, Value: int64(bt.Running)}},
		Body: []ir.Stmt{ir.Run{X: ir.Apply{Func: endRoot, Args: []ir.Expr{t.Status}}}},
	}
	c, code := t.newCrowd(), flow.Code{Body: t.followedBy(t.body(t.Tick), ended), Status: t.Status}
	if t.isWide(code.Body...) {
		t.declare("TickAll ticks the agents at these positions together. Each batch leaf is called with all that wait\n"+
			"for it, and then each of them goes on until it must wait for another or its tick is over.", c.finish("TickAll", c.relay(code)))
	} else {
		tick := &ir.Var{Type: ir.StatusType, Slot: flow.Outside}
		c.aliases[tick] = c.programTick
		counted := c.each(t.id("positions"), t.followedBy([]ir.Stmt{ir.Set{Dst: t.Status, X: tick}}, ended), true)
		t.declare("TickAll ticks the agents at these positions. The loop repeats the code of Tick, to save a call for each.",
			c.finish("TickAll", []jen.Code{
				jen.If(c.use("r").Dot("Counting").Call()).Block(counted, jen.Return()),
				c.each(t.id("positions"), flow.Simplify(code), false),
			}))
	}
	t.drain()
}

// followedBy adds a test of status to a block, within the same test if the block ends in one.
func (t *tree) followedBy(block []ir.Stmt, then ir.Case) []ir.Stmt {
	n := len(block) - 1
	if last := asIf(block[n]); last != nil && last.Default == nil && last.Cases[0].If == then.If && !flow.MaySetStatus(*last, t.Status) {
		block, then.Body = block[:n], slices.Concat(last.Cases[0].Body, then.Body)
	}
	return append(slices.Clone(block), ir.Switch{Cases: []ir.Case{then}})
}

func (t *tree) writeMany(name string, proc *ir.Proc) {
	c := t.newCrowd()
	body := c.relay(flow.Code{Body: t.body(proc), Status: t.Status, Result: proc.Result})
	t.declare(name+" "+proc.Doc+" "+t.cite(proc.Node)+" for the agents at these positions.", c.finish(name, body))
}

// finish declares what the body has used.
func (c *crowd) finish(name string, body []jen.Code) jen.Code {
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
	crowdType := c.bt("Crowd").Types(c.worldType(), c.agentType(), jen.Id(c.stateType))
	return c.programReceiver().Id(name).Params(c.id("c").Op("*").Add(crowdType), c.id("positions").Index().Int()).
		Block(append(head, body...)...)
}

// each writes a loop that runs one agent's code for each of a list. counts says that the code may count.
func (c *crowd) each(list jen.Code, block []ir.Stmt, counts bool) jen.Code {
	return c.loop(list, counts, func() []jen.Code {
		body := c.outermost(block)
		if n := len(block); n > 0 {
			if _, sends := block[n-1].(flow.Send); sends {
				return body[:len(body)-1] // the continue
			}
		}
		return body
	})
}

func (c *crowd) loop(list jen.Code, counts bool, write func() []jen.Code) jen.Code {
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
	if c.fixed["r"] && counts {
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

// queueOf returns the list of the agents that wait for a stage.
func (c *crowd) queueOf(stage *flow.Stage) *jen.Statement {
	if c.queues[stage] == "" {
		wish := "join"
		switch station := stage.Station.(type) {
		case ir.Call:
			wish = lowerFirst(cmp.Or(identifier(station.Operand.Name), "leaf"))
		case ir.Do:
			wish = station.Proc.Verb + c.labels[station.Proc.Node]
		}
		if stage.Repeat != nil {
			wish = "loop"
		}
		c.queues[stage] = c.lists.add(wish, c.bt("Queue"))
	}
	return c.use("to").Dot(c.queues[stage])
}

func (c *crowd) enqueue(to *flow.Stage) []jen.Code {
	return []jen.Code{c.queueOf(to).Dot("Add").Call(c.use("i")), jen.Continue()}
}
