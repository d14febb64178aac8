package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
)

// packing ranks types by how strictly they are likely to be aligned. Fields in that order need the least padding.
var packing = map[ir.Type]int{
	ir.SocketType: 3, ir.PlugsType: 3, ir.CountType: 3, ir.DurationType: 3, ir.ListType: 3,
	ir.ValueType: 2, ir.DataType: 2, ir.PlaceType: 1,
}

func (t *tree) writeState() {
	slots := slices.SortedStableFunc(slices.Values(t.Slots), func(a, b *ir.Var) int { return packing[b.Type] - packing[a.Type] })
	fields := make([]jen.Code, len(slots))
	for k, slot := range slots {
		fields[k] = jen.Id(slot.Name).Add(t.goType(slot))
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
		constants = append(constants, constant)
	}
	t.declare("The tree's nodes, parents first. Between ticks an agent's \"at\" is the node where it rests, or 0.\n"+
		"A node is running when \"at\" is that node or one below it. Otherwise a tick starts it.", jen.Const().Defs(constants...))
}

// writeEntries declares the entries, and the locals that they need.
func (t *tree) writeEntries() {
	if len(t.Entries) == 0 {
		return
	}
	constants := make([]jen.Code, len(t.Entries))
	for k := range constants {
		constants[k] = jen.Id(t.entries[k+1])
	}
	constants[0] = jen.Id(t.entries[1]).Op("=").Iota().Op("+").Lit(1)
	t.declare("The entries: where the tick of an agent in a batch can be taken up halfway.", jen.Const().Defs(constants...))
	if len(t.Kept) == 0 {
		return
	}
	fields := make([]jen.Code, len(t.Kept))
	for k, v := range t.Kept {
		fields[k] = jen.Id(t.kept[v]).Add(t.goType(v))
	}
	t.declare(t.localsType+" is what a tick needs at an entry, beside the state.", jen.Type().Id(t.localsType).Struct(fields...))
}

func (t *tree) writeShape() {
	var rows []jen.Code
	text := ""
	for id, n := range t.Shape.Nodes {
		if id > 0 && n.IsGap() {
			continue
		}
		if n.Text == text { // it stands only once for the nodes of one line
			n.Text = ""
		} else {
			text = n.Text
		}
		if id == 0 {
			n.Name = ""
		}
		var row literal // not as the element's key, since gofmt would align all rows to the longest
		row.add("Row", id > 0, t.constant(place(id).(ir.Const)))
		rows = append(rows, jen.Values(append(row, t.row(n)...)...))
	}
	files, nodes := t.Shape.Lines()
	var lines, whole literal
	lines.add("Files", true, stringList(files))
	lines.text("Nodes", nodes)
	lines.add("Calls", true, jen.Id(callsPlaceholder))
	lines.add("Here", true, jen.Func().Params().Block())
	whole.text("Package", t.pkg.Path)
	whole.text("Name", t.Shape.Name)
	whole.add("State", true, jen.Parens(jen.Op("*").Id(t.stateType)).Call(jen.Nil()))
	whole.add("Restarts", t.Shape.Restarts, jen.True())
	whole.add("Strict", t.Shape.Strict, jen.True())
	t.declare(t.shapeVar+" describes the tree, for errors, traces, counts and saving.", jen.Var().Id(t.shapeVar).Op("=").Add(t.impl("Shape")).Custom(onePerLine,
		jen.List(whole...),
		jen.Id("Nodes").Op(":").Index().Add(t.impl("Node")).Custom(onePerLine, rows...),
		jen.Id("Lines").Op(":").Add(t.impl("Lines")).Values(lines...)))
}

func stringList(texts []string) jen.Code {
	return jen.Index().String().ValuesFunc(func(g *jen.Group) {
		for _, text := range texts {
			g.Lit(text)
		}
	})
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

func (t *tree) row(n shape.Node) (row literal) {
	row.text("Kind", n.Kind)
	row.text("Name", n.Name)
	row.text("Leaf", n.Leaf)
	row.text("When", n.When)
	row.text("Score", n.Score)
	row.add("Parent", n.Parent != 0, jen.Id(t.places[n.Parent]))
	row.text("At", n.At)
	var flags []jen.Code
	for bit, name := range shape.FlagNames {
		if n.Is(1 << bit) {
			flags = append(flags, t.impl(name))
		}
	}
	row.add("Flags", len(flags) > 0, jen.Union(flags...))
	pieces := make([]jen.Code, len(n.Keeps))
	for k, p := range n.Keeps {
		var fields literal
		fields.text("Name", p.Name)
		fields.add("Type", true, t.impl(shape.TypeNames[p.Type]+"Piece"))
		fields.add("Life", p.Life != shape.ForRun, t.impl(shape.LifeNames[p.Life]))
		fields.add("Fields", true, stringList(p.Fields))
		fields.number("Mask", int(p.Mask))
		fields.text("Key", p.Key)
		fields.add("On", len(p.On) > 0, stringList(p.On))
		pieces[k] = jen.Values(fields...)
	}
	row.add("Keeps", len(pieces) > 0, jen.Index().Add(t.impl("Piece")).Values(pieces...))
	row.add("Parts", len(n.Parts) > 0, t.parts(n.Parts))
	row.text("Text", n.Text)
	return row
}
