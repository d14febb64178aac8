package main

import (
	"fmt"

	"github.com/btgen/btgen/bench/internal/measure"
	"github.com/btgen/btgen/bench/town"
)

// What the town's condition costs.
const cheap, costly = "1 ns", "100 ns"

// longRounds returns the plan with rounds of some ticks of n agents. A round of one
// tick would let the lower quartile hide work that is done only now and then.
func (s *settings) longRounds(warmup, ticks, n int) measure.Plan {
	return measure.Plan{Warmup: warmup, Rounds: s.plan.Rounds, AgentTicks: ticks * n}
}

func micros(r measure.Result, n int) string { return figure(r.Nanos * float64(n) / 1000) }

// townTable compares sleeping agents with polling, and with a hand-written scheduler.
func townTable(s *settings) (*table, error) {
	t := newTable("Agents", "Condition", "Implementation", "µs per tick", "Speed-up", "× scheduled", "Bytes per agent", "Allocations per tick")
	add := func(n int, condition string, ticks int, cases []measure.Case) error {
		results, err := measure.Compare(s.longRounds(town.Settled, ticks, n), cases...)
		for _, r := range results {
			scheduled := ""
			if results[1].Name == town.ByScheduler {
				scheduled = figure(r.Nanos / results[1].Nanos)
			}
			t.add(count(n), condition, label(r.Name), micros(r, n), figure(results[0].Nanos/r.Nanos), scheduled, rounded(r.Bytes), rounded(r.Allocs))
		}
		return err
	}
	sizes := s.agents(100_000, 1_000_000)
	for k, n := range sizes {
		cases := town.Cases(n)
		if k == 0 {
			cases = append(cases, town.SlowerCases(n)...)
		}
		if err := add(n, cheap, 32, cases); err != nil {
			return nil, err
		}
	}
	return t, add(sizes[0], costly, 8, town.CostlyCases(sizes[0]))
}

// asleepTable shows what is left to pay when every agent sleeps.
func asleepTable(s *settings) (*table, error) {
	t := newTable("Agents", "Implementation", "µs per tick", "× polling", "Bytes per agent", "Allocations per tick")
	for _, n := range s.agents(1_000_000) {
		results, err := measure.Compare(s.longRounds(town.Nightfall, 2, n), town.NightCases(n)...)
		if err != nil {
			return nil, err
		}
		for _, r := range results {
			t.add(count(n), r.Name, micros(r, n), figure(r.Nanos/results[0].Nanos), figure(r.Bytes), rounded(r.Allocs))
		}
	}
	return t, nil
}

// signalTable shows that a signal costs no more work in a larger batch.
func signalTable(s *settings) (*table, error) {
	t := newTable("Agents", "ns per signal", "Allocations per tick")
	for _, n := range s.agents(1_000, 100_000, 1_000_000) {
		results, err := measure.Compare(s.longRounds(town.Nightfall, 8, n), town.SignalCase(n))
		if err != nil {
			return nil, err
		}
		t.add(count(n), figure(results[0].Nanos*float64(n)/town.Signals), rounded(results[0].Allocs))
	}
	return t, nil
}

// awakeTable shows what sleep costs where it saves little.
func awakeTable(s *settings) (*table, error) {
	t := newTable("Agents", "Awake", "ns per agent", "× without `on:`", "× audited", "× hand-written, polling", "Allocations per tick")
	for _, n := range s.agents(100_000) {
		for _, pace := range town.Paces {
			plan := s.longRounds(400, 8, n)
			if pace.Lull > 0 {
				plan = s.longRounds(4, 1, n)
			}
			results, err := measure.Compare(plan, pace.Cases(n)...)
			if err != nil {
				return nil, err
			}
			own := results[0].Nanos
			t.add(count(n), pace.Name, figure(own), figure(own/results[1].Nanos), figure(own/results[2].Nanos), figure(own/results[3].Nanos),
				rounded(results[0].Allocs))
		}
	}
	return t, nil
}

// sleepers is counted by valgrind, and has no table of times.
var sleepers = workload{name: "sleepers", cases: town.SleepingTrees}

// sleeperTable counts the instructions of a sleeping tree's Tick.
func sleeperTable(*settings) (*table, error) {
	tree, err := perAgent(sleepers.name, measure.Tree)
	if err != nil {
		return nil, err
	}
	loop, err := perAgent(sleepers.name, "loop")
	t := newTable("In a loop over trees", "Instructions per agent")
	t.add("`Tick` of a sleeping tree", fmt.Sprintf("%.0f", tree.instructions))
	t.add("a method that does nothing", fmt.Sprintf("%.0f", loop.instructions))
	return t, err
}
