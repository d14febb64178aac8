package durable

import (
	"cmp"
	"errors"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
)

// reportSignal is the name of the signal that carries a report.
const reportSignal = "durable.report"

// A report is how a job has ended.
type report struct {
	From     string // the id of the job's workflow
	Number   int    // of the job's run, which the agent's workflow fills in
	Value    []byte // the struct, unless the activity gave none
	Error    string // empty after success
	Outdated bool   // the worker could not read the order, and called nothing
}

// retryPause keeps a job's workflow from trying something again as fast as it can.
const retryPause = 5 * time.Second

// jobWorkflow runs one job's activity, and reports to the agent.
//
// An activity belongs to one run of a workflow, and is lost when that continues as new. The agent cannot put that
// off until no job runs, which may be never. So a job has a workflow of its own, which finds the agent by its id.
func (h *handlers) jobWorkflow(ctx workflow.Context, agent string, o order) error {
	r := report{From: workflow.GetInfo(ctx).WorkflowExecution.ID}
	ctx = workflow.WithActivityOptions(ctx, h.byType[o.Type].activityOptions(o.Type))
	failure := workflow.ExecuteActivity(ctx, h.tree+jobSuffix, o).Get(ctx, &r.Value)
	if failure != nil {
		r.failed(cause(failure))
	}

	ctx, _ = workflow.NewDisconnectedContext(ctx) // a Graceful job reports after it is canceled
	if r.Outdated {
		_ = workflow.Sleep(ctx, retryPause) // while old and new workers run side by side, the agent may order it again
	}
	for {
		err := workflow.SignalExternalWorkflow(ctx, agent, "", reportSignal, r).Get(ctx, nil)
		if _, ended := errors.AsType[*temporal.UnknownExternalWorkflowExecutionError](err); err == nil || ended {
			return nil
		}
		_ = workflow.Sleep(ctx, retryPause) // the agent's run has had all the signals that the server allows
	}
}

// cause returns an activity's error without the SDK's account of where it ran.
func cause(err error) error {
	if wrapper, ok := errors.AsType[*temporal.ActivityError](err); ok && wrapper.Unwrap() != nil {
		return wrapper.Unwrap()
	}
	return err
}

func (r *report) failed(err error) {
	var message string
	// Not errors.As: a timeout has the error of an earlier attempt as its cause.
	if own, ok := err.(*temporal.ApplicationError); ok { //nolint:errorlint // see above
		message, r.Outdated = own.Message(), own.Type() == outdated
		_ = own.Details(&r.Value) // not all have any
	}
	r.Error = shorten(cmp.Or(message, err.Error(), "an error with no message"))
}
