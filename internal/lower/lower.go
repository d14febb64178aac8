// Package lower says what each kind of node means, by turning a checked tree into an ir.Program.
// It is the only place that does: the emitters and the interpreter know the lowered form alone.
//
// Each node becomes up to three things: how it ticks, how it is canceled, and when it holds. The tick also
// serves while the node is asked to stop: see winddown.go. When an agent sleeps follows from it: see quiet.go.
//
// No node stores which of its children runs. One slot, "at", holds the number of the node where
// the agent rests. Nodes are numbered parents first, so a node runs exactly when "at" is in its
// range, and a node that finds it outside is starting. A node that returns Running leaves "at" in
// its range. One that ends may leave anything there, so whoever might tick it again must move "at"
// first. In return, canceling a node that has no hooks takes no code at all.
package lower

import (
	"maps"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
	"github.com/btgen/btgen/runtime/bt"
)

// rule is what one kind of node means.
type rule struct {
	lower    func(*node)
	children arrangement
	repeats  bool // it may tick a child more than once in a tick
}

// arrangement says how a node's children share the agent's state.
type arrangement uint8

const (
	exclusive   arrangement = iota // one runs at a time
	inTurn                         // the same, and the node can wait in the gap between two
	overlapping                    // one may start before another is canceled
	parallel                       // they run side by side, and the largest uses the node's own "at"
	apart                          // they run side by side, each with an "at" of its own
)

var rules = map[dsl.Kind]rule{
	dsl.Sequence:         {lower: sequence(bt.Success), children: inTurn},
	dsl.Fallback:         {lower: sequence(bt.Failure), children: inTurn},
	dsl.Select:           {lower: selectNode},
	dsl.Switch:           {lower: switchNode},
	dsl.If:               {lower: ifNode},
	dsl.ReactiveSequence: {lower: reactive(bt.Success), children: overlapping},
	dsl.ReactiveFallback: {lower: reactive(bt.Failure), children: overlapping},
	dsl.Scored:           {lower: ordered(byScore)},
	dsl.Random:           {lower: ordered(atRandom)},
	dsl.All:              {lower: sideBySide(bt.Success), children: parallel},
	dsl.Any:              {lower: sideBySide(bt.Failure), children: parallel},
	dsl.Race:             {lower: sideBySide(0), children: parallel},

	dsl.Forever:            {lower: endless(bt.Running, bt.Running), repeats: true},
	dsl.RepeatWhile:        {lower: endless(bt.Running, bt.Failure), repeats: true},
	dsl.RepeatUntilFailure: {lower: endless(bt.Running, bt.Success), repeats: true},
	dsl.RepeatUntilSuccess: {lower: endless(bt.Success, bt.Running), repeats: true},
	dsl.Every:              {lower: endless(bt.Running, bt.Running), repeats: true},
	dsl.ForEach:            {lower: forEach, repeats: true},
	dsl.Repeat:             {lower: counted(bt.Success), repeats: true},
	dsl.Retry:              {lower: counted(bt.Failure), repeats: true},
	dsl.Invert:             {lower: translate(bt.Failure, bt.Success)},
	dsl.Succeed:            {lower: translate(bt.Success, bt.Success)},
	dsl.Fail:               {lower: translate(bt.Failure, bt.Failure)},
	dsl.Subtree:            {lower: translate(bt.Success, bt.Failure)},
	dsl.Timeout:            {lower: timeout},
	dsl.Commit:             {lower: commit},
	dsl.State:              {lower: state},

	dsl.Task:      {lower: task},
	dsl.Act:       {lower: act},
	dsl.Cond:      {lower: cond},
	dsl.Wait:      {lower: wait},
	dsl.WaitUntil: {lower: waitUntil},
	dsl.Idle:      {lower: idle},
	dsl.Raise:     {lower: raise},
	dsl.Let:       {lower: let},
	dsl.Socket:    {lower: socket},
	dsl.Custom:    {lower: custom, children: apart, repeats: true},
}

// lowering is the work on one tree.
type lowering struct {
	*ir.Program
	storage
	sizes map[*dsl.Node]int
	remembering
	quieting
	fixedProcs map[fixedKey]*ir.Proc
}

// Tree lowers a checked tree to the code that takes the fewest steps: no part of it looks at ir.WindingDown.
func Tree(tree *dsl.Tree) *ir.Program {
	l := lowerTree(tree)
	l.Tick, l.WindDown = l.fixing(false).proc(l.Tick), l.fixing(true).proc(l.Tick)
	return l.Program
}

// Short lowers a checked tree to the shortest code, in which the tick also winds the whole tree down.
func Short(tree *dsl.Tree) *ir.Program { return lowerTree(tree).Program }

func lowerTree(tree *dsl.Tree) *lowering {
	l := &lowering{
		Program: &ir.Program{
			Shape:  &shape.Tree{Name: tree.Name, Restarts: tree.Restarts, Strict: tree.Strict, Nodes: []shape.Node{{Name: tree.Name}}},
			Nodes:  []*dsl.Node{nil},
			Status: status,
		},
		storage:     newStorage(),
		sizes:       map[*dsl.Node]int{},
		remembering: newRemembering(),
		quieting:    newQuieting(),
		fixedProcs:  map[fixedKey]*ir.Proc{},
	}
	l.At = l.slot(ir.Var{Name: "at", Type: ir.PlaceType})
	l.Shape.Nodes[0].At = l.At.Name
	root := l.node(tree.Root, nil, l.At, variables{})

	l.Tick = root.proc("tick", true, root.tick, when(root.mayEndRunning(), set(l.At, nowhere)))
	l.Cancel = l.cancelAll(root)
	l.Holds = root.holds
	l.Quiet = l.fixing(false).proc(l.quietProc(l.Tick))
	return l
}

// node lowers the children of a node and then the node. at is the slot that says whether it runs.
func (l *lowering) node(source *dsl.Node, parent *node, at *ir.Var, v variables) *node {
	n := &node{Node: source, lowering: l, above: parent, at: at, holds: no, variables: v}
	r := rules[source.Kind]
	if parent != nil {
		n.parent, n.depth = parent.id, parent.depth+1
		n.repeats = parent.repeats || rules[parent.Kind].repeats
	}
	n.id = l.addRow(source, shape.Node{
		Kind: source.Kind.String(), Name: source.Name, Source: source.Source.String(), Text: source.Source.Text,
		Leaf: leafName(source), Parent: n.parent,
	})
	if parent != nil && at != parent.at {
		n.row().At = at.Name
	}
	n.listParts()
	n.declare()
	n.lowerChildren(r.children)
	r.lower(n)
	n.finish()
	return n
}

func (l *lowering) addRow(source *dsl.Node, row shape.Node) int {
	l.Shape.Nodes, l.Nodes = append(l.Shape.Nodes, row), append(l.Nodes, source)
	return len(l.Nodes) - 1
}

func (n *node) lowerChildren(how arrangement) {
	if how == overlapping {
		n.row().Flags |= shape.Overlaps
	}
	base, most := maps.Clone(n.taken), maps.Clone(n.taken)
	largest, scope := n.largestChild(), n.scope
	for k, source := range n.Children {
		at, gap := n.at, 0
		if how == apart || how == parallel && k != largest {
			at = n.slot(ir.Var{Name: "at", Type: ir.PlaceType})
		}
		if how == parallel || how == inTurn && k > 0 && n.children[k-1].runs() {
			gap = n.addRow(nil, shape.Node{})
		}
		if how == apart || how == parallel {
			n.row().Flags |= shape.SideBySide
		}
		v := variables{outer: scope}
		if source.Var != nil {
			slot := n.variableSlot(source.Var)
			v.takers, n.owned = []*ir.Var{slot}, append(n.owned, slot)
			scope, base = scope.With(source.Var, slot), maps.Clone(n.taken)
		}
		if k == len(n.Children)-1 {
			v.takers = append(v.takers, n.takers...)
		}
		child := n.node(source, n, at, v)
		child.gap = gap
		n.children, n.abandon = append(n.children, child), append(n.abandon, child.abandon...)
		if at == n.at {
			n.span = n.span.join(child.reach())
		}
		for key, count := range n.taken {
			most[key] = max(most[key], count)
		}
		if how == exclusive || how == inTurn {
			n.taken = maps.Clone(base) // the next child may have the same slots
		}
	}
	n.taken = most
}

func (n *node) largestChild() (largest int) {
	for k, child := range n.Children {
		if n.size(child) > n.size(n.Children[largest]) {
			largest = k
		}
	}
	return largest
}

func (l *lowering) size(n *dsl.Node) int {
	if l.sizes[n] == 0 {
		size := 1
		for _, child := range n.Children {
			size += l.size(child)
		}
		l.sizes[n] = size
	}
	return l.sizes[n]
}
