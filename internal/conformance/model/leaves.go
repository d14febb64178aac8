package model

import (
	"github.com/btgen/btgen/internal/conformance/probe"
	"github.com/btgen/btgen/internal/conformance/shape"
	"github.com/btgen/btgen/runtime/bt"
)

func (n *node) leaf(first, asked bool) bt.Status {
	a := n.agent
	switch n.Kind {
	case shape.Task:
		return n.task(bt.NewTask(a.now, n.start, first, asked && n.Graceful))
	case shape.Raise:
		a.raised = append(a.raised, n.Signal)
		return bt.Success
	case shape.Act:
		return bt.StatusOf(a.act(n.Leaf))
	case shape.Let:
		value, ok := a.pick(n.Leaf)
		a.set(n.Declares, value)
		return bt.StatusOf(ok)
	case shape.Idle:
		return bt.Running
	case shape.WaitUntil:
		if (n.Signal == "" || n.pending[n.Signal] && !asked) && n.conditionPasses() {
			delete(n.pending, n.Signal)
			return bt.Success
		}
		return bt.Running
	case shape.Wait:
		if n.due() {
			return bt.Success
		}
		return bt.Running
	}
	passed, _ := a.askAll(n.Condition)
	return bt.StatusOf(passed)
}

func (n *node) task(t bt.Task) bt.Status {
	a, status := n.agent, bt.Running
	if t.Interrupted() {
		n.memory = memory{}
	}
	_, ok, _ := a.consult(&n.memory, n.Memory, false, func() (answer, bool) {
		a.stir(Busy)
		var err error
		status, err = n.value.tick(t)
		return answer{}, a.check(err == nil && status.Valid())
	})
	if !ok {
		return bt.Failure
	}
	return status
}

func (a *Agent) act(leaf *shape.Leaf) bool {
	name, ok := a.name(leaf)
	if !ok {
		return false
	}
	if leaf.Func == shape.Do {
		return a.check(a.world.DoErr(a.index, name) == nil)
	}
	done, err := a.world.TryErr(a.index, name, leaf.Usual)
	return a.check(err == nil) && done
}

// value is a task or a state that has started.
type value struct {
	tick func(bt.Task) (bt.Status, error)
	end  func(bt.Outcome)
}

// kept has the structs whose tagged fields outlast a run.
type kept struct {
	veteran   probe.Veteran
	turnstile probe.Turnstile
}

func (n *node) startValue() (value, bool) {
	if n.Leaf.Func == shape.Work || n.Leaf.Func == shape.Watch {
		return value{tick: n.callTask}, true
	}
	name, ok := n.agent.name(n.Leaf)
	if !ok {
		return value{}, false
	}
	return n.startStruct(name)
}

// callTask evaluates the leaf's argument at each call.
func (n *node) callTask(t bt.Task) (bt.Status, error) {
	a := n.agent
	name, ok := a.name(n.Leaf)
	switch {
	case !ok:
		return bt.Failure, nil
	case n.Leaf.Func == shape.Work:
		return a.world.WorkErr(a.index, name)
	}
	return a.world.WatchErr(a.index, t, name)
}

func (n *node) startStruct(name string) (v value, started bool) {
	a, leaf := n.agent, n.Leaf
	w, i := a.world, a.index
	var err error
	started = true
	switch leaf.Func {
	case shape.Scout:
		scout := probe.Scout{Name: name}
		v.tick = func(bt.Task) (bt.Status, error) { return scout.Tick(w, i), nil }
		v.end = func(outcome bt.Outcome) {
			scout.End(w, i, outcome)
			n.result = scout.Found
		}
	case shape.Veteran:
		veteran := &n.kept.veteran
		*veteran = probe.Veteran{Name: name, Ever: veteran.Ever, Lately: veteran.Lately}
		started = veteran.Start(w, i)
		v.tick = func(bt.Task) (bt.Status, error) { return veteran.Tick(w, i), nil }
	case shape.Turnstile:
		n.kept.turnstile.Name = name
		started = n.kept.turnstile.Enter(w, i)
		v.end = func(bt.Outcome) { n.kept.turnstile.Exit(w, i) }
	case shape.Counter:
		counter := probe.Counter{Name: name}
		v.tick = func(bt.Task) (bt.Status, error) { return counter.Tick(w, i), nil }
	case shape.Stepper:
		stepper := probe.Stepper{Name: name, Left: leaf.Steps}
		stepper.Start(w, i)
		v.tick = func(bt.Task) (bt.Status, error) { return stepper.Tick(w, i), nil }
		v.end = func(outcome bt.Outcome) { stepper.End(w, i, outcome) }
	case shape.Errand:
		errand := probe.Errand{Name: name}
		err = errand.Start(w, i)
		v.tick = func(t bt.Task) (bt.Status, error) { return errand.Tick(w, i, t) }
		v.end = func(outcome bt.Outcome) { errand.End(w, i, outcome) }
	case shape.Mark:
		mark := probe.Mark{Name: name}
		mark.Enter(w, i)
		v.end = func(bt.Outcome) { mark.Exit(w, i) }
	case shape.Gate:
		gate := probe.Gate{Name: name}
		err = gate.Enter(w, i)
		v.end = func(bt.Outcome) { gate.Exit(w, i) }
	}
	if !a.check(err == nil) || !started {
		return value{}, false
	}
	return v, true
}
