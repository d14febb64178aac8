package btimpl

import (
	"math"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/state"
)

// Raised reports whether a leaf returned an error, and records it. A negated node stands for its when or score.
func Raised[A any](r *Run, node int, agent A, err error) bool {
	return err != nil && record(r, node, agent, err)
}

// Checked returns the result of a task that is not running. If that is no status, it records an error and returns Failure.
func Checked[A any](r *Run, node int, agent A, status bt.Status) bt.Status {
	if status == bt.Success || status == bt.Failure {
		return status
	}
	record(r, node, agent, bt.ErrStatus)
	return bt.Failure
}

// Ended is Checked, and counts the result.
func Ended[A any](r *Run, node int, agent A, status bt.Status) bt.Status {
	if status-bt.Success|r.Counting > 1 { // in so few steps that it is inlined
		return ended(r, node, agent, status)
	}
	return status
}

//go:noinline
func ended[A any](r *Run, node int, agent A, status bt.Status) bt.Status {
	status = Checked(r, node, agent, status)
	r.Count(node, status)
	return status
}

// BadAmount records a negative length or count.
func BadAmount[A any](r *Run, node int, agent A) { record(r, node, agent, bt.ErrNegative) }

// Weight returns a branch's weight. For one that cannot be, it records an error and returns 0.
func Weight[A any](r *Run, node int, agent A, weight float64) float64 {
	if weight >= 0 && weight <= math.MaxFloat64 {
		return weight
	}
	record(r, node, agent, bt.ErrWeight)
	return 0
}

//go:noinline
func record[A any](r *Run, node int, agent A, err error) bool {
	if r.Muted() {
		return true
	}
	if r.HearError(node, err); !r.Full() {
		r.Record(node, agent, 0, err)
	}
	r.Stop(node)
	return true
}

// JobOf returns what a struct's bt.Job holds. It is apart from PollJob so that both are inlined.
func JobOf(value state.Jobber) *state.Job { return state.JobOf(value) }

// PollJob ticks a job.
func PollJob(job *state.Job, task bt.Task) bt.Status {
	return bt.Status(job.Poll(task.Elapsed(), task.Interrupted()))
}

// EndWork cancels the work of a task whose run has ended.
func EndWork(value state.Worker) { state.EndWork(value) }

// NewChildren returns a custom node's view of its children.
func NewChildren(task bt.Task, count int, call func(ChildCall, int64) bt.Status) bt.Children {
	return bt.Children(state.NewChildren(task, &state.Server[bt.Status]{Count: count, Call: call}))
}
