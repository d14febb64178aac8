package flow_test

import (
	"fmt"
	"go/ast"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/ir"
	"github.com/btgen/btgen/dsl/lower"
	"github.com/btgen/btgen/dsl/syntax"
	"github.com/btgen/btgen/gen/internal/flow"
)

// lowered lowers a tree's body. Leaves whose names begin with "batch" are batch leaves.
func lowered(t *testing.T, body string) *ir.Program {
	t.Helper()
	sources := diag.NewSources()
	var problems diag.List
	file := syntax.Parse(sources, "t.bt", []byte("tree T(int) {"+body+"}"), &problems)
	trees, found := dsl.Check([]*syntax.File{file}, binder{dsl.Unbound()})
	if problems.Merge(found); problems.Errors() > 0 {
		t.Fatal(problems.Resolve(sources))
	}
	return lower.Tree(trees[file.Trees[0]])
}

type binder struct{ dsl.Binder }

func (b binder) Tree(file *syntax.File, tree *syntax.Tree, report dsl.Report) dsl.Scope {
	return scope{b.Binder.Tree(file, tree, report)}
}

type scope struct{ dsl.Scope }

func (scope) Bind(_ dsl.Role, x ast.Expr, _ dsl.Report) *dsl.Operand {
	name := x.(*ast.Ident).Name
	return &dsl.Operand{Name: name, Batch: strings.HasPrefix(name, "batch")}
}

// exits returns, for each node with a shortcut, what has been heard at each point where that gives up.
func exits(program *ir.Program) map[string]string {
	all := map[string]string{}
	for place, code := range flow.Shortcuts(program) {
		var heard []string
		ir.Walk(code, func(s ir.Stmt) {
			if giveUp, ok := s.(flow.GiveUp); ok {
				heard = append(heard, giveUp.Heard)
			}
		})
		all[program.Shape.Nodes[place].Name] = strings.Join(heard, "|")
	}
	return all
}

func TestShortcuts(t *testing.T) {
	for body, want := range map[string]map[string]string{
		"task(a)":                  {"task(a)": "t"},
		"act(a), task(b), task(c)": {"task(b)": "t", "task(c)": "t"},
		"Select => { when(p && q) => task(a), task(b) }":   {"task(a)": "|n|yt", "task(b)": "|y|nt"},
		"ReactiveSequence => { act(a), cond(p), task(b) }": {"task(b)": "an|ayt"},
		"RepeatWhile(p) => { act(a) }":                     {"RepeatWhile(p)": "n"},
		"Socket(Key)":                                      {},
		"task(a), task(batchB)":                            {},
	} {
		if diff := cmp.Diff(want, exits(lowered(t, body))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", body, diff)
		}
	}
}

func TestShortcutsStaySmall(t *testing.T) {
	var branches, alternatives strings.Builder
	for k := range 120 {
		fmt.Fprintf(&branches, "when(p%d) => task(a%d),", k, k)
		fmt.Fprintf(&alternatives, "ReactiveSequence => { cond(p%d), cond(q%d), task(a%d) },", k, k, k)
	}
	for _, body := range []string{"Select => {" + branches.String() + "}", "ReactiveFallback => {" + alternatives.String() + "}"} {
		shortcuts := flow.Shortcuts(lowered(t, body))
		if len(shortcuts) == 0 {
			t.Errorf("%.20s has no shortcut even for its first branch", body)
		}
		for place, code := range shortcuts {
			statements := 0
			if ir.Walk(code, func(ir.Stmt) { statements++ }); statements > 100 {
				t.Errorf("%.20s: the shortcut for node %d has %d statements", body, place, statements)
			}
		}
	}
}

func TestRelayCallsEachBatchLeafOnce(t *testing.T) {
	program := lowered(t, "Select => { when(batchP) => Sequence => { task(batchA), act(b), task(batchC) }, task(batchD) }")
	var inPlace func([]ir.Stmt) []ir.Stmt
	inPlace = func(block []ir.Stmt) []ir.Stmt {
		return ir.Rewrite(block, func(s ir.Stmt) []ir.Stmt {
			if do, ok := s.(ir.Do); ok {
				return inPlace(do.Proc.Body)
			}
			return []ir.Stmt{s}
		})
	}
	isWide := func(block ...ir.Stmt) (wide bool) {
		ir.Walk(block, func(s ir.Stmt) {
			_, calls := s.(ir.Call)
			wide = wide || calls
		})
		return wide
	}
	var got []string
	for _, stage := range flow.Relay(flow.Code{Body: inPlace(program.Tick.Body), Status: program.Status}, flow.Columns{}, isWide) {
		if call, ok := stage.Station.(ir.Call); ok {
			got = append(got, call.Operand.Name)
		}
	}
	// The when is asked again after its branch fails.
	if diff := cmp.Diff([]string{"batchP", "batchA", "batchC", "batchP", "batchD"}, got); diff != "" {
		t.Errorf("stations (-want +got):\n%s", diff)
	}
}

func TestSimplifyDropsWhatIsKnown(t *testing.T) {
	status := &ir.Var{Name: "status", Type: ir.StatusType, Slot: ir.Local}
	slot := &ir.Var{Name: "at", Type: ir.PlaceType}
	set := func(v *ir.Var, n int64) ir.Stmt { return ir.Set{Dst: v, X: ir.Const{Type: v.Type, Value: n}} }
	got := flow.Simplify(flow.Code{Status: status, Result: true, Body: []ir.Stmt{
		set(status, 1),
		set(slot, 5),
		ir.Switch{Cases: []ir.Case{{If: ir.Within{At: slot, Lo: 1, Hi: 4}, Body: []ir.Stmt{set(status, 2)}}}, Default: []ir.Stmt{set(status, 3)}},
		set(slot, 5),
		ir.Count{Node: 1},
	}})
	if diff := cmp.Diff([]ir.Stmt{set(slot, 5), set(status, 3)}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
