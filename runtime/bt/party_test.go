package bt_test

import (
	"encoding"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/testtrees/saving/quest"
)

// This file plays the trees of package quest, for the tests of saving.
// The files in testdata/snapshots were played by it, so what it does to an agent must stay the same.

var questTools = bt.RestoreOptions{Behaviors: []bt.AnyBehavior{quest.ErrandBehavior(), quest.LanternBehavior()}}

// questers is a batch of int agents, generated or interpreted.
type questers interface {
	bt.Population[int]
	encoding.BinaryMarshaler
	Restore([]byte, bt.RestoreOptions) (bt.Migration, error)
	MarshalAgent(int) ([]byte, error)
	RestoreAgent(int, []byte, bt.RestoreOptions) (bt.Migration, error)
	Tick(*quest.World, int, time.Duration) error
	Cancel(*quest.World, int)
	Restart(*quest.World, int)
	Pause(int)
	Resume(int)
	Plug(int, string, bt.Behavior[*quest.World, int])
	Outcome(int) bt.Outcome
	Finished() []int
	Trace(int) string
}

// party is a batch in its world.
type party struct {
	questers
	world quest.World
	size  int
	epoch time.Duration // the clock's reading at tick 0
}

// newParty returns size agents that have been on their quest for some ticks.
func newParty(t testing.TB, size, ticks int) *party {
	return partyOf(t, new(quest.QuestBatch), size, ticks)
}

// partyOf is newParty for any tree with a socket.
func partyOf(t testing.TB, b questers, size, ticks int) *party {
	p := &party{questers: b, size: size}
	p.play(t, ticks)
	return p
}

// with returns another batch in a copy of the world.
func (p *party) with(b questers) *party {
	return &party{b, quest.World{Tick: p.world.Tick}, p.size, p.epoch}
}

// restoredInto is with, for a batch that is restored from p's.
func (p *party) restoredInto(t testing.TB, b questers, options bt.RestoreOptions) *party {
	t.Helper()
	mustRestore(t, b, mustSave(t, p), options)
	return p.with(b)
}

// play ticks, runs the jobs, and meddles as a game would. It returns all that happened.
func (p *party) play(t testing.TB, ticks int) []quest.Call {
	t.Helper()
	w := &p.world
	w.Log = nil
	for range ticks {
		for job, dig := range bt.Jobs[quest.Dig](p) {
			dig.Work(w, job)
		}
		for i := range p.Len() {
			p.meddle(i)
		}
		if err := p.Tick(w, p.size, p.epoch+time.Duration(w.Tick)*quest.TickLength); err != nil {
			t.Fatal(err)
		}
		for i := range p.size {
			w.Say(i, fmt.Sprint(p.Outcome(i), slices.Contains(p.Finished(), i)))
		}
		w.Tick++
	}
	return w.Log
}

func (p *party) meddle(i int) {
	switch w := &p.world; {
	case w.Chance(i, "pause", 3):
		p.Pause(i)
	case w.Chance(i, "cancel", 2):
		p.Cancel(w, i)
	case w.Chance(i, "lantern", 8):
		p.Plug(i, "Tool", quest.LanternBehavior())
		p.Plug(i, "Wick", quest.ErrandBehavior())
	case w.Chance(i, "errand", 3):
		p.Plug(i, "Tool", quest.ErrandBehavior())
	case w.Chance(i, "unplug", 2):
		p.Plug(i, "Tool", nil)
	case p.Outcome(i) == bt.Canceled && w.Chance(i, "restart", 40):
		p.Restart(w, i)
	case w.Chance(i, "resume", 40):
		p.Resume(i)
	}
}

func byQuester(log []quest.Call) []quest.Call {
	return slices.SortedStableFunc(slices.Values(log), func(a, b quest.Call) int { return a.Agent - b.Agent })
}

func wantCalls(t testing.TB, got, want []quest.Call) {
	t.Helper()
	if len(want) == 0 {
		t.Fatal("nothing was called")
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the calls differ (-want +got):\n%.2000s", cmp.Diff(want, got))
	}
}

func mustSave(t testing.TB, source encoding.BinaryMarshaler) []byte {
	t.Helper()
	data, err := source.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

type restorable interface {
	encoding.BinaryMarshaler
	Restore([]byte, bt.RestoreOptions) (bt.Migration, error)
}

func mustRestore(t testing.TB, target restorable, data []byte, options bt.RestoreOptions) bt.Migration {
	t.Helper()
	migration, err := target.Restore(data, options)
	if err != nil {
		t.Fatal(err)
	}
	return migration
}

// wantRefusal checks an error's cause, and that its text has all of parts.
func wantRefusal(t testing.TB, err, cause error, parts ...string) {
	t.Helper()
	if !errors.Is(err, cause) {
		t.Fatalf("got the error %v, want %v", err, cause)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error does not say %q:\n%v", part, err)
		}
	}
}
