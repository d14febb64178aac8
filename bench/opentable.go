package main

import (
	"github.com/btgen/btgen/bench/internal/measure"
	"github.com/btgen/btgen/bench/open"
)

// openTable compares a plain batch of guards with ones that use jobs, sockets or a custom node.
func openTable(s *settings) (*table, error) {
	t := newTable("Agents", "Guard", "ns per agent", "× plain", "Bytes per agent", "Allocations per tick")
	for _, n := range s.agents(1_000, 100_000) {
		results, err := measure.Compare(s.plan, append([]measure.Case{plainBatch(n)}, open.Cases(n)...)...)
		if err != nil {
			return nil, err
		}
		results[0].Name = "plain"
		for _, r := range results {
			t.add(count(n), r.Name, figure(r.Nanos), figure(r.Nanos/results[0].Nanos), rounded(r.Bytes), rounded(r.Allocs))
		}
	}
	return t, nil
}
