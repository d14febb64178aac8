package dyn_test

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

// busy uses every kind of state that the interpreter keeps.
const busy = `Forever => { Select => {
	when(early, cooldown(3s)) => State(Lamp) => { Repeat(2) => { task(Walk) } },
	when(odd) => Scored => { score(roll) => task(work, halt: stop), score(0.5) => Timeout(2s) => { task(idle) } },
	All => { Socket(Hand), Custom(Last) => { Fail, Commit => { Wait(roll) } }, task(work) },
} }`

// restored returns a new batch in the state of b.
func restored[W any](t *testing.T, b *dyn.Batch[W], p *dyn.Program[W, int], plugged ...bt.AnyBehavior) *dyn.Batch[W] {
	t.Helper()
	data, err := b.MarshalBinary()
	check(t, err)
	b = dyn.NewBatch(p)
	_, err = b.Restore(data, bt.RestoreOptions{Behaviors: plugged})
	check(t, err)
	return b
}

// A snapshot leaves out what no node uses, so the order between agents must not depend on that.
func TestRestoredAndCopiedBatchesMakeTheSameCallsInTheSameOrder(t *testing.T) {
	const n = 40
	p, plug := load(t, busy), load(t, "task(Walk)").Behavior()
	l, original := new(lab), dyn.NewBatch(p)
	original.Spawn(n)
	original.Plug(3, "Hand", plug)
	for l.tick = range 30 {
		now, copied := time.Duration(l.tick)*time.Second, dyn.NewBatch(p)
		check(t, copied.CopyFrom(original))
		others := []*dyn.Batch[*lab]{restored(t, original, p, plug), copied}
		l.calls = nil
		check(t, original.Tick(l, n, now))
		for _, b := range others {
			other := &lab{tick: l.tick}
			check(t, b.Tick(other, n, now))
			if !slices.Equal(other.calls, l.calls) {
				t.Fatalf("tick %d: got %q, want %q", l.tick, other.calls, l.calls)
			}
		}
	}
}

func skipUnderRace(t *testing.T) {
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("under the race detector, a sync.Pool drops things at random")
	}
}

func TestATickAllocatesNothing(t *testing.T) {
	skipUnderRace(t)
	const n = 600
	for _, body := range []string{"Forever => { task(work) }", busy, "Forever => { cond(crowded), " + busy + " }"} {
		l, p, plug := &lab{quiet: true}, load(t, body), load(t, "task(Walk)").Behavior()
		tree, batch := dyn.NewTree(p), dyn.NewBatch(p)
		tree.Plug("Hand", plug)
		batch.Spawn(n)
		batch.Plug(1, "Hand", plug)
		ticks := func() {
			for range 35 {
				l.tick++
				now := time.Duration(l.tick) * time.Second
				_, err := tree.Tick(l, 0, now)
				check(t, err)
				check(t, batch.Tick(l, n, now))
			}
		}
		if allocs := testing.AllocsPerRun(3, ticks); allocs != 0 {
			t.Errorf("%v allocations in 35 ticks of %s", allocs, body)
		}
	}
}

func TestGoroutinesShareARegistryAndAProgram(t *testing.T) {
	const n = 300
	names, p := labNames(), load(t, "Forever => { Select => { when(odd && crowded) => Wait(roll), task(work) } }")
	traces := make([]string, 3)
	var running sync.WaitGroup
	for k := range traces {
		running.Go(func() {
			l, b := &lab{quiet: true}, dyn.NewBatch(p)
			b.SetWorkers(k + 1)
			_, err := names.Load("t.bt", []byte(file(busy)))
			for l.tick = 0; l.tick < 10 && err == nil; l.tick++ {
				err = b.Tick(l, n, time.Duration(l.tick)*time.Second)
			}
			if err != nil {
				t.Error(err)
			}
			for i := range b.Len() {
				traces[k] += b.Trace(i)
			}
		})
	}
	running.Wait()
	if traces[0] != traces[1] || traces[0] != traces[2] {
		t.Error("the agents' states depend on the number of workers")
	}
}

func TestJobs(t *testing.T) {
	l, b := new(lab), dyn.NewBatch(load(t, "task(Haul{Load: 7})"))
	check(t, b.TickSome(l, 3, []int{0, 2}, 0))
	for i, job := range bt.Jobs[Haul](b) {
		if l.note(i, fmt.Sprint(job.Load)); i == 2 {
			job.Succeed()
		}
	}
	l.expect(t, "0:7", "2:7")
	check(t, b.Tick(l, 3, 0))
	if got := b.Statuses(); !slices.Equal(got, []bt.Status{bt.Running, bt.Running, bt.Success}) {
		t.Errorf("got %v, want only the last to have succeeded", got)
	}
}

// The gaps between its waits give this tree more places than 16 bits can number.
func TestATreeOfNearlyTheMostNodes(t *testing.T) {
	waits := dyn.Wait[*lab, int](time.Second)
	for range 3 {
		waits = dyn.Sequence(slices.Repeat([]node{waits}, 33)...)
	}
	p, err := dyn.Build("T", dyn.Select(dyn.When(false, waits), walk))
	check(t, err)
	l, b := new(lab), dyn.NewBatch(p)
	check(t, errors.Join(b.Tick(l, 1, 0), b.Tick(l, 1, 0)))
	l.expect(t, "0:start{2 0s false}", "0:succeeded")
}

// A batch deals its agents into groups, and those into cohorts.
func TestALargeBatchDoesWhatSingleTreesDo(t *testing.T) {
	const n = 1500
	for _, body := range []string{busy, "Forever => { Select => { when(crowded) => task(work), when(!early) => Wait(roll), task(work) } }"} {
		l, p := &lab{quiet: true}, load(t, body)
		batch, trees := dyn.NewBatch(p), slices.Repeat([]dyn.Tree[*lab, int]{dyn.NewTree(p)}, n)
		for l.tick = range 12 {
			now := time.Duration(l.tick) * time.Second
			check(t, batch.Tick(l, n, now))
			for i := range trees {
				_, err := trees[i].Tick(l, i, now)
				check(t, err)
			}
		}
		for i, tree := range trees {
			if got, want := batch.Trace(i), tree.String(); got != want {
				t.Fatalf("agent %d: got\n%s\nwant\n%s", i, got, want)
			}
		}
	}
}
