package lab

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/bttest"
	"github.com/btgen/btgen/runtime/dyn"
)

type batch interface {
	Tick(l *Lab, robots []*Robot, now time.Duration) error
	Trace(i int) string
}

func newLab() (*Lab, []*Robot) {
	counter = 0
	return &Lab{
		numbers: []int{1, 2, 3, 4}, grid: [3]int{5, 6, 7}, names: map[string]int{"two": 2}, flags: 5, limit: 1.5,
		thing: point{2, 3}, shape: point{4, 5}, twice: func(n int) int { return 2 * n }, failure: errJam, brain: HelperBehavior(),
	}, []*Robot{{id: 0}, {id: 1, at: point{1, 2}, sort: SortPainter}, {id: 2, at: point{3, 4}}}
}

// play returns all that shows of some ticks.
func play(b batch) []string {
	l, robots := newLab()
	for tick := range 5 {
		err := b.Tick(l, robots, time.Duration(tick)*time.Second)
		l.log = append(l.log, fmt.Sprint(err, l.sum), b.Trace(1))
	}
	return l.log
}

func ownText(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile("lab.bt")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func load(t *testing.T, text string) map[string]*dyn.Program[*Lab, *Robot] {
	t.Helper()
	programs, err := ValuesRegistry().LoadFS(fstest.MapFS{
		"lab.bt":      {Data: []byte(text)},
		"lab_test.bt": {Data: []byte("tree Test(*Lab, *Robot) { act(onlyInTests) }")},
		"moon.bt":     {Data: []byte("//go:build moon\n\ntree Moon(*Lab, *Robot) { act(onlyOnTheMoon) }")},
	}, "*.bt")
	if err != nil {
		t.Fatal(err)
	}
	return programs
}

func TestOwnFilesMeanWhatTheyDoInGo(t *testing.T) {
	programs := load(t, ownText(t))
	for name, generated := range map[string]batch{"Values": new(ValuesBatch), "Behaviors": new(BehaviorsBatch), "Calls": new(CallsBatch)} {
		want := play(generated)
		if diff := cmp.Diff(want, play(dyn.NewAgentBatch(programs[name]))); diff != "" {
			t.Errorf("%s (-generated +loaded):\n%s", name, diff)
		}
		if name == "Values" && !slices.Contains(want, "2: int(2)") {
			t.Errorf("Values did not get to its end:\n%s", strings.Join(want, "\n"))
		}
	}
}

func TestWhyIsTheSameOnceLoaded(t *testing.T) {
	for _, names := range []dyn.Registry[*Lab, *Robot]{ComparesRegistry(), ValuesRegistry(), CallsRegistry()} {
		bttest.Agree(t, func(t testing.TB) []string {
			l, robots := newLab()
			run := bttest.New(t, names, l, robots[0])
			run.Tick()
			run.WantStatus(bt.Success)
			return l.log
		})
	}
}

func TestLoadFindsTheRegistrysTree(t *testing.T) {
	program, err := AloneRegistry().Load("lab.bt", []byte(ownText(t)))
	if err != nil {
		t.Fatal(err)
	}
	var got, want Robot
	_, err = new(dyn.NewTree(program)).Tick(bt.NoWorld{}, &got, 0)
	if _, _ = new(AloneTree).Tick(&want, 0); err != nil || got != want || want.id != 2 {
		t.Errorf("got %#v and %v, want %#v", got, err, want)
	}
}

func TestAHeaderMaySpellOutThatItHasNoWorld(t *testing.T) {
	if programs, err := SpelledRegistry().LoadFS(os.DirFS("."), "*.bt"); err != nil || len(programs) != 1 {
		t.Errorf("got %v, %v", programs, err)
	}
}

func TestLeavesOfAnyFormAllocateNothing(t *testing.T) {
	if raceDetector {
		t.Skip("pools drop their items at random")
	}
	l, robots := newLab()
	b := dyn.NewAgentBatch(load(t, ownText(t))["Calls"])
	if n := testing.AllocsPerRun(100, func() { _ = b.Tick(l, robots, 0) }); n > 0 || l.sum == 0 {
		t.Errorf("a tick allocates %v times, and the leaves add up to %v", n, l.sum)
	}
}

func TestEditsMayUseTheSameNamesInOtherWays(t *testing.T) {
	got := play(dyn.NewAgentBatch(load(t, `
		kinds Sort(sortOf) { painter, welder }
		tree Edit(l *Lab, r *Robot) {
			cond(is_kind("painter")),
			act(l.close(r)),
			act(Note(l.near(r, point{y: seven}, third, ""), [][]point{{r.at}}[0][0].area(), l.log[0][:1])),
		}`)["Edit"]))
	if want := []string{"1: string(closed)", "1: bool(true) int(2) string(1)"}; !slices.Equal(got[:2], want) {
		t.Errorf("got %q, want %q", got[:2], want)
	}
}

func TestWhatWouldPanicIsAnError(t *testing.T) {
	for expr, want := range map[string]string{
		"l.numbers[r.id+5:]":   "slice bounds [5:4] are out of range",
		"greeting[:r.id+9]":    "slice bounds [0:9] are out of range",
		"l.thing.(int)":        "an interface holds a lab.point, not a int",
		"[9]int(l.numbers)":    "a slice of length 4 is too short",
		"shape(nil).area()":    "nil pointer",
		"r.friend.at.area()":   "nil pointer",
		"(*point)(nil).area()": "nil pointer",
	} {
		got := play(dyn.NewAgentBatch(load(t, "tree Edit(l *Lab, r *Robot) { act(Note("+expr+")) }")["Edit"]))
		if !strings.Contains(got[0], want) {
			t.Errorf("%s gives %q, want %q", expr, got[0], want)
		}
	}
}

func TestEditsThatNeedANewBuildAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		`tree Edit(*Lab, *Robot) { act(meet) }`:                                          `unknown leaf "meet"`,
		`tree Edit(*Lab, *Robot) { act(Note(first("a", "b") + zero[int]())) }`:           `undefined: zero`,
		`import "slices" tree Edit(*Lab, *Robot) { cond(slices.Contains([]bool{}, 1)) }`: `cannot use`,
		`kinds Sort(sortOf) { cook } tree Edit(*Lab, *Robot) { is_kind("cook") }`:        `the program has no kind cook`,
		`tree Values(*Robot) { Idle }`:                                                   `does not have the parameters`,
		`tree Edit(*Lab, *Robot) { act(Note([1 << 40]int{})) }`:                          `an array may have 16 MiB`,
		`tree Edit(*Lab, *Robot) { act(Note([]int{1, 0: 2})) }`:                          `duplicate index 0`,
	} {
		if _, err := ValuesRegistry().Load("edit.bt", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngives %v, want %s", text, err, want)
		}
	}
}
