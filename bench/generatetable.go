package main

import (
	"context"
	"time"

	"github.com/btgen/btgen/bench/generate"
)

// generateTable shows what a change to a tree costs, and how that grows with the tree.
func generateTable(s *settings) (*table, error) {
	sizes := []int{8, 400, 4_000}
	if s.sizes != nil { // they count agents, and ask for a short run
		sizes = sizes[:1]
	}
	t := newTable("Leaves", "Nodes", "btgen gen, ms", "go vet, ms", "× go vet", "go build, ms", "Gen and build, × the row above")
	millis := func(d time.Duration) string { return count(int(d.Milliseconds())) }
	for _, leaves := range []string{"per agent", "batch"} {
		var trees []generate.Tree
		for _, nodes := range sizes {
			trees = append(trees, generate.Tree{Nodes: nodes, BatchLeaves: leaves == "batch"})
		}
		times, err := generate.Measure(context.Background(), min(s.plan.Rounds, 3), trees...)
		if err != nil {
			return nil, err
		}
		for k, r := range times {
			growth := ""
			if k > 0 {
				growth = figure(float64(r.Gen+r.Build) / float64(times[k-1].Gen+times[k-1].Build))
			}
			t.add(leaves, count(sizes[k]), millis(r.Gen), millis(r.Vet), figure(float64(r.Gen)/float64(r.Vet)), millis(r.Build), growth)
		}
	}
	return t, nil
}
