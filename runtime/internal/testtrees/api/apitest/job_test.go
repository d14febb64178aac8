package apitest_test

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
	"github.com/btgen/btgen/runtime/internal/testtrees/api/apitest"
)

// hauls is a system: it calls do for each running Haul, and returns the sum of their loads.
func (r *rig) hauls(do func(*apitest.Haul)) (loads int) {
	m, inBatch := r.tree.(*member)
	if !inBatch {
		for job := range bt.TreeJobs[apitest.Haul](r.tree.(bt.Single)) {
			loads += job.Load
			do(job)
		}
		return loads
	}
	for a, job := range bt.Jobs[apitest.Haul](m.batch.(bt.Population[*actor])) {
		equal(r.T, "the job's agent", a, r.actor)
		loads += job.Load
		do(job)
	}
	return loads
}

func (r *rig) hauling(want int) {
	r.Helper()
	equal(r.T, "the load being hauled", r.hauls(func(*apitest.Haul) {}), want)
}

func porter(t *testing.T, scenario func(r *rig)) {
	t.Helper()
	bothWays(t, new(apitest.PorterTree), new(apitest.PorterBatch), scenario)
	t.Run("plugged in", func(t *testing.T) {
		bothWays(t, new(apitest.MirrorTree), new(apitest.MirrorBatch), func(r *rig) {
			r.plug("Tool", apitest.PorterBehavior())
			scenario(r)
		})
	})
}

func TestAJobRunsUntilItsFirstReport(t *testing.T) {
	porter(t, func(r *rig) {
		r.hauling(0)
		r.tick(bt.Running, "haul:start")
		r.tick(bt.Running, "")
		r.hauling(3)
		r.hauls(func(job *apitest.Haul) {
			equal(r.T, "Elapsed", job.Elapsed(), time.Second)
			job.Succeed()
			job.Fail()
		})
		r.hauling(0)
		r.logged("")
		r.tick(bt.Running, "haul:succeeded")
		r.hauling(0)
	})
}

func TestEachRunOfAJobIsFresh(t *testing.T) {
	porter(t, func(r *rig) {
		r.tick(bt.Running, "haul:start")
		r.hauls(func(job *apitest.Haul) { job.Load++ })
		r.tick(bt.Running, "")
		r.hauling(4)
		r.hauls((*apitest.Haul).Fail)
		r.tick(bt.Failure, "haul:failed")
		r.Restart(r.actor)
		r.tick(bt.Running, "haul:start")
		r.hauling(3)

		r.hauls((*apitest.Haul).Succeed) // never read
		r.Restart(r.actor)
		r.tick(bt.Running, "haul:canceled haul:start")
		r.hauling(3)
	})
}

func TestAJobThatNoLongerRunsIsNotListed(t *testing.T) {
	porter(t, func(r *rig) {
		r.tick(bt.Running, "haul:start")
		r.Cancel(r.actor)
		r.logged("haul:canceled")
		r.hauling(0)

		r.Restart(r.actor)
		r.Err = errLeaf
		r.fails(errLeaf, "haul:start")
		r.hauling(0)

		r.Restart(r.actor)
		r.Err = nil
		r.tick(bt.Running, "haul:start")
		r.Reset()
		r.hauling(0)
	})
}

func TestAJobMayBeReportedByItsStart(t *testing.T) {
	porter(t, func(r *rig) {
		r.Finish("haul", bt.Failure)
		r.tick(bt.Failure, "haul:start haul:failed")
	})
}

func TestTheJobsOfAPausedAgentWait(t *testing.T) {
	porter(t, func(r *rig) {
		r.tick(bt.Running, "haul:start")
		r.Pause()
		r.hauling(0)
		r.tick(bt.Running, "")
		r.Resume()
		r.hauling(3)
	})
}

func TestAGracefulJobSeesThatItIsAskedToStop(t *testing.T) {
	porter(t, func(r *rig) {
		for _, r.Alarm = range []bool{false, true, false, true} {
			_, err := r.try()
			check(r.T, err)
			r.hauling(3)
			r.hauls(func(job *apitest.Haul) { equal(r.T, "Interrupted", job.Interrupted(), r.Alarm) })
		}
		r.hauls((*apitest.Haul).Fail)
		r.tick(bt.Success, "haul:start haul:failed flee:act")
	})
}

func TestJobsOfOneTypeRunSideBySide(t *testing.T) {
	bothWays(t, new(apitest.CrewTree), new(apitest.CrewBatch), func(r *rig) {
		r.tick(bt.Running, "haul:start haul:start")
		r.hauling(1 + 2)
		r.hauls(func(job *apitest.Haul) {
			if job.Load == 1 {
				job.Fail()
			}
		})
		r.hauling(2)
		r.tick(bt.Failure, "haul:failed haul:canceled")
		r.hauling(0)
	})
}

func TestJobsDoNotAllocate(t *testing.T) {
	porter(t, func(r *rig) {
		r.allocatesNothing(func() {
			if r.hauls((*apitest.Haul).Fail) == 0 {
				r.Restart(r.actor)
			}
		})
	})
}

func crews(t *testing.T, n int) (*apitest.CrewBatch, []*actor) {
	t.Helper()
	b, actors := new(apitest.CrewBatch), cast(n)
	check(t, b.Tick(actors, 0))
	return b, actors
}

func TestALoopOverJobsMayBreakNestAndCancel(t *testing.T) {
	b, actors := crews(t, 3)
	var seen []*actor
	for a := range bt.Jobs[apitest.Haul](b) {
		seen = append(seen, a)
		for range bt.Jobs[apitest.Sweep](b) {
			b.Cancel(1)
		}
		if a == actors[2] {
			break
		}
	}
	same(t, "the agents", seen, actors[0], actors[0], actors[2])
}

func TestJobsFollowTheirAgents(t *testing.T) {
	b, actors := crews(t, 3)
	for a, job := range bt.Jobs[apitest.Haul](b) {
		if a == actors[0] {
			job.Load = 10
		}
	}
	check(t, b.Tick([]*actor{actors[2], actors[0]}, 1))
	loads := map[*actor]int{}
	for a, job := range bt.Jobs[apitest.Haul](b) {
		loads[a] += job.Load
	}
	same(t, "the loads", []int{loads[actors[0]], loads[actors[1]], loads[actors[2]]}, 20, 0, 3)
}

// finishJobs is a system that stops at its first job until the others are at theirs.
// The race detector sees nothing between loops that happen to run one after the other.
func finishJobs[J any](jobs iter.Seq2[*actor, *J], others *sync.WaitGroup, finish func(*J)) {
	meet := sync.OnceFunc(func() {
		others.Done()
		others.Wait()
	})
	defer meet()
	for _, job := range jobs {
		meet()
		finish(job)
	}
}

func TestSystemsMayRunOnSeveralGoroutines(t *testing.T) {
	type batch interface {
		bt.Population[*actor]
		Tick(actors []*actor, now time.Duration) error
		Status(i int) bt.Status
	}
	own := func(*testing.T, []*actor) batch { return new(apitest.CrewBatch) }
	plugged := func(t *testing.T, actors []*actor) batch {
		t.Helper()
		b := new(apitest.MirrorBatch)
		check(t, b.TickSome(actors, nil, 0))
		for i := range actors {
			b.Plug(i, "Tool", apitest.CrewBehavior())
		}
		return b
	}
	for name, newBatch := range map[string]func(*testing.T, []*actor) batch{"own": own, "plugged": plugged} {
		// After the later ticks, the agents are asleep and their jobs' ages are out of date.
		for _, last := range []time.Duration{0, 3} {
			t.Run(fmt.Sprint(name, " until ", last), func(t *testing.T) {
				actors := cast(500)
				b := newBatch(t, actors)
				for now := range last + 1 {
					check(t, b.Tick(actors, now))
				}
				finish := func(job *bt.Job) {
					if job.Elapsed() == last && !job.Interrupted() {
						job.Succeed()
					}
				}
				var systems, atFirstJob sync.WaitGroup
				atFirstJob.Add(2)
				systems.Go(func() {
					finishJobs(bt.Jobs[apitest.Haul](b), &atFirstJob, func(job *apitest.Haul) { finish(&job.Job) })
				})
				systems.Go(func() {
					finishJobs(bt.Jobs[apitest.Sweep](b), &atFirstJob, func(job *apitest.Sweep) { finish(&job.Job) })
				})
				systems.Wait()
				check(t, b.Tick(actors, last+1))
				for i := range actors {
					equal(t, "an agent's status", b.Status(i), bt.Success)
				}
			})
		}
	}
}

func TestAnEmptyBatchOrABrokenAgentHasNoJobs(t *testing.T) {
	var b apitest.MirrorBatch
	for range bt.Jobs[apitest.Haul](&b) {
		t.Error("an empty batch has a job")
	}
	actors := cast(2)
	check(t, b.TickSome(actors, nil, 0))
	for i := range actors {
		b.Plug(i, "Tool", apitest.PorterBehavior())
	}
	check(t, b.Tick(actors, 0))
	b.Plug(1, "Tool", apitest.ObjectBehavior())
	actors[1].OnStep = func() { panic(errLeaf) }
	for a, job := range bt.Jobs[apitest.Haul](&b) {
		if a == actors[1] {
			job.Fail()
		}
	}
	panics(t, errLeaf.Error(), func() { _ = b.Tick(actors, 0) })
	var hauling []*actor
	for a := range bt.Jobs[apitest.Haul](&b) {
		hauling = append(hauling, a)
	}
	same(t, "the agents with jobs", hauling, actors[0])
}

// Loops remember where jobs are kept, so this changes the population between them in every way.
func TestJobsAreFoundAsThePopulationChanges(t *testing.T) {
	generated := func(*testing.T) sweepers { return new(apitest.SweeperBatch) }
	loaded := func(t *testing.T) sweepers {
		names := dyn.Registry[*apitest.World, int]{"Sweep": dyn.Struct(apitest.Sweep{})}
		program, err := names.Load("sweeper.bt", []byte("tree Sweeper(*World, int) { task(Sweep) }"))
		check(t, err)
		return dyn.NewBatch(program)
	}
	for name, newBatch := range map[string]func(*testing.T) sweepers{"generated": generated, "loaded": loaded} {
		t.Run(name, func(t *testing.T) {
			b, random := newBatch(t), rand.New(rand.NewPCG(1, 2))
			var running []bool
			for range 300 {
				switch i := random.IntN(len(running) + 1); {
				case i == len(running) || random.IntN(8) == 0:
					b.Spawn(3)
					running = append(running, false, false, false)
				case random.IntN(2) == 0:
					b.Remove(nil, i)
					running[i] = running[len(running)-1]
					running = running[:len(running)-1]
				default:
					check(t, b.TickSome(nil, len(running), []int{i}, 0))
					running[i] = true
				}
				found := make([]bool, len(running))
				for i := range bt.Jobs[apitest.Sweep](b) {
					found[i] = true
					if i+1 < len(running) && random.IntN(20) == 0 {
						b.Reset(i + 1)
						running[i+1] = false
					}
				}
				same(t, "who has a job", found, running...)
			}
		})
	}
}

type sweepers interface {
	bt.Population[int]
	Spawn(k int)
	Remove(w *apitest.World, i int)
	Reset(i int)
	TickSome(w *apitest.World, n int, positions []int, now time.Duration) error
}

func TestThePluggedJobsOfManyAgentsComeInOrder(t *testing.T) {
	var b apitest.MirrorBatch
	actors := cast(150)
	check(t, b.TickSome(actors, nil, 0))
	for i := range actors {
		b.Plug(i, "Tool", apitest.PorterBehavior())
	}
	check(t, b.Tick(actors, 0))
	var seen []*actor
	for a := range bt.Jobs[apitest.Haul](&b) {
		seen = append(seen, a)
	}
	same(t, "the agents", seen, actors...)
}
