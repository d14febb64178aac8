package durable_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/temporalproto"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/worker"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/durable"
	"github.com/btgen/btgen/runtime/durable/internal/testserver"
	"github.com/btgen/btgen/runtime/durable/internal/testtrees"
)

var record = flag.String("record", "", "add the histories of one agent to testdata, under this `name`")

// replayer runs no activities.
type replayer struct{ worker.WorkflowReplayer }

func (replayer) RegisterActivityWithOptions(any, activity.RegisterOptions) {}

// Agents in flight have histories that an earlier release wrote. So keep these files when the workflows change, and add new ones.
func TestRecordedHistoriesReplayWithAnyTree(t *testing.T) {
	if *record != "" {
		recordHistories(newTrial(t, testserver.Start(t)))
	}
	files, err := filepath.Glob("testdata/*.json")
	if err != nil || len(files) == 0 {
		t.Fatal("no histories", err)
	}
	r := replayer{worker.NewWorkflowReplayer()}
	job := durable.Handle(func(context.Context, *work) error { return nil })
	check(t, durable.Register(r, tree{Behavior: load(t, `act(explode)`), Jobs: []durable.Job{job}}))
	for _, file := range files {
		if err := r.ReplayWorkflowHistoryFromJSONFile(testserver.Options("").Logger, file); err != nil {
			t.Errorf("%s: %v", file, err)
		}
	}
}

func recordHistories(t *trial) {
	t.startWith(&bot{})
	t.signal(testtrees.Ping, testtrees.Home) // whose order is looked up
	t.deploy(`Timeout(1h) => { Race => { task(Work{Name: "slow"}), WaitUntil(signal: Go) } }, task(Work{Name: "a"})`, tree{MaxEvents: 10})
	t.awaitCalls("began slow", 1)
	time.Sleep(8 * time.Second) // for a roll call
	t.signal(testtrees.Go)
	t.wantEnd(bt.Succeeded, "slow canceled 0", "a succeeded 1")
	runs := histories(t, t.client, t.Name())
	for _, child := range eventsOf(runs, enums.EVENT_TYPE_CHILD_WORKFLOW_EXECUTION_STARTED) {
		id := child.GetChildWorkflowExecutionStartedEventAttributes().WorkflowExecution.WorkflowId
		check(t, t.client.GetWorkflow(t.Context(), id, "").Get(t.Context(), nil))
		runs = append(runs, histories(t, t.client, id)...)
	}
	for k, events := range runs {
		data, err := temporalproto.CustomJSONMarshalOptions{}.Marshal(&history.History{Events: events})
		check(t, err)
		check(t, os.WriteFile(fmt.Sprintf("testdata/%s-%d.json", *record, k), data, 0o666))
	}
}
