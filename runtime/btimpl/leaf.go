package btimpl

import (
	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/state"
)

// Raised reports whether a leaf returned an error, and records it. A negated node stands for its when or score.
func Raised[A any](r *Run, node int, agent A, err error) bool {
	return err != nil && record(r, node, agent, err)
}

// BadStatus records that a task gave no status.
func BadStatus[A any](r *Run, node int, agent A) { record(r, node, agent, bt.ErrStatus) }

// BadAmount records a negative length or count.
func BadAmount[A any](r *Run, node int, agent A) { record(r, node, agent, bt.ErrNegative) }

//go:noinline
func record[A any](r *Run, node int, agent A, err error) bool {
	if !r.Full() {
		r.Record(node, agent, 0, err)
	}
	return true
}

// PollJob ticks a job.
func PollJob(value state.Jobber, task bt.Task) bt.Status {
	return bt.Status(state.JobOf(value).Poll(task.Elapsed(), task.Interrupted()))
}

// EndWork cancels the work of a task whose run has ended.
func EndWork(value state.Worker) { state.EndWork(value) }

// NewChildren returns a custom node's view of its children.
func NewChildren(task bt.Task, count int, call func(ChildCall, int) bt.Status) bt.Children {
	return bt.Children(state.NewChildren(task, count, call))
}
