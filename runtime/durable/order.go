package durable

import (
	"context"
	"slices"

	"go.temporal.io/api/common/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/workflow"
)

// inOrder returns the letters of a delivery in the order in which the server got them.
// The SDK keeps that order only among signals of one name, so for several names it is read from the history.
func (r *agentRun) inOrder(d delivery) (letters []letter) {
	names := workflow.DeterministicKeys(d.byName)
	var order []int
	if len(names) > 1 && r.received > 0 { // the environment of a test has no history
		if err := workflow.ExecuteLocalActivity(r.askingServer(), r.name+orderSuffix, d.after, names).Get(r.ctx, &order); err != nil {
			workflow.GetLogger(r.ctx).Warn("The order of some signals cannot be read, so they go by name", "Error", err)
		}
	}
	for _, k := range order {
		if rest := d.byName[names[k]]; len(rest) > 0 { // or else it is of a later delivery
			letters, d.byName[names[k]] = append(letters, rest[0]), rest[1:]
		}
	}
	for _, name := range names {
		letters = append(letters, d.byName[name]...)
	}
	return letters
}

// askingServer returns the context of a local activity that only reads from the server, and so may be retried.
func (r *agentRun) askingServer() workflow.Context {
	return workflow.WithLocalActivityOptions(r.ctx, workflow.LocalActivityOptions{ScheduleToCloseTimeout: longestPause, StartToCloseTimeout: mostDecisionTime})
}

// orderActivity returns an index into names, which are sorted, for each such signal that the agent's run has had after an event.
func orderActivity(ctx context.Context, after int, names []string) (order []int, err error) {
	info := activity.GetInfo(ctx)
	request := &workflowservice.GetWorkflowExecutionHistoryReverseRequest{
		Namespace:       info.Namespace,
		Execution:       &common.WorkflowExecution{WorkflowId: info.WorkflowExecution.ID, RunId: info.WorkflowExecution.RunID},
		MaximumPageSize: 32,
	}
	for more := true; more; {
		page, err := activity.GetClient(ctx).WorkflowService().GetWorkflowExecutionHistoryReverse(ctx, request)
		if err != nil {
			return nil, err
		}
		request.NextPageToken, more = page.NextPageToken, len(page.NextPageToken) > 0
		for _, event := range page.History.GetEvents() {
			if event.EventId <= int64(after) {
				more = false
			} else if signal := event.GetWorkflowExecutionSignaledEventAttributes(); signal != nil {
				if k, found := slices.BinarySearch(names, signal.SignalName); found {
					order = append(order, k)
				}
			}
		}
	}
	slices.Reverse(order)
	return order, nil
}
