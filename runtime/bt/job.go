package bt

import (
	"iter"
	"math/bits"
	"time"
)

// Job makes the struct that embeds it a task that the program's own systems carry out.
// The task runs until a system, ranging over [Jobs] or [TreeJobs], calls Succeed or Fail.
// The struct has no Tick. It may have Start, which may report at once, and End.
type Job struct {
	// A job is saved beside its struct, which may save itself and cannot reach these.
	task   Task   `bt:"-,shared"`
	status Status `bt:"-,shared"` // zero while no node runs it
}

// Succeed reports success, which the tree reads on its next tick. The first report counts.
func (j *Job) Succeed() { j.report(Success) }

// Fail reports failure, which the tree reads on its next tick. The first report counts.
func (j *Job) Fail() { j.report(Failure) }

func (j *Job) report(status Status) {
	if j.status != Success && j.status != Failure {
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
	if j.task = task; j.status == 0 {
		j.status = Running
	}
	return j.status
}

// EndJob takes a job whose run has ended off the list. It is for generated code.
func EndJob[V jobber](value V) { *value.btJob() = Job{} }

// jobPointer lets Jobs[J] refuse, at compile time, a J that does not embed Job.
type jobPointer[J any] interface {
	*J
	jobber
}

// Jobs ranges over a batch's running jobs of type J, with their agents, by position.
// It finds those of plugged trees too, and skips reported jobs and paused agents.
// A job's pointer is good for that step of the loop only.
//
// The loop may pause, cancel, restart, reset or plug any agent. It must not tick the batch or change
// who is in it. Loops over different types of job may run on different goroutines if they only report.
func Jobs[J any, PJ jobPointer[J], A any](b Population[A]) iter.Seq2[A, *J] {
	return func(yield func(A, *J) bool) {
		staff := b.staff()
		r := indexJobs[J, PJ](b, staff)
		for lo := 0; lo < len(staff.controls); lo += 64 {
			for busy := r.busy(lo, min(64, len(staff.controls)-lo)); busy != 0; busy &= busy - 1 {
				i := lo + bits.TrailingZeros64(busy)
				for _, post := range r.jobs.of(i) {
					if post.job.status == Running && staff.controls[i]&paused == 0 && !yield(agentAt(staff.agents, i), post.value) {
						return
					}
				}
				if len(r.sockets.slots) > 0 && !eachPluggedJob[J, PJ](r.sockets.of(i), &staff.controls[i], agentAt(staff.agents, i), yield) {
					return
				}
			}
		}
	}
}

func eachPluggedJob[J any, PJ jobPointer[J], A any](sockets []filled, control *byte, agent A, yield func(A, *J) bool) bool {
	for _, socket := range sockets {
		inner := socket.content()
		if inner != nil && !eachJob[J, PJ](inner, func(job *J) bool { return *control&paused != 0 || yield(agent, job) }) {
			return false
		}
	}
	return true
}

// TreeJobs is [Jobs] for one agent's tree.
func TreeJobs[J any, PJ jobPointer[J]](t Single) iter.Seq[*J] {
	return func(yield func(*J) bool) {
		if s := t.active(); s != nil {
			eachJob[J, PJ](s, yield)
		}
	}
}

func eachJob[J any, PJ jobPointer[J]](s slots, yield func(*J) bool) bool {
	return eachValue(s, func(value any) bool {
		job, ok := value.(*J)
		return !ok || PJ(job).btJob().status != Running || yield(job)
	})
}
