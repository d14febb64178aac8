package browsertest

import (
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
)

func TestLookingUpWhatThePageShows(t *testing.T) {
	g, guards, world, ids := start(t), new(castle.GuardBatch), make(castle.World, 4), []uint64{1007, 3, 42, 1}
	g.addTick("guards", guards, func(now time.Duration) error {
		if err := guards.Sync(ids); err != nil {
			t.Error(err)
		}
		return guards.Tick(&world, len(world), now)
	})
	pets, dogs := new(castle.PetBatch), []*castle.Dog{{Name: "Rex"}, {Name: "Old Ace"}}
	g.addTick("pets", pets, func(now time.Duration) error { return pets.Tick(dogs, now) })

	p := open(t, g.url)
	for _, c := range [][3]string{{"1007", "id 1007", "position 0"}, {"3", "id 3", "position 1"}, {"position 3", "id 1", "position 3"}, {"id 42", "id 42", "position 2"}} {
		p.follow(c[0])
		p.shows("#agent-name, #agent-where", c[1], c[2])
	}
	g.change(func() { ids[0], ids[2] = ids[2], ids[0] })
	p.shows("#agent-name, #agent-where", "id 42", "position 0")

	p.click(".tab:nth-child(2)")
	p.follow(" old ace")
	p.shows("#agent-name, #agent-where", "Old Ace", "position 1")
	p.follow(0)
	p.shows("#agent-name, #agent-where", "Rex", "position 0")
}

func TestAMoveIsTold(t *testing.T) {
	g := start(t)
	guards := g.addCrowd("guards", 4519)
	p := open(t, g.url)
	p.follow(4518)
	p.shows("#agent-name", "Agent 4518")
	g.later(func() { guards.remove(2458) })
	p.shows("#agent-name, #agent-where, #agent-news, "+lastCauses, "Agent 4518", "position 2458",
		"At 1.00s it moved from position 4518 to 2458, since another agent was removed.", "moved from position 4518 to 2458")

	for _, shown := range []int{4518, 2458} {
		resume := g.pause()
		p.follow(shown)
		p.shows("#agent-hint", "Waiting for the next tick.")
		resume()
		p.shows("#agent-hint, #agent-name, #history-place", "Agent 4518", "2 changes")
	}
}

func TestAWrongChoiceKeepsTheAgent(t *testing.T) {
	g := start(t)
	guards := g.addCrowd("guards", 3)
	p := open(t, g.url)
	p.follow(0)
	p.click(row(9))
	p.shows(".chip, #history-place", "0", "1", "2", "1 change")
	g.later(func() { guards.world[0].Hurt = true }, func() { guards.remove(2) })

	p.follow(45188)
	p.shows("#agent-hint, #agent-name, #history-place", "No agent is at position 45188. This is still Agent 0.", "Agent 0", "2 changes")
	p.click(".chip.gone")
	p.shows("#agent-hint, #agent-name, #history-place", "That agent has just gone. This is still Agent 0.", "Agent 0", "2 changes")
	g.later(func() { guards.world[0].Hurt = false })
	p.shows("#history-place", "3 changes")
}

func TestTheHistoryGoesOnBehindOtherTabs(t *testing.T) {
	g := start(t)
	guards := g.addCrowd("guards", 1)
	g.add("swords", new(castle.SwordBatch), make(castle.World, 1))
	p := open(t, g.url)
	p.follow(0)
	p.shows("#history-place", "1 change")
	p.click(".tab:nth-child(2)")
	p.shows(row(1)+" .label", "Sequence")

	// The page is on another of its own tabs, and the browser has stopped it too.
	setState := func(state page.SetWebLifecycleStateState) {
		if _, err := chromedp.Call(p.ctx, page.SetWebLifecycleState, page.SetWebLifecycleStateParams{State: state}); err != nil {
			t.Fatal(err)
		}
	}
	setState("frozen")
	time.Sleep(8 * time.Second)
	g.later(func() { guards.world[0].Hurt = true }, func() { guards.world[0].Hurt = false })
	setState("active")
	p.each(".tab:nth-child(1)", "e.click()")
	p.shows("#agent-state, #changes .label", "running", "task(patrol)", "task(flee)", "task(patrol)")
}

func TestAPageThatIsLeftLetsGoOfItsAgent(t *testing.T) {
	g := start(t)
	guards := g.addCrowd("guards", 2)
	p := open(t, g.url+"#agent=1")
	p.tells(4, "alarmed: no | skipped")
	p.do(chromedp.Navigate("about:blank"))
	for explained, deadline := true, time.Now().Add(*patience); explained; time.Sleep(100 * time.Millisecond) {
		if g.change(func() { explained = guards.Why(1).Status != 0 }); time.Now().After(deadline) {
			t.Fatal("the agent is still explained")
		}
	}
}
