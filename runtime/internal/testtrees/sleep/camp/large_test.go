package camp

import (
	"sync"
	"testing"
	"time"
)

func newCamp(n int, nap time.Duration) *Camp {
	c := &Camp{People: make([]*Person, n)}
	for i := range c.People {
		c.People[i] = &Person{Nap: nap}
	}
	return c
}

// A large batch stops putting agents to sleep while their naps are too short to pay. That changes no result, and does not last.
func TestShortNapsArePolledUntilLongOnesReturn(t *testing.T) {
	const n, short = 5000, 60
	var b NapperBatch
	c, now, polled := newCamp(n, 2), time.Duration(0), false
	tick := func() {
		if err := b.Tick(c, n, now); err != nil {
			t.Fatal(err)
		}
		now++
	}
	for range short {
		tick()
		polled = polled || now%2 == 0 && b.Awake() == n
		if due, ok := b.Due(); !ok || due != (now+1)/2*2 {
			t.Fatalf("after the tick at %d, Due gives %d, %t", now-1, due, ok)
		}
	}
	if !polled {
		t.Error("naps of two ticks were always slept")
	}
	for _, p := range c.People {
		if p.Nap = time.Hour; len(p.Log) != short/2 {
			t.Fatalf("an agent got up %d times, want %d", len(p.Log), short/2)
		}
	}
	for b.Awake() > 0 && now < 2000 {
		tick()
	}
	if b.Awake() > 0 {
		t.Errorf("%d agents are still visited, long after their naps have become long", b.Awake())
	}
}

func TestBatchesOnTheirOwnGoroutinesSignalEachOther(t *testing.T) {
	const n, ticks = 200, 50
	var batches [2]CrierBatch
	var camps [2]*Camp
	for k := range batches {
		batches[k].Spawn(n)
		batches[k].Broadcast(Alarm)
		camps[k] = newCamp(n, 0)
		camps[k].Meddle = func(i int) { batches[1-k].Signal(i, Alarm) }
	}
	tick := func(k int) {
		if err := batches[k].Tick(camps[k], n, 0); err != nil {
			t.Error(err)
		}
	}
	var done sync.WaitGroup
	for k := range batches {
		done.Go(func() {
			for range ticks {
				tick(k)
			}
		})
	}
	done.Wait()
	// Each agent passes a signal on to its twin, so one is pending for one of them unless it was lost.
	for i := range n {
		camps[0].People[i].Log, camps[1].People[i].Log = nil, nil
	}
	tick(0)
	tick(1)
	for i := range n {
		if len(camps[1].People[i].Log) == 0 {
			t.Fatalf("the signal between the agents at %d was lost", i)
		}
	}
}
