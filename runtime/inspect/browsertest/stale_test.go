package browsertest

import (
	"testing"

	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
)

func TestAProgramThatStopsAndComesBack(t *testing.T) {
	first := start(t)
	first.addCrowd("guards", 3)
	p := open(t, first.url)
	p.follow(1)
	p.click(row(9))
	p.shows(".chip, #path .tip", "0", "1", "2", "task(patrol)")

	resume := first.pause()
	p.shows("#link", "not ticking")
	p.click(row(2))
	p.shows("#found", "Waiting for the next tick.")
	resume()
	p.shows("#link, .chip", "live", "0", "1", "2")

	first.stop()
	p.shows("#link, #agent-state, #agent-when", "offline", "last seen running", "as it was at 0.00s")
	p.shows(row(1)+" .count, #path .tip", "·", "3", "·", "task(patrol)")
	p.click(row(3))
	p.shows("#node-source, #found", "castle.bt:4", "Its agents cannot be found until the program is back.")

	// It comes back with another tree under the same name.
	second := startAt(t, first.server.Listener.Addr().String())
	second.add("guards", new(castle.SwordBatch), make(castle.World, 8))
	p.shows("#link, #notice, "+row(1), "live", "Sequence · 8 · castle.bt:13")
	p.shows(".runs, #agent-state, #agent-news, #changes .label",
		"last seen running", "The program no longer follows it: it may have restarted. This is what it last sent.", "task(patrol)")
	p.click("#refollow")
	p.shows("#agent-name, #agent-state, #agent-news, #changes .label", "Agent 1", "running", "task(aim)")
}

func TestAPastChangeDoesNotHideADeath(t *testing.T) {
	g := start(t)
	guards := g.addCrowd("guards", 2)
	p := open(t, g.url)
	p.follow(1)
	p.click("#changes li")
	p.shows("#agent-state, #agent-when", "running", "as it was at 0.00s")
	g.later(func() { guards.remove(1) })
	p.shows("#agent-state, #agent-when, #agent-news, #path .tip, #history-place",
		"gone", "as it was at 0.00s running", "It was gone by 1.00s. Its history is kept.", "task(patrol)", "change 1 of 1, and 1 since")
	p.shows("#live", "Latest")
}
