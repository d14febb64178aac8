package bt_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
	"github.com/btgen/btgen/runtime/internal/testtrees/saving/quest"
)

// The files in testdata/snapshots stand for players' saved games, which every later release must open.
// Never write them again. A new version of the format gets a directory beside them.

// releasedTicks is how long their agents had played.
const releasedTicks = 36

func released(t *testing.T, version, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "snapshots", version, name+".cbor"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestReleasedSnapshots(t *testing.T) {
	for _, version := range []string{"v1", "v2"} {
		for name, test := range map[string]func(*testing.T, string){
			"BatchGoesOn":                batchGoesOn,
			"AgentsGoOnFromBetweenNodes": agentsGoOnFromBetweenNodes,
			"AgentGoesOn":                agentGoesOn,
			"HeroesComeHome":             heroesComeHome,
			"EmptyBatchHasNobody":        emptyBatchHasNobody,
		} {
			t.Run(version+"/"+name, func(t *testing.T) { test(t, version) })
		}
	}
}

func batchGoesOn(t *testing.T, version string) {
	unbroken := newParty(t, 100, releasedTicks)
	parties := []*party{unbroken.with(new(quest.QuestBatch)), unbroken.with(dyn.NewBatch(interpretedQuest(t)))}
	want := byQuester(unbroken.play(t, 20))
	for _, p := range parties {
		mustRestore(t, p, released(t, version, "batch"), questTools)
		wantCalls(t, byQuester(p.play(t, 20)), want)
	}
}

func agentsGoOnFromBetweenNodes(t *testing.T, version string) {
	unbroken := partyOf(t, new(quest.VigilBatch), 100, releasedTicks)
	p := unbroken.with(new(quest.VigilBatch))
	mustRestore(t, p, released(t, version, "winding-down"), questTools)
	wantCalls(t, byQuester(p.play(t, 20)), byQuester(unbroken.play(t, 20)))
}

func agentGoesOn(t *testing.T, version string) {
	unbroken := newParty(t, 1, releasedTicks)
	var tree quest.QuestTree
	mustRestore(t, &tree, released(t, version, "agent"), questTools)
	p := unbroken.with(newParty(t, 1, 1).questers)
	if _, err := p.RestoreAgent(0, mustSave(t, &tree), questTools); err != nil {
		t.Fatal(err)
	}
	wantCalls(t, p.play(t, 20), unbroken.play(t, 20))
}

// Each file has heroes 3, 5 and 7, who have just set out.
func heroesComeHome(t *testing.T, version string) {
	for _, c := range []struct {
		name            string
		synced, withIDs bool
	}{{"values", false, false}, {"values-with-ids", false, true}, {"after-sync", true, true}, {"after-tick", true, true}} {
		t.Run(c.name, func(t *testing.T) {
			var b quest.StrollBatch
			mustRestore(t, &b, released(t, version, c.name), bt.RestoreOptions{})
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

func emptyBatchHasNobody(t *testing.T, version string) {
	b := strolling(t, false, 1)
	if mustRestore(t, b, released(t, version, "empty"), bt.RestoreOptions{}); b.Len() != 0 {
		t.Errorf("it has %d agents", b.Len())
	}
}

// roundsText has what version 1 could not hold: variables, a list, a kept field, a beat, and branches that are spent.
const roundsText = `tree Rounds(w *roundsWorld, i int) restarts {
    Select => {
        when(i == 1, times: 1) => Sequence => { act(note(-1)), Wait(2s) },
        Sequence => {
            base := i * 100,
            ForEach(stop := w.Stops) => {
                lap := task(Lap),
                Race => { Wait(3s), Every(2s) => { act(note(base + stop + lap.Count)) } },
            },
        },
    }
}`

type roundsWorld struct {
	Stops []int
	notes []int
}

type lap struct {
	Count int `bt:"keep"`
}

func (l *lap) Tick(*roundsWorld, int) bt.Status {
	l.Count++
	return bt.Success
}

// rounds ticks three agents from one second up to another, and returns what they have noted.
func rounds(t *testing.T, b *dyn.Batch[*roundsWorld], from, to time.Duration) []int {
	t.Helper()
	w := &roundsWorld{Stops: []int{10, 20, 30}}
	for second := from; second < to; second++ {
		if err := b.Tick(w, 3, second*time.Second); err != nil {
			t.Fatal(err)
		}
	}
	return w.notes
}

func newRounds(t *testing.T) *dyn.Batch[*roundsWorld] {
	t.Helper()
	program, err := dyn.Registry[*roundsWorld, int]{
		"note": func(w *roundsWorld, _, n int) { w.notes = append(w.notes, n) },
		"Lap":  dyn.Struct(lap{}),
	}.Trusted().Load("rounds.bt", []byte(roundsText))
	if err != nil {
		t.Fatal(err)
	}
	return dyn.NewBatch(program)
}

func TestReleasedVariablesGoOn(t *testing.T) {
	const savedAt = 7
	unbroken, restored := newRounds(t), newRounds(t)
	rounds(t, unbroken, 0, savedAt)
	mustRestore(t, restored, released(t, "v2", "variables"), bt.RestoreOptions{})
	if trace := restored.Trace(1); !strings.Contains(trace, "times: 1) => Sequence [succeeded 1×]") || !strings.Contains(trace, "[stop = 20]") {
		t.Errorf("the trace is\n%s", trace)
	}
	got, want := rounds(t, restored, savedAt, 30), rounds(t, unbroken, savedAt, 30)
	if len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("the agents noted %v, want %v", got, want)
	}
}
