package inspect

import (
	"errors"
	"io/fs"
	"net/http"
	"path"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
)

func TestThePageAndItsFilesAreServedAtAnyPath(t *testing.T) {
	var in Inspector
	index := request(&in, http.MethodGet, "/debug/trees")
	equal(t, "the page's type", index.Header().Get("Content-Type"), "text/html; charset=utf-8")
	if policy := index.Header().Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") {
		t.Errorf("the policy %q allows outside requests", policy)
	}
	linked := map[string]bool{"index.html": true}
	for _, link := range regexp.MustCompile(`(?:src|href)="([^"]*)"`).FindAllStringSubmatch(index.Body.String(), -1) {
		name, local := strings.CutPrefix(link[1], "?file=")
		if w := request(&in, http.MethodGet, "/a/b/"+link[1]); !local || w.Code != http.StatusOK || types[path.Ext(name)] == "" {
			t.Errorf("%s: status %d, type %q", link[1], w.Code, w.Header().Get("Content-Type"))
		}
		linked[name] = true
	}
	embedded, err := fs.ReadDir(page, "page")
	if err != nil || len(embedded) != len(linked) {
		t.Errorf("the page links %v, and has %v (%v)", linked, embedded, err)
	}
	for _, name := range []string{"missing.js", "../serve.go", "."} {
		equal(t, name, request(&in, http.MethodGet, "/?file="+name).Code, http.StatusNotFound)
	}
}

func TestOnlyReadingIsAllowed(t *testing.T) {
	g := newGarrison(1)
	for _, method := range []string{http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		equal(t, method, request(&g.Inspector, method, "/?state").Code, http.StatusMethodNotAllowed)
	}
}

func TestWatchingChangesNothing(t *testing.T) {
	const agents = 100
	var in Inspector
	var watched, alone castle.WideDrillBatch
	in.Watch("drill", &watched)
	p, dice, diceAlone := open(t, &in, "drill"), castle.NewDice(agents), castle.NewDice(agents)
	for range 20 {
		p.poll("agent", "7", "node", p.Rows[1].ID)
		if err := errors.Join(watched.Tick(dice, agents, 0), alone.Tick(diceAlone, agents, 0)); err != nil {
			t.Fatal(err)
		}
		equal(t, "the leaves' results", dice.Last, diceAlone.Last)
	}
	for i := range agents {
		equal(t, "a trace", watched.Trace(i), alone.Trace(i))
	}
	equal(t, "counts without Observe", watched.Counts(), nil)
}

func TestCountsAndSourceLines(t *testing.T) {
	g := newGarrison(5)
	g.world[0] = castle.Soldier{Hurt: true, Flee: bt.Failure}
	g.world[1].Hurt = true
	p := g.open(t)
	flee := p.row("task(flee)")
	equal(t, "the row", p.Rows[flee], row{
		node{p.Rows[flee].ID, "", "when(hurt, cooldown(5s))", "task(flee)", 2},
		"castle.bt:4", "when(hurt, cooldown(5s)) => task(flee),",
	})
	g.tick()
	p.poll()
	equal(t, "agents", p.Agents, 5)
	equal(t, "flee", p.Counts[flee], [3]int{0, 1, 1})
	equal(t, "patrol", p.Counts[p.row("task(patrol)")], [3]int{0, 4, 0})
}

func TestRowsAreSentWhenTheyChange(t *testing.T) {
	g := newGarrison(1)
	p := g.open(t)
	rows := len(p.Rows)
	g.tick()
	equal(t, "rows sent again", len(p.poll("layout", p.Layout).Rows), 0)
	g.guards.Plug(0, "Weapon", castle.SwordBehavior())
	g.tick()
	equal(t, "rows with a sword", len(p.poll("layout", p.Layout).Rows), rows+3)
	equal(t, "the plugged tree", p.Rows[p.row("Sequence")].Plugged, "Sword")
}

func TestErrorsAreSummedByNode(t *testing.T) {
	g := newGarrison(3)
	g.world[1] = castle.Soldier{Alarmed: true, Jam: errors.New("jammed")}
	p := g.open(t)
	g.tick()
	g.world[2] = castle.Soldier{Alarmed: true, Jam: errors.New("no\nstring")}
	g.tick()
	g.tick()
	equal(t, "faults", p.poll().Faults, []fault{{leafError{"task(aim)", "castle.bt:5", `no\nstring`}, 2, 2}})
}

func TestSeveralTrees(t *testing.T) {
	var in Inspector
	equal(t, "no trees", open(t, &in, "").Trees, nil)
	in.Watch("a", new(castle.GuardBatch))
	in.Watch("b", new(castle.GuardBatch))
	in.Watch("a", new(castle.SwordBatch))
	equal(t, "names", open(t, &in, "").Trees, []string{"a", "b"})
	equal(t, "the root of a", open(t, &in, "a").Rows[0].Name, "Sequence")
	equal(t, "the root of b", open(t, &in, "b").Rows[0].Name, "Forever")
	in.Forget("a")
	equal(t, "names", open(t, &in, "a").Trees, []string{"b"})
	equal(t, "the rows of a forgotten tree", open(t, &in, "a").Rows, nil)
}

func TestAProbeFollowsItsTree(t *testing.T) {
	var in Inspector
	var tree castle.SwordTree
	probe, world := in.Probe("hero"), make(castle.World, 1)
	p := open(t, &in, "hero")
	for _, jam := range []error{nil, errors.New("jammed")} {
		world[0].Jam = jam
		_, err := tree.Tick(&world, 0, time.Second)
		probe.Record(&tree, time.Second, err)
	}
	changes := p.poll().Timeline.Changes
	equal(t, "history", []string{doing(changes[0]), doing(changes[1])}, []string{"running task(aim)", "failed"})
	equal(t, "errors", changes[1].Errors, []leafError{{"task(aim)", "castle.bt:13", "jammed"}})
	equal(t, "source", p.Rows[0].Text, "Sequence => { task(aim), task(shoot, Graceful) }")
}

func TestNonsenseInAQueryIsHarmless(t *testing.T) {
	g := newGarrison(2)
	g.guards.Plug(0, "Weapon", castle.SwordBehavior())
	p := g.open(t)
	socket := p.Rows[p.row("Socket(Weapon)")].ID
	for _, value := range []string{"", "-1", "999", "x", "1/", "1/x/1", socket + "/Bow/1", socket + "//", "99999999999999999999", strings.Repeat("1/", 5000)} {
		for _, name := range []string{"agent", "pin"} {
			p.poll("agent", "", "pin", "", name, value, "node", "0"+value, "timeline", value, "since", value)
			g.tick()
			equal(t, "found", p.found(), nil)
			equal(t, "the agent", p.Timeline, nil)
		}
	}
}

func TestSleepersAreCounted(t *testing.T) {
	var in Inspector
	var sentries castle.SentryBatch
	in.Watch("sentries", &sentries)
	p, world := open(t, &in, "sentries").follow("3"), make(castle.World, 200)
	tick := func(err error, asleep int) {
		t.Helper()
		equal(t, "the tick's error", err, nil)
		equal(t, "asleep", p.poll().Asleep, asleep)
	}
	tick(sentries.Tick(&world, len(world), 0), 0)
	tick(sentries.Tick(&world, len(world), 0), 200)
	equal(t, "the agent is asleep", p.Timeline.Current.Asleep, true)
	sentries.Signal(3, castle.Alarm)
	sentries.Signal(4, castle.Alarm)
	tick(sentries.Tick(&world, len(world), 0), 198)
	equal(t, "the agent is asleep", p.Timeline.Current.Asleep, false)
	tick(sentries.TickSome(&world, len(world), []int{3, 9}, 0), 198) // 4 is left out, and awake
}

func TestFiguresOfTicksLongPastAreNotShown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGarrison(3)
		g.open(t)
		g.tick()
		time.Sleep(longEnoughToLeave)
		equal(t, "the root, with no tick since", g.open(t).Counts[0], [3]int{0, 3, 0})
		time.Sleep(longEnoughToLeave)
		g.tick()
		p := g.open(t)
		equal(t, "current", p.Current, false)
		equal(t, "the root", p.Counts[0], [3]int{})
		time.Sleep(longEnoughToLeave)
	})
}
