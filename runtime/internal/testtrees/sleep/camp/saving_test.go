package camp

import (
	"os"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

func TestAnswersAndSignalsAreSaved(t *testing.T) {
	everyWay(t, "Guard", 3, func(r *rig) {
		r.warm(0)
		r.Signal(0, Alarm)
		r.Signal(1, Hit)
		r = r.movedTo(loaded(load(r.T, "Guard")), bt.RestoreOptions{}).movedTo(generated["Guard"], bt.RestoreOptions{})
		r.tick(1, "alarm", "hurt?", "")
		r.tick(2, "walk")
		r.awake(1)
		r.due(30)
	})
}

// The file was written once, at 1 s, and must go on opening. Its hosts have: a no that lasts until 5 s;
// a yes with a value; a pending signal; and a signal for a tree that is not in its socket yet.
func TestAStoredSnapshotWithSignalsAndAnswersOpens(t *testing.T) {
	data, err := os.ReadFile("testdata/hosts.cbor")
	check(t, err)
	inBatches(t, "Host", 4, func(r *rig) {
		_, err := r.batch.Restore(data, bt.RestoreOptions{Behaviors: []bt.AnyBehavior{LookoutBehavior(), HunterBehavior(), SentryBehavior()}})
		check(r.T, err)
		r.tick(2, "", "wolf", "heard", "hurt? heard")
		r.tick(5, "hurt?", "wolf")
	})
}

func TestShiftMovesTheDeadlinesOfAnswers(t *testing.T) {
	everyWay(t, "Lookout", 1, func(r *rig) {
		r.warm(100)
		r = r.movedTo(r.maker, bt.RestoreOptions{Shift: -90 * time.Second})
		r.tick(13)
		r.due(14)
		r.tick(14, "hurt?")
	})
}

func TestRestoringOverASleeperReplacesItsDeadline(t *testing.T) {
	everyWay(t, "Napper", 2, func(r *rig) {
		r.camp.People[0].Nap = 5 * time.Second
		r.warm(0)
		_, err := r.RestoreAgent(1, r.saved(0), bt.RestoreOptions{})
		check(r.T, err)
		r.tick(5, "up", "up")
	})
}

func TestEditedTextForgetsAnswersAndKeepsSignalsByName(t *testing.T) {
	for name, edit := range map[string][]string{
		"a new branch":    {"when(hurt,", `when(signal: "first") => Idle, when(hurt,`},
		"another signal":  {"on: Hit", `on: "blow"`},
		"a new condition": {"when(hurt,", "when(hurt && true,"},
	} {
		t.Run(name, func(t *testing.T) {
			everyWay(t, "Guard", 2, func(r *rig) {
				r.warm(0)
				r.Signal(0, Alarm)
				r = r.movedTo(loaded(load(r.T, "Guard", edit...)), bt.RestoreOptions{Migrate: true})
				r.tick(1, "hurt? alarm", "hurt?")
			})
		})
	}
}

// Options are arguments, which may change freely.
func TestATreeGainsAndLosesOptionsWithoutAMigration(t *testing.T) {
	everyWay(t, "Guard", 1, func(r *rig) {
		r.warm(0)
		plain := r.movedTo(loaded(load(r.T, "Guard", ", on: Hit", "")), bt.RestoreOptions{})
		plain.tick(1, "hurt?")
		r = plain.movedTo(r.maker, bt.RestoreOptions{})
		r.tick(2, "hurt?")
		r.due(30)
	})
}

func TestAPluggedTreesSignalsAreSaved(t *testing.T) {
	everyWay(t, "Host", 2, func(r *rig) {
		r.Plug(0, "Tool", SentryBehavior())
		r.warm(0)
		r.Plug(1, "Tool", SentryBehavior())
		r.Restart(r.camp, 1)
		r.Broadcast(Alarm)
		r = r.movedTo(r.maker, bt.RestoreOptions{Behaviors: []bt.AnyBehavior{SentryBehavior()}})
		r.tick(1, "heard", "hurt? heard")
	})
}

func TestReloadForgetsAnswersAndKeepsSignals(t *testing.T) {
	for want, options := range map[string][]dyn.ReloadOption{"hurt? walk": nil, "hurt?": {dyn.Migrate}} {
		for _, batched := range []bool{false, true} {
			r, next := newRig(t, loaded(load(t, "Guard")), batched, 2), load(t, "Guard")
			r.warm(0)
			r.Signal(0, Alarm)
			if trees, ok := r.crew.(singles); ok {
				for i, tree := range trees {
					check(t, tree.(*dyn.Tree[*Camp, int]).Reload(next, r.camp, i, options...))
				}
			} else {
				check(t, r.batch.(*dyn.Batch[*Camp]).Reload(next, r.camp, options...))
			}
			r.due(atOnce)
			r.tick(1, "hurt? alarm", want)
		}
	}
}

func TestRollbackRestoresWhoIsDue(t *testing.T) {
	inBatches(t, "Guard", 200, func(r *rig) {
		copyInto := func(to, from batch) {
			if b, ok := to.(*GuardBatch); ok {
				check(r.T, b.CopyFrom(from.(*GuardBatch)))
			} else {
				check(r.T, to.(*dyn.Batch[*Camp]).CopyFrom(from.(*dyn.Batch[*Camp])))
			}
		}
		r.camp.People[1].Nap = 2 * time.Second
		r.warm(0)
		r.Signal(0, Alarm)
		confirmed := r.maker.batch()
		copyInto(confirmed, r.batch)
		for range 2 {
			r.Broadcast(Hit)
			r.warm(50)
			r.warm(51)
			r.Broadcast(Alarm)
			copyInto(r.batch, confirmed)
			r.tick(1, "alarm")
			r.tick(2, "walk")
			r.awake(2)
			r.tick(3, "", "walk")
			r.due(5)
		}
	})
}
