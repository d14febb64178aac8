package interpreted

import (
	"testing"

	"github.com/btgen/btgen/bench/guard"
	"github.com/btgen/btgen/bench/internal/measure"
)

// Compare fails unless the worlds end as those of the hand-written and the generated guards do.
func TestLoadedGuardsActAsGeneratedOnes(t *testing.T) {
	const n = 700
	if _, err := measure.Compare(measure.Plan{Warmup: 300, Rounds: 2, AgentTicks: 40_000}, append(guard.Cases(n), Cases(n)...)...); err != nil {
		t.Fatal(err)
	}
}
