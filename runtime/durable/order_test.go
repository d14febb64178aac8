package durable_test

import (
	"slices"
	"testing"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/testsuite"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/durable"
	"github.com/btgen/btgen/runtime/durable/internal/testserver"
	"github.com/btgen/btgen/runtime/durable/internal/testtrees"
)

const echo = `Race => {
	Forever => { WaitUntil(signal: Go), act(say("go")) },
	Forever => { WaitUntil(signal: Home), act(say("home")) },
	Forever => { WaitUntil(signal: Ping), act(say("ping")) },
	WaitUntil(signal: Stop),
}`

// shuffled is in neither the order of the names nor that of the tree.
var shuffled = []string{"ping", "home", "ping", "ping", "go", "home", "go"}

func (t *trial) signalNames(names ...string) {
	for _, name := range names {
		t.signal(bt.Signal(name))
	}
}

func TestWhatHasQueuedUpKeepsItsOrder(t *testing.T) {
	trials(t, map[string]func(*trial){
		"before the first tick, and from run to run": func(t *trial) {
			many := slices.Repeat(shuffled, 8) // more than a page of history
			t.startWith()
			t.signalNames(append(many, "stop")...)
			t.deploy(echo, tree{MaxEvents: 10})
			t.wantEnd(bt.Succeeded, many...)
		},
		"while no worker runs": func(t *trial) {
			t.start(echo, tree{})
			t.signal(testtrees.Go)
			t.awaitStatus(func(s durable.Status[*bot]) bool { return len(s.Agent.Log) == 1 })
			t.worker.Stop()
			t.signalNames(append(shuffled, "stop")...)
			t.deploy(echo, tree{})
			t.wantEnd(bt.Succeeded, append([]string{"go"}, shuffled...)...)
		},
		"before a cancellation": func(t *trial) {
			t.startWith()
			t.signal(testtrees.Ping, testtrees.Go)
			check(t, t.client.CancelWorkflow(t.Context(), t.Name(), ""))
			t.deploy(echo, tree{})
			if _, err := t.wait(); err == nil || !slices.Equal(t.status().Agent.Log, []string{"ping", "go"}) {
				t.Errorf("got %v with %q", err, t.status().Agent.Log)
			}
		},
		"a report and then a signal": func(t *trial) {
			const body = `Select => { when(signal: Stop) => act(say("stop")), Sequence => { task(Work{Name: "slow"}), act(say("done")), Idle } }`
			t.start(body, tree{Version: 1})
			t.awaitCalls("began slow", 1)
			t.deploy(body, tree{}) // which is too old for the agent, and yet runs its job
			close(t.release)
			testserver.Await(t, "the job has reported", func() bool {
				return len(eventsOf(histories(t, t.client, t.Name()), enums.EVENT_TYPE_WORKFLOW_EXECUTION_SIGNALED)) > 0
			})
			t.signal(testtrees.Stop)
			t.deploy(body, tree{Version: 1})
			t.wantEnd(bt.Succeeded, "slow succeeded 1", "done", "stop")
		},
	})
}

func TestSignalsKeepTheirOrderInTemporalsTestEnvironment(t *testing.T) {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(testserver.Options("").Logger)
	env := suite.NewTestWorkflowEnvironment()
	check(t, durable.Register(env, tree{Behavior: load(t, echo), World: new(testtrees.Base)}))
	env.RegisterDelayedCallback(func() {
		for _, name := range append(shuffled, "stop") {
			env.SignalWorkflow(name, nil)
		}
	}, time.Second)
	env.ExecuteWorkflow("Test", &bot{})
	var result durable.Result[*bot]
	if check(t, env.GetWorkflowResult(&result)); !slices.Equal(result.Agent.Log, shuffled) {
		t.Errorf("got %q", result.Agent.Log)
	}
}
