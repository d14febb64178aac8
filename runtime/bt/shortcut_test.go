package bt_test

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/btgen/btgen/runtime/internal/castle"
)

func TestNoLeafCanTellThatThereWasAShortcut(t *testing.T) {
	const agents = 3000
	all := make([]int, agents)
	for i := range all {
		all[i] = i
	}
	var plain, observed, direct castle.FickleBatch
	observed.Observe(true)
	direct.Observe(true)
	plainWorld, observedWorld, directWorld := castle.NewWhims(agents), castle.NewWhims(agents), castle.NewWhims(agents)

	for now := time.Duration(0); now < time.Minute; now += time.Second {
		errs := []error{
			plain.Tick(plainWorld, agents, now),
			observed.Tick(observedWorld, agents, now),
			direct.TickSome(directWorld, agents, all, now), // which takes no shortcuts
		}
		if slices.Contains(errs, nil) {
			t.Fatalf("at %v the tasks that returned no status gave %v", now, errs)
		}
		if !slices.Equal(plainWorld.Dice, directWorld.Dice) || !slices.Equal(plain.Statuses(), direct.Statuses()) {
			t.Fatalf("at %v the shortcuts made other calls than the whole tree", now)
		}
		if plainWorld.Order != observedWorld.Order {
			t.Fatalf("at %v observing changed the order of calls", now)
		}
		if diff := cmp.Diff(direct.Counts(), observed.Counts()); diff != "" {
			t.Fatalf("at %v the counts differ (-whole tree +shortcuts):\n%s", now, diff)
		}
	}
}
