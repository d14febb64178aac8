package durable

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"go.temporal.io/sdk/activity"

	"github.com/btgen/btgen/runtime/bt"
)

// saved is an agent between two decisions. Its times count from the start of the agent's first workflow run.
type saved struct {
	Agent   json.RawMessage
	Tree    []byte // a snapshot, or nil before the first tick
	Version int    `json:",omitempty"`

	Now time.Duration  // of the last tick
	Due *time.Duration // of the next, unless only a signal or a report can wake the agent

	Runs   []run `json:",omitempty"`
	Number int   `json:",omitempty"` // of the last run to start

	Why       string
	LastError string `json:",omitempty"`
}

// A question is what has woken an agent.
type question struct {
	Saved  saved
	Now    time.Duration
	Letter letter // or none
	Cancel bool
}

// A decision is all that the workflow learns of the tree and its options.
type decision struct {
	Saved     saved
	Orders    map[int]order `json:",omitempty"` // of the runs that start, by number
	Outcome   bt.Outcome    `json:",omitempty"` // once the tree has ended for good
	Fault     string        `json:",omitempty"` // why the agent cannot go on; nothing else is set then
	MaxEvents int
}

// size returns about how many bytes a decision takes in a message.
func (d *decision) size() int {
	const overhead = 500
	return overhead + len(d.Saved.Agent) + len(d.Saved.Tree)*4/3 + len(d.Saved.Why) + len(d.Saved.LastError)
}

// decisionActivity returns an error only if it has called no leaf, so that asking again does no harm.
func (t *registered[W, A]) decisionActivity(ctx context.Context, q question) (decision, error) {
	if q.Saved.Version > t.Version {
		return decision{}, fmt.Errorf("the agent is at Version %d, and this worker at %d", q.Saved.Version, t.Version)
	}
	a, migration, err := t.restore(q.Saved)
	if err != nil && q.Saved.Tree == nil {
		return decision{Fault: shorten(err.Error())}, nil // the workflow's input is wrong, and no deploy will mend that
	} else if err != nil {
		return decision{}, err
	}
	if len(migration.Changes) > 0 {
		activity.GetLogger(ctx).Info("The tree has changed", "Changes", migration.Changes, "Restarted", len(migration.Restarted) > 0)
	}
	for _, lost := range migration.LostHooks {
		a.errs = append(a.errs, fmt.Errorf("the edited tree cannot call the %s of %s", lost.Hook, lost.Node))
	}

	var d decision
	if fault := catch(func() (err error) { d, err = a.decide(q); return err }); fault != nil {
		d = decision{Fault: shorten(errors.Join(fault, catch(a.cancel)).Error())}
	}
	for _, err := range a.errs {
		activity.GetLogger(ctx).Warn("A node has failed", "Error", err)
	}
	return d, nil
}

// catch returns the error of f, or the panic of one of its leaves.
func catch(f func() error) (err error) {
	defer func() {
		switch value := recover().(type) {
		case nil:
		case *bt.Panic:
			err = value
		default: // from a method that saves the user's value
			err = fmt.Errorf("panic: %v", value)
		}
	}()
	return f()
}

// checkSize refuses a value whose payload would be larger than a tree's MaxBytes.
func checkSize[T any](value T, limit int) error {
	payload, err := json.Marshal(value)
	if len(payload) > limit {
		return fmt.Errorf("it takes %d bytes, and MaxBytes is %d: keep large data elsewhere, and only its name here", len(payload), limit)
	}
	return err
}

// shorten bounds a text that goes into a history.
func shorten(text string) string {
	const most = 8000
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "..."
}
