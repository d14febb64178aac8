package bt_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
	"github.com/btgen/btgen/runtime/internal/quest"
)

// The files in testdata/snapshots stand for players' saved games, which every later release must open.
// Never write them again. A new version of the format gets a directory beside them.

// releasedTicks is how long their agents had played.
const releasedTicks = 36

func released(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "snapshots", "v1", name+".cbor"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestVersion1BatchGoesOn(t *testing.T) {
	unbroken := newParty(t, 100, releasedTicks)
	parties := []*party{unbroken.with(new(quest.QuestBatch)), unbroken.with(dyn.NewBatch(interpretedQuest(t)))}
	want := byQuester(unbroken.play(t, 20))
	for _, p := range parties {
		mustRestore(t, p, released(t, "batch"), questTools)
		wantCalls(t, byQuester(p.play(t, 20)), want)
	}
}

func TestVersion1AgentsGoOnFromBetweenNodes(t *testing.T) {
	unbroken := partyOf(t, new(quest.VigilBatch), 100, releasedTicks)
	p := unbroken.with(new(quest.VigilBatch))
	mustRestore(t, p, released(t, "winding-down"), questTools)
	wantCalls(t, byQuester(p.play(t, 20)), byQuester(unbroken.play(t, 20)))
}

func TestVersion1AgentGoesOn(t *testing.T) {
	unbroken := newParty(t, 1, releasedTicks)
	var tree quest.QuestTree
	mustRestore(t, &tree, released(t, "agent"), questTools)
	p := unbroken.with(newParty(t, 1, 1).questers)
	if _, err := p.RestoreAgent(0, mustSave(t, &tree), questTools); err != nil {
		t.Fatal(err)
	}
	wantCalls(t, p.play(t, 20), unbroken.play(t, 20))
}

// Each file has heroes 3, 5 and 7, who have just set out.
func TestVersion1HeroesComeHome(t *testing.T) {
	for _, c := range []struct {
		name            string
		synced, withIDs bool
	}{{"values", false, false}, {"values-with-ids", false, true}, {"after-sync", true, true}, {"after-tick", true, true}} {
		t.Run(c.name, func(t *testing.T) {
			var b quest.StrollBatch
			mustRestore(t, &b, released(t, c.name), bt.RestoreOptions{})
			heroes := newHeroes(3, 5, 7)
			var err error
			if c.withIDs {
				_, err = b.Rebind(heroes, heroID)
			} else {
				err = b.RebindInOrder(heroes)
			}
			if err != nil {
				t.Fatal(err)
			}
			wantHomeOnTime(t, &b, c.synced, heroes)
		})
	}
}

func TestVersion1EmptyBatchHasNobody(t *testing.T) {
	b := strolling(t, false, 1)
	if mustRestore(t, b, released(t, "empty"), bt.RestoreOptions{}); b.Len() != 0 {
		t.Errorf("it has %d agents", b.Len())
	}
}
