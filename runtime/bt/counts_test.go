package bt_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
)

// countsText has a line for each count: success, running, failure, source and name.
func countsText(counts []bt.Count) string {
	var text strings.Builder
	for _, c := range counts {
		fmt.Fprintf(&text, "%d %d %d %-12s %s%s\n", c.Success, c.Running, c.Failure, c.Source, strings.Repeat("  ", c.Depth), c.Name)
	}
	return text.String()
}

func tickGuards(t *testing.T, b *castle.GuardBatch, world castle.World) {
	t.Helper()
	if err := b.Tick(&world, len(world), 0); err != nil {
		t.Fatal(err)
	}
}

func TestCountsOfATick(t *testing.T) {
	world := castle.World{
		{}, {}, {Hurt: true}, {Hurt: true, Flee: bt.Failure},
		{Alarmed: true, Aim: bt.Success}, {Alarmed: true, Aim: bt.Success, Shoot: bt.Success},
		{}, {}, {Aim: bt.Failure},
	}
	var b castle.GuardBatch
	b.Spawn(len(world))
	b.Plug(6, "Weapon", castle.SwordBehavior())
	b.Plug(7, "Weapon", castle.BowBehavior())
	b.Plug(8, "Weapon", castle.BowBehavior())
	b.Plug(8, "Arrow", castle.SwordBehavior())
	b.Observe(true)
	tickGuards(t, &b, world)
	wantText(t, countsText(b.Counts()), `
0 9 0 castle.bt:2  Forever
1 8 0 castle.bt:3    Select
0 1 1 castle.bt:4      task(flee)
1 1 0 castle.bt:5      attack
2 0 0 castle.bt:5        task(aim)
1 1 0 castle.bt:5        Commit
1 1 0 castle.bt:5          task(shoot)
0 2 1 castle.bt:6      Socket(Weapon)
0 1 1 castle.bt:17       Select
0 1 1 castle.bt:18         task(aim)
0 0 1 castle.bt:19         Socket(Arrow)
0 0 1 castle.bt:13           Sequence
0 0 1 castle.bt:13             task(aim)
0 0 0 castle.bt:13             task(shoot, Graceful)
0 1 0 castle.bt:13       Sequence
0 1 0 castle.bt:13         task(aim)
0 0 0 castle.bt:13         task(shoot, Graceful)
0 4 0 castle.bt:7      task(patrol)
`)
	for i := range world {
		for _, line := range b.Outline(i) {
			if line.Running && !slices.ContainsFunc(b.Counts(), func(c bt.Count) bool {
				return c.ID == line.ID && c.Name == line.Name && c.Depth == line.Depth && c.Running > 0
			}) {
				t.Errorf("agent %d runs %+v, which no count has", i, line)
			}
		}
	}
}

func TestCountsAreOfWrittenNodesOnly(t *testing.T) {
	var b castle.WatchBatch
	b.Observe(true)
	if err := b.Tick(&castle.World{{Aim: bt.Success}}, 1, 0); err != nil {
		t.Fatal(err)
	}
	wantText(t, countsText(b.Counts()), `
0 1 0 castle.bt:25 All
0 1 0 castle.bt:26   Timeout(10s)
1 0 0 castle.bt:26     task(aim)
0 1 0 castle.bt:26     task(shoot)
0 1 0 castle.bt:27   Custom(Twice{})
0 1 0 castle.bt:27     task(patrol)
`)
}

func TestCountsAreOfTheLastTickWhileObserving(t *testing.T) {
	world := make(castle.World, 5)
	var b castle.GuardBatch
	wantRunning := func(when string, want int) {
		t.Helper()
		if got := b.Counts()[0].Running; got != want {
			t.Errorf("%s: the root runs for %d, want %d", when, got, want)
		}
	}
	tickGuards(t, &b, world)
	if counts := b.Counts(); counts != nil {
		t.Errorf("counts without Observe: %v", counts)
	}
	b.Observe(true)
	wantRunning("before a counted tick", 0)
	tickGuards(t, &b, world)
	kept := b.Counts()
	tickGuards(t, &b, world)
	wantRunning("after two ticks", 5)

	b.Pause(0)
	b.Cancel(&world, 1)
	wantRunning("between ticks", 5)
	tickGuards(t, &b, world)
	wantRunning("with one paused and one canceled", 3)
	if err := b.TickSome(&world, len(world), []int{0, 4}, 0); err != nil {
		t.Fatal(err)
	}
	wantRunning("after TickSome", 1)
	if kept[0].Running != 5 {
		t.Error("later ticks changed counts that the caller holds")
	}

	b.Observe(false)
	tickGuards(t, &b, world)
	b.Observe(true)
	wantRunning("after a tick that was not counted", 0)
}

func TestAWindDownIsCounted(t *testing.T) {
	world := castle.World{{Alarmed: true, Aim: bt.Success}}
	var b castle.GuardBatch
	b.Observe(true)
	tickGuards(t, &b, world)
	world[0].Hurt, world[0].Shoot = true, bt.Success
	tickGuards(t, &b, world)
	wantText(t, countsText(b.Counts()[2:7]), `
0 1 0 castle.bt:4      task(flee)
1 0 0 castle.bt:5      attack
0 0 0 castle.bt:5        task(aim)
1 0 0 castle.bt:5        Commit
1 0 0 castle.bt:5          task(shoot)
`)
}

func TestAnUnpluggedTreeLeavesTheCountsInTime(t *testing.T) {
	world := make(castle.World, 1)
	var b castle.GuardBatch
	b.Observe(true)
	bare := len(b.Counts())
	b.Spawn(1)
	b.Plug(0, "Weapon", castle.SwordBehavior())
	tickGuards(t, &b, world)
	b.Unplug(0, "Weapon")
	tickGuards(t, &b, world)
	if got := len(b.Counts()); got != bare+3 {
		t.Errorf("%d counts just after unplugging, want %d, so that a panel does not flicker", got, bare+3)
	}
	for range 1000 {
		tickGuards(t, &b, world)
	}
	if got := len(b.Counts()); got != bare {
		t.Errorf("%d counts long after unplugging, want %d", got, bare)
	}
}

// drillBatch is a batch of castle's Drill, in any of its forms.
type drillBatch interface {
	Spawn(k int)
	Plug(i int, key string, behavior bt.Behavior[*castle.Dice, int])
	Observe(on bool)
	SetWorkers(n int)
	Tick(w *castle.Dice, n int, now time.Duration) error
	TickSome(w *castle.Dice, n int, positions []int, now time.Duration) error
	Counts() []bt.Count
}

const drillAgents, drillTicks = 400, 12

func armDrill(b drillBatch) *castle.Dice {
	b.Spawn(drillAgents)
	b.Observe(true)
	for i := range drillAgents {
		// Long comes last, so that only some workers meet it.
		b.Plug(i, "Extra", []bt.Behavior[*castle.Dice, int]{castle.ShortBehavior(), castle.LongBehavior()}[i/300])
	}
	return castle.NewDice(drillAgents)
}

// drillSums is how often each node returned each status, by plugged tree, depth and name.
type drillSums map[string][3]int

func (s drillSums) add(counts []bt.Count) {
	for _, c := range counts {
		key := fmt.Sprint(c.Plugged, c.Depth, c.Name)
		if sum := s[key]; c.Success+c.Running+c.Failure > 0 {
			s[key] = [3]int{sum[0] + c.Success, sum[1] + c.Running, sum[2] + c.Failure}
		}
	}
}

// testExactCounts checks leaves against what they returned, and all nodes against agents ticked one by one.
func testExactCounts(t *testing.T, newBatch func() drillBatch) {
	for _, workers := range []int{1, 2, 5} {
		b, alone := newBatch(), new(castle.DrillBatch)
		dice, diceAlone := armDrill(b), armDrill(alone)
		b.SetWorkers(workers)
		for tick := range drillTicks {
			clear(dice.Last)
			if err := b.Tick(dice, drillAgents, 0); err != nil {
				t.Fatal(err)
			}
			wantLastRolls(t, b.Counts(), dice)
			got, want := drillSums{}, drillSums{}
			got.add(b.Counts())
			for i := range drillAgents {
				if err := alone.TickSome(diceAlone, drillAgents, []int{i}, 0); err != nil {
					t.Fatal(err)
				}
				want.add(alone.Counts())
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatalf("%d workers, tick %d: -want +got:\n%s", workers, tick, diff)
			}
		}
	}
}

func wantLastRolls(t *testing.T, counts []bt.Count, dice *castle.Dice) {
	t.Helper()
	for leaf := range castle.Leaves {
		want := map[bt.Status]int{}
		for _, last := range dice.Last {
			want[last[leaf]]++
		}
		c := counts[slices.IndexFunc(counts, func(c bt.Count) bool { return c.Name == strconv.Itoa(leaf) })]
		if c.Success != want[bt.Success] || c.Running != want[bt.Running] || c.Failure != want[bt.Failure] {
			t.Fatalf("got %+v, want %v", c, want)
		}
	}
}

func TestOnlyAnAgentsLastResultCounts(t *testing.T) {
	t.Run("one agent at a time", func(t *testing.T) {
		testExactCounts(t, func() drillBatch { return new(castle.DrillBatch) })
	})
	t.Run("batch leaves", func(t *testing.T) {
		testExactCounts(t, func() drillBatch { return new(castle.WideDrillBatch) })
	})
}

func TestFewerWorkersLeaveNoOldCounts(t *testing.T) {
	world := make(castle.World, 1000)
	var b castle.GuardBatch
	b.Observe(true)
	for _, workers := range []int{8, 1, 3} {
		b.SetWorkers(workers)
		tickGuards(t, &b, world)
		if got := b.Counts()[0].Running; got != len(world) {
			t.Errorf("%d workers: the root runs for %d, want %d", workers, got, len(world))
		}
	}
}

func TestCountingAllocatesNothing(t *testing.T) {
	var b castle.WideDrillBatch
	dice := armDrill(&b)
	tick := func() {
		if err := b.Tick(dice, drillAgents, 0); err != nil {
			t.Fatal(err)
		}
	}
	for range 50 {
		tick()
	}
	if allocations := testing.AllocsPerRun(20, tick); allocations != 0 {
		t.Errorf("a counted tick allocates %v times", allocations)
	}
}

// Every guard runs a plugged tree, whose tally is looked up at each tick.
func BenchmarkCountingInSockets(b *testing.B) {
	world := make(castle.World, 10_000)
	for _, on := range []bool{false, true} {
		b.Run(fmt.Sprint("observe=", on), func(b *testing.B) {
			var guards castle.GuardBatch
			guards.Spawn(len(world))
			guards.Observe(on)
			for i := range world {
				guards.Plug(i, "Weapon", castle.SwordBehavior())
			}
			for b.Loop() {
				if err := guards.Tick(&world, len(world), 0); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
