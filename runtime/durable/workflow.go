package durable

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/btgen/btgen/runtime/bt"
)

// Result is the result of an agent's workflow, or the details of its cancellation.
type Result[A any] struct {
	Outcome bt.Outcome
	Agent   A
}

// faultType is the type of the error with which an agent's workflow fails.
const faultType = "durable.Fault"

// progress is what one run of an agent's workflow hands to the next.
type progress struct {
	Began    time.Time
	Saved    saved
	Letters  []letter // that have come, and have not reached the tree
	Children []child
	RollCall rollCall
	Canceled bool
	Stall    stall
}

// A stall is a series of attempts in which no worker could make a decision.
type stall struct {
	Pause  time.Duration
	Reason string
}

const (
	mostDecisionTime = time.Minute
	longestPause     = 5 * time.Minute
	mostHistoryBytes = 4 << 20
	// spareBytes is what may go into one message to the server beside two payloads of MaxBytes.
	spareBytes = 256 << 10
)

// agentRun is one run of an agent's workflow.
type agentRun struct {
	progress
	name string
	// ctx is never canceled, since a canceled agent still has hooks to run and jobs to end.
	ctx, outer workflow.Context

	maxEvents int // from the last decision, or 0 if this run has not asked for one
	// unsent is about how many bytes of decisions the server has yet to get. It gets them when the workflow next waits for it.
	unsent int
	alarm  alarm

	deliveries []delivery // that have not been collected
	received   int        // the length of the history when signals were last received
}

// agentWorkflow gets only the agent's data from whoever starts it.
func (t *registered[W, A]) agentWorkflow(ctx workflow.Context, agent json.RawMessage, before *progress) (*Result[json.RawMessage], error) {
	r := &agentRun{name: t.Name, outer: ctx}
	r.ctx, _ = workflow.NewDisconnectedContext(ctx)
	if r.progress = (progress{Began: workflow.Now(ctx), Saved: saved{Agent: agent, Due: new(time.Duration)}}); before != nil {
		r.progress = *before
	}
	if err := workflow.SetQueryHandler(ctx, statusQuery, func() (Status[json.RawMessage], error) { return t.status(r.progress), nil }); err != nil {
		return nil, err
	}
	workflow.Go(r.ctx, r.keepReceiving)
	for {
		r.sleep()
		if r.mustContinue() {
			r.planRollCall()
			return nil, workflow.NewContinueAsNewError(r.ctx, r.name, nil, r.progress)
		}
		if r.isPast(r.nextRollCall()) {
			r.callRoll()
		} else if d, ok := r.decide(); ok && (d.Outcome != 0 || d.Fault != "") {
			return r.end(d)
		}
	}
}

func (r *agentRun) now() time.Duration { return workflow.Now(r.ctx).Sub(r.Began) }

func (r *agentRun) isPast(due *time.Duration) bool { return due != nil && *due <= r.time() }

// sleep returns once there is something to decide, or a roll call is due.
func (r *agentRun) sleep() {
	for {
		r.collect()
		due := r.Saved.Due
		if call := r.nextRollCall(); due == nil || call != nil && *call < *due {
			due = call
		}
		if r.Canceled || len(r.Letters) > 0 || r.isPast(due) {
			return
		}
		r.alarm.set(r.ctx, due, r.now())
		_ = workflow.Await(r.ctx, func() bool {
			return r.alarm.rang() || r.outer.Err() != nil || len(r.deliveries) > 0 || slices.ContainsFunc(r.Children, child.ended)
		})
		r.unsent = 0
	}
}

// time is now, or the time that the alarm has rung for if the server's clocks disagree about that.
func (r *agentRun) time() time.Duration {
	if r.alarm.rang() {
		return max(r.now(), r.alarm.at)
	}
	return r.now()
}

// send waits until the server has the decisions made so far.
//
// The server rejects a message that closes a run if a signal has come in meanwhile, and
// the worker then does that work again. So a decision must never travel in such a message.
func (r *agentRun) send() {
	if r.unsent > 0 {
		_ = workflow.Sleep(r.ctx, time.Millisecond)
		r.unsent = 0
	}
}

// mustContinue reports whether to continue as new. If so, progress has all that has come in.
func (r *agentRun) mustContinue() bool {
	info := workflow.GetInfo(r.ctx)
	long := info.GetCurrentHistoryLength() >= r.maxEvents || info.GetCurrentHistorySize() >= mostHistoryBytes || info.GetContinueAsNewSuggested()
	if r.maxEvents == 0 || !long {
		return false
	}
	r.send()
	r.collect()
	return r.letterBytes() <= spareBytes // more go into the tree first
}

// decide has a decision made, and starts and cancels jobs to match. If none could be made, it waits a while.
func (r *agentRun) decide() (d decision, ok bool) {
	if r.unsent > spareBytes {
		r.send()
	}
	q, rest := question{Saved: r.Saved, Now: r.time(), Cancel: r.Canceled}, r.Letters
	if len(rest) > 0 {
		q.Letter, q.Cancel, rest = rest[0], false, rest[1:]
	}
	ctx := workflow.WithLocalActivityOptions(r.ctx, workflow.LocalActivityOptions{
		StartToCloseTimeout: mostDecisionTime,
		RetryPolicy:         &temporal.RetryPolicy{MaximumAttempts: 1}, // the pauses here can continue as new
	})
	if err := workflow.ExecuteLocalActivity(ctx, r.name+decisionSuffix, q).Get(ctx, &d); err != nil {
		r.Stall = stall{min(max(2*r.Stall.Pause, time.Second), longestPause), shorten(cause(err).Error())}
		workflow.GetLogger(ctx).Error("The agent cannot be ticked, and keeps its state until it can", "Error", err)
		_ = workflow.Sleep(ctx, r.Stall.Pause)
		r.maxEvents, r.unsent = cmp.Or(r.maxEvents, defaultMaxEvents), 0
		return d, false
	}
	r.Letters, r.Stall, r.maxEvents = rest, stall{}, d.MaxEvents
	r.unsent += d.size()
	if d.Fault == "" {
		r.Saved = d.Saved
	}
	r.followRuns(d)
	return d, true
}

func (r *agentRun) end(d decision) (*Result[json.RawMessage], error) {
	r.send()
	r.Saved.Due = nil
	result := &Result[json.RawMessage]{d.Outcome, r.Saved.Agent}
	switch {
	case d.Fault != "":
		r.Saved.LastError = d.Fault
		return nil, temporal.NewNonRetryableApplicationError(d.Fault, faultType, nil)
	case d.Outcome == bt.Canceled:
		return nil, temporal.NewCanceledError(result)
	}
	return result, nil
}

// An alarm is the timer for an agent's next tick. It runs on through decisions that leave that time alone.
type alarm struct {
	at    time.Duration
	timer workflow.Future
	stop  workflow.CancelFunc
}

func (a *alarm) rang() bool { return a.timer != nil && a.timer.IsReady() }

func (a *alarm) set(ctx workflow.Context, due *time.Duration, now time.Duration) {
	if a.timer != nil {
		if due != nil && *due == a.at {
			return
		}
		a.stop()
	}
	if *a = (alarm{}); due != nil {
		ctx, a.stop = workflow.WithCancel(ctx)
		a.at = min(*due, now+noLimit)
		a.timer = workflow.NewTimer(ctx, a.at-now)
	}
}
