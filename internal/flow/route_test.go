package flow

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
	"testing"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/internal/ir"
	"github.com/btgen/btgen/internal/lower"
)

// What a graph does is tested in internal/conformance. A tree that lost its routes would pass there, and only be slow.

// byName binds any argument as a leaf: a batch leaf if its name has "Batch", and one that may return an error if it has "Err".
type byName struct {
	dsl.Binder
	dsl.Scope
}

func (b byName) Tree(file *syntax.File, tree *syntax.Tree, report dsl.Report) dsl.Scope {
	b.Scope = b.Binder.Tree(file, tree, report)
	return b
}

func (byName) Bind(role dsl.Role, expr ast.Expr, _ dsl.Report) *dsl.Operand {
	results := map[dsl.Role]dsl.Result{
		dsl.ConditionRole: dsl.Bool, dsl.TaskRole: dsl.Status, dsl.ScoreRole: dsl.Float, dsl.LengthRole: dsl.Duration, dsl.CountRole: dsl.Integer,
	}
	name := types.ExprString(expr)
	return &dsl.Operand{Name: name, Result: results[role], Batch: strings.Contains(name, "Batch"), Fallible: strings.Contains(name, "Err")}
}

func graphOf(t *testing.T, body string) *Graph {
	t.Helper()
	sources := diag.NewSources()
	var problems diag.List
	file := syntax.Parse(sources, "t.bt", []byte("tree T(int) restarts { "+body+" }"), &problems)
	trees, found := dsl.Check([]*syntax.File{file}, byName{Binder: dsl.Unbound()})
	if problems.Merge(found); problems.Errors() > 0 {
		t.Fatal(problems.Resolve(sources))
	}
	return New(lower.Tree(trees[file.Trees[0]]))
}

// routed returns the names of the places that have a route.
func routed(g *Graph) (names []string) {
	for _, route := range g.Routes {
		names = append(names, g.Shape.Nodes[route.Place].Name)
	}
	return names
}

// calls returns the leaves that a route calls, in order.
func calls(route *Route) (names []string) {
	for _, leg := range route.Legs {
		for _, s := range leg.Stmts {
			for _, x := range Reads(s) {
				ir.Inspect(x, func(x ir.Expr) {
					if eval, ok := x.(ir.Eval); ok {
						names = append(names, eval.Operand.Name)
					}
				})
			}
		}
		if leg.Wait != nil {
			names = append(names, leg.Wait.To.Batch.Operand.Name)
		}
	}
	return names
}

// ordinary has trees with the leaves that the route of each place calls, by the name of the place.
var ordinary = []struct {
	body string
	want map[string]string
}{
	{"task(x), act(p), Wait(long), task(y)", map[string]string{"task(x)": "x", "Wait(long)": "", "task(y)": "y"}},
	{"Select => { when(a && b) => task(x), when(c) => task(y), task(z) }", map[string]string{"task(x)": "a b x", "task(y)": "a b c y", "task(z)": "a b c z"}},
	{"Select => { when(a, cooldown(long)) => task(x, halt: h), task(y) }", map[string]string{"task(x, halt: h)": "a x", "task(y)": "a y"}},
	{"Select => { when(a) => Commit => { task(x) }, task(y, Graceful) }", map[string]string{"task(x)": "a x", "task(y, Graceful)": "a y"}},
	{"Fallback => { when(a) => task(x), task(y) }", map[string]string{"task(x)": "x", "task(y)": "y"}},
	{"ReactiveSequence => { cond(a), task(x) }", map[string]string{"task(x)": "a x"}},
	{"ReactiveFallback => { cond(a), task(x) }", map[string]string{"task(x)": "a x"}},
	{"Scored => { score(s) => task(x), score(u) => task(y) }", map[string]string{"task(x)": "x", "task(y)": "y"}},
	{"Select => { when(a) => Scored => { score(s) => task(x), task(y) }, task(z) }", map[string]string{"task(x)": "a x", "task(y)": "a y", "task(z)": "a z"}},
	{"Random(roll) => { task(x), task(y) }", map[string]string{"task(x)": "x", "task(y)": "y"}},
	{"Timeout(long) => { task(x), task(y) }", map[string]string{"task(x)": "x", "task(y)": "y"}},
	{"Retry(n) => { task(x) }, Repeat(n) => { Invert => { task(y) } }", map[string]string{"task(x)": "x", "task(y)": "y"}},
	{"Forever => { task(x), task(y) }", map[string]string{"task(x)": "x", "task(y)": "y"}},
	{"RepeatWhile(a) => { task(x) }", map[string]string{"task(x)": "a x"}},
	{"All => { task(x), task(y) }, task(z)", map[string]string{"task(x)": "x y", "task(z)": "z"}},
	{"Race => { task(x), task(y) }", map[string]string{"task(x)": "x y"}},
	{"Select => { when(aErr) => task(xErr), task(y) }", map[string]string{"task(xErr)": "aErr xErr", "task(y)": "aErr y"}},
	{"Select => { when(aBatch) => task(xBatch), task(y) }", map[string]string{"task(xBatch)": "aBatch xBatch", "task(y)": "aBatch y"}},
	{"Select => { when(a && bBatchErr) => task(xBatchErr, halt: hBatch), Wait(long) }", map[string]string{"task(xBatchErr, halt: hBatch)": "a bBatchErr xBatchErr", "Wait(long)": "a"}},
}

func TestARouteCallsOnlyWhatAnAgentThatStaysDoes(t *testing.T) {
	for _, c := range ordinary {
		g, got := graphOf(t, c.body), map[string]string{}
		for _, route := range g.Routes {
			got[g.Shape.Nodes[route.Place].Name] = strings.Join(calls(route), " ")
		}
		for place, want := range c.want {
			if leaves, ok := got[place]; !ok {
				t.Errorf("%s: %s has no route", c.body, place)
			} else if leaves != want {
				t.Errorf("%s: the route of %s calls %q, want %q", c.body, place, leaves, want)
			}
		}
	}
}

// A batch's index changes only for agents that leave their route, so a route must not change what the index goes by.
func TestNoRouteMovesAnAgent(t *testing.T) {
	for _, c := range ordinary {
		g := graphOf(t, c.body)
		for _, route := range g.Routes {
			fixed := append(g.Shape.BranchFields(route.Place), g.At.Name)
			for _, leg := range route.Legs {
				for _, s := range leg.Stmts {
					set, _ := s.(ir.Set)
					if v, ok := set.Dst.(*ir.Var); ok && v.Slot != ir.Local && slices.Contains(fixed, v.Name) {
						t.Errorf("%s: the route of %s sets %s", c.body, g.Shape.Nodes[route.Place].Name, v.Name)
					}
				}
			}
		}
	}
}

// nested returns composites of these widths, one inside the other, with a task at the end of each path.
func nested(kind, guard string, widths ...int) string {
	if len(widths) == 0 {
		return "task(x)"
	}
	return fmt.Sprintf("%s => { %s }", kind, strings.Repeat(guard+nested(kind, guard, widths[1:]...)+", ", widths[0]))
}

func TestHundredsOfPlacesAllGetRoutes(t *testing.T) {
	for name, body := range map[string]string{
		"sequences":         nested("Sequence", "", 3, 100),
		"selects":           nested("Select", "when(a) => ", 5, 6, 10),
		"a select of steps": "Select => { " + strings.Repeat("when(a) => "+nested("Sequence", "", 30)+", ", 10) + "}",
	} {
		if got := routed(graphOf(t, body)); len(got) != 300 {
			t.Errorf("%s: %d of 300 tasks have a route", name, len(got))
		}
	}
}

func TestRoutesStayWithinTheirBudget(t *testing.T) {
	g := graphOf(t, nested("Select", "when(a) => ", 40, 50))
	total, budget := 0, baseBudget+budgetPerNode*len(g.Nodes)
	for _, route := range g.Routes {
		for _, leg := range route.Legs {
			total += len(leg.Stmts)
		}
	}
	if total > budget || total < budget/2 {
		t.Errorf("%d routes have %d statements, want most of the budget of %d", len(g.Routes), total, budget)
	}
	// The first task has the shortest route, and the last the longest.
	if first, last := g.Routes[0], g.Routes[len(g.Routes)-1]; strings.Join(calls(first), " ") != "a a x" || last.Place == len(g.Nodes)-1 {
		t.Errorf("the routes go from place %d to %d of %d, want the shortest", first.Place, last.Place, len(g.Nodes))
	}
}
