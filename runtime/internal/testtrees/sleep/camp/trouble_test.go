package camp

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

func TestAnErrorInAPluggedTreeEndsAStrictHost(t *testing.T) {
	for name, tool := range map[string]behavior{"lax": SensingBehavior(), "strict": load(t, "Sensing", "int)", "int) strict").Behavior()} {
		t.Run(name, func(t *testing.T) {
			everyWay(t, "Careful", 2, func(r *rig) {
				r.Plug(0, "Tool", tool)
				r.Plug(1, "Tool", tool)
				r.tick(0, "left inner right", "left inner right")
				r.camp.People[0].Blind = true
				r.Signal(0, Hit)
				if err := r.tickAt(time.Second); !errors.Is(err, errBlind) || r.Outcome(0) != bt.Failed || r.Outcome(1) != 0 {
					r.Fatalf("the error is %v, and the outcomes %v and %v", err, r.Outcome(0), r.Outcome(1))
				}
				r.did("halt:left halt:inner halt:right")
				r.due(never)
				r.camp.People[0].Blind = false
				r.Restart(r.camp, 0)
				r.tick(2, "left inner right")
			})
		})
	}
}

func TestAStrictTreeInASocketEndsOnlyItself(t *testing.T) {
	everyWay(t, "Host", 1, func(r *rig) {
		r.Plug(0, "Tool", load(r.T, "Sensing", "int)", "int) strict").Behavior())
		r.warm(0)
		r.camp.People[0].Blind = true
		r.Signal(0, Hit)
		if err := r.tickAt(time.Second); !errors.Is(err, errBlind) || r.Outcome(0) != 0 {
			r.Fatalf("the error is %v, and the outcome %v", err, r.Outcome(0))
		}
		r.did("hurt? halt:inner")
		r.due(never)
	})
}

func TestAnErrorIsNotRememberedAndKeepsItsAgentAwake(t *testing.T) {
	everyWay(t, "Sensing", 1, func(r *rig) {
		r.camp.People[0].Blind = true
		for range 2 {
			if err := r.tickAt(0); !errors.Is(err, errBlind) {
				r.Fatalf("the error is %v", err)
			}
			r.due(atOnce)
		}
		r.camp.People[0].Blind = false
		r.warm(0)
		r.due(never)
	})
}

func TestASignalOutlivesThePanicOfItsSender(t *testing.T) {
	inBatches(t, "Crier", 2, func(r *rig) {
		r.camp.Meddle = func(i int) {
			if i == 0 {
				r.Signal(1, Alarm)
				panic("oops")
			}
		}
		r.Signal(0, Alarm)
		if !r.surviving(func() { r.warm(0) }) {
			r.Error("the tick did not panic")
		}
		r.did("heard")
		r.Signal(0, Alarm)
		r.tick(1, "", "heard")
		r.tick(2)
		r.due(never)
	})
}

// The interpreter takes a list of agents through their route in several passes, which an error must not span.
func TestAStrictErrorEndsOnlyItsOwnAgent(t *testing.T) {
	program, err := dyn.Registry[[]bt.Status, int]{
		"work": func(results []bt.Status, i int) (bt.Status, error) { return results[i], nil },
		"halt": func([]bt.Status, []int) {},
	}.Load("t.bt", []byte(`tree T([]Status, int) strict { Forever => { task(work, halt: halt) } }`))
	check(t, err)
	b := dyn.NewBatch(program)
	check(t, b.Tick([]bt.Status{bt.Failure, bt.Failure, bt.Failure}, 3, 0))
	if err := b.Tick([]bt.Status{bt.Failure, 0, bt.Failure}, 3, 0); !errors.Is(err, bt.ErrStatus) {
		t.Errorf("the error is %v", err)
	}
	if got := b.Statuses(); !slices.Equal(got, []bt.Status{bt.Running, bt.Failure, bt.Running}) {
		t.Errorf("the statuses are %v", got)
	}
}
