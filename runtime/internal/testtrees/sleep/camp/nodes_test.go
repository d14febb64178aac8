package camp

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

func TestADeadlineOrASignalWakesOnlyItsAgent(t *testing.T) {
	everyWay(t, "Guard", 3, func(r *rig) {
		r.camp.People[2].Nap = 10 * time.Second
		r.due(atOnce)
		r.tick(0, "hurt? walk", "hurt? walk", "hurt? walk")
		r.due(10)
		r.tick(9.999)
		r.awake(0)

		r.camp.People[0].Hurt = true
		r.Signal(0, Hit)
		r.did()
		r.due(atOnce)
		r.tick(9.999, "hurt? flee")
		r.awake(1)
		r.due(atOnce)

		r.camp.People[0].Hurt = false
		r.Signal(0, Hit)
		r.tick(10, "hurt? halt walk")
		r.awake(2)
		r.due(atOnce) // the first has forgotten with the end of its branch, and the last is about to restart
		r.tick(11, "hurt?", "", "walk")
		r.due(21)
	})
}

func TestASignalThatNoNodeNamesWakesNobody(t *testing.T) {
	everyWay(t, "Guard", 2, func(r *rig) {
		r.warm(0)
		r.Signal(0, "noise")
		r.Broadcast("")
		r.due(30)
		r.tick(1)
		r.awake(0)
	})
}

func TestAPendingSignalThatNothingTakesLetsItsAgentSleep(t *testing.T) {
	everyWay(t, "Sentry", 1, func(r *rig) {
		r.Signal(0, Alarm)
		r.tick(0, "heard")
		r.Signal(0, Alarm)
		r.tick(1)
		r.due(5)
		r.tick(5, "done")
		r.due(never)
	})
}

func TestEveryCountsFromTheTickThatAsked(t *testing.T) {
	everyWay(t, "Lookout", 1, func(r *rig) {
		r.tick(1, "hurt?")
		r.due(5)
		r.tick(7, "hurt?")
		r.due(11)
	})
}

func TestACooldownHoldsOffAPlainCondition(t *testing.T) {
	everyWay(t, "Cooling", 1, func(r *rig) {
		r.camp.People[0].Hurt = true
		r.tick(0, "hurt? yell")
		r.tick(1)
		r.due(10)
		r.tick(10, "hurt? yell")
	})
}

func TestAParallelNodeSleepsUntilItsFirstChildIsDue(t *testing.T) {
	everyWay(t, "Three", 1, func(r *rig) {
		r.tick(0, "dig")
		r.due(3)
		r.tick(3, "waited")
		r.due(4)
		r.tick(7, "dig")
		r.due(10)
		r.tick(10, "halt")
		r.due(never)
		r.Signal(0, Alarm)
		r.tick(11, "heard")
		r.due(never)
	})
}

func TestARetrySleepsThroughItsDelay(t *testing.T) {
	everyWay(t, "Rhythm", 1, func(r *rig) {
		r.tick(0, "try")
		r.due(3)
		r.tick(3, "try")
		r.due(never)
	})
}

func TestEverySleepsBetweenBeats(t *testing.T) {
	everyWay(t, "Beat", 1, func(r *rig) {
		r.tick(1, "beat")
		r.due(6)
		r.tick(18, "beat")
		r.due(21)
	})
}

func TestALaterChildOfAReactiveNodeIsAwake(t *testing.T) {
	everyWay(t, "Reactive", 1, func(r *rig) {
		r.tick(0, "hurt?")
		r.due(atOnce)
		r.tick(0, "hurt?")
	})
}

func TestASocketIsAsAwakeAsItsTree(t *testing.T) {
	for name, sentry := range map[string]behavior{"generated plug": SentryBehavior(), "loaded plug": load(t, "Sentry").Behavior()} {
		t.Run(name, func(t *testing.T) {
			everyWay(t, "Host", 1, func(r *rig) {
				r.Plug(0, "Tool", sentry)
				r.tick(0, "hurt?")
				r.due(never)
				r.Signal(0, Alarm) // which the host does not name
				r.tick(1, "heard")
				r.due(6)

				r.Plug(0, "Tool", ToilerBehavior())
				r.due(atOnce)
				r.tick(2, "toil")
				r.tick(2, "toil")

				r.Plug(0, "Tool", sentry)
				r.Broadcast(Alarm) // before the tree's first tick
				r.tick(3, "halt heard")
				r.Plug(0, "Tool", nil)
				r.tick(4)
				r.due(never)
			})
		})
	}
}

func TestASignalReachesATreeInACustomNode(t *testing.T) {
	everyWay(t, "Wrapper", 2, func(r *rig) {
		r.Signal(1, Alarm)
		r.tick(0, "", "heard")
		r.due(5)
		r.Signal(0, Alarm)
		r.tick(1, "heard")
		r.tick(5, "", "done")
		r.due(6)
	})
}

func TestACustomNodeSleepsUntilItOrItsChildIsDue(t *testing.T) {
	everyWay(t, "Dozer", 1, func(r *rig) {
		r.tick(1)
		r.due(6)
		r.tick(2)
		r.awake(0)
		r.tick(6, "stir")
		r.due(9)
		r.tick(9, "waited")
	})
}

func TestACustomNodeThatPromisesNothingIsAwake(t *testing.T) {
	everyWay(t, "Fidget", 1, func(r *rig) {
		r.tick(0, "stir")
		r.tick(1)
		r.awake(1)
		r.due(atOnce)
	})
}

// jobs calls do with each running job.
func (r *rig) jobs(do func(i int, job *Haul)) {
	if r.batch != nil {
		bt.Jobs[Haul](r.batch)(func(i int, job *Haul) bool { do(i, job); return true })
		return
	}
	for i, tree := range r.crew.(singles) {
		for job := range bt.TreeJobs[Haul](tree) {
			do(i, job)
		}
	}
}

func TestAJobSleepsUntilItsReport(t *testing.T) {
	for name, host := range map[string]string{"in the tree": "Hauler", "in a socket": "Host"} {
		t.Run(name, func(t *testing.T) {
			everyWay(t, host, 2, func(r *rig) {
				if host == "Host" {
					r.Plug(0, "Tool", HaulerBehavior())
					r.Plug(1, "Tool", HaulerBehavior())
				}
				r.warm(1)
				r.tick(4)
				r.awake(0)
				listed := 0
				r.jobs(func(_ int, job *Haul) {
					if listed++; job.Elapsed() != 3*time.Second {
						r.Errorf("Elapsed is %v, want 3s", job.Elapsed())
					}
				})
				if listed != 2 {
					r.Fatalf("%d jobs are listed, want 2", listed)
				}
				r.due(never)
				r.jobs(func(i int, job *Haul) {
					if i == 1 {
						job.Succeed()
					}
				})
				r.due(atOnce)
				r.tick(5, "", "hauled")
				r.awake(1)
			})
		})
	}
}

func TestBlockingWorkIsPolledOnlyAfterItsSignal(t *testing.T) {
	everyWay(t, "Digger", 1, func(r *rig) {
		synctest.Test(r.T, func(t *testing.T) {
			r.T, r.camp.Found = t, make(chan struct{})
			defer r.Cancel(r.camp, 0)
			r.tick(0, "poll")
			close(r.camp.Found)
			synctest.Wait()
			r.tick(1)
			r.due(10)
			r.Signal(0, Hit)
			if r.tick(2, "poll"); r.Outcome(0) != bt.Succeeded {
				t.Errorf("the outcome is %v", r.Outcome(0))
			}
		})
	})
}
