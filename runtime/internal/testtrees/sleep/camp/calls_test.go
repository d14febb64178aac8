package camp

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

func TestAPausedAgentSleepsAndKeepsItsSignals(t *testing.T) {
	everyWay(t, "Guard", 1, func(r *rig) {
		r.warm(0)
		r.Pause(0)
		r.due(never)
		r.Signal(0, Alarm)
		r.Broadcast(Hit)
		r.due(never)
		r.tick(40)
		r.awake(0)
		r.Resume(0)
		r.due(atOnce)
		r.tick(41, "hurt? alarm")
	})
}

func TestADeadlineThatPassedInAPauseIsDueAfterIt(t *testing.T) {
	everyWay(t, "Napper", 1, func(r *rig) {
		r.warm(0)
		r.Pause(0)
		r.tick(40)
		r.Resume(0)
		r.tick(40, "up")
	})
}

func TestRestartForgetsAnswersAndKeepsSignals(t *testing.T) {
	everyWay(t, "Guard", 1, func(r *rig) {
		r.warm(0)
		r.Cancel(r.camp, 0)
		r.Signal(0, Alarm)
		r.due(never)
		r.tick(1)
		r.Restart(r.camp, 0)
		r.due(atOnce)
		r.tick(2, "hurt? alarm")
	})
}

func TestResetForgetsBoth(t *testing.T) {
	everyWay(t, "Guard", 1, func(r *rig) {
		r.warm(0)
		r.Broadcast(Alarm)
		r.Reset(0)
		r.tick(2, "hurt? walk")
		r.due(32)
	})
}

func TestASignalFromALeafWaitsForTheEndOfTheTick(t *testing.T) {
	everyWay(t, "Crier", 1, func(r *rig) {
		r.camp.Meddle = func(i int) { r.Signal(i, Alarm) }
		r.Signal(0, Alarm)
		r.tick(0, "heard")
		r.camp.Meddle = func(int) {}
		r.tick(1, "heard")
		r.tick(2)
		r.due(never)
	})
}

func TestASleepersClockGoesOn(t *testing.T) {
	everyWay(t, "Cooling", 1, func(r *rig) {
		r.camp.People[0].Hurt = true
		r.warm(0)
		r.warm(1)
		r.tick(7)
		if trace := r.Trace(0); !strings.Contains(trace, "[cooling 3s]") {
			r.Errorf("the trace is\n%s", trace)
		}
		if err := r.tickAt(6 * time.Second); !errors.Is(err, bt.ErrClock) {
			r.Errorf("a tick in the past gave %v", err)
		}
	})
}

func TestAnAgentEndsOnlyOnce(t *testing.T) {
	everyWay(t, "Rhythm", 1, func(r *rig) {
		finished := func() bool {
			if r.batch != nil {
				return len(r.batch.Finished()) > 0
			}
			return r.crew.(singles)[0].Finished()
		}
		for at, want := range []bool{false, false, false, true, false, false} {
			if r.warm(float64(at)); finished() != want {
				r.Fatalf("at %d s, Finished is %v", at, !want)
			}
		}
	})
}

func TestTheAuditReportsAWrongAnswerOnceAndStillUsesIt(t *testing.T) {
	everyWay(t, "Guard", 2, func(r *rig) {
		r.warm(0)
		r.SetAudit(true)
		r.due(atOnce)
		r.tick(1, "hurt?", "hurt?")
		r.awake(2)

		r.camp.People[1].Hurt = true
		err := r.tickAt(2 * time.Second)
		if e, ok := errors.AsType[*bt.Error](err); !ok || !errors.Is(e, bt.ErrMissedSignal) || e.Agent != 1 || !strings.Contains(e.Error(), "camp.bt:3") {
			r.Fatalf("the error is %v", err)
		}
		r.did("hurt?", "hurt?")
		r.warm(3)

		r.Signal(1, Hit)
		r.tick(4, "hurt?", "hurt? flee")
		r.camp.People[1].Hurt = false
		if err := r.tickAt(5 * time.Second); !errors.Is(err, bt.ErrMissedSignal) {
			r.Fatalf("the next wrong answer gave %v", err)
		}
		r.did("hurt?", "hurt? flee")

		r.SetAudit(false)
		r.tick(6, "", "flee")
		r.tick(7, "", "flee")
		r.awake(1)
	})
}

func TestTheAuditLeavesEveryAlone(t *testing.T) {
	everyWay(t, "Lookout", 1, func(r *rig) {
		r.SetAudit(true)
		r.tick(0, "hurt?")
		r.camp.People[0].Hurt = true
		r.tick(1)
	})
}

func TestTheAuditReachesPluggedTrees(t *testing.T) {
	everyWay(t, "Host", 1, func(r *rig) {
		r.Plug(0, "Tool", load(r.T, "Lookout", "every: 4s", "on: Alarm").Behavior())
		r.SetAudit(true)
		r.warm(0)
		r.camp.People[0].Hurt = true
		if err := r.tickAt(time.Second); strings.Count(errors.Join(err, errors.New("")).Error(), bt.ErrMissedSignal.Error()) != 2 {
			r.Errorf("want a report from each tree, and got %v", err)
		}
	})
}
