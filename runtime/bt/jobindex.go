package bt

import (
	"slices"
	"sync"
)

// Population is any XBatch whose agents are of type A.
type Population[A any] interface {
	Len() int
	Agent(i int) A
	staff() staff[A]
	slot(i, k int) any
}

// staff is what a loop over jobs needs of a batch. It is empty if the batch is, or is broken.
type staff[A any] struct {
	controls   []byte
	agents     []A
	shape      *Shape
	states     any // the address of the first
	jobIndexes *jobIndexes
}

func (b *Batch[W, A, S, P]) staff() staff[A] {
	b.needAgents()
	if len(b.states) == 0 || b.phase == broken {
		return staff[A]{}
	}
	b.exposed.Store(true)
	return staff[A]{b.controls, b.agents, b.program.Shape(), &b.states[0], &b.jobIndexes}
}

func (b *Batch[W, A, S, P]) slot(i, k int) any { return b.program.Slot(&b.states[i], k) }

// jobIndexes holds a batch's *jobIndex for each type of job that has been asked for.
type jobIndexes struct {
	sync.Mutex // systems may run on several goroutines
	all        []any
}

// jobIndex says where each agent keeps its jobs of type J, running or not, and the sockets that may
// hold more. To ask the program for those addresses in every loop would cost more than a tick.
type jobIndex[J any] struct {
	states  any // staff.states when it was drawn up
	len     int
	jobs    rows[post[J]]
	sockets rows[filled]
}

// busy returns a bit for each of n agents from position lo, set if it may have a running job.
// Whether one has is as good as random, so a branch for each would mostly be guessed wrong.
func (r *jobIndex[J]) busy(lo, n int) (set uint64) {
	if len(r.sockets.slots) > 0 {
		return 1<<n - 1
	}
	width := len(r.jobs.slots)
	cells := r.jobs.cells[lo*width : (lo+n)*width]
	for k := range width {
		for i := range n {
			set |= uint64(Bit(cells[i*width+k].job.status == Running)) << (i & 63)
		}
	}
	return set
}

type post[J any] struct {
	value *J
	job   *Job
}

// rows has a cell for each of some slots, for each agent.
type rows[T any] struct {
	slots []int
	cells []T
}

func (r *rows[T]) of(i int) []T { return r.cells[i*len(r.slots) : (i+1)*len(r.slots)] }

// fill keeps the rows before position from, and makes the rest, up to n.
func (r *rows[T]) fill(from, n int, cell func(i, slot int) T) {
	r.cells = slices.Grow(r.cells[:from*len(r.slots)], (n-from)*len(r.slots))
	for i := from; i < n; i++ {
		for _, k := range r.slots {
			r.cells = append(r.cells, cell(i, k))
		}
	}
}

// indexJobs returns a batch's index for J, brought up to date, or nil for an empty staff.
func indexJobs[J any, PJ jobPointer[J], A any](b Population[A], staff staff[A]) *jobIndex[J] {
	if staff.jobIndexes == nil {
		return nil
	}
	staff.jobIndexes.Lock()
	defer staff.jobIndexes.Unlock()
	k := slices.IndexFunc(staff.jobIndexes.all, isA[*jobIndex[J]])
	if k < 0 {
		k, staff.jobIndexes.all = len(staff.jobIndexes.all), append(staff.jobIndexes.all, new(jobIndex[J]))
	}
	r := staff.jobIndexes.all[k].(*jobIndex[J])

	// A generated state holds its jobs, so their addresses last as long as the states' array does.
	// An interpreted one only points to them.
	if r.states != staff.states || staff.shape.Interpreted {
		l := staff.shape.layout()
		r.states, r.len, r.sockets.slots = staff.states, 0, l.sockets
		r.jobs.slots = slices.DeleteFunc(append(r.jobs.slots[:0], l.values...), func(k int) bool { return !isA[*J](b.slot(0, k)) })
	}
	if n := len(staff.controls); n > r.len {
		r.jobs.fill(r.len, n, func(i, k int) post[J] {
			value := b.slot(i, k).(*J)
			return post[J]{value, PJ(value).btJob()}
		})
		r.sockets.fill(r.len, n, func(i, k int) filled { return b.slot(i, k).(filled) })
		r.len = n
	}
	return r
}

func isA[T any](value any) bool {
	_, ok := value.(T)
	return ok
}
