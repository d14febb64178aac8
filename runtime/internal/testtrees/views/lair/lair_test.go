package lair

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got, want = strings.TrimSpace(got), strings.TrimSpace(want); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestSidesOfComparisonsAreShownAlikeGeneratedAndLoaded(t *testing.T) {
	d := &Dragon{Name: "Smaug", Health: 90, Mana: 2, Prey: &Dragon{Name: "Puff"}, Waited: time.Second}
	var generated SidesTree
	generated.Explain(true)
	_, err := generated.Tick(d, 0)
	must(t, err)
	expect(t, generated.Why().String(), `
Sides at 0s: success
  cond(d.Health > d.Mana, 3 < d.Health, d.Prey != nil, nil ==…: success
    ? d.Health > d.Mana: yes, 90 and 2
    ? 3 < d.Health: yes, 90
    ? d.Prey != nil: yes, Puff
    ? nil == d.Hoard: yes, nil
    ? d.Mood != Furious: yes, calm
    ? d.Waited < 2s: yes, 1s
    ? d.Name + "<" != "==": yes, "Smaug<"
    ? 1 << d.Mana < int64(d.Health): yes, 90
    ? (d.Mana < 1) == d.Angry: yes, false
    ? gold > d.Mana: yes, 12 and 2
    ? len([]bool{…}) > d.Health: no, 1 and 90
  @ above(d.Health-d.Mana, 5): success
    cond(x*2 > least): success
      ? x * 2 > least: yes, 176`)

	programs, err := SidesRegistry().LoadFS(os.DirFS("."), "boss.bt")
	must(t, err)
	loaded := dyn.NewTree(programs["Sides"])
	loaded.Explain(true)
	_, err = loaded.Tick(bt.NoWorld{}, d, 0)
	must(t, err)
	expect(t, loaded.Why().String(), generated.Why().String())
}

func TestSidesAreNotAllocatedUnlessTheyAreShown(t *testing.T) {
	d := &Dragon{Name: "Smaug", Health: 1000, Mana: 2, Prey: &Dragon{}}
	var tree SidesTree
	allocations := testing.AllocsPerRun(5, func() {
		tree = SidesTree{}
		if status, err := tree.Tick(d, 0); status != bt.Success {
			t.Fatal(status, err)
		}
	})
	if allocations != 0 {
		t.Errorf("a tick allocates %v times", allocations)
	}
}
