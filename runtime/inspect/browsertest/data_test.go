package browsertest

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
)

func march(*castle.World, int) bt.Status { return bt.Running }

func load(t *testing.T, body string) *dyn.Program[*castle.World, int] {
	t.Helper()
	loaded, err := dyn.Registry[*castle.World, int]{
		"march": march,
		"hurt":  func(w *castle.World, i int) bool { return (*w)[i].Hurt },
		"is":    dyn.WithArg(func(_ *castle.World, i, wanted int) bool { return i == wanted }),
	}.Load("data.bt", []byte("tree Data(*World, int) {\n"+body+"\n}"))
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func TestATreeOf500NodesWith100000Agents(t *testing.T) {
	var branches strings.Builder
	for k := range 124 {
		fmt.Fprintf(&branches, "when(is(%d)) => Sequence => { task(march) as \"leg %[1]d\", Wait(1s), Wait(2s) },\n", k)
	}
	g := start(t)
	g.add("large", dyn.NewBatch(load(t, "Select => {\n"+branches.String()+"Forever => { Commit => { task(march) } },\n}")), make(castle.World, 100_000))
	p := open(t, g.url)
	p.has("#rows", "e.children.length", "500")
	p.shows(row(1)+", "+row(500), "Select · 100,000 · data.bt:2", "task(march) · 99,876 · data.bt:127")

	p.click(row(495))
	p.shows(".chip", "123")
	p.click(".chip")
	p.shows("#path li", "Select", "when(is(123)) => Sequence", "leg 123")
	p.wantTidy()
	p.has("th.name, "+row(495), inView, "true", "true")

	// A node of the path leads to its row.
	p.follow(80)
	p.shows("#path .tip", "leg 80")
	p.click("#path .tip")
	p.shows(".chosen .label, #node-source", "leg 80", "data.bt:83")
	p.has(".chosen", inView, "true")

	p.do(chromedp.Reload())
	p.shows(".chosen .label, #agent-name", "leg 80", "Agent 80")
	p.has(".chosen", inView, "true")

	p.enter("#filter", "leg 77")
	p.shows("#rows .label", "Select", "when(is(77)) => Sequence", "leg 77", "Wait(1s)", "Wait(2s)") // all of its source line
}

// Its 500 changes have 100 answers each, which is more than one request brings.
func TestALargeHistoryComesBackWhole(t *testing.T) {
	g, world := start(t), make(castle.World, 1)
	g.add("large", dyn.NewBatch(load(t, "Select => {\n"+strings.Repeat("when(is(1)) => task(march),\n", 100)+"when(hurt) => task(march) as \"flee\", task(march) }")), world)
	p := open(t, g.url+"#agent=0")
	p.shows("#history-place", "1 change")
	for range 600 {
		g.later(func() { world[0].Hurt = !world[0].Hurt })
	}
	p.do(chromedp.Reload())
	p.shows("#changes li:is(:first-child, :last-child) .time, #history-place", "500 changes", "600.00s", "101.00s")
}

func TestATreeThatIsReloaded(t *testing.T) {
	g, world, b := start(t), make(castle.World, 4), dyn.NewBatch(load(t, "Forever => { task(march) }"))
	g.add("data", b, world)
	p := open(t, g.url)
	p.follow(2)
	p.shows(".runs .label", "Forever", "task(march)")
	g.later(func() {
		if err := b.Reload(load(t, "Commit => {\nWait(1h) }"), &world); err != nil {
			t.Error(err)
		}
	})
	p.shows("#rows tr", "Commit holding running · 4 · data.bt:2", "Wait(1h) running · 4 · data.bt:3")
	p.shows("#changes .label", "Wait(1h)", "task(march)")

	// What it ran in the old tree is not marked on the new one.
	p.click("#changes li:last-child")
	p.shows("#path li, .runs", "Forever", "task(march)")
}

func TestTreesBuiltForEachAgentInASocket(t *testing.T) {
	g, guards := start(t), new(castle.GuardBatch)
	guards.Spawn(50)
	for i := range 40 {
		round, err := dyn.Build("Round", dyn.Timeout(time.Duration(1+i)*time.Second, dyn.Task[*castle.World, int](march)))
		if err != nil {
			t.Fatal(err)
		}
		guards.Plug(10+i, "Weapon", round.Behavior())
	}
	g.add("guards", guards, make(castle.World, 50))
	p := open(t, g.url)
	p.shows("#rows tr:nth-child(n+10)", "task(march) · 40 ·", "task(patrol) · 10 · castle.bt:7")
	p.shows("#rows .plugged", "Round")
	p.click(row(10))
	p.has("#found", "e.querySelectorAll('.chip').length", "12")
	p.click(".chip:last-child")
	p.shows("#path li:nth-child(n+4)", "Round Timeout(12s)", "task(march)")
	p.has(".runs", "e.sectionRowIndex + 1", "1", "2", "8", "9", "10")
}
