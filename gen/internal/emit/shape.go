package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/dsl/ir"
	"github.com/btgen/btgen/runtime/bt"
)

// packing ranks types by how strictly they are likely to be aligned. Fields in that order need the least padding.
var packing = map[ir.Type]int{
	ir.SocketType: 3, ir.PlugsType: 3, ir.CountType: 3, ir.DurationType: 3, ir.ValueType: 2, ir.PlaceType: 1,
}

func (t *tree) writeState() {
	slots := slices.SortedStableFunc(slices.Values(t.Slots), func(a, b *ir.Var) int { return packing[b.Type] - packing[a.Type] })
	fields := make([]jen.Code, len(slots))
	for k, slot := range slots {
		fields[k] = jen.Id(t.fields[slot.Slot]).Add(t.goType(slot))
	}
	t.declare(t.stateType+" is all that one agent remembers. Nodes that never run together share fields.",
		jen.Type().Id(t.stateType).Struct(fields...))
}

func (t *tree) writePlaces() {
	var constants []jen.Code
	for id := 1; id < len(t.places); id++ {
		constant := jen.Id(t.places[id])
		if id == 1 {
			constant.Op("=").Iota().Op("+").Lit(1)
		}
		constants = append(constants, constant.Add(comment(t.cite(id))))
	}
	t.declare("The tree's nodes, parents first. Between ticks an agent's \"at\" is the node where it rests, or 0.\n"+
		"A node is running when \"at\" is that node or one below it. Otherwise a tick starts it.", jen.Const().Defs(constants...))
}

// writeGroup writes the Group of bt.Program.
func (t *tree) writeGroup() {
	var four, places, cursors []jen.Code
	for k, name := range []string{"a", "b", "c", "d"} {
		four = append(four, t.id(name))
		places = append(places, jen.Int().Call(t.id("s").Index(jen.Lit(k)).Dot(t.fields[t.At.Slot])))
		cursors = append(cursors, t.id("g").Dot("Next").Call(t.id(name)))
	}
	size, array := jen.Len(t.id("states")), func() *jen.Statement { return jen.Index(jen.Lit(4)).Int() }
	next := t.id("k").Op("+").Lit(4)
	t.declare("Group lets a batch tick the agents that rest at one node together.",
		t.programReceiver().Id("Group").Params(t.id("g").Add(t.bt("Groups")), t.id("states").Index().Id(t.stateType), t.id("offset").Int()).
			Params(jen.Int(), array()).Block(
			jen.For(t.id("k").Op(":=").Lit(0), t.id("k").Op("<").Add(size), t.id("k").Op("+=").Lit(4)).Block(
				t.id("s").Op(":=").Add(t.id("states")).Index(t.id("k"), next),
				jen.List(four...).Op(":=").List(places...),
				jen.List(four...).Op("=").List(cursors...),
				jen.If(t.id("g").Dot("Put").Call(jen.List(four...), t.id("offset").Op("+").Add(t.id("k")))).
					Block(jen.Return(next, array().Values(four...)))),
			jen.Return(size, array().Values())))
}

// writeSlot writes the Slot of bt.Program, through which the runtime reads the state.
func (t *tree) writeSlot() {
	s, k := t.local("s"), t.local("k")
	cases := make([]jen.Code, len(t.Slots))
	for number, slot := range t.Slots {
		cases[number] = jen.Case(jen.Lit(number)).Block(jen.Return(jen.Op("&").Add(t.id("s")).Dot(t.fields[slot.Slot])))
	}
	t.declare("Slot returns a field of the state, by the number that "+t.shapeVar+" gives it.",
		t.programReceiver().Id("Slot").Params(jen.Id(s).Op("*").Id(t.stateType), jen.Id(k).Int()).Any().Block(
			jen.Switch(jen.Id(k)).Block(cases...), jen.Return(jen.Nil())))
}

func (t *tree) writeShape() {
	t.declare("Shape describes the tree, for errors, traces, counts and saving.",
		t.programReceiver().Id("Shape").Params().Op("*").Add(t.bt("Shape")).Block(jen.Return(jen.Op("&").Id(t.shapeVar))))

	rows := make([]jen.Code, len(t.Shape.Nodes))
	for id, n := range t.Shape.Nodes {
		rows[id] = t.constant(place(id).(ir.Const)).Op(":").Values(t.row(n)...)
	}
	var shape literal
	shape.text("Name", t.Shape.Name)
	shape.add("Restarts", t.Shape.Restarts, jen.True())
	shape.add("Wide", t.Shape.Wide, jen.True())
	shape.add("Nodes", true, jen.Index().Add(t.bt("Node")).Custom(onePerLine, rows...))
	t.declare("", jen.Var().Id(t.shapeVar).Op("=").Add(t.bt("Shape")).Values(shape...))
}

var onePerLine = jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}

// literal is the fields of a struct literal, without those that are zero.
type literal []jen.Code

func (l *literal) add(name string, present bool, value jen.Code) {
	if present {
		*l = append(*l, jen.Id(name).Op(":").Add(value))
	}
}

func (l *literal) text(name, value string)       { l.add(name, value != "", jen.Lit(value)) }
func (l *literal) number(name string, value int) { l.add(name, value != 0, jen.Lit(value)) }

var flagNames = []struct {
	flag bt.Flags
	name string
}{
	{bt.Rests, "Rests"}, {bt.Gap, "Gap"}, {bt.Implicit, "Implicit"}, {bt.Named, "Named"},
	{bt.Holding, "Holding"}, {bt.Repeats, "Repeats"}, {bt.SideBySide, "SideBySide"},
}

var roleNames = map[bt.Role]string{
	bt.DeadlineVar: "DeadlineVar", bt.StartVar: "StartVar", bt.LeftVar: "LeftVar", bt.OrderVar: "OrderVar",
	bt.NextVar: "NextVar", bt.OutVar: "OutVar", bt.CooldownVar: "CooldownVar", bt.LengthVar: "LengthVar",
	bt.ValueVar: "ValueVar", bt.SocketVar: "SocketVar", bt.ClockVar: "ClockVar", bt.PlugsVar: "PlugsVar",
}

func (t *tree) row(n bt.Node) (row literal) {
	row.text("Kind", n.Kind)
	row.text("Name", n.Name)
	row.text("Leaf", n.Leaf)
	row.text("When", n.When)
	row.text("Score", n.Score)
	row.text("GuardSource", n.GuardSource)
	row.text("Source", n.Source)
	row.add("Parent", n.Parent != 0, jen.Id(t.places[n.Parent]))
	row.number("At", n.At)
	var flags []jen.Code
	for _, f := range flagNames {
		if n.Flags&f.flag != 0 {
			flags = append(flags, t.bt(f.name))
		}
	}
	row.add("Flags", len(flags) > 0, jen.Union(flags...))
	vars := make([]jen.Code, len(n.Vars))
	for k, v := range n.Vars {
		var fields literal
		fields.add("Role", true, t.bt(roleNames[v.Role]))
		fields.number("Slot", v.Slot)
		fields.number("Mask", int(v.Mask))
		fields.text("Key", v.Key)
		vars[k] = jen.Values(fields...)
	}
	row.add("Vars", len(vars) > 0, jen.Index().Add(t.bt("Var")).Values(vars...))
	row.text("Text", n.Text)
	return row
}
