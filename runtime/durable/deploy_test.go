package durable_test

import (
	"context"
	"strings"
	"testing"

	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/durable"
	"github.com/btgen/btgen/runtime/durable/internal/testtrees"
	"github.com/btgen/btgen/runtime/dyn"
	"github.com/btgen/btgen/runtime/internal/state"
)

// elsewhere sends the agent's jobs to a task queue that a deploy leaves alone.
func (t *trial) elsewhere() tree {
	return only(durable.Handle(t.work).With(workflow.ActivityOptions{TaskQueue: t.Name() + " jobs"}))
}

func (t *trial) startJobWorker(body string) {
	t.Helper()
	w := worker.New(t.client, t.Name()+" jobs", workerOptions)
	check(t, durable.Register(w, tree{Behavior: load(t, body), Jobs: []durable.Job{durable.Handle(t.work)}}))
	check(t, w.Start())
	t.Cleanup(w.Stop)
}

// fetching returns a tree that is one job of type J.
func fetching[J any, PJ interface {
	*J
	state.Jobber
}](t *trial, run func(context.Context, *J) error) tree {
	program, err := dyn.Registry[*testtrees.Base, *bot]{"Fetch": dyn.Struct(*new(J))}.Load("test.bt", []byte(`tree Test(*Base, *Bot) { task(Fetch) }`))
	check(t, err)
	return tree{Behavior: program.Behavior(), Jobs: []durable.Job{durable.Handle[J, PJ](run)}}
}

func TestDeploys(t *testing.T) {
	const one, two = `task(Work{Name: "slow one", In: 1}) as "one"`, `task(Work{Name: "slow two", In: 2}) as "two"`
	trials(t, map[string]func(*trial){
		"jobs that have changed places keep their activities": func(t *trial) {
			t.startJobWorker(`Idle`)
			t.start(`All => { `+one+`, Race => { WaitUntil(signal: Go), `+two+` } }`, t.elsewhere())
			t.awaitCalls("began slow one", 1)
			t.awaitCalls("began slow two", 1)
			t.deploy(`All => { Race => { WaitUntil(signal: Go), `+two+` }, act(say("new")), `+one+` }`, t.elsewhere())
			t.signal(testtrees.Go)
			t.awaitCalls("stopped slow two", 1)
			close(t.release)
			t.wantEnd(bt.Succeeded, "slow two canceled 0", "new", "slow one succeeded 2")
			t.wantCalls("began slow one", 1)
		},
		"an agent whose node is gone restarts, with its hooks and its signal": func(t *trial) {
			t.startJobWorker(`Idle`)
			t.start(`State(Shift) => { `+one+` }`, t.elsewhere())
			t.awaitCalls("began slow one", 1)
			t.deploy(`WaitUntil(signal: Go), State(Shift) => { act(say("new")) }`, tree{})
			t.signal(testtrees.Go)
			t.wantEnd(bt.Succeeded, "enter", "exit", "enter", "new", "exit")
			t.awaitCalls("stopped slow one", 1)
			t.wantText(t.status().LastError, "cannot call the End of one")
		},
		"a job whose worker stops runs again": func(t *trial) {
			t.start(one, tree{})
			t.awaitCalls("began slow one", 1)
			t.deploy(one, tree{})
			t.awaitCalls("began slow one", 2)
			close(t.release)
			t.wantEnd(bt.Succeeded, "slow one succeeded 2")
		},
		"a job whose type is gone wakes its agent": func(t *trial) {
			t.start(one, tree{})
			t.awaitCalls("began slow one", 1)
			t.deploy(`act(say("new"))`, tree{Jobs: []durable.Job{}})
			t.wantEnd(bt.Succeeded, "new")
		},
		"a job whose fields have changed starts anew": func(t *trial) {
			{
				type Fetch struct{ bt.Job }
				t.start("", fetching(t, func(ctx context.Context, _ *Fetch) error { return t.work(ctx, &work{Name: "slow"}) }))
			}
			t.awaitCalls("began slow", 1)
			type Fetch struct {
				bt.Job
				Found int
			}
			t.deploy("", fetching(t, func(context.Context, *Fetch) error { t.base.Note("new"); return nil }))
			t.wantEnd(bt.Succeeded)
			t.wantCalls("new", 1)
		},
		"a plugged tree migrates too": func(t *trial) {
			plugged := func(body string) tree {
				options := t.elsewhere()
				options.Plugs = map[string]bt.Behavior[*testtrees.Base, *bot]{"tool": load(t, body)}
				return options
			}
			t.startJobWorker(`Idle`)
			t.start(`Socket(tool)`, plugged(one+`, act(say("old"))`))
			t.awaitCalls("began slow one", 1)
			t.deploy(`Socket(tool)`, plugged(`act(say("skipped")), `+one+`, act(say("new"))`))
			close(t.release)
			t.wantEnd(bt.Succeeded, "slow one succeeded 2", "new")
			t.wantCalls("began slow one", 1)
		},
		"an older worker leaves an agent alone, and loses no signal": func(t *trial) {
			const body = `act(say("new")), Repeat(2) => { WaitUntil(signal: Ping), act(count) }`
			t.start(body, tree{Version: 2, MaxEvents: 1})
			t.awaitStatus(func(s durable.Status[*bot]) bool { return len(s.Agent.Log) > 0 })
			t.deploy(`act(say("old"))`, tree{Version: 1})
			t.signal(testtrees.Ping, testtrees.Ping)
			t.awaitStatus(func(s durable.Status[*bot]) bool {
				return strings.Contains(s.Stalled, "at Version 2, and this worker at 1")
			})
			t.deploy(body, tree{Version: 2})
			t.wantEnd(bt.Succeeded, "new")
			t.wantCalls("count", 2)
		},
	})
}
