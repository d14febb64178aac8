package durable

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/workflow"
)

// This file fails the jobs whose workflows have ended without a report, as one does that is terminated.

func lost(id, how string) report {
	return report{From: id, Error: shorten("its workflow has ended with no result: " + how)}
}

func (c child) ended() bool     { return c.end != nil && c.end.IsReady() }
func (c child) inherited() bool { return c.end == nil }

// collectLost follows the taking of reports, since a job reports before its workflow ends.
func (r *agentRun) collectLost() {
	for _, c := range slices.Clone(r.Children) {
		if !c.ended() || r.Canceled {
			continue
		}
		how := "its report did not arrive"
		if err := c.end.Get(r.ctx, nil); err != nil {
			how = cmp.Or(errors.Unwrap(err), err).Error()
		}
		r.takeReport(lost(c.ID, how))
	}
}

// A rollCall asks the server about inherited children: it tells of a child's end only to the run that started it.
type rollCall struct{ At, Pause time.Duration }

// planRollCall comes before continuing as new. One that is planned already stands, or a busy agent would put it off for ever.
func (r *agentRun) planRollCall() {
	if r.nextRollCall() == nil {
		r.RollCall = rollCall{r.now() + retryPause, retryPause}
	}
}

func (r *agentRun) nextRollCall() *time.Duration {
	if r.RollCall.At == 0 || !slices.ContainsFunc(r.Children, child.inherited) {
		return nil
	}
	return &r.RollCall.At
}

func (r *agentRun) callRoll() {
	var ids []string
	for _, c := range r.Children {
		if c.inherited() {
			ids = append(ids, c.ID)
		}
	}
	var reports []report
	if err := workflow.ExecuteLocalActivity(r.askingServer(), r.name+rollCallSuffix, ids).Get(r.ctx, &reports); err != nil {
		workflow.GetLogger(r.ctx).Warn("The workflows of the agent's jobs cannot be looked up", "Error", err)
	}
	r.collect()
	for _, next := range reports {
		r.takeReport(next)
	}
	pause := min(2*r.RollCall.Pause, longestPause)
	r.RollCall, r.maxEvents = rollCall{r.time() + pause, pause}, cmp.Or(r.maxEvents, defaultMaxEvents)
}

// rollCallActivity returns a report for each of these workflows that will never send one.
func rollCallActivity(ctx context.Context, ids []string) (reports []report, err error) {
	for _, id := range ids {
		found, err := activity.GetClient(ctx).DescribeWorkflow(ctx, id, "")
		if _, deleted := errors.AsType[*serviceerror.NotFound](err); deleted {
			reports = append(reports, lost(id, "it was deleted"))
			continue
		} else if err != nil {
			return nil, err
		}
		switch status := found.Status; status {
		case enums.WORKFLOW_EXECUTION_STATUS_TERMINATED, enums.WORKFLOW_EXECUTION_STATUS_TIMED_OUT,
			enums.WORKFLOW_EXECUTION_STATUS_FAILED, enums.WORKFLOW_EXECUTION_STATUS_CANCELED:
			reports = append(reports, lost(id, status.String()))
		}
	}
	return reports, nil
}
