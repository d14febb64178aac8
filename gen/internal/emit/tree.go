package emit

import (
	"cmp"
	"fmt"
	"math"

	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/dsl/ir"
	"github.com/btgen/btgen/gen/internal/flow"
	"github.com/btgen/btgen/runtime/bt"
)

// tree writes the declarations of one tree.
type tree struct {
	*file
	source Tree
	*ir.Program
	*plan

	stateType, programType, crowdType, shapeVar string
	labels                                      []string // by row: the node's part in generated names
	places                                      []string // by row: its constant
	fields                                      []string // by slot

	oneType, listsType string
	one                record // what a batch leaf is given for one agent
	lists              record // the queues and columns of a batch
	columns            flow.Columns

	shortcuts     map[int][]ir.Stmt // by place
	shortcutCalls flow.Calls

	members   *names // of the state type
	functions map[functionKey]string
	queue     []func() // functions that are called and not yet written
}

// functionKey is a procedure, for one agent or for many, or a predicate.
type functionKey struct {
	proc         *ir.Proc
	many, counts bool
	predicate    *ir.Predicate
}

func newTree(f *file, source Tree, program *ir.Program) *tree {
	prefix := lowerFirst(source.Name)
	t := &tree{
		file: f, source: source, Program: program, plan: newPlan(program.Tick, program.WindDown, program.Cancel),
		stateType: f.global(prefix + "State"), programType: f.global(prefix + "Program"), shapeVar: f.global(prefix + "Shape"),
		members: newNames(), functions: map[functionKey]string{},
		one: newRecord(), lists: newRecord(), columns: flow.Columns{},
		crowdType: f.global(prefix + "Crowd"), shortcuts: flow.Shortcuts(program), shortcutCalls: flow.Calls{},
	}
	for _, shortcut := range t.shortcuts {
		t.shortcutCalls.Add(shortcut)
	}
	if t.Shape.Wide {
		t.oneType, t.listsType = f.global(prefix+"One"), f.global(prefix+"Lists")
	}
	t.labels, t.places = make([]string, len(t.Nodes)), make([]string, len(t.Nodes))
	labels := newNames()
	for id := 1; id < len(t.Nodes); id++ {
		if t.Nodes[id] != nil {
			t.labels[id] = labels.fresh(t.label(id))
		}
	}
	for id := 1; id < len(t.Nodes); id++ {
		if t.Nodes[id] == nil {
			t.labels[id] = "Before" + t.labels[id+1]
		}
		t.places[id] = f.global(prefix + t.labels[id])
	}
	for _, slot := range t.Slots {
		wish := slot.Name
		if slot.Value != nil {
			wish = lowerFirst(cmp.Or(identifier(slot.Value.Name), wish))
		}
		t.fields = append(t.fields, t.members.fresh(wish))
	}
	return t
}

// label names a node after what tells it from others: its own name, its leaf or its kind.
func (t *tree) label(id int) string {
	n, kind := t.Nodes[id], identifier(t.Shape.Nodes[id].Kind)
	switch {
	case n.Named:
		return cmp.Or(identifier(n.Name), kind)
	case len(n.Children) > 0 && n.Name[0] == '@':
		return cmp.Or(identifier(beforeArguments(n.Name)), kind)
	case len(n.Children) > 0 || n.Arg != nil && n.Arg.Const:
		return kind
	case n.Arg != nil:
		return cmp.Or(identifier(n.Arg.Name), kind)
	case n.Cond != nil && n.Cond.Operand != nil:
		return cmp.Or(identifier(n.Cond.Operand.Name), kind)
	}
	return kind
}

func (t *tree) write() {
	t.writeState()
	t.writePlaces()
	t.writeTreeType()
	t.writeBatchType()
	t.writeBehavior()
	t.declare(t.programType+" is the tree's code, as the runtime calls it.", jen.Type().Id(t.programType).Struct())
	t.writeRoot("Cancel", "cancels what runs.", t.Cancel)
	t.declare("", jen.Type().Id(t.crowdType).Op("=").Add(t.bt("Crowd")).Types(t.worldType(), t.agentType(), jen.Id(t.stateType)))
	t.writeTickAll()
	t.writeShortcuts()
	t.writeRoot("Tick", "ticks one agent, counts what each node returns, and takes the answers that a shortcut has heard.", t.Tick)
	t.writeRoot("WindDown", "is Tick for a tree in a socket that is asked to stop: nothing new starts.", t.WindDown)
	t.writeHolds()
	t.writeRecords()
	t.writeGroup()
	t.writeSlot()
	t.writeShape()
}

// function returns the name of a method of the state type, and has write declare it if it is new.
func (t *tree) function(key functionKey, verb string, node int, write func(name string)) string {
	if t.functions[key] == "" {
		wish := verb + t.labels[node]
		if key.counts && key.proc.Verb == t.Tick.Verb {
			wish += "Counting"
		}
		name := t.members.fresh(wish)
		t.functions[key] = name
		t.queue = append(t.queue, func() { write(name) })
	}
	return t.functions[key]
}

// drain writes the functions that have been called so far, and those that they call.
func (t *tree) drain() {
	for len(t.queue) > 0 {
		write := t.queue[0]
		t.queue = t.queue[1:]
		write()
	}
}

// cite names a node in a comment.
func (t *tree) cite(id int) string {
	row := t.Shape.Nodes[id]
	if row.Flags&bt.Gap != 0 {
		return "waits to start " + t.cite(id+1)
	}
	return oneLine(fmt.Sprintf("%s %s", row.Source, row.Name))
}

func (t *tree) hasWorld() bool { return t.source.World != nil }

func (t *tree) worldType() *jen.Statement {
	if !t.hasWorld() {
		return t.bt("NoWorld")
	}
	return t.user(t.source.World)
}

func (t *tree) agentType() *jen.Statement { return t.user(t.source.Agent) }

// agentWish is the name wanted for the agent.
func (t *tree) agentWish() string {
	if t.source.Indexed {
		return "i"
	}
	return "agent"
}

// goType returns the Go type of a variable.
func (t *tree) goType(v *ir.Var) *jen.Statement {
	s := jen.Null()
	if v.Len > 0 {
		s.Index(jen.Lit(v.Len))
	}
	switch v.Type {
	case ir.StatusType:
		return s.Add(t.bt("Status"))
	case ir.ChildOpType:
		return s.Add(t.bt("ChildOp"))
	case ir.DurationType:
		return s.Add(t.time("Duration"))
	case ir.TimeType:
		return s.Add(t.bt("Time"))
	case ir.PlugsType:
		return s.Add(t.bt("Plugs"))
	case ir.SocketType:
		return s.Add(t.bt("Socket").Types(t.worldType(), t.agentType()))
	case ir.ValueType:
		return s.Add(t.user(goOperand(v.Value).Type))
	case ir.PlaceType:
		return s.Id(t.placeType())
	}
	return s.Id(basicTypes[v.Type])
}

var basicTypes = map[ir.Type]string{
	ir.BoolType: "bool", ir.ByteType: "uint8", ir.IndexType: "int", ir.CountType: "int64", ir.FloatType: "float64",
}

func (t *tree) placeType() string {
	switch last := len(t.Nodes) - 1; {
	case last <= math.MaxUint8:
		return "uint8"
	case last <= math.MaxUint16:
		return "uint16"
	}
	return "uint32"
}
