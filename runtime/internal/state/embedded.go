package state

import (
	"encoding/binary"
	"reflect"
	"time"
	"unsafe"

	"github.com/btgen/btgen/internal/shape"
)

// This file has the insides of bt.Job, bt.Work and bt.Children. Their methods are unexported
// or belong to other types, so that the user's structs do not inherit them.

// The statuses of a Job, which are those of package bt. It has none while no node runs it.
const (
	JobSucceeded = iota + 1
	JobFailed
	JobRunning
)

// Job is what a bt.Job holds.
type Job struct {
	Elapsed     [8]byte // nanoseconds; bytes, so that it needs no padding
	Interrupted bool
	Status      uint8
}

// JobHolder is embedded in bt.Job.
type JobHolder struct{ job Job }

func (h *JobHolder) btJob() *Job { return &h.job }

// Jobber is a pointer to a struct that embeds bt.Job.
type Jobber interface{ btJob() *Job }

// JobOf returns what a struct's bt.Job holds.
func JobOf(j Jobber) *Job { return j.btJob() }

// Poll notes a tick of the job, and returns its status.
func (j *Job) Poll(elapsed time.Duration, interrupted bool) uint8 {
	j.SetAge(elapsed)
	if j.Interrupted = interrupted; j.Status == 0 {
		j.Status = JobRunning
	}
	return j.Status
}

// Waits reports whether a tick would only make the job older.
func (j *Job) Waits(interrupted bool) bool {
	return j.Status == JobRunning && j.Interrupted == interrupted
}

// SetAge sets what Age returns.
func (j *Job) SetAge(age time.Duration) { binary.LittleEndian.PutUint64(j.Elapsed[:], uint64(age)) }

// Age returns the time from the job's start to its last tick.
func (j *Job) Age() time.Duration { return time.Duration(binary.LittleEndian.Uint64(j.Elapsed[:])) }

// Job returns a Job piece in state s.
func (p *Piece) Job(s Pointer) *Job { return (*Job)(unsafe.Add(s, p.job)) }

// jobOffset returns where a struct that embeds bt.Job keeps it.
func jobOffset(t reflect.Type) uintptr {
	sample := reflect.New(t)
	return uintptr(Pointer(sample.Interface().(Jobber).btJob())) - sample.Pointer()
}

// Flight is a call that a bt.Work has started.
type Flight interface {
	// Awaited reports whether the task has yet to take its result.
	Awaited() bool
	// End cancels it.
	End()
}

// Work is what a bt.Work holds. It is a value.Work.
type Work struct {
	Flight Flight
	Lost   bool
}

// Awaited reports whether the task has yet to poll a result, or the loss of one.
func (w *Work) Awaited() bool { return w.Lost || w.Flight != nil && w.Flight.Awaited() }

// Replace forgets the flight, and says whether its result was lost.
func (w *Work) Replace(lost bool) { *w = Work{Lost: lost} }

// WorkHolder is embedded in bt.Work.
type WorkHolder struct {
	work Work `bt:"-"`
}

func (h *WorkHolder) btWork() *Work { return &h.work }

// Worker is a pointer to a struct that embeds bt.Work.
type Worker interface{ btWork() *Work }

// WorkOf returns what a struct's bt.Work holds.
func WorkOf(w Worker) *Work { return w.btWork() }

// EndWork cancels a struct's blocking work, if it has any.
func EndWork(w Worker) {
	work := w.btWork()
	if work.Flight != nil {
		work.Flight.End()
	}
	*work = Work{}
}

// Children is what a bt.Children holds. T and S are bt.Task and bt.Status. With no more than four words, it stays in registers.
type Children[T, S any] struct {
	Task   T
	server *Server[S]
}

// Server serves the children of one custom node.
type Server[S any] struct {
	Count int
	Call  func(call shape.ChildCall, child int64) S
}

// NewChildren returns a custom node's view of its children.
func NewChildren[T, S any](task T, server *Server[S]) Children[T, S] {
	return Children[T, S]{task, server}
}

// Server must stay small enough to be inlined: Go assumes that a generic method
// which it calls from another package keeps its receiver, and every tick would then allocate.
func (c Children[T, S]) Server() *Server[S] { return c.server }
