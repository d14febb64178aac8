//go:build !race

package camp

import (
	"testing"
	"time"
)

// The race detector makes sync.Pool drop what it is given, so this is tested without it.
func TestNothingIsAllocated(t *testing.T) {
	for _, name := range []string{"Guard", "Crier", "Host"} {
		t.Run(name, func(t *testing.T) {
			everyWay(t, name, 300, func(r *rig) {
				r.camp.Silent, r.camp.Meddle = true, func(i int) { r.Signal(i/2, Hit) }
				for i, p := range r.camp.People {
					if p.Nap = time.Duration(i) * 70 * time.Millisecond; name == "Host" {
						r.Plug(i, "Tool", SentryBehavior())
					}
				}
				round := func() {
					for k := range 50 {
						if r.Signal(k*5, Hit); k == 0 {
							r.Broadcast(Alarm)
						}
						r.Due()
						check(r.T, r.tickAt(r.now+time.Second))
					}
				}
				round()
				if allocations := testing.AllocsPerRun(2, round); allocations > 0 {
					r.Errorf("%v allocations in 50 ticks", allocations)
				}
			})
		})
	}
}
