package bt

import (
	"iter"
	"math/bits"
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

// resting are the agents whose jobs are not listed.
const resting = state.Paused | state.Interrupted

// Jobs ranges over a batch's running jobs of type J, with their agents, by position.
// It finds those of plugged trees too, and skips reported jobs and paused agents.
// A job's pointer is good for that step of the loop only.
//
// The loop may pause, cancel, restart, reset or plug any agent. Ticking the batch or changing who is in it
// is refused. Loops over different types of job may run on different goroutines if they only report.
func Jobs[J any, PJ jobPointer[J], A any](b Population[A]) iter.Seq2[A, *J] {
	return func(yield func(A, *J) bool) {
		if b.Len() > 0 {
			eachJob(b.Btgen(), yield)
		}
	}
}

func eachJob[J, A any](p *state.Population, yield func(A, *J) bool) {
	if p.Unbound {
		panic(ErrUnbound)
	}
	p.Exposed.Store(true)
	p.Loops.Add(1)
	defer p.Loops.Add(-1)
	t := reflect.TypeFor[J]()
	search, controls := p.Search(t), p.Controls.Items
	for block := 0; block*state.Block < len(controls); block++ {
		candidates := p.Candidates(search, block)
		if len(search.Slots) == 1 && len(p.Layout.Sockets) == 0 {
			if !eachJobAt(p, search.Slots[0], block*state.Block, candidates, yield) {
				return
			}
			continue
		}
		for ; candidates != 0; candidates &= candidates - 1 {
			i := block*state.Block + bits.TrailingZeros64(candidates)
			if !p.Layout.EachJob(p.States.At(i), t, func(at state.JobSlot, s state.Pointer) bool {
				switch {
				case controls[i]&resting != 0:
					return true
				case p.Sleepers.Has(i):
					return yieldAsleep(p, at, s, i, yield)
				}
				return yield(state.AgentAt[A](p.Agents, i), (*J)(at.Struct(s)))
			}) {
				return
			}
		}
	}
}

// eachJobAt is the loop of eachJob for the usual tree, which has one slot for such a job.
func eachJobAt[J, A any](p *state.Population, at state.JobSlot, base int, candidates uint64, yield func(A, *J) bool) bool {
	yieldIndex, indexed := any(yield).(func(int, *J) bool)
	for ; candidates != 0; candidates &= candidates - 1 {
		i := base + bits.TrailingZeros64(candidates)
		switch s := p.States.At(i); {
		case !at.Running(s) || p.Controls.Items[i]&resting != 0:
		case p.Sleepers.Has(i):
			if !yieldAsleep(p, at, s, i, yield) {
				return false
			}
		case indexed && !yieldIndex(i, (*J)(at.Struct(s))), !indexed && !yield(state.AgentAt[A](p.Agents, i), (*J)(at.Struct(s))):
			return false
		}
	}
	return true
}

// yieldAsleep yields the job of a sleeper, which a report wakes.
func yieldAsleep[J, A any](p *state.Population, at state.JobSlot, s state.Pointer, i int, yield func(A, *J) bool) bool {
	at.CatchUp(s, p.Clocks.Of(i).Get())
	defer func() { // also if the loop's body panics
		if !at.Running(s) {
			p.Sleepers.Report(i)
		}
	}()
	return yield(state.AgentAt[A](p.Agents, i), (*J)(at.Struct(s)))
}

// TreeJobs is [Jobs] for one agent's tree.
func TreeJobs[J any, PJ jobPointer[J]](t Single) iter.Seq[*J] {
	return func(yield func(*J) bool) {
		if one := t.Btgen(); one.Behavior != nil && one.Control&resting == 0 {
			one.Wake() // the next tick sees whether there has been a report
			one.Behavior.Layout().EachJob(one.State, reflect.TypeFor[J](), func(at state.JobSlot, s state.Pointer) bool { return yield((*J)(at.Struct(s))) })
		}
	}
}
