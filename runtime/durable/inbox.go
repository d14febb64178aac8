package durable

import (
	"slices"
	"strings"

	"go.temporal.io/sdk/workflow"
)

// An inbox holds what has come for an agent and has not reached its tree.
type inbox struct {
	Signals map[string]int // how often each was sent
	Reports []report
}

func (in *inbox) empty() bool { return len(in.Signals) == 0 && len(in.Reports) == 0 }

// signalsWaiting returns the names of the Temporal signals that have not been received, in no fixed order.
func signalsWaiting(ctx workflow.Context) []string {
	// Receiving one of the SDK's own names would panic.
	return slices.DeleteFunc(workflow.GetUnhandledSignalNames(ctx), func(name string) bool { return strings.HasPrefix(name, "__temporal_") })
}

func (in *inbox) collectSignals(ctx workflow.Context) {
	if in.Signals == nil {
		in.Signals = map[string]int{}
	}
	for _, name := range signalsWaiting(ctx) {
		for name != reportSignal && workflow.GetSignalChannel(ctx, name).ReceiveAsync(nil) {
			in.Signals[name]++
		}
	}
}

// nextSignals returns those for the next tick. To a tree, twice is the same as once, so a repeated one waits for another tick.
func (in *inbox) nextSignals() []string { return workflow.DeterministicKeys(in.Signals) }

// remove takes out what has reached the tree.
func (in *inbox) remove(q question) {
	for _, name := range q.Signals {
		if in.Signals[name]--; in.Signals[name] == 0 {
			delete(in.Signals, name)
		}
	}
	in.Reports = in.Reports[len(q.Reports):]
}

func (in *inbox) reportBytes() (n int) {
	for _, r := range in.Reports {
		n += len(r.From) + len(r.Value) + len(r.Error)
	}
	return n
}
