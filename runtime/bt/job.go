package bt

import (
	"iter"
	"time"
)

// Job makes the struct that embeds it a task that the program's own systems carry out.
// The task runs until a system, ranging over [Jobs] or [TreeJobs], calls Succeed or Fail.
// The struct has no Tick. It may have Start, which may report at once, and End.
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

// Population is any XBatch whose agents are of type A.
type Population[A any] interface {
	Len() int
	Agent(i int) A
	needAgents()
	shape() *Shape
	// slot returns a part of an agent's state, and whether its jobs are to be carried out.
	slot(i, k int) (part any, active bool)
}

func (b *Batch[W, A, S, P]) shape() *Shape { return b.program.Shape() }

func (b *Batch[W, A, S, P]) slot(i, k int) (any, bool) {
	if i >= len(b.states) {
		return nil, false
	}
	return b.program.Slot(&b.states[i], k), b.controls[i]&paused == 0 && b.phase != broken
}

// Jobs ranges over a batch's running jobs of type J, with their agents, by position.
// It finds those of plugged trees too, and skips reported jobs and paused agents.
// A job's pointer is good for that step of the loop only.
//
// The loop may pause, cancel, restart or plug any agent. It must not tick the batch or change
// who is in it. Loops over different types of job may run on different goroutines if they only report.
func Jobs[J any, PJ jobPointer[J], A any](b Population[A]) iter.Seq2[A, *J] {
	return func(yield func(A, *J) bool) {
		b.needAgents()
		l := b.shape().layout()
		places := make([]int, 0, 8) // the slots that hold a J, or a tree that may
		for _, k := range l.values {
			if part, _ := b.slot(0, k); isA[*J](part) {
				places = append(places, k)
			}
		}
		places = append(places, l.sockets...)
		for i := range b.Len() {
			for _, k := range places {
				part, active := b.slot(i, k)
				if !active {
					break
				}
				if job, ok := part.(*J); ok {
					if PJ(job).btJob().status == Running && !yield(b.Agent(i), job) {
						return
					}
				} else if inner := part.(filled).content(); inner != nil {
					if !eachJob[J, PJ](inner, func(job *J) bool { return yield(b.Agent(i), job) }) {
						return
					}
				}
			}
		}
	}
}

func isA[T any](value any) bool {
	_, ok := value.(T)
	return ok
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
