package bt

import (
	"iter"
	"time"
)

// Job makes the struct that embeds it a task that the program's own systems carry out.
// The task runs until a system, ranging over [Jobs], calls Succeed or Fail.
type Job struct {
	// A job is saved beside its struct, which may save itself and cannot reach these.
	task   Task   `bt:"-"`
	status Status `bt:"-"` // zero while no node runs it
}

// Succeed reports success, which the tree reads on its next tick. The first report counts.
func (j *Job) Succeed() { j.report(Success) }

// Fail reports failure, which the tree reads on its next tick. The first report counts.
func (j *Job) Fail() { j.report(Failure) }

func (j *Job) report(status Status) {
	if j.status == Running {
		j.status = status
	}
}

// Elapsed returns the time from the job's start to its agent's last tick.
func (j *Job) Elapsed() time.Duration { return j.task.Elapsed() }

// Interrupted reports whether a Graceful job was asked to stop on its agent's last tick.
func (j *Job) Interrupted() bool { return j.task.Interrupted() }

// jobber is a struct that embeds Job.
type jobber interface{ btJob() *Job }

func (j *Job) btJob() *Job { return j }

// PollJob ticks a job. It is for generated code.
func PollJob[V jobber](value V, task Task) Status {
	j := value.btJob()
	if j.task = task; task.first {
		j.status = Running
	}
	return j.status
}

// EndJob takes a job whose run has ended off the list. It is for generated code.
func EndJob[V jobber](value V) { *value.btJob() = Job{} }

// Jobs ranges over a batch's running jobs of type J, with their agents, by position.
// It skips jobs that have been reported and agents that are paused.
// A job's pointer is good for that step of the loop only.
func Jobs[J any, PJ interface {
	*J
	jobber
}, A any](b Population[A]) iter.Seq2[A, *J] {
	return func(yield func(A, *J) bool) {
		for i := 0; i < b.Len(); i++ {
			if s := b.active(i); s != nil && !eachJob[J, PJ](s, func(job *J) bool { return yield(b.Agent(i), job) }) {
				return
			}
		}
	}
}

// TreeJobs is [Jobs] for one agent's tree.
func TreeJobs[J any, PJ interface {
	*J
	jobber
}](t Single) iter.Seq[*J] {
	return func(yield func(*J) bool) {
		if s := t.active(); s != nil {
			eachJob[J, PJ](s, yield)
		}
	}
}

func eachJob[J any, PJ interface {
	*J
	jobber
}](s slots, yield func(*J) bool) bool {
	return eachValue(s, func(value any) bool {
		job, ok := value.(*J)
		return !ok || PJ(job).btJob().status != Running || yield(job)
	})
}
