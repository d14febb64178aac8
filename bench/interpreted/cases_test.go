package interpreted

import (
	"math"
	"testing"

	"github.com/btgen/btgen/bench/guard"
	"github.com/btgen/btgen/bench/internal/measure"
)

// Compare fails unless the worlds end as those of the hand-written and the generated guards do.
func TestLoadedGuardsActAsGeneratedOnesAndAllocateNothing(t *testing.T) {
	const n = 700
	plan := measure.Plan{Warmup: 300, Rounds: 2, AgentTicks: 40_000}
	results, err := measure.Compare(plan, append(guard.Cases(n), Cases(n)...)...)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range results {
		if math.Round(r.Allocs) != 0 {
			t.Errorf("%s: %v allocations per tick, want 0", r.Name, r.Allocs)
		}
	}
}
