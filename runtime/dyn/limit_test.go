package dyn_test

import (
	"errors"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

func TestATickPastTheLimitOfStepsFailsAndEndsWhatItStarted(t *testing.T) {
	names := labNames()
	names["each"] = func(*lab, []int) {}
	names["many"] = func(*lab, int) int { return 1e9 }
	names["inner"] = load(t, "Repeat(1000) => { Succeed }").Behavior()
	for _, body := range []string{
		"Repeat(1e9) => { Succeed }",
		"Retry(1e9) => { Fail }",
		"Repeat(many) => { task(Walk{Steps: 1}) }",
		"Repeat(1e9) => { act(each) }",
		"Repeat(1000) => { Repeat(1000) => { Repeat(1000) => { act(ping) } } }",
		"Custom(Last) => { Repeat(1e9) => { act(ping) } }",
		"Repeat(1000) => { Custom(inner) }",
		"Repeat(1e9) => { Custom(inner) }",
	} {
		p, err := names.Load("t.bt", []byte(file("State(Lamp) => { "+body+" }")))
		check(t, err)
		t.Run(body, func(t *testing.T) {
			eachRunner(t, p, func(t *testing.T, l *lab, r runner) {
				l.quiet = true
				if status, err := r.tick(0); status != bt.Failure || !errors.Is(err, dyn.ErrTooManySteps) || l.open != 0 {
					t.Errorf("got %v and %.200v, with %d structs open", status, err, l.open)
				}
			})
		})
	}
}

func TestTheLimitOfStepsIsForEachAgentAndEachTick(t *testing.T) {
	p, err := labNames().Load("t.bt", []byte("tree T(*lab, int) restarts { Repeat(20000) => { cond(crowded || !crowded) } }"))
	check(t, err)
	l, b := &lab{quiet: true}, dyn.NewBatch(p)
	for range 6 {
		if check(t, b.Tick(l, 6, 0)); b.Status(5) != bt.Success {
			t.Errorf("got %v", b.Status(5))
		}
	}
}

func TestTheLimitOfStepsHoldsForAnAgentThatStaysAtItsPlace(t *testing.T) {
	eachRunner(t, load(t, "Custom(Last) => { Sequence => { Wait(1s), Repeat(200000) => { Succeed } } }"), func(t *testing.T, _ *lab, r runner) {
		r.expect(t, bt.Running)
		if status, err := r.tick(time.Second); status != bt.Failure || !errors.Is(err, dyn.ErrTooManySteps) {
			t.Errorf("got %v and %v", status, err)
		}
	})
}

func TestTheStepsOfAPluggedTreeDoNotAddUpOverTicks(t *testing.T) {
	inner := load(t, "ReactiveSequence => { Repeat(10000) => { act(ping) }, task(idle) }")
	eachRunner(t, load(t, "Socket(Hand)"), func(t *testing.T, l *lab, r runner) {
		l.quiet = true
		r.plug(inner.Behavior())
		for range 12 {
			r.expect(t, bt.Running)
		}
	})
}

func TestTreesAndBatchesWithoutAProgramGiveAnError(t *testing.T) {
	var tree dyn.Tree[*lab, int]
	var batch dyn.Batch[*lab]
	var agents dyn.AgentBatch[*lab, agent]
	fromNil := dyn.NewTree[*lab, int](nil)
	second := func(_ any, err error) error { return err }
	for k, err := range []error{
		second(tree.Tick(nil, 0, 0)), second(fromNil.Tick(nil, 0, 0)), second(tree.MarshalBinary()), tree.UnmarshalBinary(nil),
		tree.Reload(load(t, "Fail"), nil, 0), batch.Tick(nil, 1, 0), agents.Tick(nil, []agent{1}, 0), batch.Sync(nil),
		second(batch.MarshalBinary()), batch.Reload(load(t, "Fail"), nil), dyn.NewBatch[*lab](nil).Tick(nil, 1, 0),
	} {
		if !errors.Is(err, dyn.ErrNoProgram) {
			t.Errorf("call %d gave %v", k, err)
		}
	}
	if tree.Reset(); tree.String() != "" || len(batch.Finished())+len(batch.Stopped())+len(batch.Counts()) != 0 {
		t.Error("they have something to show")
	}
}
