package camp

import (
	"slices"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

func TestAReportWakesItsAgentHoweverTheLoopEnds(t *testing.T) {
	for _, end := range []string{"goes on", "breaks", "panics"} {
		t.Run(end, func(t *testing.T) {
			inBatches(t, "Hauler", 70, func(r *rig) {
				r.warm(1)
				r.surviving(func() {
					for i, job := range bt.Jobs[Haul](r.batch) {
						if i != 66 {
							continue
						}
						if job.Succeed(); end == "breaks" {
							break
						} else if end == "panics" {
							panic(new(bt.Panic))
						}
					}
				})
				r.tick(2, append(make([]string, 66), "hauled")...)
				r.awake(1)
			})
		})
	}
}

func TestOwnPluggedAndSideBySideJobsComeByPosition(t *testing.T) {
	const n = 150
	mixed := load(t, "Hauler", `task(Haul{}), act(say("hauled")), Idle`,
		"Select => { when(hurt, on: Hit) => All => { task(Haul{}), task(Haul{}) }, when(plugged(Tool)) => Socket(Tool), task(Haul{}) }")
	r := newRig(t, loaded(mixed), true, n)
	var want, got []int
	for i := range n {
		switch want = append(want, i); {
		case i%7 == 0:
			r.camp.People[i].Hurt, want = true, append(want, i)
		case i%5 == 3:
			r.Plug(i, "Tool", HaulerBehavior())
		}
	}
	r.warm(1)
	r.warm(4)
	r.awake(0)
	for i, job := range bt.Jobs[Haul](r.batch) {
		if got = append(got, i); job.Elapsed() != 3*time.Second {
			t.Errorf("a job of agent %d is %v old, want 3s", i, job.Elapsed())
		}
		job.Succeed()
	}
	if !slices.Equal(got, want) {
		t.Errorf("the jobs are of agents %v, want %v", got, want)
	}
	r.warm(5)
	r.awake(n)
}
