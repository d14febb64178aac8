package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/testsuite"

	"github.com/btgen/btgen/runtime/durable/internal/testserver"
)

func TestMain(m *testing.M) {
	mostEvents = 100 // so that the runs here continue as new
	testserver.Main(m, main)
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// plain returns the totals of a run with no server, in which every animal is accounted for.
func plain(t *testing.T, p Plan) Totals {
	t.Helper()
	end := must(runHere(t.Context(), p))(t)
	if want := p.Zones*p.Animals + end.Births - end.Deaths; end.Animals != want || end.Crossings == 0 {
		t.Fatalf("got %+v, want %d animals and some crossings", end.Totals, want)
	}
	return end.Totals
}

func startWorker(t testing.TB, server *testserver.Server, folder string) *testserver.Process {
	return testserver.Spawn(t, "-server", server.Address, "-worker", "-store", folder, "-slots=1")
}

func TestAnyWorkersGiveTheChecksumOfAPlainRun(t *testing.T) {
	server, folder := testserver.Start(t), t.TempDir()
	plan := Plan{Zones: 5, Animals: 2000, Stretches: 6, Steps: 40, Seed: 7}
	want := plain(t, plan)
	for _, more := range []int{1, 2} {
		for range more {
			startWorker(t, server, folder)
		}
		if got := must(runOn(t.Context(), server.Client, plan))(t); got.Totals != want {
			t.Errorf("with %d more workers got %+v, want %+v", more, got.Totals, want)
		}
	}
	if kept := must(filepath.Glob(folder + "/*/*"))(t); len(kept) != 2*plan.Zones*3 {
		t.Errorf("want only the last stretch of each run in the store, got %v", kept)
	}
}

func TestAKilledWorkersStretchGoesToAnother(t *testing.T) {
	t.Parallel()
	server, folder := testserver.Start(t), t.TempDir()
	plan := Plan{Zones: 4, Animals: 10_000, Stretches: 3, Steps: 600, Seed: 8}
	workers := []*testserver.Process{startWorker(t, server, folder), startWorker(t, server, folder), startWorker(t, server, folder)}
	run := must(server.Client.ExecuteWorkflow(t.Context(), client.StartWorkflowOptions{TaskQueue: queue}, Simulate, Progress{Plan: plan}))(t)

	// Kill a worker that is in a stretch with migrants.
	testserver.Await(t, "a later stretch is under way", func() bool {
		if len(must(filepath.Glob(folder+"/*/stretch0-zone?-east"))(t)) < plan.Zones {
			return false
		}
		for _, pending := range must(server.Client.DescribeWorkflow(t.Context(), run.GetID(), ""))(t).RawResponse.PendingActivities {
			for _, w := range workers {
				if pending.State == enums.PENDING_ACTIVITY_STATE_STARTED && strings.HasPrefix(pending.LastWorkerIdentity, fmt.Sprint(w.ID(), "@")) {
					w.Kill()
					return true
				}
			}
		}
		return false
	})
	var got Ending
	if err := run.Get(t.Context(), &got); err != nil {
		t.Fatal(err)
	}
	if want := plain(t, plan); got.Totals != want {
		t.Errorf("got %+v, want %+v", got.Totals, want)
	}
}

// A worker may die before, between or after the writes of a stretch.
func TestARetriedStretchLosesAndDoublesNobody(t *testing.T) {
	for zones := 1; zones <= 3; zones++ {
		plan, folder := Plan{Zones: zones, Animals: 1000, Stretches: 4, Steps: 25, Seed: 9}, t.TempDir()
		a := &activities{must(openStore(t.Context(), folder))(t)}
		env := new(testsuite.WorkflowTestSuite).NewTestActivityEnvironment()
		env.RegisterActivity(a)
		var got Totals
		for number := range plan.Stretches {
			var advanced Advanced
			for attempt := range 2 * zones {
				s := Stretch{plan, "run", number, attempt % zones}
				if err := must(env.ExecuteActivity(a.Advance, s))(t).Get(&advanced); err != nil {
					t.Fatal(err)
				}
				if attempt >= zones {
					got.Crossings += advanced.Crossings
				} else if err := os.Remove(filepath.Join(folder, s.blobs(number, s.Zone).left[number%2])); err != nil {
					t.Fatal(err)
				}
			}
		}
		for k := range zones {
			var totals Totals
			if err := must(env.ExecuteActivity(a.Count, Stretch{plan, "run", plan.Stretches, k}))(t).Get(&totals); err != nil {
				t.Fatal(err)
			}
			got.add(totals)
		}
		if want := plain(t, plan); got != want {
			t.Errorf("%d zones: got %+v, want %+v", zones, got, want)
		}
	}
}

func TestBadFlagsAreRefused(t *testing.T) {
	good := Plan{Zones: 1, Animals: 1, Stretches: 1, Steps: 1}
	for flag, o := range map[string]options{
		"-zones":   {Plan: Plan{Zones: mostZones + 1}},
		"-animals": {Plan: Plan{Zones: 1}},
		"-steps":   {Plan: Plan{Zones: 1, Animals: 1, Stretches: 1}},
		"-server":  {Plan: good, worker: true, slots: 1},
	} {
		if err := run(t.Context(), o); err == nil || !strings.Contains(err.Error(), flag) {
			t.Errorf("got %v, want an error about %s", err, flag)
		}
	}
}

// One worker advances one zone at a time, so all of the run that is not a step is lost to it:
// loading, saving, crossing, and waiting for Temporal.
func BenchmarkZones(b *testing.B) {
	server, folder := testserver.Start(b), b.TempDir()
	startWorker(b, server, folder)
	must(runOn(b.Context(), server.Client, Plan{Zones: 1, Animals: 1, Stretches: 1, Steps: 1}))(b) // until the worker is up
	plan := Plan{Zones: 1, Animals: 100_000, Stretches: 4, Steps: 300, Seed: 1}
	var ticking time.Duration
	for b.Loop() {
		ticking += must(runOn(b.Context(), server.Client, plan))(b).Ticking
	}
	stretches := float64(b.N * plan.Zones * plan.Stretches)
	b.ReportMetric(ticking.Seconds()*1000/stretches, "ticking-ms/stretch")
	b.ReportMetric((b.Elapsed()-ticking).Seconds()*1000/stretches, "other-ms/stretch")
	b.ReportMetric(100*(1-ticking.Seconds()/b.Elapsed().Seconds()), "%-not-ticking")
	var stored int64
	for _, name := range must(filepath.Glob(folder + "/*/stretch3-*"))(b) {
		stored += must(os.Stat(name))(b).Size()
	}
	b.ReportMetric(float64(stored)/1e6/float64(b.N*plan.Zones), "MB/stretch")
}

// The zones are all but empty, so this is the time that one workflow takes to hand out and collect its activities.
func BenchmarkMostZones(b *testing.B) {
	server := testserver.Start(b)
	testserver.Spawn(b, "-server", server.Address, "-worker", "-store", b.TempDir(), "-slots=100")
	for b.Loop() {
		must(runOn(b.Context(), server.Client, Plan{Zones: mostZones, Animals: 1, Stretches: 1, Steps: 1}))(b)
	}
	b.ReportMetric(b.Elapsed().Seconds()/float64(2*b.N), "s/stretch") // counting at the end is a second round
}
