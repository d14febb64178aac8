package browsertest

import (
	"errors"
	"slices"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
)

func TestPickingAnAgent(t *testing.T) {
	g, guards, world := start(t), new(castle.GuardBatch), make(castle.World, 5)
	g.add("guards", guards, world)
	p := open(t, g.url)
	p.shows("#link", "live")
	p.follow(3)
	p.shows("#agent-name, #agent-state, #path li", "Agent 3", "running", "Forever", "Select", "task(patrol)")

	g.later(func() { world[3] = castle.Soldier{Hurt: true, Flee: bt.Failure, Alarmed: true, Aim: bt.Success} })
	g.later(func() {})
	p.shows("#path li", "Forever holding", "Select holding", "when(alarmed) => attack holding", "Commit holding", "task(shoot)")
	p.shows("#aside li", "when(hurt, cooldown(5s)) => task(flee) cooling 4.0s")
	p.shows(".runs .label, .runs .holding", "Forever", "holding", "Select", "holding", "when(alarmed) => attack", "holding", "Commit", "holding", "task(shoot)")
	p.has(".runs .node", "getComputedStyle(e, '::before').content", `"▸"`, `"▸"`, `"▸"`, `"▸"`, `"▸"`)

	g.later(func() { world[3].Shoot = bt.Failure })
	p.shows("#aside .tag", "cooling 3.0s", "out")
	g.later(func() { guards.Pause(3) })
	p.shows("#agent-state", "paused")

	p.click("#unfollow")
	p.shows("#agent-details, #history, .runs")
	p.follow(99)
	p.shows("#agent-hint, #agent-details", "No agent is at position 99.")
}

func TestFindingAgentsAtANode(t *testing.T) {
	g, world := start(t), make(castle.World, 30_000)
	world[17].Hurt, world[29_999].Hurt = true, true
	g.add("guards", new(castle.GuardBatch), world)
	p := open(t, g.url)
	p.click(row(3))
	p.shows("#node-source, #node-text", "castle.bt:4", "when(hurt, cooldown(5s)) => task(flee),")
	p.shows(".chip", "17", "29999")
	p.click(".chip:last-child")
	p.shows("#agent-name, #path .tip", "Agent 29999", "when(hurt, cooldown(5s)) => task(flee)")

	p.press(row(6)+" button", kb.Enter)
	p.shows("#found", "No agent has run it since you chose it. Any that does will appear here.")
	g.change(func() { world[25_000] = castle.Soldier{Alarmed: true, Aim: bt.Success} })
	p.shows(".chip", "25000")
}

func TestScrubbingTheHistory(t *testing.T) {
	g, world := start(t), make(castle.World, 1)
	g.add("guards", new(castle.GuardBatch), world)
	p := open(t, g.url)
	p.follow(0)
	p.shows("#changes li", "0.00s task(patrol) first seen")

	// Each lasts for one tick, much less than the time between two requests.
	g.later(
		func() { world[0].Alarmed = true },
		func() { world[0].Jam = errors.New("jammed") },
		func() { world[0].Hurt = true },
	)
	p.shows("#changes :is(.time, .doing)", "3.00s", "task(flee)", "2.00s", "task(patrol)", "1.00s", "task(aim)", "0.00s", "task(patrol)")

	p.press("#scrub", kb.ArrowLeft)
	p.shows("#history-place, #agent-when", "as it was at 2.00s", "change 3 of 4")
	p.shows("#leafErrors li", "error task(aim) jammed castle.bt:5")
	p.shows(row(5)+" .notes .tag", "error")
	p.press("#scrub", kb.ArrowLeft)
	p.shows(".runs .label", "Forever", "Select", "when(alarmed) => attack", "task(aim)")

	// The moment that is shown stays while the agent goes on.
	g.later(func() { world[0] = castle.Soldier{} })
	p.shows("#summary", "1 agent · 4.00s")
	p.shows("#path .tip, #history-place", "task(aim)", "change 2 of 4, and 1 since")
	p.click("#changes li:last-child")
	p.shows("#agent-when", "as it was at 0.00s")
	p.click("#live")
	p.shows("#path .tip, #history-place", "task(patrol)", "5 changes")
}

func TestALongHistory(t *testing.T) {
	g, world := start(t), make(castle.World, 1)
	g.add("guards", new(castle.GuardBatch), world)
	p := open(t, g.url)
	p.follow(0)
	p.shows("#history-place", "1 change")
	for range 700 {
		g.later(func() { world[0].Alarmed = !world[0].Alarmed })
	}
	p.shows("#changes li:is(:first-child, :last-child) :is(.time, .doing), #history-place", "500 changes", "700.00s", "task(patrol)", "201.00s", "task(aim)")
	p.press("#scrub", kb.Home)
	p.shows("#agent-when, #path .tip", "as it was at 201.00s", "task(aim)")
}

func TestThoseWhoHaveJustRunAnActAreOffered(t *testing.T) {
	g, world := start(t), make(castle.World, 1000)
	g.add("mages", new(castle.MageBatch), world)
	p := open(t, g.url)
	p.click(row(6))
	p.shows(".chosen .label, #found", "act(shout)", "No agent has run it since you chose it. Any that does will appear here.")
	g.later(func() {
		for i := range 29 {
			world[30*i] = castle.Soldier{Alarmed: true, Mana: 20, Aim: bt.Success}
		}
	})
	p.has(".chip", "e.textContent % 30", slices.Repeat([]string{"0"}, 12)...)
	p.click(".chip")
	p.shows("#aside li", "when(alarmed, mana >= 20, cooldown(3s)) => cast cooling 3.0s")
}

func TestSleepersAreShown(t *testing.T) {
	g, sentries := start(t), new(castle.SentryBatch)
	g.add("sentries", sentries, make(castle.World, 2000))
	p := open(t, g.url)
	p.follow(7)
	p.shows("#summary, #agent-state", "2,000 agents · 2,000 asleep · 0.00s", "running asleep")
	g.change(func() { sentries.Signal(7, castle.Alarm) })
	p.shows("#summary, #agent-state", "2,000 agents · 1,999 asleep · 0.00s", "running")
}
