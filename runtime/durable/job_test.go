package durable_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/durable"
	"github.com/btgen/btgen/runtime/durable/internal/testserver"
	"github.com/btgen/btgen/runtime/durable/internal/testtrees"
)

// failing returns a Job that does its work, and then gives this error.
func (t *trial) failing(err error) durable.Job {
	return durable.Handle(func(ctx context.Context, job *work) error {
		_ = t.work(ctx, job)
		return err
	})
}

// terminateJob terminates the workflow of the agent's first job, which is named slow.
func (t *trial) terminateJob() {
	t.awaitCalls("began slow", 1)
	first := eventsOf(histories(t, t.client, t.Name()), enums.EVENT_TYPE_START_CHILD_WORKFLOW_EXECUTION_INITIATED)[0]
	check(t, t.client.TerminateWorkflow(t.Context(), first.GetStartChildWorkflowExecutionInitiatedEventAttributes().WorkflowId, "", "by hand"))
}

func only(job durable.Job) tree { return tree{Jobs: []durable.Job{job}} }

func TestJobs(t *testing.T) {
	threeTimes := workflow.ActivityOptions{RetryPolicy: &temporal.RetryPolicy{
		MaximumAttempts: 3, InitialInterval: time.Millisecond, NonRetryableErrorTypes: []string{"Final"},
	}}
	trials(t, map[string]func(*trial){
		"results reach the struct and a variable": func(t *trial) {
			t.start(`first := task(Work{Name: "a", In: bot.ID}), task(Work{Name: first.Name + "b", In: 4})`, tree{})
			t.wantEnd(bt.Succeeded, "a succeeded 10", "ab succeeded 17")
		},
		"equal jobs in a row are separate runs": func(t *trial) {
			t.start(`Repeat(3) => { task(Work{Name: "a"}) }`, tree{})
			t.wantEnd(bt.Succeeded, "a succeeded 1", "a succeeded 1", "a succeeded 1")
			t.wantCalls("began a", 3)
		},
		"equal jobs side by side are separate runs": func(t *trial) {
			t.start(`All => { task(Work{Name: "a"}), task(Work{Name: "a"}) }`, tree{})
			t.wantEnd(bt.Succeeded, "a succeeded 1", "a succeeded 1")
			t.wantCalls("began a", 2)
		},
		"a job that is canceled and started in one tick is a new run": func(t *trial) {
			t.start(`Repeat(2) => { Race => { WaitUntil(signal: Go), task(Work{Name: "slow"}) } }`, tree{})
			t.awaitCalls("began slow", 1)
			t.signal(testtrees.Go)
			t.awaitCalls("stopped slow", 1)
			t.awaitCalls("began slow", 2)
			close(t.release)
			t.wantEnd(bt.Succeeded, "slow canceled 0", "slow succeeded 1")
		},
		"a Graceful job is told, and waited for": func(t *trial) {
			t.start(`Select => { when(signal: Go) => act(say("next")), task(Work{Name: "slow", In: 1}, Graceful) }`, tree{})
			t.awaitCalls("began slow", 1)
			t.signal(testtrees.Go)
			t.wantEnd(bt.Succeeded, "slow failed 2", "next")
		},
		"an error is for the tree to retry": func(t *trial) {
			t.start(`Retry(2) => { task(Work{Name: "a", In: 1}) }`, only(t.failing(errors.New("no luck"))))
			t.wantEnd(bt.Failed, "a failed 2", "a failed 2")
			t.wantCalls("began a", 2)
			t.wantText(t.status().LastError, "job testtrees.Work: no luck")
		},
		"a retry policy retries errors": func(t *trial) {
			t.start(`task(Work{Name: "a", In: 1})`, only(t.failing(errors.New("")).With(threeTimes)))
			t.wantEnd(bt.Failed, "a failed 2")
			t.wantCalls("began a", 3)
		},
		"a retry policy sees the type of an error": func(t *trial) {
			t.start(`task(Work{Name: "a"})`, only(t.failing(temporal.NewApplicationError("no", "Final")).With(threeTimes)))
			t.wantEnd(bt.Failed, "a failed 1")
			t.wantCalls("began a", 1)
		},
		"the function may call Fail": func(t *trial) {
			t.start(`task(Work{Name: "a"})`, only(durable.Handle(func(_ context.Context, job *work) error { job.Fail(); return nil })))
			t.wantEnd(bt.Failed, "a failed 0")
		},
		"a panic is retried": func(t *trial) {
			t.start(`task(Work{Name: "a"})`, only(durable.Handle(func(ctx context.Context, job *work) error {
				if t.base.Note("called") == 1 {
					panic("bang")
				}
				return t.work(ctx, job)
			})))
			t.wantEnd(bt.Succeeded, "a succeeded 1")
		},
		"a result that is too large fails the job": func(t *trial) {
			t.start(`task(Work{Name: "a"})`, only(durable.Handle(func(_ context.Context, job *work) error {
				job.Name = strings.Repeat("x", 3<<20)
				return nil
			})))
			t.wantEnd(bt.Failed, "a failed 0")
			t.wantText(t.status().LastError, "the result cannot be saved", "MaxBytes is 1048576")
		},
		"a job whose workflow is terminated fails": func(t *trial) {
			t.start(`task(Work{Name: "slow"})`, tree{})
			t.terminateJob()
			t.wantEnd(bt.Failed, "slow failed 0")
			t.wantText(t.status().LastError, "job testtrees.Work: its workflow has ended with no result", "erminated")
			t.awaitCalls("stopped slow", 1)
		},
		"so does one that began in an earlier run, and no other": func(t *trial) {
			t.start(`All => { Succeed => { task(Work{Name: "slow"}) }, Sequence => { WaitUntil(signal: Go), task(Work{Name: "slower"}) } }`, tree{MaxEvents: 1})
			t.awaitCalls("began slow", 1)
			t.signal(testtrees.Go)
			t.awaitCalls("began slower", 1)
			t.signal(testtrees.Ping)
			testserver.Await(t, "no job is of this run", func() bool {
				runs := histories(t, t.client, t.Name())
				return len(eventsOf(runs[len(runs)-1:], enums.EVENT_TYPE_START_CHILD_WORKFLOW_EXECUTION_INITIATED)) == 0
			})
			t.terminateJob()
			t.awaitCalls("slow failed 0", 1)
			close(t.release)
			t.wantEnd(bt.Succeeded, "slow failed 0", "slower succeeded 1")
		},
		"a plugged tree has jobs and signals": func(t *trial) {
			tool := load(t, `WaitUntil(signal: Go), task(Work{Name: "a"})`)
			t.startWith()
			t.signal(testtrees.Go) // before the socket has started
			t.deploy(`Wait(1ms), Socket(tool)`, tree{Plugs: map[string]bt.Behavior[*testtrees.Base, *bot]{"tool": tool}})
			t.wantEnd(bt.Succeeded, "a succeeded 1")
		},
	})
}
