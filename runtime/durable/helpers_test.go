package durable_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/durable"
	"github.com/btgen/btgen/runtime/durable/internal/testserver"
	"github.com/btgen/btgen/runtime/durable/internal/testtrees"
)

type (
	bot  = testtrees.Bot
	work = testtrees.Work
	tree = durable.Tree[*testtrees.Base, *bot]
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// load loads a tree's body. Words for its header may come first, before a bar.
func load(t testing.TB, body string) bt.Behavior[*testtrees.Base, *bot] {
	t.Helper()
	bar := strings.Index(body, "|")
	text := "tree Test(base *Base, bot *Bot) " + body[:max(bar, 0)] + " {\n" + body[bar+1:] + "\n}"
	program, err := testtrees.Names.Trusted().Load("test.bt", []byte(text))
	check(t, err)
	return program.Behavior()
}

// A trial is one agent, with a task queue and a worker of its own.
type trial struct {
	testing.TB
	client  client.Client
	base    *testtrees.Base
	release chan struct{} // lets slow jobs end
	worker  worker.Worker
	run     client.WorkflowRun
}

func newTrial(t testing.TB, server *testserver.Server) *trial {
	return &trial{TB: t, client: server.Client, base: new(testtrees.Base), release: make(chan struct{})}
}

// trials runs tests side by side on one server.
func trials(t *testing.T, tests map[string]func(*trial)) {
	t.Parallel()
	server := testserver.Start(t)
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newTrial(t, server))
		})
	}
}

// work carries out a job. One whose name begins with "slow" waits until it is released or canceled.
func (t *trial) work(ctx context.Context, job *work) error {
	t.base.Note("began " + job.Name)
	job.Do()
	if strings.HasPrefix(job.Name, "slow") {
		select {
		case <-t.release:
		case <-ctx.Done():
			t.base.Note("stopped " + job.Name)
			return ctx.Err()
		}
	}
	return nil
}

// workerOptions make a change of workers and a cancellation quick. On a busy machine, under the race detector, a step can
// take over a second. By default the SDK would take that for a deadlock, and make the unrecorded decisions again.
var workerOptions = worker.Options{
	StickyScheduleToStartTimeout: time.Second, MaxHeartbeatThrottleInterval: 100 * time.Millisecond, DeadlockDetectionTimeout: time.Minute,
}

// deploy replaces the worker with one that runs this body, or the Behavior in options.
func (t *trial) deploy(body string, options tree) {
	t.Helper()
	if t.worker != nil {
		t.worker.Stop()
	}
	if options.World = t.base; options.Behavior == nil {
		options.Behavior = load(t, body)
	}
	if options.Jobs == nil {
		options.Jobs = []durable.Job{durable.Handle(t.work)}
	}
	t.worker = worker.New(t.client, t.Name(), workerOptions)
	check(t, durable.Register(t.worker, options))
	check(t, t.worker.Start())
	t.Cleanup(t.worker.Stop)
}

// start deploys, and starts the agent.
func (t *trial) start(body string, options tree) {
	t.Helper()
	t.deploy(body, options)
	t.startWith(&bot{ID: 3})
}

func (t *trial) startWith(input ...any) {
	t.Helper()
	var err error
	t.run, err = t.client.ExecuteWorkflow(t.Context(), client.StartWorkflowOptions{ID: t.Name(), TaskQueue: t.Name()}, "Test", input...)
	check(t, err)
}

func (t *trial) signal(signals ...bt.Signal) {
	t.Helper()
	for _, s := range signals {
		check(t, t.client.SignalWorkflow(t.Context(), t.Name(), "", string(s), nil))
	}
}

// awaitCalls waits until a leaf or a job has noted so many calls.
func (t *trial) awaitCalls(what string, n int) {
	t.Helper()
	testserver.Await(t, what, func() bool { return t.base.Calls(what) >= n })
}

func (t *trial) wantCalls(what string, want int) {
	t.Helper()
	if got := t.base.Calls(what); got != want {
		t.Errorf("%q was noted %d times, want %d", what, got, want)
	}
}

func (t *trial) awaitStatus(holds func(durable.Status[*bot]) bool) (status durable.Status[*bot]) {
	t.Helper()
	testserver.Await(t, "the status is as expected", func() bool {
		var err error
		status, err = durable.Inspect[*bot](t.Context(), t.client, t.Name())
		return err == nil && holds(status) // a query can time out while workers change
	})
	return status
}

func (t *trial) status() durable.Status[*bot] {
	t.Helper()
	return t.awaitStatus(func(durable.Status[*bot]) bool { return true })
}

// wait returns the result, or the error, of the agent's workflow.
func (t *trial) wait() (result durable.Result[*bot], err error) {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	err = t.run.Get(ctx, &result)
	return result, err
}

func (t *trial) wantEnd(outcome bt.Outcome, log ...string) *bot {
	t.Helper()
	result, err := t.wait()
	check(t, err)
	if result.Outcome != outcome || !slices.Equal(result.Agent.Log, log) {
		t.Errorf("got %v with %q, want %v with %q", result.Outcome, result.Agent.Log, outcome, log)
	}
	return result.Agent
}

func (t *trial) wantText(text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// histories returns the events of each run of a workflow so far, first run first.
func histories(t testing.TB, c client.Client, id string) (runs [][]*history.HistoryEvent) {
	t.Helper()
	for run := ""; len(runs) == 0 || run != ""; {
		var events []*history.HistoryEvent
		for it := c.GetWorkflowHistory(t.Context(), id, run, false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); it.HasNext(); {
			event, err := it.Next()
			check(t, err)
			events = append(events, event)
		}
		runs, run = slices.Insert(runs, 0, events), events[0].GetWorkflowExecutionStartedEventAttributes().GetContinuedExecutionRunId()
	}
	return runs
}

func eventsOf(runs [][]*history.HistoryEvent, kind enums.EventType) []*history.HistoryEvent {
	return slices.DeleteFunc(slices.Concat(runs...), func(e *history.HistoryEvent) bool { return e.EventType != kind })
}
