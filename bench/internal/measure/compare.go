package measure

import (
	"fmt"
	"runtime"
	"slices"
	"time"
)

// A Plan says how long to measure.
type Plan struct {
	Warmup     int // ticks before the first round
	Rounds     int // turns that each case gets
	AgentTicks int // the work in one round, which has at least one tick
}

// A Result holds the figures of one case.
type Result struct {
	Name   string
	Nanos  float64 // per agent and tick
	Allocs float64 // per tick, for all agents
	Bytes  float64 // per agent, after the warm-up and without the world
}

// Compare measures the cases in turn. It fails if a step does, or if two cases
// of the same workload and size end with different checksums.
func Compare(plan Plan, cases ...Case) ([]Result, error) {
	runs := make([]*run, len(cases))
	largest := 1
	for i, c := range cases {
		runs[i] = &run{Case: c, rounds: make([]time.Duration, 0, plan.Rounds)}
		if err := runs[i].warmUp(plan.Warmup); err != nil {
			return nil, err
		}
		largest = max(largest, c.agents)
	}
	ticks := max(1, plan.AgentTicks/largest)
	for range plan.Rounds {
		for _, r := range runs {
			if err := r.round(ticks); err != nil {
				return nil, err
			}
		}
	}
	if err := agree(runs); err != nil {
		return nil, err
	}
	results := make([]Result, len(runs))
	for i, r := range runs {
		results[i] = r.result(ticks)
	}
	return results, nil
}

func agree(runs []*run) error {
	for i, r := range runs {
		first := slices.IndexFunc(runs, func(o *run) bool { return o.workload == r.workload && o.agents == r.agents })
		if first == i {
			continue
		}
		if got, want := r.world.Checksum(), runs[first].world.Checksum(); got != want {
			return fmt.Errorf("%s, %d agents: %s has checksum %016x, but %s has %016x",
				r.workload, r.agents, r.Name, got, runs[first].Name, want)
		}
	}
	return nil
}

// A run is a case being measured.
type run struct {
	Case
	world  World
	steps  Steps
	ticks  int
	rounds []time.Duration
	allocs uint64
	bytes  int64
}

func (r *run) warmUp(ticks int) error {
	world, attach := r.start()
	before := liveBytes()
	r.world, r.steps = world, attach()
	_, err := r.advance(ticks)
	r.bytes = max(0, liveBytes()-before)
	return err
}

func (r *run) round(ticks int) error {
	// The other cases have had the caches and the branch predictor since the last round.
	if _, err := r.advance(1); err != nil {
		return err
	}
	before := memory().Mallocs
	spent, err := r.advance(ticks)
	r.allocs += memory().Mallocs - before
	r.rounds = append(r.rounds, spent)
	return err
}

// advance runs some ticks and returns the time spent in their timed steps.
func (r *run) advance(ticks int) (time.Duration, error) {
	var total time.Duration
	for range ticks {
		r.world.Stir(r.ticks)
		spent, err := r.steps.run(time.Duration(r.ticks) * Step)
		if err != nil {
			return 0, fmt.Errorf("%s, %d agents: %s, tick %d: %w", r.workload, r.agents, r.Name, r.ticks, err)
		}
		total += spent
		r.ticks++
	}
	return total, nil
}

var epoch = time.Now()

func (s Steps) run(now time.Duration) (time.Duration, error) {
	if s.Before != nil {
		if err := s.Before(now); err != nil {
			return 0, err
		}
	}
	// Reading the clock takes as long as ticking several agents, so an empty
	// interval is timed too, and taken off.
	idle := time.Since(epoch)
	start := time.Since(epoch)
	err := s.Timed(now)
	spent := time.Since(epoch) - start - (start - idle)
	if err == nil && s.After != nil {
		err = s.After(now)
	}
	return spent, err
}

func (r *run) result(ticksPerRound int) Result {
	slices.Sort(r.rounds)
	return Result{
		Name:   r.Name,
		Nanos:  float64(r.rounds[len(r.rounds)/4]) / float64(ticksPerRound*r.agents),
		Allocs: float64(r.allocs) / float64(ticksPerRound*len(r.rounds)),
		Bytes:  float64(r.bytes) / float64(r.agents),
	}
}

func memory() (m runtime.MemStats) {
	runtime.ReadMemStats(&m)
	return m
}

func liveBytes() int64 {
	runtime.GC()
	return int64(memory().HeapAlloc)
}

// Play warms a case up, and then sends it the events of some more ticks. It ticks after each only if tick is set.
// It measures nothing itself.
func Play(c Case, warmup, ticks int, tick bool) error {
	r := &run{Case: c}
	err := r.warmUp(warmup)
	if err == nil && tick {
		_, err = r.advance(ticks)
		return err
	}
	for k := range ticks {
		r.world.Stir(r.ticks + k)
	}
	return err
}
