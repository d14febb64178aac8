package durable

import (
	"fmt"
	"hash/crc32"
	"reflect"
	"slices"
	"time"

	"github.com/btgen/btgen/runtime/internal/state"
)

// A run is one run of a job, which has an activity.
//
// A job's struct has no room for an id, and a migration may move its node. But no two ticks of an agent
// have the same time, so a type and a time of starting leave only jobs that started side by side. Digest tells those apart.
type run struct {
	Number   int
	Type     string
	Started  time.Duration
	Digest   uint32 // of the struct
	Stopping bool   `json:",omitempty"` // it is Graceful, and was asked to stop
}

// A liveJob is a job in a restored tree. Two are the same run if they are equal.
type liveJob struct {
	job     state.Jobber
	started time.Duration
}

func (l liveJob) goType() reflect.Type { return reflect.TypeOf(l.job).Elem() }

// liveJobs returns the jobs that wait for a report, in plugged trees too. Unlike bt.TreeJobs,
// it finds those of any type, and knows when each started even if its parent did not tick it.
func liveJobs(tree state.Single) []liveJob {
	if tree.Control&state.Interrupted != 0 {
		return nil
	}
	return appendJobs(nil, tree.Behavior.Layout(), tree.State)
}

func appendJobs(jobs []liveJob, l *state.Layout, s state.Pointer) []liveJob {
	for _, p := range l.Jobs {
		if p.Job(s).Status == state.JobRunning {
			jobs = append(jobs, liveJob{p.Address(s).(state.Jobber), state.Field[state.Time](p, 1, s).Get()})
		}
	}
	for _, p := range l.Sockets {
		if socket := state.Field[state.Socket](p, 0, s); socket.State != nil {
			jobs = appendJobs(jobs, socket.Behavior.Layout(), socket.State)
		}
	}
	return jobs
}

// pair finds the saved run of each live job. A run whose job a migration has ended is left out.
func pair(jobs []liveJob, saved []run) map[liveJob]run {
	paired, rest := map[liveJob]run{}, slices.Clone(saved)
	// A struct that saves itself need not give the same bytes twice, so the second round ignores them.
	for _, exact := range []bool{true, false} {
		for _, l := range jobs {
			if _, done := paired[l]; done {
				continue
			}
			data, _ := encodeJob(l.job) // it has just been restored
			digest := crc32.ChecksumIEEE(data)
			if k := slices.IndexFunc(rest, func(r run) bool {
				return r.Type == l.goType().String() && r.Started == l.started && (r.Digest == digest || !exact)
			}); k >= 0 {
				paired[l] = rest[k]
				rest = slices.Delete(rest, k, k+1)
			}
		}
	}
	return paired
}

// take gives a job the struct and the result in its report.
func (l liveJob) take(r report) error {
	status := *state.JobOf(l.job)
	defer func() { *state.JobOf(l.job) = status }()
	status.Status = state.JobFailed
	if r.Value != nil {
		result, err := decodeJob(l.goType(), r.Value)
		if err != nil {
			return fmt.Errorf("job %s: its result cannot be restored: %w", l.goType(), err)
		}
		reflect.ValueOf(l.job).Elem().Set(reflect.ValueOf(result).Elem())
	}
	if r.Error != "" {
		return fmt.Errorf("job %s: %s", l.goType(), r.Error)
	}
	status.Status = state.JobSucceeded
	return nil
}

// begin returns the run and the order of a job that has no activity yet.
func (l liveJob) begin(number int) (run, order, error) {
	data, err := encodeJob(l.job)
	name := l.goType().String()
	return run{Number: number, Type: name, Started: l.started, Digest: crc32.ChecksumIEEE(data)},
		order{name, planOf(l.job).String(), data}, err
}
