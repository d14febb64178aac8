package bt_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
)

func TestCountsOfATreeFromDataAreExact(t *testing.T) {
	drills, err := dyn.Registry[*castle.Dice, int]{
		"Roll": dyn.WithArg((*castle.Dice).Roll),
		"RollAll": func(leaf int) func(*castle.Dice, []int, []bt.Status) {
			return func(d *castle.Dice, agents []int, out []bt.Status) { d.RollAll(agents, out, leaf) }
		},
	}.LoadFS(os.DirFS("../internal/testtrees/views/castle"), "drill.bt")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"Drill", "WideDrill"} {
		t.Run(name, func(t *testing.T) {
			testExactCounts(t, func() drillBatch { return dyn.NewBatch(drills[name]) })
		})
	}
}

func stand(*castle.World, int) bt.Status { return bt.Running }
func march(*castle.World, int) bt.Status { return bt.Running }

// buildRound builds a new tree, which is always named Round.
func buildRound(t *testing.T, limit time.Duration, leaf func(*castle.World, int) bt.Status) bt.Behavior[*castle.World, int] {
	t.Helper()
	round, err := dyn.Build("Round", dyn.Timeout(limit, dyn.Task[*castle.World, int](leaf)))
	if err != nil {
		t.Fatal(err)
	}
	return round.Behavior()
}

// inGuardsSocket returns the counts between a guard's socket and its last node.
func inGuardsSocket(b *castle.GuardBatch) []bt.Count {
	counts := b.Counts()
	return counts[1+slices.IndexFunc(counts, func(c bt.Count) bool { return c.Name == "Socket(Weapon)" }) : len(counts)-1]
}

func TestTreesBuiltForEachAgentAreCountedAsOne(t *testing.T) {
	world := make(castle.World, 300)
	var first []bt.Count
	for _, workers := range []int{1, 2, 4} {
		var b castle.GuardBatch
		b.Observe(true)
		b.SetWorkers(workers)
		b.Spawn(len(world))
		for i := range world {
			b.Plug(i, "Weapon", buildRound(t, time.Duration(1+i)*333*time.Millisecond, march))
		}
		tickGuards(t, &b, world)
		counts := inGuardsSocket(&b)
		if len(counts) != 2 || counts[0].Running != len(world) || counts[1].Running != len(world) {
			t.Fatalf("%d workers: the socket has\n%s", workers, countsText(counts))
		}
		if first == nil {
			first = counts
		}
		if diff := cmp.Diff(first, counts); diff != "" {
			t.Errorf("-one worker +%d workers:\n%s", workers, diff)
		}
		for i := range world {
			if !slices.ContainsFunc(b.Outline(i), func(l bt.Line) bool { return l.Running && l.ID == counts[1].ID }) {
				t.Fatalf("agent %d runs no node with the ID of the count:\n%s", i, b.Trace(i))
			}
		}
	}
}

func TestDifferentTreesOfOneNameAreCountedApart(t *testing.T) {
	world := make(castle.World, 3)
	var b castle.GuardBatch
	b.Observe(true)
	b.Spawn(len(world))
	for i, leaf := range []func(*castle.World, int) bt.Status{march, stand, march} {
		b.Plug(i, "Weapon", buildRound(t, time.Second, leaf))
	}
	tickGuards(t, &b, world)
	running, ids := map[string]int{}, map[string]bool{}
	for _, c := range inGuardsSocket(&b) {
		if ids[c.ID] = true; strings.HasPrefix(c.Name, "task") {
			running[c.Name] = c.Running
		}
	}
	if diff := cmp.Diff(map[string]int{"task(march)": 2, "task(stand)": 1}, running); diff != "" || len(ids) != 4 {
		t.Errorf("the IDs are %v; -want +got:\n%s", ids, diff)
	}
}

func TestCountsShowTheNumbersOfATreeThatStillRuns(t *testing.T) {
	world := make(castle.World, 1)
	var b castle.GuardBatch
	b.Observe(true)
	b.Spawn(1)
	for _, limit := range []time.Duration{time.Second, 90 * time.Second, time.Second} {
		b.Plug(0, "Weapon", buildRound(t, limit, march))
		tickGuards(t, &b, world)
		if counts := inGuardsSocket(&b); len(counts) != 2 || counts[0].Name != "Timeout("+limit.String()+")" {
			t.Errorf("with a limit of %v the socket has\n%s", limit, countsText(counts))
		}
	}
}
