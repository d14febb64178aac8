package camp

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

// Naps and steps of the clock range from a nanosecond to weeks, while agents come and go.
func TestEachAgentWakesOnTheFirstTickAtItsDeadline(t *testing.T) {
	for seed, start := range []time.Duration{0, -1000 * time.Hour, math.MaxInt64 / 2} {
		inBatches(t, "Napper", 500, func(r *rig) {
			dice := rand.New(rand.NewPCG(uint64(seed), 0))
			length := func(bits int) time.Duration { return 1 + time.Duration(dice.Int64N(1<<dice.IntN(bits))) }
			r.batch.SetWorkers(seed + 1)
			deadlines := slices.Repeat([]time.Duration{start}, 500)
			for now, k := start, 0; k < 300; k++ {
				for _, p := range r.camp.People {
					p.Nap = length(52)
				}
				check(r.T, r.tickAt(now))
				want, woken := make([]string, len(deadlines)), 0
				for i, deadline := range deadlines {
					if deadline <= now {
						want[i], deadlines[i], woken = "up", now+r.camp.People[i].Nap, woken+1
					}
				}
				r.did(want...)
				r.awake(woken)

				gone, last := dice.IntN(len(deadlines)), len(deadlines)-1
				r.batch.Remove(r.camp, gone)
				deadlines[gone], deadlines, r.camp.People = deadlines[last], deadlines[:last], r.camp.People[:last]
				if due, ok := r.Due(); !ok || due != slices.Min(deadlines) {
					r.Fatalf("Due is %v, %v, want %v", due, ok, slices.Min(deadlines))
				}
				if dice.IntN(2) == 0 {
					r.batch.Spawn(2)
					deadlines, r.camp.People = append(deadlines, now, now), append(r.camp.People, new(Person), new(Person))
					r.due(atOnce)
				}
				now = []time.Duration{now + length(46), slices.Min(deadlines), max(now, slices.Min(deadlines)-1)}[dice.IntN(3)]
			}
		})
	}
}

func TestAnEmptyBatchIsNeverDue(t *testing.T) {
	inBatches(t, "Guard", 0, func(r *rig) {
		r.Broadcast(Alarm)
		r.due(never)
		r.tick(0)
		r.awake(0)
	})
}

func TestABroadcastDoesNotReachThoseBornAfterIt(t *testing.T) {
	inBatches(t, "Sentry", 1, func(r *rig) {
		r.Broadcast(Alarm)
		r.batch.Spawn(1)
		r.camp.People = append(r.camp.People, new(Person))
		r.tick(0, "heard", "")
	})
}

func TestASignalMovesWithItsAgent(t *testing.T) {
	inBatches(t, "Sentry", 130, func(r *rig) {
		r.warm(0)
		r.Signal(129, Alarm)
		r.Signal(1, Alarm)
		r.batch.Remove(r.camp, 1)
		r.batch.Remove(r.camp, 0)
		r.camp.People = r.camp.People[:128]
		r.tick(1, "", "heard")
	})
}

func TestTickSomeLeavesTheOthersDue(t *testing.T) {
	inBatches(t, "Guard", 3, func(r *rig) {
		r.camp.People[1].Nap = time.Second
		r.warm(0)
		r.Signal(0, Alarm)
		r.now = 2 * time.Second
		check(r.T, r.batch.TickSome(r.camp, 3, []int{2}, r.now))
		r.did()
		r.awake(0)
		r.due(atOnce)
		r.tick(3, "alarm")
		if finished := r.batch.Finished(); !slices.Equal(finished, []int{1, 0}) {
			r.Errorf("Finished is %v", finished)
		}
	})
}

func TestLeavesSignalEachOtherFromAnyWorker(t *testing.T) {
	const n = 512
	inBatches(t, "Crier", n, func(r *rig) {
		other := newRig(r.T, r.maker, true, n)
		other.camp.Meddle = func(int) {}
		r.camp.Meddle = func(i int) {
			r.Signal((2*i+1)%n, Alarm)
			r.Signal(n-1-i, Alarm)
			other.Signal(i/3, Alarm)
			if i%100 == 0 {
				other.Broadcast(Hit)
			}
		}
		r.batch.SetWorkers(4)
		heard := make([]string, n)
		for i := 0; i < n; i += 7 {
			r.Signal(i, Alarm)
			heard[i] = "heard"
		}
		for at := range 8 {
			r.tick(float64(at), heard...)
			next, overheard := make([]string, n), make([]string, n)
			for i := range heard {
				if heard[i] != "" {
					next[(2*i+1)%n], next[n-1-i], overheard[i/3] = "heard", "heard", "heard"
				}
			}
			other.tick(float64(at), overheard...)
			heard = next
		}
	})
}

func TestABroadcastFromALeafWaitsForTheEndOfTheTick(t *testing.T) {
	const n = 300
	inBatches(t, "Crier", n, func(r *rig) {
		r.batch.SetWorkers(3)
		r.camp.Meddle = func(int) { r.Broadcast(Alarm) }
		r.Signal(0, Alarm)
		r.tick(0, "heard")
		r.tick(1, slices.Repeat([]string{"heard"}, n)...)
		r.tick(2, slices.Repeat([]string{"heard"}, n)...)
	})
}

func TestSleepersAreCountedAsIfTicked(t *testing.T) {
	for _, name := range []string{"Guard", "Three", "Host", "Dozer"} {
		t.Run(name, func(t *testing.T) {
			inBatches(t, name, 100, func(r *rig) {
				both := []*rig{r, newRig(r.T, r.maker, true, 100)}
				both[1].SetAudit(true)
				for at := range 14 {
					for _, each := range both {
						if name == "Host" {
							each.Plug(at, "Tool", SentryBehavior())
						}
						each.Signal(at/2, Alarm)
						each.batch.Observe(at >= 2) // when most are asleep already
						each.warm(float64(at))
					}
					got, want := r.batch.Counts(), both[1].batch.Counts()
					if !slices.EqualFunc(got, want, func(a, b bt.Count) bool {
						return a.ID == b.ID && a.Success == b.Success && a.Running == b.Running && a.Failure == b.Failure
					}) {
						r.Fatalf("at %d s, the counts are\n%v, want\n%v", at, got, want)
					}
					for i := range 14 {
						if r.Trace(i) != both[1].Trace(i) || !slices.Equal(r.saved(i), both[1].saved(i)) {
							r.Fatalf("at %d s, the trace or the snapshot of agent %d differs:\n%s\n%s", at, i, r.Trace(i), both[1].Trace(i))
						}
					}
					if at == 2 && r.batch.Awake() > 3 {
						r.Fatalf("%d agents are awake while they are counted", r.batch.Awake())
					}
				}
			})
		})
	}
}

func TestFindIDFollowsTheLastSync(t *testing.T) {
	inBatches(t, "Sentry", 3, func(r *rig) {
		if _, found := r.batch.FindID(0); found {
			r.Error("an id is found before any Sync")
		}
		check(r.T, r.batch.Sync([]uint64{10, 11, 12}))
		r.warm(0)
		r.Signal(2, Alarm)
		check(r.T, r.batch.Sync([]uint64{12, 13, 10}))
		if _, found := r.batch.FindID(11); found {
			r.Error("an id that has left is found")
		}
		i, found := r.batch.FindID(13)
		if !found || i != 1 {
			r.Fatalf("the newcomer is at %d, %v", i, found)
		}
		r.Signal(i, Alarm)
		r.tick(1, "heard", "heard", "")
	})
}

func TestFindFollowsTheLastTick(t *testing.T) {
	var b FollowerBatch
	ann, bob, cy := new(Person), new(Person), new(Person)
	if _, found := b.Find(ann); found {
		t.Error("an empty batch has an agent")
	}
	check(t, b.Tick(nil, []*Person{ann, bob, cy}, 0))
	check(t, b.Tick(nil, []*Person{cy, ann}, 0))
	if _, found := b.Find(bob); found {
		t.Error("an agent that has left is found")
	}
	i, found := b.Find(ann)
	if !found || i != 1 {
		t.Fatalf("the agent is at %d, %v", i, found)
	}
	b.Signal(i, Alarm)
	check(t, b.Tick(nil, []*Person{ann, bob, cy}, 0))
	if len(ann.Log) != 1 || len(bob.Log)+len(cy.Log) > 0 {
		t.Errorf("the calls are %q, %q and %q", ann.Log, bob.Log, cy.Log)
	}
	if allocations := testing.AllocsPerRun(5, func() { b.Find(cy) }); allocations > 0 {
		t.Errorf("Find makes %v allocations", allocations)
	}
}

func TestLeavesFindOthersFromAnyWorker(t *testing.T) {
	const n = 256
	inBatches(t, "Crier", n, func(r *rig) {
		ids, want := make([]uint64, n), make([]string, n)
		for i := range ids {
			ids[i], want[i] = uint64(1000+i), []string{"heard", ""}[i%2]
		}
		r.batch.SetWorkers(4)
		r.camp.Meddle = func(i int) {
			if other, found := r.batch.FindID(ids[i] &^ 1); found {
				r.Signal(other, Alarm)
			}
		}
		check(r.T, r.batch.Sync(ids))
		r.Broadcast(Alarm)
		r.warm(0)
		check(r.T, r.batch.Sync(ids))
		r.tick(1, want...)
	})
}

// A tick in which few are awake finds them in another way than one in which many are.
func TestFewAwakeAmongManyWhileSomePanic(t *testing.T) {
	const n = 9000
	for _, workers := range []int{1, 3} {
		inBatches(t, "Crier", n, func(r *rig) {
			dice, broken := rand.New(rand.NewPCG(uint64(workers), 0)), map[int]bool{}
			r.batch.SetWorkers(workers)
			r.camp.Meddle = func(i int) {
				if i%50 == 7 {
					panic("oops")
				}
			}
			r.warm(0)
			for _, signals := range []int{1, 30, 300, 6000, 1000, 30, 0, 0} {
				want := make([]string, n)
				for range signals {
					i := dice.IntN(n)
					if r.Signal(i, Alarm); !broken[i] {
						want[i], broken[i] = "heard", i%50 == 7
					}
				}
				r.surviving(func() { check(r.T, r.tickAt(0)) })
				r.did(want...)
			}
			r.awake(0)
			r.due(never)
		})
	}
}
