package model

import (
	"math"
	"time"

	"github.com/btgen/btgen/internal/conformance/probe"
	"github.com/btgen/btgen/internal/conformance/shape"
	"github.com/btgen/btgen/runtime/bt"
)

func (n *node) leaf(first, asked bool) bt.Status {
	a := n.agent
	switch n.Kind {
	case shape.Task:
		status, err := n.value.tick(bt.NewTask(a.now, n.start, first, asked && n.Graceful))
		if !a.check(err == nil && status.Valid()) {
			return bt.Failure
		}
		return status
	case shape.Act:
		if n.Leaf.Func == shape.Do {
			return bt.StatusOf(a.check(a.world.DoErr(a.index, n.Leaf.Name) == nil))
		}
		done, err := a.world.TryErr(a.index, n.Leaf.Name, n.Leaf.Usual)
		return bt.StatusOf(a.check(err == nil) && done)
	case shape.Wait:
		if n.due() {
			return bt.Success
		}
		return bt.Running
	}
	return bt.StatusOf(a.passes(n.Condition))
}

// check returns ok, and notes an error for this tick if it is false.
func (a *Agent) check(ok bool) bool {
	a.erred = a.erred || !ok
	return ok
}

// value is a task or a state that has started.
type value struct {
	tick func(bt.Task) (bt.Status, error)
	end  func(bt.Outcome)
}

func (a *Agent) startValue(leaf *shape.Leaf) (v value, ok bool) {
	w, i := a.world, a.index
	var err error
	switch leaf.Func {
	case shape.Work:
		v.tick = func(bt.Task) (bt.Status, error) { return w.WorkErr(i, leaf.Name) }
	case shape.Watch:
		v.tick = func(t bt.Task) (bt.Status, error) { return w.WatchErr(i, t, leaf.Name) }
	case shape.Counter:
		counter := probe.Counter{Name: leaf.Name}
		v.tick = func(bt.Task) (bt.Status, error) { return counter.Tick(w, i), nil }
	case shape.Stepper:
		stepper := probe.Stepper{Name: leaf.Name, Left: leaf.Steps}
		stepper.Start(w, i)
		v.tick = func(bt.Task) (bt.Status, error) { return stepper.Tick(w, i), nil }
		v.end = func(outcome bt.Outcome) { stepper.End(w, i, outcome) }
	case shape.Errand:
		errand := probe.Errand{Name: leaf.Name}
		err = errand.Start(w, i)
		v.tick = func(t bt.Task) (bt.Status, error) { return errand.Tick(w, i, t) }
		v.end = func(outcome bt.Outcome) { errand.End(w, i, outcome) }
	case shape.Mark:
		mark := probe.Mark{Name: leaf.Name}
		mark.Enter(w, i)
		v.end = func(bt.Outcome) { mark.Exit(w, i) }
	case shape.Gate:
		gate := probe.Gate{Name: leaf.Name}
		err = gate.Enter(w, i)
		v.end = func(bt.Outcome) { gate.Exit(w, i) }
	}
	if !a.check(err == nil) {
		return value{}, false
	}
	return v, true
}

// number returns NaN for an error.
func (a *Agent) number(leaf *shape.Leaf) float64 {
	number, err := a.world.NumberErr(a.index, leaf.Name)
	if !a.check(err == nil) {
		return math.NaN()
	}
	return number
}

func (a *Agent) length(amount shape.Amount) (time.Duration, bool) {
	if amount.Leaf == nil {
		return amount.Length, true
	}
	length, err := a.world.LengthErr(a.index, amount.Leaf.Name)
	return length, a.check(err == nil && length >= 0)
}

func (a *Agent) count(amount shape.Amount) (int, bool) {
	if amount.Leaf == nil {
		return amount.Count, true
	}
	count, err := a.world.CountErr(a.index, amount.Leaf.Name)
	return count, a.check(err == nil && count >= 0)
}

func deadline(start, length time.Duration) time.Duration {
	if start+length < start {
		return math.MaxInt64
	}
	return start + length
}
