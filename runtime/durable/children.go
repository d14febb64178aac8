package durable

import (
	"slices"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/workflow"
)

// A child is the workflow of a run whose report the agent waits for.
type child struct {
	Number   int
	ID       string
	Canceled bool `json:",omitempty"`

	end workflow.Future // nil if an earlier run of the agent's workflow started it
}

// takeReport drops that of a job which the tree has canceled.
func (r *agentRun) takeReport(next report) {
	if k := slices.IndexFunc(r.Children, func(c child) bool { return c.ID == next.From }); k >= 0 {
		next.Number = r.Children[k].Number
		r.Letters, r.Children = append(r.Letters, letter{Report: &next}), slices.Delete(r.Children, k, k+1)
	}
}

// followRuns cancels and starts children, so that they are those of a decision's runs.
// It waits until the server has done so, since a run that closes drops such requests.
func (r *agentRun) followRuns(d decision) {
	var kept []child
	var cancels []workflow.Future
	for _, c := range r.Children {
		k := slices.IndexFunc(d.Saved.Runs, func(job run) bool { return job.Number == c.Number })
		if !c.Canceled && (k < 0 || d.Saved.Runs[k].Stopping) {
			cancels, c.Canceled = append(cancels, workflow.RequestCancelExternalWorkflow(r.ctx, c.ID, "")), true
		}
		if k >= 0 {
			kept = append(kept, c)
		}
	}
	r.Children = kept

	numbers, starts := workflow.DeterministicKeys(d.Orders), map[int]workflow.ChildWorkflowFuture{}
	for _, number := range numbers {
		starts[number] = r.start(d.Orders[number])
	}
	for _, cancel := range cancels {
		_ = cancel.Get(r.ctx, nil) // the job may have just ended
	}
	for _, number := range numbers {
		var started workflow.Execution
		if err := starts[number].GetChildWorkflowExecution().Get(r.ctx, &started); err != nil {
			r.Letters = append(r.Letters, letter{Report: &report{Number: number, Error: err.Error()}})
		} else {
			r.Children = append(r.Children, child{Number: number, ID: started.ID, end: starts[number]})
		}
	}
	if len(cancels)+len(starts) > 0 {
		r.unsent = 0
		r.followRuns(decision{Saved: d.Saved}) // a job may have been asked to stop before it had a workflow
	}
}

func (r *agentRun) start(o order) workflow.ChildWorkflowFuture {
	ctx := workflow.WithChildOptions(r.ctx, workflow.ChildWorkflowOptions{
		ParentClosePolicy: enums.PARENT_CLOSE_POLICY_ABANDON, // continuing as new closes the parent too
		StaticSummary:     o.Type,
	})
	return workflow.ExecuteChildWorkflow(ctx, r.name+jobSuffix, workflow.GetInfo(ctx).WorkflowExecution.ID, o)
}
