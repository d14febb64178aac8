package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/dsl/ir"
	"github.com/btgen/btgen/gen/internal/flow"
)

// relay writes code stage by stage. Without batch leaves it has only one.
func (c *crowd) relay(code flow.Code) (out []jen.Code) {
	stages := flow.Relay(code, c.columns, c.isWide)
	if next := stages[0].Forwards(); next != nil && next == stages[1] && next.Repeat == nil {
		out, stages = c.block(comments(stages[0].Body)), stages[1:]
	}
	out = append(out, c.block(stages[0].Title)...)
	first := c.stage(stages[0], c.local("positions"))
	return slices.Concat(out, first, c.stages(stages[1:]))
}

func comments(block []ir.Stmt) []ir.Stmt {
	return slices.DeleteFunc(slices.Clone(block), func(s ir.Stmt) bool { _, ok := s.(ir.Comment); return !ok })
}

func (c *crowd) stages(stages []*flow.Stage) (code []jen.Code) {
	list := c.local("list")
	for _, stage := range stages {
		take := func(assign string) jen.Code { return jen.Id(list).Op(assign).Add(c.queueOf(stage)).Dot("Take").Call() }
		some, body := jen.Len(jen.Id(list)).Op(">").Lit(0), c.stage(stage, list)
		code = slices.Concat(code, []jen.Code{jen.Line()}, c.block(stage.Title))
		if stage.Repeat == nil {
			code = append(code, jen.If(take(":="), some).Block(body...))
		} else {
			code = append(code, jen.For(take(":="), some, take("=")).Block(append(body, c.stages(stage.Repeat)...)...))
		}
	}
	return code
}

// stage writes a stage for the agents of a list, which is not empty.
func (c *crowd) stage(stage *flow.Stage, list string) (code []jen.Code) {
	switch station := stage.Station.(type) {
	case ir.Call:
		code = c.batchLeaf(stage, list)
	case ir.Do:
		key := c.keyOf(station.Proc)
		key.many = true
		name := c.function.function(key, station.Proc.Verb+"All", station.Proc.Node, func(name string) { c.writeMany(name, key) })
		code = []jen.Code{c.callMany(name, list)}
	}
	if next := stage.Forwards(); next != nil {
		return slices.Concat(code, c.block(comments(stage.Body)), []jen.Code{c.queueOf(next).Dot("AddAll").Call(jen.Id(list))})
	}
	if passed, failed := stage.Sorts(); passed != nil && goOperand(stage.Station.(ir.Call).Operand).Type != nil {
		address := func(stage *flow.Stage) jen.Code { return jen.Op("&").Add(c.queueOf(stage)) }
		return append(code, c.bt("Split").Call(jen.Id(list), c.id("answers"), address(passed), address(failed)))
	}
	if len(stage.Body) == len(comments(stage.Body)) {
		return code
	}
	return append(code, c.each(jen.Id(list), stage.Body))
}

func (c *crowd) batchLeaf(stage *flow.Stage, list string) (code []jen.Code) {
	s := stage.Station.(ir.Call)
	size := func() jen.Code { return jen.Len(jen.Id(list)) }
	how := batchArguments{name: c.local, agents: jen.Id(list), index: func() jen.Code { return c.use("k") }}
	if !c.source.Indexed {
		how.agents = c.use("c").Dot("Gather").Call(jen.Id(list))
	}
	if element := goOperand(s.Operand).Type; element != nil {
		how.out = c.bt("Out").Types(c.user(element)).Call(c.use("r"), size())
	}
	if s.Extra != nil {
		how.tasks = c.id("tasks")
		code = []jen.Code{
			c.id("tasks").Op(":=").Add(c.bt("Tasks").Call(c.use("r"), size())),
			c.loop(jen.Id(list), func() []jen.Code {
				return []jen.Code{c.id("tasks").Index(c.use("k")).Op("=").Add(c.expr(s.Extra))}
			}),
		}
	}
	return append(code, c.batchCall(stage, how)...)
}
