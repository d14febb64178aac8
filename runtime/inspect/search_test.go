package inspect

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
)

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
		equal(t, "done", p.Found.Done, true)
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
	equal(t, "done", p.Found.Done, true)
}

func TestASearchGoesOnAndReplacesThoseThatHaveGone(t *testing.T) {
	g := newGarrison(10)
	p := g.open(t)
	p.find("task(flee)")
	g.tick()
	equal(t, "at first", p.found(), nil)
	g.world[2].Hurt, g.world[9].Hurt = true, true
	g.tick()
	equal(t, "later", p.found(), []string{"2", "9"})
	g.remove(2)
	g.tick()
	equal(t, "after a death", p.found(), []string{"2 is gone", "2"})
	g.world[5].Hurt = true
	g.tick()
	equal(t, "with another", p.found(), []string{"5", "2"})
}

// Drill's leaves end at random, in loops, as batch leaves and in a socket. All who reached one must be found, and nobody else.
func TestThoseWhoHaveJustRunANodeAreFound(t *testing.T) {
	const agents = maxFound
	type drill interface {
		Watchable
		Spawn(n int)
		Plug(i int, key string, b bt.Behavior[*castle.Dice, int])
		Tick(d *castle.Dice, n int, now time.Duration) error
	}
	for _, b := range []drill{new(castle.DrillBatch), new(castle.WideDrillBatch)} {
		var in Inspector
		in.Watch("drill", b)
		b.Spawn(agents)
		for i := range agents {
			b.Plug(i, "Extra", castle.ShortBehavior())
		}
		p, dice := open(t, &in, "drill"), castle.NewDice(agents)
		for round := range 50 {
			leaf := round % 5
			if round > 0 {
				p.poll().find(strconv.Itoa(leaf))
			}
			clear(dice.Last)
			equal(t, "the tick's error", b.Tick(dice, agents, 0), nil)
			for i := 0; round > 0 && i < agents; i++ {
				// One that runs may since have been canceled by the Any.
				if last := dice.Last[i][leaf]; last != bt.Running && slices.Contains(p.found(), strconv.Itoa(i)) != last.Valid() {
					t.Fatalf("%T: leaf %d gave agent %d %v, and the search found %v", b, leaf, i, last, p.found())
				}
			}
		}
	}
}
