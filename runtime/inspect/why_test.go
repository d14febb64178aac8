package inspect

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
)

// results returns what each node returned in the tick of a moment.
func results(m moment) (told []string) {
	for _, mark := range m.Marks {
		if mark.Results != nil {
			told = append(told, fmt.Sprint(mark.Name, " ", strings.Join(mark.Results, " ")))
		}
	}
	return told
}

func TestAnActIsAChangeUnlessItRunsInEveryTick(t *testing.T) {
	loaded, err := dyn.Registry[*castle.World, int]{
		"hurt":  func(w *castle.World, i int) bool { return (*w)[i].Hurt },
		"shout": func(*castle.World, int) {},
	}.Load("crier.bt", []byte(`tree Crier(*World, int) restarts { Select => { when(hurt) => act(shout) as "cry", act(shout) as "hum" } }`))
	equal(t, "Load's error", err, nil)
	var in Inspector
	criers := dyn.NewBatch(loaded)
	in.Watch("criers", criers)
	p := open(t, &in, "criers").follow("0")
	for _, hurt := range []bool{false, false, false, true, true, true, false} {
		equal(t, "the tick's error", criers.Tick(&castle.World{{Hurt: hurt}}, 1, 0), nil)
	}
	var history [][]string
	for _, change := range p.poll().Timeline.Changes {
		history = append(history, results(change))
	}
	hum, cry := []string{"Select succeeded", "hum succeeded"}, []string{"Select succeeded", "cry succeeded"}
	equal(t, "history", history, [][]string{nil, hum, cry, hum})
}

func TestATreeThatHasLeftItsSocketIsStillTold(t *testing.T) {
	g := newGarrison(1)
	g.guards.Plug(0, "Weapon", castle.SwordBehavior())
	p := g.open(t).follow("0")
	g.tick()
	g.guards.Unplug(0, "Weapon")
	g.tick()
	var stopped []string
	for _, mark := range p.poll().Timeline.Current.Marks {
		if mark.Stopped {
			stopped = append(stopped, mark.Name)
		}
	}
	equal(t, "stopped", stopped, []string{"Socket(Weapon)", "Sequence", "task(aim)"})
}

func TestAnAgentThatIsLeftOutKeepsItsLastTick(t *testing.T) {
	g := newGarrison(2)
	p := g.open(t).follow("0")
	g.tick()
	g.tick()
	equal(t, "the tick's error", g.guards.TickSome(&g.world, 2, []int{1}, 3*time.Second), nil)
	now := p.poll().Timeline.Current
	equal(t, "times", []float64{*now.Explained, now.Now}, []float64{2, 3})
	equal(t, "changes", now.Number, 1)
}

func TestAPageAndTheProgramExplainApart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGarrison(2)
		var hero castle.GuardTree
		probe := g.Probe("hero")
		tick := func() {
			g.tick()
			_, err := hero.Tick(&g.world, 0, g.now)
			probe.Record(&hero, g.now, err)
		}
		g.guards.Explain(0, true)
		g.guards.Explain(1, true)
		pages := []*tab{g.open(t).follow("0"), g.open(t).follow("1"), open(t, &g.Inspector, "hero")}
		tick()
		g.guards.Explain(1, false)
		tick()
		for _, p := range pages {
			equal(t, "the tick that a page is told of", p.poll().Timeline.Current.Explained, new(2.0))
			p.leave()
		}
		time.Sleep(longEnoughToLeave)
		tick()
		equal(t, "the tick that the program asked for", g.guards.Why(0).Now, 3*time.Second)
		equal(t, "those that it did not", []bt.Why{g.guards.Why(1), hero.Why()}, make([]bt.Why, 2))
	})
}
