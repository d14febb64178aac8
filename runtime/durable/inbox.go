package durable

import (
	"slices"
	"strings"

	"go.temporal.io/sdk/workflow"
)

// A letter is a signal for the tree or else a job's report. Each gets a tick of its own, so
// an agent whose letters have queued up does what it would have done had they come one by one.
type letter struct {
	Signal string  `json:",omitempty"`
	Report *report `json:",omitempty"`
}

// size returns about how many bytes a letter takes in a message.
func (l letter) size() int {
	if r := l.Report; r != nil {
		return 80 + len(r.From) + len(r.Value) + len(r.Error)
	}
	return len(`{"Signal":""},`) + len(l.Signal)
}

// A delivery is the Temporal signals that came with one workflow task.
type delivery struct {
	after  int // they are the first in the history after this event
	byName map[string][]letter
}

// signalsWaiting returns the names of the Temporal signals that have not been received, in no fixed order.
func signalsWaiting(ctx workflow.Context) []string {
	// Receiving one of the SDK's own names would panic.
	return slices.DeleteFunc(workflow.GetUnhandledSignalNames(ctx), func(name string) bool { return strings.HasPrefix(name, "__temporal_") })
}

// keepReceiving receives signals while the agent is busy, so that those which came apart stay apart.
func (r *agentRun) keepReceiving(ctx workflow.Context) {
	for workflow.Await(ctx, func() bool { return len(signalsWaiting(ctx)) > 0 }) == nil {
		r.receive(ctx)
	}
}

func (r *agentRun) receive(ctx workflow.Context) {
	d := delivery{r.received, map[string][]letter{}}
	for _, name := range signalsWaiting(ctx) {
		for channel := workflow.GetSignalChannel(ctx, name); channel.Len() > 0; {
			if name != reportSignal {
				channel.ReceiveAsync(nil)
				d.byName[name] = append(d.byName[name], letter{Signal: name})
			} else if next := new(report); channel.ReceiveAsync(next) {
				d.byName[name] = append(d.byName[name], letter{Report: next})
			}
		}
	}
	if r.received = workflow.GetInfo(ctx).GetCurrentHistoryLength(); len(d.byName) > 0 {
		r.deliveries = append(r.deliveries, d)
	}
}

// collect takes in all that has come from outside. What comes after a cancellation is dropped.
func (r *agentRun) collect() {
	for r.receive(r.ctx); len(r.deliveries) > 0 && !r.Canceled; r.receive(r.ctx) {
		d := r.deliveries[0]
		r.deliveries = r.deliveries[1:]
		for _, l := range r.inOrder(d) {
			if l.Report != nil {
				r.takeReport(*l.Report)
			} else {
				r.Letters = append(r.Letters, l)
			}
		}
	}
	r.deliveries, r.Canceled = nil, r.Canceled || r.outer.Err() != nil
	r.collectLost()
}

func (r *agentRun) letterBytes() (n int) {
	for _, l := range r.Letters {
		n += l.size()
	}
	return n
}
