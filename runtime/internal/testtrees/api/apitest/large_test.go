package apitest_test

import (
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
	"github.com/btgen/btgen/runtime/internal/testtrees/api/apitest"
)

// Past 200,000 agents a batch reads ahead, through unsafe pointers, which the race detector's build checks.
func TestALargeBatchDoesWhatASmallOneDoes(t *testing.T) {
	type ticker interface {
		Tick(w *apitest.World, n int, now time.Duration) error
		Statuses() []bt.Status
	}
	const small, large = 7, 200_037 // its last block is not whole
	leaves := dyn.Registry[*apitest.World, int]{
		"alarmed": func(w *apitest.World, i int) bool { return w.Actors[i].Alarm },
		"flee":    func(w *apitest.World, i int) { w.Actors[i].Note("flee", "act") },
	}
	loaded := must(leaves.Load("t.bt", []byte("tree T(*World, int) { Select => { when(alarmed) => act(flee), Wait(1h) } }")))

	for name, fresh := range map[string]func() ticker{
		"generated":    func() ticker { return new(apitest.ColumnBatch) },
		"batch leaves": func() ticker { return new(apitest.ParadeBatch) },
		"loaded":       func() ticker { return dyn.NewBatch(loaded) },
	} {
		t.Run(name, func(t *testing.T) {
			play := func(n int) ([]*actor, []bt.Status) {
				b, w := fresh(), &apitest.World{Actors: cast(n)}
				for tick := range 4 {
					for i, a := range w.Actors {
						a.Alarm = i%small == tick
					}
					check(t, b.Tick(w, n, time.Duration(tick)))
				}
				return w.Actors, b.Statuses()
			}
			few, wantStatuses := play(small)
			var wantLogs []string
			for _, a := range few {
				wantLogs = append(wantLogs, a.Log())
			}
			many, statuses := play(large)
			for i, a := range many {
				if log, k := a.Log(), i%small; log != wantLogs[k] || statuses[i] != wantStatuses[k] {
					t.Fatalf("agent %d: got %q and %v, want %q and %v", i, log, statuses[i], wantLogs[k], wantStatuses[k])
				}
			}
		})
	}
}
