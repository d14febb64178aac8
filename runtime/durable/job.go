package durable

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/btgen/btgen/runtime/internal/state"
	"github.com/btgen/btgen/runtime/internal/value"
	"github.com/btgen/btgen/runtime/internal/wire"
)

// Job carries out the jobs of one type. Make one with [Handle].
type Job struct {
	of      reflect.Type
	run     func(context.Context, state.Jobber) error
	options workflow.ActivityOptions
}

// jobPointer lets Handle refuse, at compile time, a J that does not embed bt.Job.
type jobPointer[J any] interface {
	*J
	state.Jobber
}

// Handle makes run the activity of each job of type J. It gets a copy of the job's struct, which
// then replaces the one in the tree. The job succeeds if run returns nil, and otherwise fails.
//
// The context ends when the job is canceled, or is Graceful and asked to stop. If the worker
// stops or dies first, run is called again with the struct as it was at the start.
func Handle[J any, PJ jobPointer[J]](run func(context.Context, *J) error) Job {
	return Job{of: reflect.TypeFor[J](), run: func(ctx context.Context, job state.Jobber) error { return run(ctx, job.(PJ)) }}
}

// With returns j with these options for its activity. Given a RetryPolicy, Temporal also retries the
// errors of the job's function, and the tree sees only the last. HeartbeatTimeout defaults to 20 s.
func (j Job) With(options workflow.ActivityOptions) Job {
	j.options = options
	return j
}

// noLimit stands where Temporal needs a length of time, and nothing should end.
const noLimit = 10 * 365 * 24 * time.Hour

func (j Job) activityOptions(summary string) workflow.ActivityOptions {
	o := j.options
	o.StartToCloseTimeout, o.HeartbeatTimeout = cmp.Or(o.StartToCloseTimeout, noLimit), cmp.Or(o.HeartbeatTimeout, 20*time.Second)
	o.Summary, o.ActivityID, o.WaitForCancellation = cmp.Or(o.Summary, summary), "", true
	return o
}

// handlers are the Jobs of one tree, by the name of their type.
type handlers struct {
	tree     string
	maxBytes int
	byType   map[string]Job
}

func (h *handlers) add(jobs []Job) error {
	h.byType = map[string]Job{}
	for _, job := range jobs {
		if job.run == nil {
			return errors.New("one of its Jobs was not made by Handle")
		}
		if _, taken := h.byType[job.of.String()]; taken {
			return fmt.Errorf("two of its Jobs handle a type %s", job.of)
		}
		h.byType[job.of.String()] = job
	}
	return nil
}

// cover checks that each job of a tree has a handler.
func (h *handlers) cover(tree *state.Layout) error {
	var errs []error
	for _, job := range tree.Jobs {
		errs = append(errs, h.has(job.GoType))
	}
	return errors.Join(errs...)
}

func (h *handlers) has(job reflect.Type) error {
	if h.byType[job.String()].of != job {
		return fmt.Errorf("nothing handles the job %s: add a durable.Handle for it to Jobs", job)
	}
	return nil
}

// An order is the input of a job's workflow and of its activity.
type order struct {
	Type   string
	Fields string // how Value is laid out
	Value  []byte // the job's struct, as a snapshot has it
}

func planOf(job state.Jobber) *value.Plan { return value.For(reflect.TypeOf(job).Elem()) }

func encodeJob(job state.Jobber) ([]byte, error) { return planOf(job).Append(nil, job) }

func decodeJob(of reflect.Type, data []byte) (state.Jobber, error) {
	job, r := reflect.New(of).Interface().(state.Jobber), wire.NewReader(data)
	planOf(job).Read(&r, job)
	return job, r.Close()
}

// outdated is the type of the error for an order that this worker's code cannot read.
const outdated = "durable.OutdatedJob"

// jobActivity returns the job's struct: as its result, or in the details of its error.
func (h *handlers) jobActivity(ctx context.Context, o order) ([]byte, error) {
	handler, ok := h.byType[o.Type]
	if !ok || value.For(handler.of).String() != o.Fields {
		return nil, temporal.NewNonRetryableApplicationError("the job's type is gone, or its fields have changed", outdated, nil)
	}
	job, err := decodeJob(handler.of, o.Value)
	if err != nil {
		return nil, temporal.NewNonRetryableApplicationError("the job cannot be restored", faultType, err)
	}

	defer keepAlive(ctx)()
	failure := handler.run(ctx, job)
	if failure == nil && state.JobOf(job).Status == state.JobFailed {
		failure = errors.New("the function called Fail")
	}
	if failure != nil && ctx.Err() != nil && !temporal.IsCanceledError(context.Cause(ctx)) {
		// The worker is stopping or has lost the server. That says nothing of the job, so it is tried again.
		return nil, temporal.NewApplicationError(context.Cause(ctx).Error(), "durable.Interrupted")
	}

	result, err := encodeJob(job)
	if err == nil {
		err = checkSize(result, h.maxBytes)
	}
	switch {
	case err != nil:
		return nil, temporal.NewNonRetryableApplicationError("the result cannot be saved: "+err.Error(), faultType, nil)
	case failure != nil:
		return nil, withStruct(failure, result, handler.options.RetryPolicy != nil)
	}
	return result, nil
}

// withStruct returns a job's error with its struct attached. A retry policy sees it as it would the original.
func withStruct(err error, job []byte, mayRetry bool) error {
	info := temporal.GetDefaultFailureConverter().ErrorToFailure(err).GetApplicationFailureInfo()
	return temporal.NewApplicationErrorWithOptions(shorten(err.Error()), info.GetType(), temporal.ApplicationErrorOptions{
		NonRetryable:   info.GetNonRetryable() || !mayRetry,
		NextRetryDelay: info.GetNextRetryDelay().AsDuration(),
		Details:        []any{job},
	})
}

// keepAlive sends heartbeats until stop is called. They tell the
// server that the worker lives, and their answers bring it cancellation.
func keepAlive(ctx context.Context) (stop func()) {
	stopped := make(chan struct{})
	go func() {
		// The SDK sends only as many as the timeout needs.
		for beats := time.Tick(min(time.Second, activity.GetInfo(ctx).HeartbeatTimeout/10)); ; {
			select {
			case <-beats:
				activity.RecordHeartbeat(ctx)
			case <-stopped:
				return
			}
		}
	}()
	return func() { stopped <- struct{}{} }
}
