package emit

import (
	"cmp"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/dsl/ir"
	"github.com/btgen/btgen/gen/internal/flow"
)

// record is a generated struct type that gains fields as code asks for them.
type record struct {
	names  *names
	byKey  map[recordKey]string
	fields []jen.Code
}

// recordKey tells what a field is for: a variable, or something with a name.
type recordKey struct {
	variable *ir.Var
	name     string
}

// field returns the field for a key, which it adds if it is new.
func (r *record) field(key recordKey, wish string, goType jen.Code) string {
	if r.byKey[key] == "" {
		r.byKey[key] = r.add(wish, goType)
	}
	return r.byKey[key]
}

func (r *record) add(wish string, goType jen.Code) string {
	name := r.names.fresh(wish)
	r.fields = append(r.fields, jen.Id(name).Add(goType))
	return name
}

func newRecord() record { return record{names: newNames(), byKey: map[recordKey]string{}} }

func (t *tree) writeRecords() {
	if t.oneType != "" { // signatures may name it even if no call of a batch leaf can be reached
		t.declare(t.oneType+" holds the slices that a batch leaf is given when it is called for one agent.",
			jen.Type().Id(t.oneType).Struct(t.one.fields...))
	}
	if len(t.lists.fields) > 0 {
		t.declare(t.listsType+" holds, during the tick of a batch, the positions of the agents that wait for each\n"+
			"batch leaf, and by position the variables that an agent needs after one.",
			jen.Type().Id(t.listsType).Struct(t.lists.fields...))
	}
}

// borrow declares a local for a record that the bt.Run keeps, if the function has used it.
func (f *function) borrow(wish, goType string) []jen.Code {
	if !f.fixed[wish] {
		return nil
	}
	return []jen.Code{f.id(wish).Op(":=").Add(f.bt("Scratch")).Types(jen.Id(goType)).Call(f.use("r"))}
}

func (f *function) borrowOne() []jen.Code { return f.borrow("one", f.oneType) }

// column returns the current agent's element of a column.
func (f *function) column(v *ir.Var) *jen.Statement {
	if !slices.Contains(f.columnsUsed, v) {
		f.columnsUsed = append(f.columnsUsed, v)
	}
	return f.columnField(v).Index(f.use("i"))
}

func (f *function) columnField(v *ir.Var) *jen.Statement {
	return f.use("to").Dot(f.lists.field(recordKey{variable: v}, v.Name+"Of", jen.Index().Add(f.goType(v))))
}

// queueOf returns the list of the agents that wait for a stage.
func (f *function) queueOf(stage *flow.Stage) *jen.Statement {
	if f.queues[stage] == "" {
		wish := "join"
		switch station := stage.Station.(type) {
		case ir.Call:
			wish = lowerFirst(cmp.Or(identifier(station.Operand.Name), "leaf"))
		case ir.Do:
			wish = station.Proc.Verb + f.labels[station.Proc.Node]
		}
		if stage.Repeat != nil {
			wish = "loop"
		}
		f.queues[stage] = f.lists.add(wish, f.bt("Queue"))
	}
	return f.use("to").Dot(f.queues[stage])
}
