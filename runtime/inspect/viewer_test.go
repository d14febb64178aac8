package inspect

import (
	"errors"
	"strconv"
	"testing"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
)

func (p *tab) history(more ...string) (steps []string) {
	for _, change := range p.poll(more...).Timeline.Changes {
		steps = append(steps, doing(change))
	}
	return steps
}

func TestHistoryHasEveryChangeAndNothingElse(t *testing.T) {
	g := newGarrison(2)
	p := g.open(t)
	equal(t, "waiting for a tick", p.poll("position", "1").Waiting, true)
	for _, change := range []func(){
		func() {},
		func() { g.world[1].Hurt = true },
		func() { g.world[0].Alarmed = true },
		func() { g.world[1].Flee = bt.Success },
		func() { g.guards.Pause(1) },
		func() { g.guards.Cancel(&g.world, 1) },
	} {
		change()
		g.tick()
		g.now -= 900e6 // so that the cooldown shrinks and does not run out
		g.tick()
	}
	equal(t, "history", p.history(), []string{
		"running task(patrol)", "running task(flee)", "running task(patrol)", "paused task(patrol)", "canceled",
	})
	equal(t, "still waiting", p.Waiting, false)
	equal(t, "what the page lacks", p.history("timeline", strconv.Itoa(p.Timeline.Pin), "since", "3"), []string{"paused task(patrol)", "canceled"})
}

func TestHistoryKeepsTheLastChanges(t *testing.T) {
	g := newGarrison(1)
	p := g.open(t).poll("position", "0")
	for k := range 3 * maxChanges {
		g.world[0].Alarmed = k%2 == 0
		g.tick()
	}
	changes := p.poll().Timeline.Changes
	equal(t, "the first and the last", []int{changes[0].Number, changes[len(changes)-1].Number}, []int{2*maxChanges + 1, 3 * maxChanges})
}

func TestAPageThatChangesTreesGetsAWholeHistory(t *testing.T) {
	g := newGarrison(1)
	var swords castle.SwordBatch
	g.Watch("swords", &swords)
	first, second := g.open(t).poll("position", "0"), open(t, &g.Inspector, "swords").poll("position", "0")
	g.tick()
	if err := swords.Tick(&g.world, 1, 0); err != nil {
		t.Fatal(err)
	}
	equal(t, "history", second.history("timeline", strconv.Itoa(first.poll().Timeline.Pin), "since", "1"), []string{"running task(aim)"})
}

func TestAnAgentHasOnlyItsOwnErrors(t *testing.T) {
	g := newGarrison(2)
	g.world[1] = castle.Soldier{Alarmed: true, Jam: errors.New("jammed")}
	sound, jammed := g.open(t).poll("position", "0"), g.open(t).poll("position", "1")
	g.tick()
	equal(t, "agent 0", sound.poll().Timeline.Current.Errors, nil)
	equal(t, "agent 1", jammed.poll().Timeline.Current.Errors, []leafError{{"task(aim)", "castle.bt:5", "jammed"}})
}

func TestFindingAgentsAtANode(t *testing.T) {
	g := newGarrison(6)
	g.world[1].Alarmed, g.world[4].Alarmed = true, true
	g.guards.Plug(2, "Weapon", castle.SwordBehavior())
	g.guards.Plug(3, "Weapon", castle.BowBehavior())
	p := g.open(t)
	g.tick()
	p.poll()
	for name, want := range map[string][]string{"attack": {"1", "4"}, "Socket(Weapon)": {"2", "3"}, "Sequence": {"2"}, "Commit": nil} {
		p.find(name)
		g.tick()
		equal(t, name, p.found(), want)
		equal(t, "done", p.Search.Done, true)
	}
}

func TestASearchIsSpreadOverTicksAndStopsWhenFull(t *testing.T) {
	g := newGarrison(2*searchStride + 1)
	g.world[2*searchStride].Hurt = true
	p := g.open(t)
	p.find("task(flee)")
	for _, want := range [][]string{nil, nil, {"20000"}} {
		g.tick()
		equal(t, "found", p.found(), want)
	}
	p.find("task(patrol)")
	g.tick()
	equal(t, "found", len(p.found()), maxFound)
	equal(t, "done", p.Search.Done, true)
}

func TestAnAgentIsFollowedThroughRemovals(t *testing.T) {
	g := newGarrison(5)
	g.world[4].Hurt = true
	p := g.open(t)
	p.find("task(flee)")
	g.tick()
	g.remove(2)
	p.poll("pin", strconv.Itoa(p.poll().Search.Agents[0].Pin))
	g.tick()
	equal(t, "moved after it was found", p.poll().Timeline.Position, 2)
	g.remove(3)
	g.remove(0)
	g.tick()
	equal(t, "moved while followed", p.poll().Timeline.Position, 0)
	g.remove(0)
	g.tick()
	g.tick()
	equal(t, "history", p.history(), []string{"running task(flee)", "gone"})
}

func TestAnAgentIsFollowedByValue(t *testing.T) {
	var in Inspector
	var pets castle.PetBatch
	in.Watch("pets", &pets)
	rex, ace := &castle.Dog{Name: "Rex", Tired: true}, &castle.Dog{Name: "Ace"}
	p := open(t, &in, "").poll("position", "0")
	for k, dogs := range [][]*castle.Dog{{rex, ace}, {ace, rex}, {ace}} {
		if err := pets.Tick(dogs, 0); err != nil {
			t.Fatal(err)
		}
		equal(t, "position", p.poll().Timeline.Position, []int{0, 1, gone}[k])
		equal(t, "name", p.Timeline.Name, "Rex")
	}
	equal(t, "history", p.history(), []string{"running sleep", "gone"})
}

func TestAnAgentIsFollowedByID(t *testing.T) {
	g := newGarrison(2)
	p := g.open(t).poll("position", "0")
	g.tick()
	for k, ids := range [][]uint64{{70, 80}, {80, 70}, {80, 90}} {
		if err := g.guards.Sync(ids); err != nil {
			t.Fatal(err)
		}
		g.tick()
		equal(t, "position", p.poll().Timeline.Position, []int{0, 1, gone}[k])
		equal(t, "name", p.Timeline.Name, "id 70")
	}
}
