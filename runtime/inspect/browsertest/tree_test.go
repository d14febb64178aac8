package browsertest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
)

func TestCountsBarsAndSources(t *testing.T) {
	g, guards, world := start(t), new(castle.GuardBatch), make(castle.World, 2000)
	for i := range 500 {
		world[i].Alarmed = true
	}
	g.add("guards", guards, world)
	p := open(t, g.url)
	p.shows("#rows tr",
		"Forever · 2,000 · castle.bt:2",
		"Select · 2,000 · castle.bt:3",
		"when(hurt, cooldown(5s)) => task(flee) · · · castle.bt:4",
		"when(alarmed) => attack · 500 · castle.bt:5",
		"task(aim) · 500 · castle.bt:5",
		"Commit · · · castle.bt:5",
		"task(shoot) · · · castle.bt:5",
		"when(plugged(Weapon)) => Socket(Weapon) · · · castle.bt:6",
		"task(patrol) · 1,500 · castle.bt:7",
	)
	p.shows("#summary, #link", "2,000 agents · 0.00s", "live")
	p.has(row(9)+" .segment", "e.className + ' ' + Math.round(100 * e.offsetWidth / e.parentNode.offsetWidth / 5) * 5", "segment running 75")

	g.change(func() {
		world[1000].Patrol, world[1001].Patrol, world[1002].Patrol = bt.Success, bt.Failure, bt.Failure
	})
	p.shows(row(9)+" .count", "1", "1,497", "2")
	// Without their colours, the three parts of a bar still differ.
	p.has(row(9)+" .segment", "e.offsetHeight + ' ' + getComputedStyle(e).backgroundImage.includes('gradient')", "4 false", "10 false", "10 true")

	g.change(func() { guards.Plug(1999, "Weapon", castle.SwordBehavior()) })
	p.shows(row(9), "Sword Sequence · 1 · castle.bt:13")
}

func TestLeafErrorsAreListed(t *testing.T) {
	g, world := start(t), make(castle.World, 3)
	g.add("guards", new(castle.GuardBatch), world)
	p := open(t, g.url)
	p.shows("#link", "live")
	g.later(func() {
		world[1] = castle.Soldier{Alarmed: true, Jam: errors.New("<b>jammed</b>")}
		world[2] = world[1]
	})
	p.shows("#fault-list li", "error task(aim) <b>jammed</b> 2 times, last at 1.00s · castle.bt:5")
}

func TestSeveralTrees(t *testing.T) {
	g := start(t)
	p := open(t, g.url)
	p.shows("#notice", "The program has not given the inspector a tree yet.")

	g.add("guards", new(castle.GuardBatch), make(castle.World, 3))
	g.add("swords & <bows>", new(castle.SwordBatch), make(castle.World, 7))
	var hero castle.BowTree
	probe := g.Probe("hero")
	g.change(func() {
		g.ticks = append(g.ticks, func(now time.Duration) {
			_, err := hero.Tick(&castle.World{{}}, 0, now)
			probe.Record(&hero, now, err)
		})
	})
	p.shows(".tab", "guards", "swords & <bows>", "hero")
	p.follow(1)
	p.shows("#path .tip", "task(patrol)")

	p.click(".tab:nth-child(2)")
	p.shows(row(1), "Sequence · 7 · castle.bt:13")
	p.shows("#agent-name, #path li, .runs")
	p.do(chromedp.Reload())
	p.shows(".tab[aria-current=true]", "swords & <bows>")

	p.click(".tab:nth-child(3)")
	p.shows("#path li", "Select", "when(true, cooldown(2s)) => task(aim)")
	p.shows("#pick, .count")

	g.Forget("hero")
	p.shows(".tab[aria-current=true], #notice", "guards", "The program has no tree called “hero”. The page will turn to it if it comes.")
	p.follow(2)
	p.shows("#agent-name, #notice", "Agent 2")
}

func TestTheFilter(t *testing.T) {
	g := start(t)
	g.add("guards", new(castle.GuardBatch), make(castle.World, 1))
	p := open(t, g.url)
	flee := []string{"Forever", "Select", "when(hurt, cooldown(5s)) => task(flee)"}
	for _, c := range []struct {
		text string
		want []string
	}{
		{" FLEE ", flee},
		{"nothing", nil},
		{"hurt,cooldown( 5s", flee},
		{"castle.bt:7", []string{"Forever", "Select", "task(patrol)"}},
		// The node is shown as "attack", so only its source has this word.
		{"sequence", []string{"Forever", "Select", "when(alarmed) => attack", "task(aim)", "Commit", "task(shoot)"}},
	} {
		p.enter("#filter", c.text)
		p.shows("#rows .label", c.want...)
	}
	p.shows("#no-match")
	p.enter("#filter", "swim ")
	p.shows("#no-match", "No node has “swim” in its name, its when or its source line. Show all nodes")
	p.click("#unfilter")
	p.has("#rows tr", "true", slices.Repeat([]string{"true"}, 9)...)
}

func TestTheMarksAreExplained(t *testing.T) {
	g, world := start(t), castle.World{{Hurt: true, Flee: bt.Failure, Alarmed: true, Aim: bt.Success}}
	g.add("guards", new(castle.GuardBatch), world)
	p := open(t, g.url)
	p.follow(0)
	p.press("#explain", "\r")
	explained := func(mark, meaning string) {
		t.Helper()
		p.has("#legend dt:has(."+mark+") + dd", fmt.Sprintf("e.textContent.includes(%q)", meaning), "true")
		p.has("#agent li:last-child ."+mark+", #agent li:first-child ."+mark, fmt.Sprintf("e.title.includes(%q)", meaning), "true")
	}
	explained("cooling", "cooldown")
	explained("holding", "A parent that wants it stopped waits")
	g.change(func() { world[0].Shoot = bt.Failure })
	explained("out", "its Select skips it")
}

func TestNamesStayTextInAnyScript(t *testing.T) {
	const markup = `<script>"&\`
	g := start(t)
	g.add(markup, new(castle.NamesBatch), make(castle.World, 4))
	p := open(t, g.url)
	long := strings.Repeat("とても長い名前", 8)
	names := []string{"All", markup, "<img src=x onerror=alert(1)>", "見張りを続ける", "حراسة البوابة", "охранять ворота", "पहरा देना",
		`two\nlines \x1b[31mred \u202ereversed`, long}
	p.shows("#rows .label", names...)
	p.follow(0)
	p.shows("#path .label", names...)
	p.click(row(2))
	p.shows(".tab, #node-text", markup, `task(patrol) as "<script>\"&\\",`)
	p.has("html", "document.title", markup+" · btgen inspector")
	p.has("#changes .label", fmt.Sprintf("e.textContent.startsWith(%q)", markup), "true")
	p.has("body", "e.querySelectorAll('script, img').length", "1") // the logo

	for _, width := range []int64{1280, 1000, 600, 360} {
		p.do(chromedp.EmulateViewport(width, 720))
		p.wantTidy()
	}
}
