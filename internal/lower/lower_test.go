package lower

import (
	"slices"
	"testing"
	"time"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/shape"
)

// What lowered trees do is tested in internal/conformance. These tests are about what they cost.

var second = &dsl.Operand{Const: true, Result: dsl.Duration, Length: time.Second}

func parent(kind dsl.Kind, children ...*dsl.Node) *dsl.Node {
	return &dsl.Node{Kind: kind, Children: children}
}

func waiting() *dsl.Node { return &dsl.Node{Kind: dsl.Wait, Arg: second} }
func acting() *dsl.Node  { return &dsl.Node{Kind: dsl.Act, Arg: &dsl.Operand{}} }
func working() *dsl.Node { return &dsl.Node{Kind: dsl.Task, Arg: &dsl.Operand{Result: dsl.Status}} }

func timed(child *dsl.Node) *dsl.Node {
	return &dsl.Node{Kind: dsl.Timeout, Arg: second, Children: []*dsl.Node{child}}
}

func halting() *dsl.Node {
	n := working()
	n.Halt = &dsl.Operand{}
	return n
}

func keeping(structType string) *dsl.Node {
	return &dsl.Node{Kind: dsl.Task, Arg: &dsl.Operand{Result: dsl.Value, Struct: &dsl.Struct{Type: structType}}}
}

func cooling(key string) *dsl.Node {
	n := working()
	n.When = &dsl.When{Cond: &dsl.Condition{Op: dsl.Cooled}, Cooldown: &dsl.Cooldown{Length: second, Key: key}}
	return n
}

func lowered(root *dsl.Node) *ir.Program { return Tree(&dsl.Tree{Name: "T", Root: root}) }

// statements returns those of the procedures and of all that they run, each procedure's once.
func statements(procs ...*ir.Proc) (all []ir.Stmt) {
	seen := map[*ir.Proc]bool{}
	for k := 0; k < len(procs); k++ {
		ir.Walk(procs[k].Body, func(s ir.Stmt) {
			all = append(all, s)
			if do, ok := s.(ir.Do); ok && !seen[do.Proc] {
				seen[do.Proc], procs = true, append(procs, do.Proc)
			}
		})
	}
	return all
}

func TestEveryKindHasARule(t *testing.T) {
	for kind := dsl.Sequence; kind <= dsl.Custom; kind++ {
		if rules[kind].lower == nil {
			t.Errorf("%v has none", kind)
		}
	}
}

func TestNodesShareSlotsUnlessTheyCanRunTogether(t *testing.T) {
	for name, c := range map[string]struct {
		root *dsl.Node
		want []string // after the root's "at"
	}{
		"in turn":          {parent(dsl.Sequence, waiting(), waiting()), []string{"deadline"}},
		"nested":           {timed(waiting()), []string{"deadline", "deadline2"}},
		"side by side":     {parent(dsl.All, waiting(), waiting()), []string{"deadline", "at2", "deadline2"}},
		"taking over":      {parent(dsl.ReactiveFallback, waiting(), waiting()), []string{"deadline", "deadline2"}},
		"structs by type":  {parent(dsl.Sequence, keeping("A"), keeping("B"), keeping("A")), []string{"value", "value2"}},
		"own cooldowns":    {parent(dsl.Fallback, cooling(""), cooling("")), []string{"readyAt", "hooksDue", "readyAt2"}},
		"a shared one":     {parent(dsl.Fallback, cooling("Mana"), cooling("Mana")), []string{"readyAt", "hooksDue"}},
		"eight can be out": {parent(dsl.Select, slices.Repeat([]*dsl.Node{working()}, 8)...), []string{"out"}},
		"nine can be out":  {parent(dsl.Select, slices.Repeat([]*dsl.Node{working()}, 9)...), []string{"out", "out2"}},
		"none can be out":  {parent(dsl.Select, waiting(), acting()), []string{"deadline"}},
	} {
		var got []string
		for _, slot := range lowered(c.root).Slots[1:] {
			got = append(got, slot.Name)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: the slots are %v, want %v", name, got, c.want)
		}
	}
}

func TestRowsComeParentsFirstWithAGapAfterWhatRuns(t *testing.T) {
	type row struct {
		kind   string
		parent int
		rests  bool
	}
	var got []row
	for _, n := range lowered(parent(dsl.Sequence, acting(), timed(working()), acting())).Shape.Nodes[1:] {
		got = append(got, row{n.Kind, n.Parent, n.Is(shape.Rests)})
	}
	want := []row{{"Sequence", 0, false}, {"act", 1, false}, {"Timeout", 1, false}, {"task", 3, true}, {"", 0, false}, {"act", 1, false}}
	if !slices.Equal(got, want) {
		t.Errorf("the rows are %v, want %v", got, want)
	}
}

func TestOnlyHooksTakeCodeToCancel(t *testing.T) {
	cancel := func(leaf *dsl.Node) []ir.Stmt {
		return statements(lowered(parent(dsl.Select, timed(parent(dsl.All, leaf, waiting())), working())).Cancel)
	}
	if got := cancel(working()); len(got) != 1 {
		t.Errorf("without a hook it takes %v, want only to leave the place", got)
	}
	hooked := halting()
	if got := cancel(hooked); !slices.Contains(got, ir.Stmt(ir.Run{X: ir.Eval{Operand: hooked.Halt, Node: 5}})) {
		t.Errorf("the hook is not in %v", got)
	}
}

func TestATreeAsksOnlyForWhatItUses(t *testing.T) {
	type needs struct{ holds, time, sockets bool }
	for name, c := range map[string]struct {
		node *dsl.Node
		want needs
	}{
		"a task":                     {halting(), needs{}},
		"a Commit":                   {parent(dsl.Commit, working()), needs{holds: true}},
		"a Commit that ends at once": {parent(dsl.Commit, acting()), needs{}},
		"a Wait":                     {waiting(), needs{time: true}},
		"a Socket":                   {&dsl.Node{Kind: dsl.Socket, Key: "Tool"}, needs{holds: true, time: true, sockets: true}},
	} {
		p := lowered(parent(dsl.Select, c.node, working()))
		if got := (needs{!never(p.Holds), p.UsesTime, p.HasSockets}); got != c.want {
			t.Errorf("%s: %+v, want %+v", name, got, c.want)
		}
	}
}

// A parent uses a child's code in several places, so copying it would double the program at each level.
func TestProgramsGrowNoFasterThanTrees(t *testing.T) {
	for _, kind := range []dsl.Kind{dsl.Sequence, dsl.Select, dsl.ReactiveFallback, dsl.Scored, dsl.All} {
		size := func(depth, width int) int {
			n := halting()
			for range depth {
				n = parent(kind, append(slices.Repeat([]*dsl.Node{parent(dsl.Commit, halting())}, width), parent(dsl.Forever, n))...)
			}
			p := lowered(n)
			return len(statements(p.Tick, p.WindDown, p.Cancel))
		}
		if small, deep, wide := size(8, 8), size(80, 8), size(8, 80); max(deep, wide) > 11*small {
			t.Errorf("%v: %d statements become %d at ten times the depth, and %d at ten times the width", kind, small, deep, wide)
		}
	}
}
