package durable

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/btimpl"
	"github.com/btgen/btgen/runtime/internal/state"
)

// mostTicks is how often one decision ticks an agent that stays awake, if its tree has no Period.
const mostTicks = 100

// anyProgram is the btimpl.Program of a tree that is given its behavior at run time.
type anyProgram struct{}

func (anyProgram) Behavior() btimpl.Behavior { return nil }

// restored is an agent in memory, for one decision or one query.
type restored[W, A any] struct {
	*registered[W, A]
	agent A
	tree  btimpl.Tree[W, A, btimpl.Loaded, anyProgram]
	errs  []error // of its leaves and jobs
}

func (t *registered[W, A]) restore(s saved) (a *restored[W, A], migration bt.Migration, err error) {
	a = &restored[W, A]{registered: t}
	if a.agent, err = decodeAgent[A](s.Agent, s.Tree == nil); err != nil {
		return nil, migration, err
	}
	_, loaded := btimpl.Parts(&a.tree)
	loaded.Behavior, loaded.State = t.Behavior.(btimpl.Behavior), layoutOf(t.Behavior).New()
	if s.Tree != nil {
		options := bt.RestoreOptions{Migrate: true}
		for _, plugged := range t.Plugs {
			options.Behaviors = append(options.Behaviors, plugged)
		}
		if migration, err = a.tree.Restore(s.Tree, options); err != nil {
			return nil, migration, err
		}
	}
	for key, plugged := range t.Plugs {
		a.tree.Plug(key, plugged)
	}
	return a, migration, nil
}

func (a *restored[W, A]) cancel() error {
	btimpl.CancelTree(a.tree.Btgen(), a.World, a.agent)
	return nil
}

func (a *restored[W, A]) ended() bool {
	return state.Stopped(a.tree.Btgen().Control, layoutOf(a.Behavior).Shape.Restarts)
}

func (a *restored[W, A]) decide(q question) (d decision, err error) {
	d = decision{Saved: q.Saved, Orders: map[int]order{}, MaxEvents: a.MaxEvents}
	s := &d.Saved
	runs := a.takeReport(q)
	if q.Cancel {
		s.Due, err = nil, a.cancel()
	} else {
		if q.Letter.Signal != "" {
			a.tree.Signal(bt.Signal(q.Letter.Signal))
		}
		err = a.tick(s, q.Now)
	}
	if err != nil {
		return d, err
	}
	if a.ended() {
		d.Outcome = a.tree.Outcome()
	}
	if len(a.errs) > 0 {
		s.LastError = shorten(errors.Join(a.errs...).Error())
	}

	s.Version = a.Version
	if s.Tree, err = a.tree.MarshalBinary(); err != nil {
		return d, err
	}
	if s.Agent, err = json.Marshal(&a.agent); err != nil {
		return d, fmt.Errorf("the agent's data cannot be saved: %w", err)
	}
	if err := a.listRuns(&d, runs); err != nil {
		return d, err
	}
	if err := checkSize(d, a.MaxBytes); err != nil {
		return d, fmt.Errorf("the state cannot be saved: with %d bytes of agent data and a snapshot of %d, %w", len(s.Agent), len(s.Tree), err)
	}
	return d, nil
}

// takeReport gives a job its report, and returns the runs of those that have an activity.
func (a *restored[W, A]) takeReport(q question) map[liveJob]run {
	jobs := liveJobs(a.tree.Btgen())
	runs := pair(jobs, q.Saved.Runs)
	for _, job := range jobs {
		r := q.Letter.Report
		if r == nil || r.Number != runs[job].Number {
			continue
		}
		if delete(runs, job); r.Outdated { // if this tree still wants it, it gets a new run
			continue
		}
		if err := job.take(*r); err != nil {
			a.errs = append(a.errs, err)
		}
	}
	return runs
}

// tick ticks the tree until it sleeps or ends, or just once if it has a Period.
func (a *restored[W, A]) tick(s *saved, now time.Duration) error {
	a.tree.Explain(true)
	for range mostTicks {
		s.Now = max(now, s.Now+1) // see run
		if _, err := btimpl.TickTree(a.tree.Btgen(), a.World, a.agent, s.Now); err != nil {
			a.errs = append(a.errs, err)
		}
		if why := a.tree.Why(); why.Status != 0 {
			s.Why = shorten(why.String())
		}
		switch due, timed := a.tree.Due(); {
		case a.ended() || !timed:
			s.Due = nil
		case due > s.Now:
			s.Due = &due
		case a.Period > 0:
			s.Due = new(s.Now + min(a.Period, noLimit))
		default:
			continue
		}
		return nil
	}
	return fmt.Errorf("the tree is still awake after %d ticks in a row: give it a Period, or let it sleep\n%s", mostTicks, a.tree.String())
}

// listRuns notes the jobs that run after the tick, and orders those that are new.
func (a *restored[W, A]) listRuns(d *decision, before map[liveJob]run) (err error) {
	s := &d.Saved
	s.Runs = nil
	for _, job := range liveJobs(a.tree.Btgen()) {
		r, known := before[job]
		if !known {
			s.Number++
			if r, d.Orders[s.Number], err = job.begin(s.Number); err != nil {
				return err
			}
			if err := a.jobs.has(job.goType()); err != nil { // Register cannot see the jobs of a tree in a Custom
				return err
			}
		}
		r.Stopping = state.JobOf(job.job).Interrupted
		s.Runs = append(s.Runs, r)
	}
	return nil
}
