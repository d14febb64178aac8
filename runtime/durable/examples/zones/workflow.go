package main

import (
	"context"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
)

// Progress is all that the workflow knows.
type Progress struct {
	Plan
	Run  string // the id of the first workflow run, which no other simulation has
	Done int    // how many stretches every zone has finished
	Ending
}

// mostEvents is the length of history past which the workflow continues as new. Tests lower it.
var mostEvents = 2000

// Simulate advances all zones by a stretch, waits for them, and does so again.
func Simulate(ctx workflow.Context, p Progress) (Ending, error) {
	info := workflow.GetInfo(ctx)
	p.Run = info.FirstRunID
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: 24 * time.Hour,
		HeartbeatTimeout:    10 * time.Second, // a dead worker's stretch goes to another after this long
		// A stretch that keeps failing, as when the workers do not share a store, ends the run with its error.
		RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 10},
	})
	var a *activities
	for p.Done < p.Stretches {
		stretches, err := inEachZone(ctx, p, a.Advance)
		if err != nil {
			return Ending{}, err
		}
		for _, s := range stretches {
			p.Crossings += s.Crossings
			p.Ticking += s.Ticking
		}
		if p.Done++; info.GetCurrentHistoryLength() > mostEvents {
			return Ending{}, workflow.NewContinueAsNewError(ctx, Simulate, p)
		}
	}
	zones, err := inEachZone(ctx, p, a.Count)
	for _, totals := range zones {
		p.add(totals)
	}
	return p.Ending, err
}

// inEachZone runs an activity for every zone at once, and returns their results in order.
func inEachZone[T any](ctx workflow.Context, p Progress, activity func(context.Context, Stretch) (T, error)) ([]T, error) {
	futures, results := make([]workflow.Future, p.Zones), make([]T, p.Zones)
	for k := range futures {
		futures[k] = workflow.ExecuteActivity(ctx, activity, Stretch{p.Plan, p.Run, p.Done, k})
	}
	for k, future := range futures {
		if err := future.Get(ctx, &results[k]); err != nil {
			return nil, err
		}
	}
	return results, nil
}
