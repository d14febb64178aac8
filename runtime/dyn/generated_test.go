package dyn_test

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/btgen/btgen/internal/usermodule"
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
)

// loadCastle loads the soldiers' trees from the text that package castle was generated from.
func loadCastle(t *testing.T) map[string]*dyn.Program[*castle.World, int] {
	t.Helper()
	text, err := os.ReadFile("../internal/testtrees/views/castle/castle.bt")
	check(t, err)
	soldiers, _, _ := strings.Cut(string(text), "tree Pet")
	programs, err := dyn.Registry[*castle.World, int]{
		"hurt":    func(w *castle.World, i int) bool { return (*w)[i].Hurt },
		"alarmed": func(w *castle.World, i int) bool { return (*w)[i].Alarmed },
		"flee":    func(w *castle.World, i int) bt.Status { return cmp.Or((*w)[i].Flee, bt.Running) },
		"shoot":   func(w *castle.World, i int) bt.Status { return cmp.Or((*w)[i].Shoot, bt.Running) },
		"patrol":  func(w *castle.World, i int) bt.Status { return cmp.Or((*w)[i].Patrol, bt.Running) },
		"aim":     func(w *castle.World, i int) (bt.Status, error) { return cmp.Or((*w)[i].Aim, bt.Running), (*w)[i].Jam },
		"Twice":   dyn.Struct(castle.Twice{}),
	}.LoadFS(fstest.MapFS{"castle.bt": {Data: []byte(soldiers)}}, "*")
	check(t, err)
	return programs
}

// garrison is a batch of guards, generated or loaded.
type garrison interface {
	Tick(w *castle.World, n int, now time.Duration) error
	Spawn(k int)
	Plug(i int, key string, behavior bt.Behavior[*castle.World, int])
	Observe(on bool)
	Counts() []bt.Count
	Trace(i int) string
	MarshalBinary() ([]byte, error)
	Restore(data []byte, options bt.RestoreOptions) (bt.Migration, error)
}

// An armoury has a sword and a bow, generated or loaded.
type armoury [2]bt.Behavior[*castle.World, int]

// besiege plays a seeded fight, and returns all that shows of each tick. Halfway, next takes over from a snapshot.
func besiege(t *testing.T, b garrison, arms armoury, next garrison, nextArms armoury) (seen []string) {
	t.Helper()
	const n = 12
	w, dice := make(castle.World, n), rand.New(rand.NewPCG(1, 2))
	status := func() bt.Status { return []bt.Status{0, 0, bt.Success, bt.Failure}[dice.IntN(4)] }
	b.Spawn(n)
	for tick := range 60 {
		if tick == 30 {
			data, err := b.MarshalBinary()
			b, arms = next, nextArms
			_, refusal := b.Restore(data, bt.RestoreOptions{Behaviors: []bt.AnyBehavior{arms[0], arms[1]}})
			check(t, errors.Join(err, refusal))
		}
		for i := range w {
			w[i] = castle.Soldier{Hurt: dice.IntN(6) == 0, Alarmed: dice.IntN(5) == 0, Flee: status(), Aim: status(), Shoot: status(), Patrol: status()}
		}
		w[0].Jam = errJam
		b.Plug(dice.IntN(n), "Weapon", arms[dice.IntN(2)])
		b.Plug(dice.IntN(n), "Arrow", arms[0])
		b.Observe(true)
		seen = append(seen, fmt.Sprint(b.Tick(&w, n, time.Duration(tick)*time.Second)), fmt.Sprint(b.Counts()))
		for i := range w {
			seen = append(seen, b.Trace(i))
		}
	}
	return seen
}

// Errors, traces and counts are the same whichever is plugged into which, and each reads the other's snapshots.
func TestLoadedAndGeneratedTreesAreInterchangeable(t *testing.T) {
	programs := loadCastle(t)
	hosts := map[string]func() garrison{
		"generated": func() garrison { return new(castle.GuardBatch) },
		"loaded":    func() garrison { return dyn.NewBatch(programs["Guard"]) },
	}
	arms := map[string]armoury{
		"generated": {castle.SwordBehavior(), castle.BowBehavior()},
		"loaded":    {programs["Sword"].Behavior(), programs["Bow"].Behavior()},
	}
	other := map[string]string{"generated": "loaded", "loaded": "generated"}
	want := besiege(t, hosts["generated"](), arms["generated"], hosts["generated"](), arms["generated"])
	for host := range hosts {
		for plugged := range arms {
			t.Run(plugged+" in "+host, func(t *testing.T) {
				for k, got := range besiege(t, hosts[host](), arms[plugged], hosts[other[host]](), arms[other[plugged]]) {
					if got != want[k] {
						t.Fatalf("got\n%v\nwant\n%v", got, want[k])
					}
				}
			})
		}
	}
}

func TestGeneratedTreesAloneLinkNoInterpreterOrParser(t *testing.T) {
	optional := regexp.MustCompile(`(?m)/(runtime/dyn|internal/(interp|adapt|resolve)|dsl|participle/v2)$|^go/types$`)
	for pkg, want := range map[string]int{"../internal/testtrees/views/castle": 0, ".": 7} {
		deps, err := usermodule.Go(t.Context(), pkg, "list", "-deps")
		check(t, err)
		if found := optional.FindAllString(deps, -1); len(found) != want {
			t.Errorf("%s imports %q, want %d of these packages", pkg, found, want)
		}
	}
}
