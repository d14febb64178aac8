package bt_test

import (
	"bytes"
	"testing"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
	"github.com/btgen/btgen/runtime/internal/testtrees/saving/quest"
)

// rollback is a live batch, and the calls that keep a copy of it and go back to that.
type rollback struct {
	live         questers
	keep, rewind func() error
}

func rollbacks(t *testing.T) map[string]rollback {
	program := interpretedQuest(t)
	live, kept := new(quest.QuestBatch), new(quest.QuestBatch)
	liveDyn, keptDyn := dyn.NewBatch(program), dyn.NewBatch(program)
	return map[string]rollback{
		"generated":   {live, func() error { return kept.CopyFrom(live) }, func() error { return live.CopyFrom(kept) }},
		"interpreted": {liveDyn, func() error { return keptDyn.CopyFrom(liveDyn) }, func() error { return liveDyn.CopyFrom(keptDyn) }},
	}
}

func mustCopy(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestARollbackReplaysTheSameCalls(t *testing.T) {
	for name, r := range rollbacks(t) {
		t.Run(name, func(t *testing.T) {
			p, unbroken := partyOf(t, r.live, 20, 0), newParty(t, 20, 0)
			for range 12 {
				tick, want := p.world.Tick, byQuester(unbroken.play(t, 5))
				mustCopy(t, r.keep())
				for range 3 {
					wantCalls(t, byQuester(p.play(t, 5)), want)
					mustCopy(t, r.rewind())
					p.world.Tick = tick
				}
				p.play(t, 5)
			}
		})
	}
}

func TestCopiesAfterTheFirstAllocateNothing(t *testing.T) {
	copies := map[string]func() error{}
	for name, r := range rollbacks(t) {
		partyOf(t, r.live, 100, 30)
		copies[name] = r.keep
	}
	var flat, keptFlat quest.MarchBatch
	flat.Spawn(100)
	copies["flat"] = func() error { return keptFlat.CopyFrom(&flat) }
	for name, source := range map[string]*quest.StrollBatch{"values": strolling(t, false, 1, 2, 3), "ids": strolling(t, true, 1, 2, 3)} {
		var kept quest.StrollBatch
		copies[name] = func() error { return kept.CopyFrom(source) }
	}
	for name, copyOnce := range copies {
		// This copies once before it counts. It takes an average, as Go fills the cache of a type switch at a random moment.
		if n := testing.AllocsPerRun(10, func() { mustCopy(t, copyOnce()) }); n != 0 {
			t.Errorf("%s: each copy made %v allocations", name, n)
		}
	}
}

func TestARollbackBringsAgentsBack(t *testing.T) {
	for _, synced := range []bool{false, true} {
		var kept quest.StrollBatch
		source, live := strolling(t, synced, 2, 4, 6), strolling(t, !synced, 9, 8, 7, 6, 5)
		mustCopy(t, kept.CopyFrom(source))
		mustCopy(t, live.CopyFrom(&kept))
		heroes := []*quest.Hero{source.Agent(2), source.Agent(0), source.Agent(1)}
		wantHomeOnTime(t, live, synced, heroes)
		wantHomeOnTime(t, &kept, synced, heroes)
	}
}

func TestARefusedCopyChangesNothing(t *testing.T) {
	program := mustLoad(t, "Host", `All => { Socket(Tool) }`, nil)
	source, target := dyn.NewBatch(program), dyn.NewBatch(program)
	source.Spawn(2)
	source.Plug(1, "Tool", mustLoad(t, "Single", `All => { task(Given) }`, dyn.Struct(carrier[*int]{new(1)})).Behavior())
	if err := source.Tick(nil, 2, 0); err != nil {
		t.Fatal(err)
	}
	target.Spawn(1)
	before := mustSave(t, target)
	wantRefusal(t, target.CopyFrom(source), bt.ErrUnsavable, "position 1: tree.bt:2: task(Given): field carrier.load holds a non-nil *int")
	wantRefusal(t, target.CopyFrom(dyn.NewBatch(interpretedQuest(t))), bt.ErrChanged)
	if !bytes.Equal(mustSave(t, target), before) {
		t.Error("the target has changed")
	}
}
