package bt_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
)

// sentry ticks one soldier both as a tree and as a batch, whose traces must agree.
type sentry struct {
	*testing.T
	*castle.Soldier
	world castle.World
	tree  castle.GuardTree
	batch castle.GuardBatch
}

func newSentry(t *testing.T) *sentry {
	s := &sentry{T: t, world: make(castle.World, 1)}
	s.Soldier = &s.world[0]
	s.batch.Spawn(1)
	return s
}

func (s *sentry) tick(now time.Duration) {
	s.Helper()
	if _, err := s.tree.Tick(&s.world, 0, now); err != nil {
		s.Fatal(err)
	}
	if err := s.batch.Tick(&s.world, 1, now); err != nil {
		s.Fatal(err)
	}
}

func (s *sentry) plug(key string, behavior bt.Behavior[*castle.World, int]) {
	s.tree.Plug(key, behavior)
	s.batch.Plug(0, key, behavior)
}

func (s *sentry) want(marked string) {
	s.Helper()
	wantMarked(s.T, s.tree.String(), marked)
	wantText(s.T, s.batch.Trace(0), "\n"+s.tree.String())
}

// wantText compares text with a raw string that begins on a line of its own.
func wantText(t *testing.T, got, want string) {
	t.Helper()
	if diff := cmp.Diff(want[1:], got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// wantMarked is wantText for the lines of a trace that run or have a mark.
func wantMarked(t *testing.T, trace, want string) {
	t.Helper()
	marked := ""
	for line := range strings.Lines(trace) {
		if strings.HasPrefix(line, ">") || strings.HasSuffix(line, "]\n") {
			marked += line
		}
	}
	wantText(t, marked, want)
}

func TestTraceOfATreeThatHasNotStarted(t *testing.T) {
	wantText(t, fmt.Sprint(castle.GuardTree{}), `
  Forever
    Select
      when(hurt, cooldown(5s)) => task(flee)
      when(alarmed) => attack
        task(aim)
        Commit
          task(shoot)
      when(plugged(Weapon)) => Socket(Weapon)
      task(patrol)
`)
}

func TestTraceMarksWhatHolds(t *testing.T) {
	s := newSentry(t)
	s.Alarmed = true
	s.tick(0)
	s.want(`
> Forever
>   Select
>     when(alarmed) => attack
>       task(aim)
`)
	s.Aim = bt.Success
	s.tick(1)
	s.Hurt = true
	s.tick(2)
	s.want(`
> Forever [holding]
>   Select [holding]
>     when(alarmed) => attack [holding]
>       Commit [holding]
>         task(shoot)
`)
}

func TestTraceMarksWhatIsOutOrCooling(t *testing.T) {
	s := newSentry(t)
	s.Hurt, s.Flee, s.Alarmed, s.Aim = true, bt.Failure, true, bt.Failure
	s.tick(time.Second)
	s.tick(2500 * time.Millisecond)
	s.want(`
> Forever
>   Select
      when(hurt, cooldown(5s)) => task(flee) [cooling 3.5s]
      when(alarmed) => attack [out]
>     task(patrol)
`)
	s.Hurt, s.Alarmed = false, false
	s.tick(6 * time.Second)
	s.want(`
> Forever
>   Select
>     task(patrol)
`)
}

func TestOnlyCooldownsOutlastACancel(t *testing.T) {
	s := newSentry(t)
	s.Hurt, s.Flee, s.Alarmed, s.Aim = true, bt.Failure, true, bt.Failure
	s.tick(0)
	s.tree.Cancel(&s.world, 0)
	s.batch.Cancel(&s.world, 0)
	s.tick(time.Second)
	s.want(`
      when(hurt, cooldown(5s)) => task(flee) [cooling 4s]
`)
}

func TestAPausedAgentKeepsItsPathAndCoolsDown(t *testing.T) {
	s := newSentry(t)
	s.Hurt, s.Flee = true, bt.Failure
	s.tick(-10 * time.Second)
	s.tree.Pause()
	s.batch.Pause(0)
	s.tick(-6 * time.Second)
	s.want(`
> Forever
>   Select
      when(hurt, cooldown(5s)) => task(flee) [cooling 1s]
>     task(patrol)
`)
}

func TestNothingCoolsThatHasNotRunWhateverTheClock(t *testing.T) {
	for _, now := range []time.Duration{math.MinInt64, -time.Hour, 0, math.MaxInt64} {
		s := newSentry(t)
		s.tick(now)
		if trace := s.tree.String(); strings.Contains(trace, "[cooling") {
			t.Errorf("at %d:\n%s", now, trace)
		}
	}
}

func TestTraceShowsWhatIsPluggedIn(t *testing.T) {
	s := newSentry(t)
	s.plug("Weapon", castle.BowBehavior())
	s.plug("Arrow", castle.SwordBehavior())
	if trace := s.tree.String(); !strings.Contains(trace, "\n        Bow: Select\n") {
		t.Errorf("a tree that is plugged in and has not run is missing:\n%s", trace)
	}
	s.tick(0)
	s.plug("Weapon", nil)
	s.tick(0)
	if trace := s.tree.String(); strings.Contains(trace, "Bow") {
		t.Errorf("an unplugged tree still shows:\n%s", trace)
	}
}

func TestTraceGoesThroughSocketsInSockets(t *testing.T) {
	s := newSentry(t)
	s.plug("Weapon", castle.BowBehavior())
	s.plug("Arrow", castle.SwordBehavior())
	s.Aim = bt.Success
	s.tick(0)
	s.tick(500 * time.Millisecond)
	const want = `
> Forever [holding]
>   Select [holding]
>     when(plugged(Weapon)) => Socket(Weapon) [holding]
>       Bow: Select [holding]
          when(true, cooldown(2s)) => task(aim) [cooling 1.5s]
>         Socket(Arrow) [holding]
>           Sword: Sequence [holding]
>             task(shoot, Graceful) [holding]
`
	s.want(want)

	// The old tree shows for as long as it winds down.
	s.plug("Weapon", castle.SwordBehavior())
	s.tick(500 * time.Millisecond)
	s.want(want)
}

func TestTraceOfATreePluggedIntoItselfEnds(t *testing.T) {
	var tree castle.BowTree
	tree.Plug("Arrow", castle.BowBehavior())
	if lines := len(tree.Outline()); lines != 6 {
		t.Errorf("got %d lines, want the tree twice:\n%s", lines, tree)
	}
}

func TestTraceOfChildrenSideBySide(t *testing.T) {
	var tree castle.WatchTree
	world := castle.World{{Aim: bt.Success, Patrol: bt.Success}}
	for _, want := range []string{`
> All [holding]
>   Timeout(10s)
>     task(shoot)
>   Custom(Twice{}) [holding]
`, `
> All
>   Timeout(10s)
>     task(shoot)
`, "\n"} {
		if _, err := tree.Tick(&world, 0, 0); err != nil {
			t.Fatal(err)
		}
		wantMarked(t, tree.String(), want)
		if !strings.Contains(want, "Custom") {
			world[0].Shoot = bt.Success
		}
	}
}

func TestOutlineIsTheTraceAsData(t *testing.T) {
	s := newSentry(t)
	s.Hurt, s.Flee = true, bt.Failure
	s.plug("Weapon", castle.SwordBehavior())
	s.tick(0)
	lines := s.batch.Outline(0)
	got := bt.Outline{lines[2], lines[8]}
	want := bt.Outline{
		{ID: got[0].ID, Name: "task(flee)", When: "when(hurt, cooldown(5s))", Source: "castle.bt:4", Depth: 2, Cooling: 5 * time.Second},
		{ID: got[1].ID, Name: "Sequence", Source: "castle.bt:13", Depth: 3, Plugged: "Sword", Running: true},
	}
	if diff := cmp.Diff([]bt.Line(want), []bt.Line(got)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestNamesStayOnTheirLines(t *testing.T) {
	var tree castle.NamesTree
	trace := tree.String()
	if lines := strings.Count(trace, "\n"); lines != len(tree.Outline()) {
		t.Errorf("%d lines for %d nodes", lines, len(tree.Outline()))
	}
	for _, name := range []string{`<script>"&\`, "見張りを続ける", "पहरा देना", `two\nlines \x1b[31mred \u202ereversed`} {
		if !strings.Contains(trace, "    "+name+"\n") {
			t.Errorf("no line %s in:\n%s", name, trace)
		}
	}
}
