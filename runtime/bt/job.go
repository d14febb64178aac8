package bt

import (
	"iter"
	"reflect"
	"time"

	"github.com/btgen/btgen/runtime/internal/state"
)

// Job makes the struct that embeds it a task that the program's own systems carry out.
// The task runs until a system, ranging over [Jobs] or [TreeJobs], calls Succeed or Fail.
// The struct has no Tick. It may have Start, which may report at once, and End.
type Job struct {
	jobHolder `bt:"-,shared"` // saved beside the struct, which may save itself and cannot reach it
}

type jobHolder = state.JobHolder

// Succeed reports success, which the tree reads on its next tick. The first report counts.
func (j *Job) Succeed() { j.report(state.JobSucceeded) }

// Fail reports failure, which the tree reads on its next tick. The first report counts.
func (j *Job) Fail() { j.report(state.JobFailed) }

func (j *Job) report(status uint8) {
	if job := state.JobOf(j); job.Status != state.JobSucceeded && job.Status != state.JobFailed {
		job.Status = status
	}
}

// Elapsed returns the time from the job's start to its agent's last tick.
func (j *Job) Elapsed() time.Duration { return state.JobOf(j).Age() }

// Interrupted reports whether a Graceful job was asked to stop on its agent's last tick.
func (j *Job) Interrupted() bool { return state.JobOf(j).Interrupted }

// Single is any XTree.
type Single interface {
	// Btgen is for btgen's own packages.
	Btgen() state.Single
}

// Population is any XBatch whose agents are of type A.
type Population[A any] interface {
	Len() int
	Agent(i int) A
	// Btgen is for btgen's own packages.
	Btgen() *state.Population
}

// jobPointer lets Jobs[J] refuse, at compile time, a J that does not embed Job.
type jobPointer[J any] interface {
	*J
	state.Jobber
}

// Jobs ranges over a batch's running jobs of type J, with their agents, by position.
// It finds those of plugged trees too, and skips reported jobs and paused agents.
// A job's pointer is good for that step of the loop only.
//
// The loop may pause, cancel, restart, reset or plug any agent. Ticking the batch or changing who is in it
// is refused. Loops over different types of job may run on different goroutines if they only report.
func Jobs[J any, PJ jobPointer[J], A any](b Population[A]) iter.Seq2[A, *J] {
	return func(yield func(A, *J) bool) {
		if b.Len() == 0 {
			return
		}
		if b.Btgen().Unbound {
			panic(ErrUnbound)
		}
		state.EachJob(b.Btgen(), yield)
	}
}

// TreeJobs is [Jobs] for one agent's tree.
func TreeJobs[J any, PJ jobPointer[J]](t Single) iter.Seq[*J] {
	return func(yield func(*J) bool) {
		if one := t.Btgen(); one.Behavior != nil && one.Control&state.Unlisted == 0 {
			one.Wake() // the next tick sees whether there has been a report
			one.Behavior.Layout().EachJob(one.State, reflect.TypeFor[J](), func(at state.JobSlot, s state.Pointer) bool { return yield((*J)(at.Struct(s))) })
		}
	}
}
