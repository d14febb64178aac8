package dyn_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

// lab is a world whose leaves answer by the tick and the agent, and which notes their calls.
type lab struct {
	tick  int
	open  int // structs that have started and not ended
	calls []string
	quiet bool // it notes nothing
}

type (
	registry = dyn.Registry[*lab, int]
	program  = dyn.Program[*lab, int]
	node     = dyn.Node[*lab, int]
)

var errJam = errors.New("jammed")

func (l *lab) note(i int, what string) {
	if !l.quiet {
		l.calls = append(l.calls, fmt.Sprint(i, ":", what))
	}
}

func (l *lab) odd(i int) bool       { l.note(i, "odd"); return (l.tick+i)%2 == 1 }
func (l *lab) early(i int) bool     { l.note(i, "early"); return (l.tick+i)%7 < 4 }
func (l *lab) ping(i int)           { l.note(i, "ping") }
func (l *lab) stop(i int)           { l.note(i, "stop") }
func (l *lab) idle(i int) bt.Status { l.note(i, "idle"); return bt.Running }
func (l *lab) roll(i int) float64   { return float64((l.tick*3+i)%5) / 5 }
func (l *lab) kind(i int) uint8     { return uint8((l.tick + i) % 2) }
func (l *lab) twice(int) int        { return 2 }
func (l *lab) jam(int) error        { return errJam }

func (l *lab) work(i int) bt.Status {
	l.note(i, "work")
	return []bt.Status{bt.Running, bt.Success, bt.Running, bt.Running, bt.Failure}[(l.tick+i)%5]
}

func (l *lab) crowded(agents []int, out []bool) {
	for k, i := range agents {
		out[k] = (l.tick+i)%3 == 0
	}
}

// Walk is a task that succeeds after some ticks.
type Walk struct {
	Steps  int
	Pace   time.Duration
	hidden bool
}

func (w *Walk) Start(l *lab, i int) {
	if l.open++; !l.quiet {
		l.note(i, fmt.Sprint("start", *w))
	}
}

func (w *Walk) End(l *lab, i int, o bt.Outcome) { l.open--; l.note(i, o.String()) }

func (w *Walk) Tick(*lab, int) bt.Status {
	if w.Steps--; w.Steps > 0 {
		return bt.Running
	}
	return bt.Success
}

// Lamp is a State.
type Lamp struct{}

func (Lamp) Enter(l *lab, i int) { l.open++; l.note(i, "enter") }
func (Lamp) Exit(l *lab, i int)  { l.open--; l.note(i, "exit") }

// Last is a custom node that runs its last child.
type Last struct{}

func (Last) Tick(_ *lab, _ int, children bt.Children) bt.Status {
	if children.Len() == 0 {
		return bt.Success
	}
	return children.Tick(children.Len() - 1)
}

// Haul is a job.
type Haul struct {
	bt.Job
	Load int
}

func labNames() registry {
	return registry{
		"odd": (*lab).odd, "early": (*lab).early, "ping": (*lab).ping, "stop": (*lab).stop, "idle": (*lab).idle,
		"roll": (*lab).roll, "kind": (*lab).kind, "twice": (*lab).twice, "jam": (*lab).jam, "work": (*lab).work,
		"crowded": (*lab).crowded,
		"Walk":    dyn.Struct(Walk{Steps: 2}), "Lamp": dyn.Struct(Lamp{}), "Last": dyn.Struct(Last{}), "Haul": dyn.Struct(Haul{}),
	}
}

func file(body string) string { return "import \"time\"\ntree T(*lab, int) {\n" + body + "\n}" }

// load returns a tree with this body, which may use labNames.
func load(t testing.TB, body string) *program {
	t.Helper()
	p, err := labNames().Load("t.bt", []byte(file(body)))
	check(t, err)
	return p
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expect compares the calls since it last did.
func (l *lab) expect(t *testing.T, want ...string) {
	t.Helper()
	if !slices.Equal(l.calls, want) {
		t.Errorf("got calls %q, want %q", l.calls, want)
	}
	l.calls = nil
}

// problems returns what a failed Load or Build found.
func problems(t testing.TB, err error) diag.Problems {
	t.Helper()
	found, ok := errors.AsType[diag.Problems](err)
	if !ok || !found.Failed() {
		t.Fatalf("got %v, want a diag.Problems with an error", err)
	}
	return found
}

func expectNoAllocations(t *testing.T, what string, tick func()) {
	t.Run(what, func(t *testing.T) {
		skipUnderRace(t)
		for range 10 {
			tick()
		}
		if n := testing.AllocsPerRun(50, tick); n != 0 {
			t.Errorf("a tick made %v allocations", n)
		}
	})
}
