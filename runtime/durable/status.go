package durable

import (
	"context"
	"encoding/json"
	"time"

	"go.temporal.io/sdk/client"
)

// Status is what an agent is doing, as of its last tick.
type Status[A any] struct {
	Agent A
	Trace string // the tree's String
	Why   string // the tree's Why
	// Due is the time of the next tick, or zero if only a signal or a job can wake the agent.
	Due time.Time `json:",omitzero"`
	// LastError is from the latest tick in which a leaf or a job failed with an error.
	LastError string `json:",omitempty"`
	// Stalled says why the agent cannot be ticked at present. It keeps its state and its signals until it can.
	Stalled string `json:",omitempty"`
}

// statusQuery is the name of the query that gives a Status.
const statusQuery = "status"

// Inspect asks a worker for the status of the agent with this workflow id, which may have ended. It calls no leaf.
func Inspect[A any](ctx context.Context, c client.Client, id string) (status Status[A], err error) {
	answer, err := c.QueryWorkflow(ctx, id, "", statusQuery)
	if err != nil {
		return status, err
	}
	err = answer.Get(&status)
	return status, err
}

func (t *registered[W, A]) status(p progress) Status[json.RawMessage] {
	s := Status[json.RawMessage]{Agent: p.Saved.Agent, Why: p.Saved.Why, LastError: p.Saved.LastError, Stalled: p.Stall.Reason}
	if p.Saved.Due != nil {
		s.Due = p.Began.Add(*p.Saved.Due)
	}
	if a, _, err := t.restore(p.Saved); err != nil {
		s.Stalled = err.Error()
	} else {
		s.Trace = a.tree.String()
	}
	return s
}
