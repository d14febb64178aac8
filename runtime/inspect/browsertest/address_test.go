package browsertest

import (
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
)

// wantPlace waits for a tree, a node, an agent and a filter. An empty string stands for none.
func (p *tab) wantPlace(tree, node, agent, filter string) {
	p.Helper()
	p.shows(".tab[aria-current=true]", tree)
	for selector, want := range map[string]string{"#node-source": node, "#agent-name": agent} {
		if want == "" {
			p.shows(selector)
		} else {
			p.shows(selector, want)
		}
	}
	p.has("#filter", "e.value", filter)
}

func TestTheAddressKeepsThePlace(t *testing.T) {
	g := start(t)
	g.add("swords", new(castle.SwordBatch), make(castle.World, 2))
	guards := g.addCrowd("guards", 6)
	p := open(t, g.url)
	p.click(".tab:nth-child(2)")
	p.shows(row(1)+" .label", "Forever")
	p.click(row(3))
	p.follow(5)
	p.shows("#agent-name", "Agent 5")
	p.press("#filter", "flee")
	g.later(func() { guards.world[5].Hurt = true }, func() { guards.remove(1) })

	// Both have the agent, though it has moved, and its history.
	p.do(chromedp.Reload())
	for _, p := range []*tab{p, open(t, p.script("location.href"))} {
		p.wantPlace("guards", "castle.bt:4", "Agent 5", "flee")
		p.shows("#agent-where, #history-place", "position 1", "3 changes")
		p.shows("#rows .label", "Forever", "Select", "when(hurt, cooldown(5s)) => task(flee)")
		p.shows(".chip", "1")
	}
}

func TestBackAndForward(t *testing.T) {
	g := start(t)
	guards := g.addCrowd("guards", 6)
	g.add("swords", new(castle.SwordBatch), make(castle.World, 2))
	p := open(t, g.url)
	p.click(row(3))
	p.follow(5)
	p.shows("#agent-name", "Agent 5")
	p.follow(2)
	p.shows("#agent-name", "Agent 2")
	p.press("#filter", "aim")
	p.click(".tab:nth-child(2)")
	g.later(func() { guards.world[5].Hurt = true })

	places := [][4]string{
		{"swords", "", "", ""},
		{"guards", "castle.bt:4", "Agent 2", "aim"},
		{"guards", "castle.bt:4", "Agent 2", ""},
		{"guards", "castle.bt:4", "Agent 5", ""},
		{"guards", "castle.bt:4", "", ""},
		{"guards", "", "", ""},
	}
	for k, at := range places {
		if k > 0 {
			p.script("history.back()")
		}
		p.wantPlace(at[0], at[1], at[2], at[3])
	}
	p.script("history.go(2)")
	p.shows("#agent-name, #changes .label", "Agent 5", "task(flee)", "task(patrol)")
}

func TestAnEditedAddressIsFollowed(t *testing.T) {
	g := start(t)
	g.addCrowd("guards", 6)
	g.add("swords & bows", new(castle.SwordBatch), make(castle.World, 2))
	p := open(t, g.url+"#agent=3")
	p.wantPlace("guards", "", "Agent 3", "")
	p.has("html", `location.hash.includes("pin=")`, "true")
	p.script(`location.hash = location.hash.replace("agent=3", "agent=4") + "&filter=a%26b"`)
	p.wantPlace("guards", "", "Agent 4", "a&b")
	p.script(`location.hash = "tree=swords+%26+bows&node=2&agent=1"`)
	p.wantPlace("swords & bows", "castle.bt:13", "Agent 1", "")
	p.script(`location.hash = "tree=guards&node=99&agent=99"`)
	p.shows("#node-hint, #agent-hint", "The node in the address is not in this tree now.", "No agent is at position 99. This is still Agent 4.")

	p.script(`location.hash = "tree=late&agent=1"`)
	p.shows("#notice", "The program has no tree called “late”. The page will turn to it if it comes.")
	g.addCrowd("late", 2)
	p.wantPlace("late", "", "Agent 1", "")
}
