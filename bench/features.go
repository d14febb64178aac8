package main

import (
	"github.com/btgen/btgen/bench/follow"
	"github.com/btgen/btgen/bench/guard"
	"github.com/btgen/btgen/bench/internal/measure"
)

// followTable shows the cost of following agents, beside a tick of as many guards.
func followTable(s *settings) (*table, error) {
	t := newTable("Agents", "Change per tick", "Ids, ns per agent", "× guard tick", "Values, ns per agent", "× guard tick", "Allocations per tick")
	add := func(churn follow.Churn, n int) error {
		results, err := measure.Compare(s.plan, append(follow.Cases(churn, n), plainBatch(n))...)
		if err != nil {
			return err
		}
		ids, values, tick := results[0].Nanos, max(0, results[1].Nanos-results[2].Nanos), results[3].Nanos
		t.add(count(n), string(churn), figure(ids), figure(ids/tick), figure(values), figure(values/tick),
			rounded(max(results[0].Allocs, results[1].Allocs)))
		return nil
	}
	for _, n := range s.agents(200_000) {
		for _, churn := range []follow.Churn{follow.Steady, follow.Compaction, follow.SwapRemove, follow.Shuffle} {
			if err := add(churn, n); err != nil {
				return nil, err
			}
		}
		if err := add(follow.Shuffle, max(1, n/10)); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// someTable shows that the cost of TickSome follows the number ticked.
func someTable(s *settings) (*table, error) {
	t := newTable("Agents", "Ticked", "× whole tick", "ns per ticked agent", "The same, one at a time", "Allocations per tick")
	for _, n := range s.agents(100_000) {
		for _, oneIn := range []int{1000, 100, 10, 1} {
			k := max(1, n/oneIn)
			results, err := measure.Compare(s.plan, append(guard.Some(n, k), plainBatch(n))...)
			if err != nil {
				return nil, err
			}
			tree, some, whole := results[0], results[1], results[2]
			scale := float64(n) / float64(k)
			t.add(count(n), count(k), figure(some.Nanos/whole.Nanos), figure(some.Nanos*scale), figure(tree.Nanos*scale), rounded(some.Allocs))
		}
	}
	return t, nil
}

func workersTable(s *settings) (*table, error) {
	t := newTable("Agents", "One goroutine, ns per agent", "Two goroutines", "Speed-up", "Allocations per tick")
	for _, n := range s.agents(100_000, 1_000_000) {
		one, two, err := s.tune(n, func(b *guard.GuardBatch) { b.SetWorkers(2) })
		if err != nil {
			return nil, err
		}
		t.add(count(n), figure(one.Nanos), figure(two.Nanos), figure(one.Nanos/two.Nanos), rounded(two.Allocs))
	}
	return t, nil
}

func countsTable(s *settings) (*table, error) {
	t := newTable("Agents", "Counts off, ns per agent", "Counts on", "× off", "Allocations per tick")
	for _, n := range s.agents(100_000) {
		off, on, err := s.tune(n, func(b *guard.GuardBatch) { b.Observe(true) })
		if err != nil {
			return nil, err
		}
		t.add(count(n), figure(off.Nanos), figure(on.Nanos), figure(on.Nanos/off.Nanos), rounded(on.Allocs))
	}
	return t, nil
}

// tune compares a plain batch of guards with one that has a setting changed.
func (s *settings) tune(n int, set func(*guard.GuardBatch)) (plain, tuned measure.Result, err error) {
	results, err := measure.Compare(s.plan, plainBatch(n), guard.Tuned("tuned batch", n, set))
	if err != nil {
		return plain, tuned, err
	}
	return results[0], results[1], nil
}

func plainBatch(n int) measure.Case {
	return guard.Tuned(measure.Batch, n, func(*guard.GuardBatch) {})
}
