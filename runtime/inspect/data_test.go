package inspect

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
)

// loadCastle loads Guard, Sword and Bow from the file that their code is generated from.
func loadCastle(t *testing.T) map[string]*dyn.Program[*castle.World, int] {
	t.Helper()
	file, err := os.ReadFile("../internal/testtrees/views/castle/castle.bt")
	if err != nil {
		t.Fatal(err)
	}
	text, _, _ := strings.Cut(string(file), "// Watch")
	trees, err := dyn.Registry[*castle.World, int]{
		"hurt":    func(w *castle.World, i int) bool { return (*w)[i].Hurt },
		"alarmed": func(w *castle.World, i int) bool { return (*w)[i].Alarmed },
		"flee":    func(w *castle.World, i int) bt.Status { return cmp.Or((*w)[i].Flee, bt.Running) },
		"shoot":   func(w *castle.World, i int) bt.Status { return cmp.Or((*w)[i].Shoot, bt.Running) },
		"patrol":  func(w *castle.World, i int) bt.Status { return cmp.Or((*w)[i].Patrol, bt.Running) },
		"aim":     func(w *castle.World, i int) (bt.Status, error) { return cmp.Or((*w)[i].Aim, bt.Running), (*w)[i].Jam },
	}.LoadFS(fstest.MapFS{"castle.bt": {Data: []byte(text)}}, "castle.bt")
	if err != nil {
		t.Fatal(err)
	}
	return trees
}

func randomSoldier(r *rand.Rand) castle.Soldier {
	status := func() bt.Status { return []bt.Status{bt.Running, bt.Running, bt.Success, bt.Failure}[r.IntN(4)] }
	s := castle.Soldier{Hurt: r.IntN(6) == 0, Alarmed: r.IntN(4) == 0, Flee: status(), Aim: status(), Shoot: status(), Patrol: status()}
	if r.IntN(200) == 0 {
		s.Jam = errors.New("jammed")
	}
	return s
}

// The overlay is made of counts alone, so this covers every view.
func TestTreesFromDataLookLikeGeneratedOnes(t *testing.T) {
	const agents, followed = 150, 3
	g, trees := newGarrison(agents), loadCastle(t)
	guards, hero, probe := dyn.NewBatch(trees["Guard"]), dyn.NewTree(trees["Guard"]), g.Probe("hero")
	guards.Spawn(agents)
	guards.SetWorkers(2)
	g.Watch("loaded", guards)
	for i := range agents {
		g.guards.Plug(i, "Arrow", castle.SwordBehavior())
		guards.Plug(i, "Arrow", trees["Sword"].Behavior())
		if i%3 == 0 {
			g.guards.Plug(i, "Weapon", castle.BowBehavior())
			guards.Plug(i, "Weapon", trees["Bow"].Behavior())
		}
	}
	hero.Plug("Arrow", castle.SwordBehavior())
	hero.Plug("Weapon", trees["Bow"].Behavior())

	generated, loaded, single := g.open(t), open(t, &g.Inspector, "loaded"), open(t, &g.Inspector, "hero")
	generated.follow(strconv.Itoa(followed))
	loaded.follow(strconv.Itoa(followed))
	r := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		for i := range g.world {
			g.world[i] = randomSoldier(r)
		}
		g.tick()
		_ = guards.Tick(&g.world, agents, g.now) // leaf errors are for the inspector to show
		_, err := hero.Tick(&g.world, followed, g.now)
		probe.Record(&hero, g.now, err)

		for i := range agents {
			equal(t, "a trace", guards.Trace(i), g.guards.Trace(i))
		}
		equal(t, "rows", loaded.poll().Rows, generated.poll().Rows)
		equal(t, "counts", loaded.Counts, generated.Counts)
		equal(t, "the agent", loaded.Timeline.Current, generated.Timeline.Current)
		equal(t, "one agent's tree", single.poll().Timeline.Current, generated.Timeline.Current)
		if t.Failed() {
			return
		}
	}
	equal(t, "the rows of a guard, its bow and its arrow", len(loaded.Rows), 9+3+3)
}
