package bt_test

import (
	"slices"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
	"github.com/btgen/btgen/runtime/internal/testtrees/saving/quest"
)

func heroID(h *quest.Hero) uint64 { return h.ID }

func newHeroes(ids ...uint64) (heroes []*quest.Hero) {
	for _, id := range ids {
		heroes = append(heroes, &quest.Hero{ID: id})
	}
	return heroes
}

// strolling returns a batch whose heroes set out at tick 0. Each is due home at the tick of its id.
func strolling(t testing.TB, synced bool, ids ...uint64) *quest.StrollBatch {
	t.Helper()
	var b quest.StrollBatch
	if synced {
		if err := b.Sync(ids); err != nil {
			t.Fatal(err)
		}
	}
	if err := b.Tick(new(quest.World), newHeroes(ids...), 0); err != nil {
		t.Fatal(err)
	}
	return &b
}

func savedWithIDs(t testing.TB, b *quest.StrollBatch) []byte {
	t.Helper()
	data, err := b.MarshalWithIDs(heroID)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// wantHomeOnTime ticks from tick 1, and checks that all heroes went on with their own waits.
func wantHomeOnTime(t *testing.T, b *quest.StrollBatch, synced bool, heroes []*quest.Hero) {
	t.Helper()
	var ids []uint64
	var want []quest.Call
	for _, h := range heroes {
		ids, want = append(ids, h.ID), append(want, quest.Call{Tick: int(h.ID), Agent: int(h.ID), What: "home\n"})
	}
	var w quest.World
	for w.Tick = 1; w.Tick < 20; w.Tick++ {
		if synced {
			if err := b.Sync(ids); err != nil {
				t.Fatal(err)
			}
		}
		if err := b.Tick(&w, heroes, time.Duration(w.Tick)*quest.TickLength); err != nil {
			t.Fatal(err)
		}
	}
	wantCalls(t, w.Log, byQuester(want))
}

func TestRebindFindsAgentsByID(t *testing.T) {
	var b quest.StrollBatch
	mustRestore(t, &b, savedWithIDs(t, strolling(t, false, 3, 5, 7, 9)), bt.RestoreOptions{})
	mustRestore(t, &b, mustSave(t, &b), bt.RestoreOptions{}) // the ids last until Rebind
	heroes := newHeroes(9, 3, 7)
	wantRefusal(t, b.Tick(nil, heroes, 0), bt.ErrUnbound)
	wantRefusal(t, b.Sync([]uint64{3, 5, 7, 9}), bt.ErrUnbound)
	wantRefusal(t, b.RebindInOrder(newHeroes(3, 5, 7, 9)), bt.ErrPopulation, "call Rebind")
	_, err := b.Rebind(newHeroes(3, 3), heroID)
	wantRefusal(t, err, bt.ErrDuplicate, "id 3")

	if gone, err := b.Rebind(heroes, heroID); err != nil || !slices.Equal(gone, []uint64{5}) {
		t.Fatalf("got %v and %v, want only 5 to be gone", gone, err)
	}
	_, err = b.Rebind(heroes, heroID)
	wantRefusal(t, err, bt.ErrPopulation, "already knows")
	wantHomeOnTime(t, &b, false, heroes)
}

func TestASnapshotWithoutIDsIsReboundInOrder(t *testing.T) {
	var b quest.StrollBatch
	mustRestore(t, &b, mustSave(t, strolling(t, false, 4, 2)), bt.RestoreOptions{})
	heroes := newHeroes(4, 2)
	_, err := b.Rebind(heroes, heroID)
	wantRefusal(t, err, bt.ErrPopulation, "MarshalWithIDs")
	wantRefusal(t, b.RebindInOrder(heroes[:1]), bt.ErrPopulation, "has 2")
	wantRefusal(t, b.RebindInOrder([]*quest.Hero{heroes[0], heroes[0]}), bt.ErrDuplicate)
	if err := b.RebindInOrder(heroes); err != nil {
		t.Fatal(err)
	}
	slices.Reverse(heroes)
	wantHomeOnTime(t, &b, false, heroes)
}

func TestTheIDsOfSyncAreSaved(t *testing.T) {
	for _, rebind := range []bool{false, true} {
		var b quest.StrollBatch
		mustRestore(t, &b, mustSave(t, strolling(t, true, 3, 1<<63, 5, 7)), bt.RestoreOptions{})
		heroes := newHeroes(7, 3, 5)
		wantRefusal(t, b.Tick(nil, heroes, 0), bt.ErrPopulation, "Sync")
		if rebind {
			if _, err := b.Rebind(heroes, heroID); err != nil || b.Agent(0) != heroes[1] {
				t.Fatalf("position 0 is not hero 3: %v", err)
			}
		}
		wantHomeOnTime(t, &b, true, heroes)
	}
}

func TestAnEmptyBatchNeedsNoSpecialCase(t *testing.T) {
	var empty, b quest.StrollBatch
	mustRestore(t, &b, savedWithIDs(t, &empty), bt.RestoreOptions{})
	heroes := newHeroes(1)
	if _, err := b.Rebind(heroes, heroID); err != nil {
		t.Fatal(err)
	}
	if err := b.Tick(new(quest.World), heroes, 0); err != nil {
		t.Fatal(err)
	}
	wantHomeOnTime(t, &b, false, heroes)
}

func TestIDsMustDiffer(t *testing.T) {
	_, err := strolling(t, false, 1, 2, 1).MarshalWithIDs(heroID)
	wantRefusal(t, err, bt.ErrDuplicate, "positions 0 and 2")
}

func TestNoHookGetsAnUnboundAgent(t *testing.T) {
	program, err := dyn.Build("Stroll", dyn.Wait[*quest.World, *quest.Hero](time.Second))
	if err != nil {
		t.Fatal(err)
	}
	b := dyn.NewAgentBatch(program)
	if err := b.Tick(nil, newHeroes(1), 0); err != nil {
		t.Fatal(err)
	}
	mustRestore(t, b, mustSave(t, b), bt.RestoreOptions{})
	wantRefusal(t, b.Reload(program, nil), bt.ErrUnbound)
	defer func() {
		err, _ := recover().(error)
		wantRefusal(t, err, bt.ErrUnbound)
	}()
	b.Cancel(nil, 0)
}

func TestAdmitTakesAnAgentFromAnotherBatch(t *testing.T) {
	data, err := strolling(t, false, 2, 8).MarshalAgent(1)
	if err != nil {
		t.Fatal(err)
	}
	b, guest := strolling(t, false, 4), &quest.Hero{ID: 8}
	_, err = b.Admit(b.Agent(0), data, bt.RestoreOptions{})
	wantRefusal(t, err, bt.ErrDuplicate)
	_, err = strolling(t, true, 4).Admit(guest, data, bt.RestoreOptions{})
	wantRefusal(t, err, bt.ErrPopulation, "RestoreAgent")
	if _, err := b.Admit(guest, data, bt.RestoreOptions{}); err != nil {
		t.Fatal(err)
	}
	wantHomeOnTime(t, b, false, []*quest.Hero{guest, b.Agent(0)})
}
