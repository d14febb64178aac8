package dyn

import (
	"slices"
	"strconv"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/runtime/bt"
)

// Raise sends a signal to the node's own agent when the tick ends, and succeeds.
func Raise[W, A any](signal bt.Signal) Node[W, A] {
	n := composite[W, A](dsl.Raise, nil)
	n.source.Signal = dsl.Signal(signal)
	return n.written(strconv.Quote(string(signal)), checkSignal(signal))
}

// OnSignal passes while a signal is pending, and takes it. It belongs in a [When] or a [WaitUntil], by itself or under [And].
// A .bt file writes it as signal:.
func OnSignal[W, A any](signal bt.Signal) Condition[W, A] {
	if signal == "" {
		return Condition[W, A]{}.replaced("%s", checkSignal(signal)[0].Message)
	}
	return Condition[W, A]{source: &dsl.Condition{}, signal: dsl.Signal(signal), text: "signal: " + strconv.Quote(string(signal))}
}

// withoutSignal returns a condition without the empty part that stands for its OnSignal. It may be nil.
func withoutSignal(c *dsl.Condition) *dsl.Condition {
	if c.Op == 0 {
		return nil
	}
	if c.Op != dsl.And {
		return c
	}
	x, y := withoutSignal(c.X), withoutSignal(c.Y)
	switch {
	case x == nil:
		return y
	case y == nil:
		return x
	}
	return &dsl.Condition{Op: dsl.And, X: x, Y: y}
}

// asked returns what a condition asks beside its signal.
func (c Condition[W, A]) asked() *dsl.Condition {
	if c.signal == "" {
		return c.source
	}
	return withoutSignal(c.source)
}

func (c Condition[W, A]) misplacedSignal() Condition[W, A] {
	return c.replaced("OnSignal belongs in a When or a WaitUntil, by itself or once under And")
}

// On makes a node remember an answer until a signal is sent. That is the answer of its [When] if it
// has one by now, and otherwise that of the [Task], the [WaitUntil] or the [RepeatWhile] itself.
func On[W, A any](signal bt.Signal, node Node[W, A]) Node[W, A] {
	n := node.remembering("on: "+strconv.Quote(string(signal)), func(m *dsl.Memory) { m.On = append(slices.Clip(m.On), dsl.Signal(signal)) })
	n.faults = n.faults.with(checkSignal(signal)...)
	return n
}

// AskEvery is [On] for a length of time. A .bt file writes it as every:.
func AskEvery[W, A any, F LengthForm[W, A]](length F, node Node[W, A]) Node[W, A] {
	arg, twice := argumentOf[W, A](dsl.LengthRole, length), false
	n := node.remembering("every: "+arg.text, func(m *dsl.Memory) { twice, m.Every = m.Every != nil, arg.operand })
	if n.faults = n.faults.with(arg.faults...); twice {
		return n.fault("%s has an every: already", n.source.Name)
	}
	return n
}

func (n Node[W, A]) remembering(text string, set func(*dsl.Memory)) Node[W, A] {
	change := func(old *dsl.Memory) (memory dsl.Memory) {
		if old != nil {
			memory = *old
		}
		set(&memory)
		return memory
	}
	switch n = n.copied(); {
	case n.source.When != nil:
		return n.withOption(text, func(when *dsl.When) { when.Memory = new(change(when.Memory)) })
	case !slices.Contains([]dsl.Kind{dsl.Task, dsl.WaitUntil, dsl.RepeatWhile}, n.source.Kind):
		return n.fault("%s is an option of a when, a WaitUntil, a RepeatWhile or a task, and %s is none", text, n.source.Name)
	}
	if n.source.Memory = new(change(n.source.Memory)); !n.source.Named {
		n.source.Name = extended(n.source.Name, text)
	}
	return n
}

func checkSignal(signal bt.Signal) faults {
	if signal == "" {
		return faults{diag.Errorf(0, "a signal cannot be the empty string")}
	}
	return nil
}
