// Package apitest holds small generated trees whose leaves follow a script and keep a log.
// Its tests use them as a program would, to check what package bt promises.
package apitest

import (
	"context"
	"strings"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

//go:generate go tool btgen gen

// Actor is an agent. Its fields tell its leaves what to do.
type Actor struct {
	Name   string
	Alarm  bool
	Result map[string]bt.Status // by task; one that is missing runs on
	Err    error                // what the step task returns, and a Haul's Start
	Steps  int                  // ticks of the step task
	Age    time.Duration        // how long that task had run at its last tick

	OnStep, OnHalt func()
	Work           func(context.Context) (int, error) // what a Search runs
	Discard        func(int)
	Found          int                         // the result of the last Search
	Script         func(bt.Children) bt.Status // the Tick of a Puppet
	Holding        bool                        // whether a Puppet holds

	log []event
}

type event struct{ who, what string }

// Note adds to the log.
func (a *Actor) Note(who, what string) { a.log = append(a.log, event{who, what}) }

// Log returns what has happened since the last call: "step:start step:tick".
func (a *Actor) Log() string {
	words := make([]string, len(a.log))
	for k, e := range a.log {
		words[k] = e.who + ":" + e.what
	}
	a.Forget()
	return strings.Join(words, " ")
}

// Forget empties the log without allocating.
func (a *Actor) Forget() { a.log = a.log[:0] }

// Finish makes a task return status from now on.
func (a *Actor) Finish(task string, status bt.Status) {
	a.Result = map[string]bt.Status{task: status}
}

func (a *Actor) String() string { return a.Name }

func (a *Actor) alarmed() bool { return a.Alarm }

func (a *Actor) flee() { a.Note("flee", "act") }

func (a *Actor) step(t bt.Task) (bt.Status, error) {
	a.Steps, a.Age = a.Steps+1, t.Elapsed()
	status := a.play("step", t)
	if a.OnStep != nil {
		a.OnStep()
	}
	return status, a.Err
}

func (a *Actor) halt() {
	a.Note("step", "halt")
	if a.OnHalt != nil {
		a.OnHalt()
	}
}

// play logs a tick of a task, and returns what the script says.
func (a *Actor) play(task string, t bt.Task) bt.Status {
	switch {
	case t.First():
		a.Note(task, "start")
	case t.Interrupted():
		a.Note(task, "asked")
	default:
		a.Note(task, "tick")
	}
	if status, ok := a.Result[task]; ok {
		return status
	}
	return bt.Running
}
