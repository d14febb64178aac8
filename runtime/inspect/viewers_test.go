package inspect

import (
	"errors"
	"net/http"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
)

const longEnoughToLeave = (maxAbsences + 2) * rollCallTime

func TestNothingIsDoneWhileNobodyWatches(t *testing.T) {
	g, tree := newGarrison(100), new(castle.GuardTree)
	probe := g.Probe("hero")
	tick := func() {
		g.tick()
		probe.Record(tree, g.now, nil)
	}
	equal(t, "allocations before any page", testing.AllocsPerRun(10, tick), 0)
	synctest.Test(t, func(t *testing.T) {
		p := g.open(t).follow("0")
		open(t, &g.Inspector, "hero")
		tick()
		p.leave()
		time.Sleep(longEnoughToLeave)
	})
	equal(t, "allocations once the pages have gone", testing.AllocsPerRun(10, tick), 0)
	equal(t, "ticks that were watched", g.open(t).Ticks, 1)
}

func TestAViewerStaysOnlyWhileItAsks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGarrison(1)
		p := g.open(t)
		for range 20 {
			time.Sleep(3 * rollCallTime)
			equal(t, "viewers", len(g.feeds[0].present()), 1)
			p.poll()
		}
		time.Sleep(longEnoughToLeave)
		equal(t, "viewers", len(g.feeds[0].present()), 0)
	})
}

func TestAnAgentIsFollowedWhileItsPageLooksElsewhere(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const long = maxAbsencesFollowing * rollCallTime
		g := newGarrison(1)
		g.Watch("swords", new(castle.SwordBatch))
		p := g.open(t).follow("0")
		g.tick()
		p.choose("", p.poll().Timeline.Pin)
		for range 4 {
			time.Sleep(long * 9 / 10)
			g.world[0].Alarmed = !g.world[0].Alarmed
			g.tick()
			p.poll("tree", "swords")
		}
		equal(t, "changes", len(p.history("tree", "guards")), 5)

		time.Sleep(long + longEnoughToLeave)
		g.tick()
		p.poll()
		g.tick()
		equal(t, "after a page has vanished", p.poll().Timeline, nil)
		p.leave()
		time.Sleep(longEnoughToLeave)
	})
}

func TestTooManyPagesAreTurnedAwayUntilOthersLeave(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGarrison(1)
		for range maxViewers {
			g.open(t).follow("0")
		}
		equal(t, "one more", request(&g.Inspector, http.MethodGet, "/?state&tree=guards").Code, http.StatusTooManyRequests)
		time.Sleep(longEnoughToLeave)
		equal(t, "later", request(&g.Inspector, http.MethodGet, "/?state&tree=guards").Code, http.StatusOK)
		f := g.feeds[0]
		g.Forget("guards")
		time.Sleep(longEnoughToLeave)
		equal(t, "a forgotten tree is watched", f.Watching(), false)
	})
}

// This test and the next fail by deadlock.
func TestATickWaitsForNoRequest(t *testing.T) {
	g := newGarrison(2)
	p := g.open(t).poll("agent", "0", "node", "1")
	g.mu.Lock()
	g.feeds[0].mu.Lock()
	g.tick()
	g.remove(1)
	g.feeds[0].mu.Unlock()
	g.mu.Unlock()
	equal(t, "history", p.history(), []string{"running task(patrol)"})
}

// errorFunc runs code in the middle of the inspector's part of a tick.
type errorFunc func() string

func (f errorFunc) Error() string { return f() }

func TestARequestWaitsForNoTick(t *testing.T) {
	g := newGarrison(1)
	p := g.open(t)
	g.tick()
	g.world[0] = castle.Soldier{Alarmed: true, Jam: errorFunc(func() string { return strconv.Itoa(p.poll().Ticks) })}
	g.tick()
	equal(t, "the ticks that a request saw during the second", p.poll().Faults[0].Message, "1")
}

// This is for the race detector, and checks that no page sees half of a tick.
func TestPagesAndTicksAtOnce(t *testing.T) {
	const agents = 300
	g := newGarrison(agents)
	g.guards.SetWorkers(3)
	var pages sync.WaitGroup
	for range 3 {
		pages.Go(func() {
			p := g.open(t)
			for k := 0; k < 60 || p.Ticks < 60; k++ {
				if k%20 == 0 {
					p.poll("agent", strconv.Itoa(k%agents), "node", "2")
				}
				if p.poll(); p.Ticks > 0 && p.Counts[0][1] != p.Agents {
					t.Errorf("the root ran for %d of %d agents", p.Counts[0][1], p.Agents)
				}
			}
		})
	}
	done := make(chan struct{})
	go func() { pages.Wait(); close(done) }()
	for k := 0; ; k++ {
		select {
		case <-done:
			return
		default:
		}
		for i := range g.world {
			g.world[i] = castle.Soldier{Alarmed: (i+k)%2 == 0, Jam: errors.New("jammed")}
		}
		g.guards.Plug(k%agents, "Weapon", castle.SwordBehavior())
		g.tick()
		g.remove(k % agents)
		g.guards.Spawn(1)
		g.world = append(g.world, castle.Soldier{})
		g.Watch("other", new(castle.SwordBatch))
	}
}
