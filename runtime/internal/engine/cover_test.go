package engine_test

import (
	"slices"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/internal/engine"
	"github.com/btgen/btgen/runtime/internal/testtrees/views/lair"
)

// Cover lasts as long as the program, so its test is alone in this one.
func TestCoverageCountsTreesAndBatches(t *testing.T) {
	engine.Cover()
	totals := func() (rows []engine.Reached) {
		for _, c := range engine.Coverage() {
			for id, n := range c.Shape.Nodes {
				if n.Written() {
					rows = append(rows, c.Nodes[id])
				}
			}
		}
		return rows
	}
	before := totals()
	var tree lair.BossTree
	var batch lair.BossBatch
	dragons := []*lair.Dragon{{Health: 5}, {Health: 90, Angry: true}}
	for now := range time.Duration(3) { // after the first tick, the batch takes its routes
		if _, err := tree.Tick(dragons[1], now); err != nil {
			t.Fatal(err)
		}
		if err := batch.Tick(dragons, now); err != nil {
			t.Fatal(err)
		}
	}
	got := totals()
	for k, r := range before {
		got[k] = engine.Reached{Ticks: got[k].Ticks - r.Ticks, Yes: got[k].Yes - r.Yes, No: got[k].No - r.No}
	}
	want := []engine.Reached{{Ticks: 9}, {Ticks: 3, Yes: 3, No: 6}, {No: 6}, {}, {}, {}, {No: 6}, {Ticks: 6}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if n := testing.AllocsPerRun(5, func() { _ = batch.Tick(dragons, 3) }); n != 0 {
		t.Errorf("a covered tick allocates %v times", n)
	}
}
