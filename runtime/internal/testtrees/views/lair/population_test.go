package lair

import (
	"bytes"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

func flight(n int) (dragons []*Dragon) {
	for i := range n {
		dragons = append(dragons, &Dragon{Name: "dragon", Health: 100 + i})
	}
	return dragons
}

type population interface {
	Len() int
	Why(i int) bt.Why
}

// explainedAt returns the positions that have a Why.
func explainedAt(b population) (positions []int) {
	for i := range b.Len() {
		if b.Why(i).Status != 0 {
			positions = append(positions, i)
		}
	}
	return positions
}

func expectExplained(t *testing.T, got []int, want ...int) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("positions %v are explained, want %v", got, want)
	}
}

func TestExplainingFollowsAnAgentByValue(t *testing.T) {
	var batch, saved BossBatch
	dragons := flight(200)
	must(t, batch.Tick(dragons, 0))
	must(t, saved.CopyFrom(&batch))
	batch.Explain(3, true)
	batch.Explain(150, true)
	expectExplained(t, explainedAt(&batch))

	slices.Reverse(dragons)
	must(t, batch.Tick(dragons, 1))
	expectExplained(t, explainedAt(&batch), 49, 196)
	if why := batch.Why(196).String(); !strings.Contains(why, "d.Health < 20: no, 103") {
		t.Errorf("it tells of another dragon:\n%s", why)
	}
	dragons = dragons[60:]
	must(t, batch.Tick(dragons, 2))
	expectExplained(t, explainedAt(&batch), 136)

	must(t, batch.CopyFrom(&saved))
	expectExplained(t, explainedAt(&batch))
	must(t, batch.Tick([]*Dragon{saved.Agent(2), saved.Agent(3)}, 1))
	expectExplained(t, explainedAt(&batch), 1)
}

func idlers(t *testing.T) *dyn.Batch[*stage] {
	p, err := stageRegistry().Load("t.bt", []byte("tree T(*stage, int) { Select => { when(a) => task(x), Idle } }"))
	must(t, err)
	return dyn.NewBatch(p)
}

func TestExplainingFollowsAnAgentByIndex(t *testing.T) {
	batch, s := idlers(t), new(stage)
	batch.Spawn(5)
	batch.Explain(1, true)
	batch.Explain(4, true)
	must(t, batch.Tick(s, 5, 0))
	batch.Remove(s, 0)
	expectExplained(t, explainedAt(batch), 0, 1)
	batch.Remove(s, 1)
	batch.Spawn(2)
	must(t, batch.Tick(s, 5, 1))
	expectExplained(t, explainedAt(batch), 0)

	must(t, batch.TickSome(s, 5, []int{2}, 2))
	if now := batch.Why(0).Now; now != 1 {
		t.Errorf("an agent that was left out tells of the tick at %v", now)
	}
	batch.Reset(0)
	expectExplained(t, explainedAt(batch))
	must(t, batch.Tick(s, 5, 3))
	expectExplained(t, explainedAt(batch), 0)
	batch.Explain(0, false)
	expectExplained(t, explainedAt(batch))
}

func TestExplainingFollowsAnAgentByIDThroughARestore(t *testing.T) {
	batch, s := idlers(t), new(stage)
	must(t, batch.Sync([]uint64{7, 8, 9}))
	must(t, batch.Tick(s, 3, 0))
	snapshot, err := batch.MarshalBinary()
	must(t, err)
	batch.Explain(2, true)
	must(t, batch.Sync([]uint64{9, 7}))
	must(t, batch.Tick(s, 2, 1))
	expectExplained(t, explainedAt(batch), 0)

	must(t, batch.UnmarshalBinary(snapshot))
	must(t, batch.Sync([]uint64{7, 8, 9}))
	must(t, batch.Tick(s, 3, 1))
	expectExplained(t, explainedAt(batch), 2)
}

func TestLeavesOnSeveralWorkersMayExplainTheirAgents(t *testing.T) {
	var batch *dyn.Batch[*stage]
	var log bytes.Buffer
	logger := slog.New(slog.NewTextHandler(&log, nil))
	p, err := dyn.Registry[*stage, int]{"odd": func(_ *stage, i int) {
		if i%200 == 1 {
			batch.LogChanges(i, logger)
		}
	}}.Load("t.bt", []byte("tree T(*stage, int) { act(odd), Wait(1s), Idle }"))
	must(t, err)
	batch = dyn.NewBatch(p)
	batch.SetWorkers(4)
	must(t, batch.Tick(nil, 600, 0))
	must(t, batch.Tick(nil, 600, time.Second))
	expectExplained(t, explainedAt(batch), 1, 201, 401)
	var agents []string
	for word := range strings.FieldsSeq(log.String()) {
		if strings.HasPrefix(word, "agent=") {
			agents = append(agents, word)
		}
	}
	expect(t, strings.Join(agents, " "), "agent=1 agent=1 agent=201 agent=201 agent=401 agent=401")
}

func TestOthersAllocateNothingWhileOneIsExplained(t *testing.T) {
	allocations := func(n int, explain bool) float64 {
		var batch BossBatch
		dragons, now := flight(n), time.Duration(0)
		must(t, batch.Tick(dragons, 0))
		batch.Explain(1, explain)
		return testing.AllocsPerRun(5, func() { now += 3 * time.Second; must(t, batch.Tick(dragons, now)) })
	}
	if none, few, many := allocations(2000, false), allocations(2, true), allocations(2000, true); none != 0 || many != few {
		t.Errorf("a tick allocates %v times with nobody explained, %v for one of 2, and %v for one of 2000", none, few, many)
	}
}

func TestACopyOfATreeTellsItsOwnTicks(t *testing.T) {
	var tree BossTree
	tree.Explain(true)
	_, err := tree.Tick(&Dragon{Health: 90}, 0)
	must(t, err)
	before, copied := tree.Why().String(), tree
	_, err = copied.Tick(&Dragon{Health: 5}, 1)
	must(t, err)
	copied.Explain(false)
	expect(t, tree.Why().String(), before)
	expect(t, copied.Why().String(), "no tick has been explained")
}

func TestARestoredTreeForgetsItsPastAndIsStillExplained(t *testing.T) {
	var tree BossTree
	blind := &Dragon{Health: 90, Mana: 50, Angry: true, Blind: true}
	tree.Explain(true)
	_, _ = tree.Tick(blind, 0)
	snapshot, err := tree.MarshalBinary()
	must(t, err)
	must(t, tree.UnmarshalBinary(snapshot))
	expect(t, tree.Why().String(), "no tick has been explained")
	_, err = tree.Tick(blind, 1)
	must(t, err)
	expect(t, tree.Why().Steps[2].Summary(), "out")
}

func TestABuiltTreeMayUseOneConditionTwice(t *testing.T) {
	yes := dyn.If[*stage, int](true)
	p, err := dyn.Build("T", dyn.Select(dyn.When(dyn.And(yes, dyn.Not(yes)), dyn.Idle[*stage, int]()), dyn.Idle[*stage, int]()))
	must(t, err)
	tree := dyn.NewTree(p)
	tree.Explain(true)
	_, err = tree.Tick(nil, 0, 0)
	must(t, err)
	if answers := tree.Why().Steps[1].Answers; len(answers) != 1 || answers[0].Yes || len(answers[0].Parts) != 2 {
		t.Errorf("the answers are %+v", answers)
	}
}

func TestWhatTheUserWroteStaysOnItsLine(t *testing.T) {
	why := bt.Why{Tree: "T", Status: bt.Failure, Steps: []bt.Step{{Line: bt.Line{Name: "task(x)"}, Error: "two\nlines\x1b[2J"}}}
	expect(t, why.String(), "T at 0s: failure\n  task(x): error: two\\nlines\\x1b[2J")
}
