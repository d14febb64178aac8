package browsertest

import (
	"errors"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
)

// tells waits for what a row says of the followed agent: its notes, and then its result.
func (p *tab) tells(n int, want string) {
	p.Helper()
	p.has(row(n), `[...e.querySelectorAll(".notes, .result")].map((e) => `+shownText+`).join(" | ").trim()`, want)
}

const lastCauses = "#changes li:first-child .cause"

// followMage returns a page that follows one mage among many, and has been told of a tick.
func followMage(t *testing.T) (*program, *tab, *castle.Soldier) {
	t.Helper()
	g, world := start(t), make(castle.World, 200)
	g.add("mages", new(castle.MageBatch), world)
	p := open(t, g.url+"#agent=70")
	p.tells(3, "hurt: no | skipped")
	return g, p, &world[70]
}

func TestAChangeShowsItsCause(t *testing.T) {
	g, p, me := followMage(t)
	g.later(func() { me.Hurt = true })
	p.shows(lastCauses, "task(flee) started hurt: yes", "task(patrol) stopped by task(flee)")

	// Both of these turn flee into patrol.
	g.later(func() { me.Hurt = false })
	p.shows(lastCauses, "task(flee) stopped hurt: no")
	g.later(func() { me.Hurt = true }, func() { me.Flee = bt.Success }, func() { *me = castle.Soldier{} })
	p.shows("#changes .time", "5.00s", "4.00s", "3.00s", "2.00s", "1.00s", "0.00s")

	p.click("#changes li:nth-child(4)")
	p.shows("#result-heading", "At 2.00s")
	p.tells(3, "hurt: no by its when | stopped")
	p.tells(7, "| running")
	p.click("#changes li:nth-child(3)")
	p.tells(7, "stopped by task(flee) | stopped")
	p.click("#changes li:nth-child(2)")
	p.shows("#changes .shown .cause", "task(flee) succeeded")
	p.has(row(3)+" .result", shownText, "succeeded")
}

func TestEachPartOfAWhenShowsItsAnswerAndValues(t *testing.T) {
	g, p, me := followMage(t)
	g.later(func() { me.Alarmed, me.Mana = true, 7 })
	p.tells(4, "cooldown(3s): yes alarmed: yes mana >= 20: no, 7 | skipped")
	g.later(func() { me.Mana = 12 })
	p.tells(4, "cooldown(3s): yes alarmed: yes mana >= 20: no, 12 | skipped")
	p.shows("#history-place", "1 change")
}

func TestAnActAndACooldownStandBesideTheirNodes(t *testing.T) {
	g, p, me := followMage(t)
	g.later(func() { *me = castle.Soldier{Alarmed: true, Mana: 20} }, func() { me.Aim = bt.Success })
	p.shows("#changes li:first-child .doing, "+lastCauses, "task(patrol)", "cast cooling", "task(aim) succeeded", "act(shout) succeeded")
	p.click("#changes li:first-child")
	p.tells(6, "| succeeded")
	for _, width := range []int64{1280, 600} {
		p.do(chromedp.EmulateViewport(width, 720))
		p.wantTidy()
	}
}

func TestABranchThatIsOutSaysSinceWhenAndWhy(t *testing.T) {
	g, world := start(t), make(castle.World, 1)
	g.add("guards", new(castle.GuardBatch), world)
	p := open(t, g.url+"#agent=0")
	p.tells(4, "alarmed: no | skipped")
	g.later(func() { world[0] = castle.Soldier{Alarmed: true, Jam: errors.New("<i>jammed</i>")} })
	p.shows("#changes li:nth-last-child(2) .cause:has(.out)", "attack started alarmed: yes out")
	g.later(func() {})
	p.tells(4, "alarmed: yes out since 1.00s, when task(aim) failed: <i>jammed</i> | skipped")
}

func TestARememberedAnswerIsMarked(t *testing.T) {
	g, sentries, world := start(t), new(castle.SentryBatch), make(castle.World, 100)
	g.add("sentries", sentries, world)
	p := open(t, g.url+"#agent=7")
	p.shows("#agent-state", "running asleep")
	g.later(func() { world[7].Hurt = true }) // and no signal is sent
	p.tells(2, "when(hurt, on: Hit): no remembered | skipped")
	p.shows("#summary", "100 agents · 100 asleep · 1.00s")
	g.later(func() { sentries.Signal(7, castle.Hit) })
	p.shows(lastCauses, "task(flee) started hurt: yes", "Idle stopped by task(flee)")
}

func TestASingleTreeSaysWhereItFailed(t *testing.T) {
	g, world := start(t), make(castle.World, 1)
	var hero castle.SwordTree
	probe := g.Probe("hero")
	g.change(func() {
		g.ticks = append(g.ticks, func(now time.Duration) {
			_, err := hero.Tick(&world, 0, now)
			probe.Record(&hero, now, err)
		})
	})
	p := open(t, g.url)
	p.shows("#path .tip", "task(aim)")
	g.later(func() { world[0].Aim = bt.Failure }, func() {})
	p.shows("#agent-state, "+lastCauses, "failed", "task(aim) failed")
	p.tells(1, "failed at task(aim) | failed")
}
