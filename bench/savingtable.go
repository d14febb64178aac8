package main

import (
	"github.com/btgen/btgen/bench/internal/measure"
	"github.com/btgen/btgen/bench/saving"
)

// savingTable shows the cost of snapshots and copies, beside a tick of the same guards.
func savingTable(s *settings) (*table, error) {
	t := newTable("Agents", "Operation", "ns per agent", "× tick", "Snapshot bytes per agent", "Allocations")
	for _, n := range s.agents(100_000) {
		var size int
		results, err := measure.Compare(s.plan, append(saving.Cases(n, &size), plainBatch(n))...)
		if err != nil {
			return nil, err
		}
		bytes, tick := figure(float64(size)/float64(n)), results[3]
		for k, bytes := range []string{bytes, bytes, ""} {
			r := results[k]
			t.add(count(n), r.Name, figure(r.Nanos), figure(r.Nanos/tick.Nanos), bytes, rounded(r.Allocs))
		}
	}
	return t, nil
}
