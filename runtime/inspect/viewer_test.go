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
	equal(t, "the answer before a tick", p.follow("1").Answer, answer{})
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
	equal(t, "the answer", p.Answer, answer{Number: 1})
	equal(t, "what the page lacks", p.history("timeline", p.Timeline.Pin, "since", "3"), []string{"paused task(patrol)", "canceled"})
}

func TestHistoryKeepsTheLastChanges(t *testing.T) {
	g := newGarrison(1)
	p := g.open(t).follow("0")
	for k := range 3 * maxChanges {
		g.world[0].Alarmed = k%2 == 0
		g.tick()
	}
	changes := p.poll().Timeline.Changes
	equal(t, "the first and the last", []int{changes[0].Number, changes[len(changes)-1].Number}, []int{2*maxChanges + 1, 3 * maxChanges})
}

func TestALargeHistoryIsSentInParts(t *testing.T) {
	whole := timeline{Pin: "P", Current: moment{Number: 30}}
	for number := 11; number <= 30; number++ {
		whole.Changes = append(whole.Changes, moment{Number: number, Marks: make([]mark, marksAtOnce/8)})
	}
	var parts [][2]int
	for part := whole.since("", 25); len(part.Changes) > 0; part = whole.since("P", parts[len(parts)-1][1]) {
		parts = append(parts, [2]int{part.Changes[0].Number, part.Changes[len(part.Changes)-1].Number})
	}
	equal(t, "the first and the last of each part", parts, [][2]int{{11, 18}, {19, 26}, {27, 30}})
}

func TestAPageThatChangesTreesGetsAWholeHistory(t *testing.T) {
	g := newGarrison(1)
	var swords castle.SwordBatch
	g.Watch("swords", &swords)
	first, second := g.open(t).follow("0"), open(t, &g.Inspector, "swords").follow("0")
	g.tick()
	if err := swords.Tick(&g.world, 1, 0); err != nil {
		t.Fatal(err)
	}
	equal(t, "history", second.history("timeline", first.poll().Timeline.Pin, "since", "1"), []string{"running task(aim)"})
}

func TestAnAgentHasOnlyItsOwnErrors(t *testing.T) {
	g := newGarrison(2)
	g.world[1] = castle.Soldier{Alarmed: true, Jam: errors.New("jammed")}
	sound, jammed := g.open(t).follow("0"), g.open(t).follow("1")
	g.tick()
	equal(t, "agent 0", sound.poll().Timeline.Current.Errors, nil)
	equal(t, "agent 1", jammed.poll().Timeline.Current.Errors, []leafError{{"task(aim)", "castle.bt:5", "jammed"}})
}

func TestAnAgentIsFollowedThroughRemovals(t *testing.T) {
	g := newGarrison(5)
	g.world[4].Hurt = true
	p := g.open(t)
	p.find("task(flee)")
	g.tick()
	g.remove(2)
	p.choose("", p.poll().Found.Agents[0].Pin)
	g.tick()
	equal(t, "moved after it was found", p.poll().Timeline.Position, 2)
	g.remove(3)
	g.remove(0)
	g.tick()
	equal(t, "moved while followed", p.poll().Timeline.Position, 0)
	equal(t, "the move", p.Timeline.Move, &move{2, 0, 3})
	equal(t, "its name", p.Timeline.Name, "2")
	g.remove(0)
	g.tick()
	g.tick()
	equal(t, "history", p.history(), []string{"running task(flee)", "running task(flee)", "gone"})
}

func TestAnAgentIsFollowedByValue(t *testing.T) {
	var in Inspector
	var pets castle.PetBatch
	in.Watch("pets", &pets)
	rex, ace := &castle.Dog{Name: "Rex", Tired: true}, &castle.Dog{Name: "Ace"}
	p := open(t, &in, "pets").follow("0")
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
	p := g.open(t).follow("0")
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

func TestARefusedChoiceKeepsTheAgent(t *testing.T) {
	g := newGarrison(3)
	p := g.open(t).follow("0")
	p.find("task(patrol)")
	g.tick()
	last := p.poll().Found.Agents[2].Pin
	g.remove(2)
	for _, c := range []struct{ text, pin, note string }{{"", last, "That agent has just gone."}, {"7", "", "No agent is at position 7."}} {
		p.choose(c.text, c.pin)
		g.tick()
		equal(t, "history", p.history(), []string{"running task(patrol)"})
		equal(t, "the answer", p.Answer, answer{number(p.query, "choice"), true, c.note})
	}
}

func TestAnAddressLeadsToTheSameAgent(t *testing.T) {
	g := newGarrison(5)
	first := g.open(t).follow("4")
	g.tick()
	g.remove(1)
	g.tick()
	pin := first.poll().Timeline.Pin
	copied, edited, old := g.open(t).choose("4", pin), g.open(t).choose("2", pin), g.open(t).choose("3", "FORGOTTEN")
	g.tick()
	equal(t, "the copy", copied.poll().Timeline, first.poll().Timeline)
	equal(t, "with the agent edited", edited.poll().Timeline.Position, 2)
	equal(t, "from an earlier run", old.poll().Answer.Note, "The program has lost track of the agent in the address. This is the one that is now at position 3.")
}

func TestOnlyAFewAgentsAreFollowedAfterThePageHasTurnedAway(t *testing.T) {
	g := newGarrison(20)
	p := g.open(t)
	for i := range 20 {
		p.follow(strconv.Itoa(i))
		g.tick()
	}
	var followed []int
	for _, a := range g.feeds[0].trails {
		followed = append(followed, a.position)
	}
	equal(t, "followed", followed, []int{15, 16, 17, 18, 19})
	equal(t, "the last explained tick of one that is no longer followed", g.guards.Why(14), bt.Why{})
}
