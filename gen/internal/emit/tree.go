package emit

import (
	"cmp"
	"math"

	"github.com/dave/jennifer/jen"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/flow"
	"github.com/btgen/btgen/internal/ir"
)

// tree writes the declarations of one tree.
type tree struct {
	*file
	source Tree
	*flow.Graph

	prefix                                       string
	stateType, programType, localsType, shapeVar string
	resumeFunc                                   string
	labels                                       []string // by row: the node's part in generated names
	places                                       []string // by row: its constant
	entries                                      []string // by number: its constant
	kept                                         map[*ir.Var]string

	members    *names // of the state type
	methods    map[*flow.Func]string
	predicates map[*ir.Predicate]string
	queue      []func() // predicates that are called and not yet written
}

func newTree(f *file, source Tree, program *ir.Program) *tree {
	prefix := lowerFirst(source.Name)
	t := &tree{
		file: f, source: source, Graph: flow.New(program), prefix: prefix,
		stateType: f.global(prefix + "State"), programType: f.global(prefix + "Program"), shapeVar: f.global(prefix + "Shape"),
		resumeFunc: f.global(prefix + "Resume"), members: newNames(), kept: map[*ir.Var]string{},
		methods: map[*flow.Func]string{}, predicates: map[*ir.Predicate]string{},
	}
	t.Shorten()
	t.nameNodes()
	t.entries = []string{"0"}
	for _, e := range t.Entries {
		t.entries = append(t.entries, f.global(prefix+"From"+t.blockName(e.Block)))
	}
	if len(t.Kept) > 0 {
		t.localsType = f.global(prefix + "Locals")
	}
	fields := newNames()
	for _, v := range t.Kept {
		t.kept[v] = fields.fresh(v.Name)
	}
	for _, slot := range t.Slots {
		t.members.taken[slot.Name] = true
	}
	t.methods[t.Tick] = t.members.fresh("tick")
	for _, fn := range t.Funcs[2:] {
		t.methods[fn] = t.members.fresh(fn.Verb + t.labels[fn.Node])
	}
	return t
}

func (t *tree) nameNodes() {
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
		t.places[id] = t.global(t.prefix + t.labels[id])
	}
}

// label names a node after what tells it from others, so that a new node does not renumber those of its kind.
func (t *tree) label(id int) string {
	n, kind := t.Nodes[id], identifier(t.Shape.Nodes[id].Kind)
	switch {
	case n.Var != nil && !n.Named:
		return cmp.Or(identifier(n.Var.Name), "Variable")
	case n.Named:
		return cmp.Or(identifier(n.Name), kind)
	case len(n.Children) > 0 && n.Name[0] == '@':
		return cmp.Or(identifier(n.Name), kind)
	case len(n.Children) > 0 && n.When != nil && firstAsked(n.When.Cond) != "": // which a new first child leaves as it is
		return kind + firstAsked(n.When.Cond)
	case len(n.Children) > 0 && id > 1:
		return kind + t.firstLeaf(id)
	case len(n.Children) > 0:
		return kind
	case n.Arg != nil && n.Arg.Name != "" && !n.Arg.Const:
		return cmp.Or(identifier(n.Arg.Name), kind)
	case n.Cond != nil && n.Cond.Operand != nil:
		return cmp.Or(identifier(n.Cond.Operand.Name), kind)
	}
	return cmp.Or(identifier(n.Name), kind, "Node")
}

// firstAsked names the first part of a condition but for a cooldown, or returns "".
func firstAsked(c *dsl.Condition) string {
	if c == nil || c.Op == dsl.Cooled {
		return ""
	}
	return cmp.Or(firstAsked(c.X), firstAsked(c.Y), identifier(c.Text))
}

// firstLeaf returns the label of the first node below this one that has no children.
func (t *tree) firstLeaf(id int) string {
	for t.Nodes[id] == nil || len(t.Nodes[id].Children) > 0 {
		id++
	}
	return t.label(id)
}

// blockName names a block after the node or the when that it belongs to.
func (t *tree) blockName(b *flow.Block) string {
	if n := t.Nodes[b.Node]; len(n.Children) > 0 && b.Title == n.Name {
		return t.labels[b.Node] + identifier(b.Note)
	}
	return cmp.Or(identifier(b.Title), "Node") + identifier(b.Note)
}

func (t *tree) write() {
	t.writeTreeType()
	t.writeBatchType()
	t.writeBehavior()
	t.writeState()
	t.writePlaces()
	t.writeEntries()
	t.writeMethod(t.Tick)
	for _, fn := range t.Funcs[2:] {
		t.writeMethod(fn)
	}
	t.writeResume()
	t.writeProgram(t.writePlan())
	for ; len(t.queue) > 0; t.queue = t.queue[1:] {
		t.queue[0]()
	}
	t.writeShape()
}

// cite names a node in a comment. It gives no line, so that the comment stays as it is when lines move.
func (t *tree) cite(id int) string {
	if t.Shape.Nodes[id].IsGap() {
		return "waits to start " + t.cite(id+1)
	}
	return oneLine(t.Shape.Nodes[id].Name)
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
	case ir.DurationType:
		return s.Add(t.time("Duration"))
	case ir.ChildOpType, ir.TimeType, ir.PlugsType, ir.SocketType:
		return s.Add(t.impl(runtimeTypes[v.Type]))
	case ir.ValueType:
		return s.Add(t.user(goOperand(v.Value).Type))
	case ir.DataType, ir.ListType:
		return s.Add(t.user(goDataType(v.Of).Code))
	case ir.BehaviorType:
		return s.Add(t.bt("Behavior").Types(t.worldType(), t.agentType()))
	case ir.PlaceType:
		return s.Id(t.placeType())
	}
	return s.Id(basicTypes[v.Type])
}

var runtimeTypes = map[ir.Type]string{
	ir.ChildOpType: "ChildCall", ir.TimeType: "Time", ir.PlugsType: "Plugs", ir.SocketType: "Socket",
}

var basicTypes = map[ir.Type]string{
	ir.BoolType: "bool", ir.ByteType: "uint8", ir.IndexType: "int", ir.CountType: "int64", ir.FloatType: "float64",
	ir.ErrorType: "error", ir.EntryType: "uint32",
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
