package durable_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/sdk/temporal"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/durable"
	"github.com/btgen/btgen/runtime/durable/internal/testserver"
	"github.com/btgen/btgen/runtime/durable/internal/testtrees"
)

const countPings = `Forever => { WaitUntil(signal: Ping), act(count) }`

func TestTimeAndSignals(t *testing.T) {
	trials(t, map[string]func(*trial){
		"a long wait is one timer": func(t *trial) {
			t.start(`Race => { Wait(72h), `+countPings+` }`, tree{})
			for n := range 3 {
				t.signal(testtrees.Ping)
				t.awaitCalls("count", n+1)
			}
			testserver.Await(t, "a timer runs", func() bool {
				return len(eventsOf(histories(t, t.client, t.Name()), enums.EVENT_TYPE_TIMER_STARTED)) > 0
			})
			timers := eventsOf(histories(t, t.client, t.Name()), enums.EVENT_TYPE_TIMER_STARTED)
			length := timers[0].GetTimerStartedEventAttributes().StartToFireTimeout.AsDuration()
			if due := time.Until(t.status().Due); len(timers) != 1 || length.Round(time.Hour) != 72*time.Hour || due.Round(time.Hour) != 72*time.Hour {
				t.Errorf("got %d timers, the first of %v, and the agent is due in %v", len(timers), length, due)
			}
		},
		"a wait without end": func(t *trial) {
			t.start(`Race => { Wait(2500000h), WaitUntil(signal: Stop) }`, tree{})
			t.awaitStatus(func(s durable.Status[*bot]) bool { return time.Until(s.Due) > time.Hour })
			t.signal(testtrees.Stop)
			t.wantEnd(bt.Succeeded)
		},
		"a deadline wakes it": func(t *trial) {
			t.start(`act(say("a")), Wait(10ms), act(say("b")), Timeout(10ms) => { Idle }`, tree{})
			t.wantEnd(bt.Failed, "a", "b")
		},
		"a tree that is awake is ticked at its period": func(t *trial) {
			t.start(`RepeatWhile(counted < 3) => { task(poll) }`, tree{Period: 1500 * time.Millisecond})
			t.wantEnd(bt.Succeeded)
			ticks := eventsOf(histories(t, t.client, t.Name()), enums.EVENT_TYPE_MARKER_RECORDED)
			if took := ticks[len(ticks)-1].EventTime.AsTime().Sub(histories(t, t.client, t.Name())[0][0].EventTime.AsTime()); len(ticks) != 4 || took < 4500*time.Millisecond {
				t.Errorf("got %d ticks in %v", len(ticks), took)
			}
		},
		"a signal that is repeated while no worker runs counts each time": func(t *trial) {
			t.startWith() // with no data
			t.signal(testtrees.Ping, testtrees.Ping, "unknown", "__temporal_reserved", testtrees.Ping)
			check(t, t.client.SignalWorkflow(t.Context(), t.Name(), "", "ping", "with a payload"))
			check(t, t.client.SignalWorkflow(t.Context(), t.Name(), "", "durable.report", "not a report"))
			t.deploy(`Race => { `+countPings+`, WaitUntil(signal: Stop) }`, tree{})
			t.awaitCalls("count", 4)
			t.signal(testtrees.Stop)
			if got := t.wantEnd(bt.Succeeded).Count; got != 4 {
				t.Errorf("it counted %d", got)
			}
		},
		"a remembered answer lasts from decision to decision": func(t *trial) {
			t.start(`Race => { task(poll, every: 1h), Sequence => { WaitUntil(signal: Go), act(say("go")), WaitUntil(signal: Stop) } }`, tree{})
			t.awaitCalls("count", 1)
			t.signal(testtrees.Go)
			t.awaitCalls("go", 1)
			t.signal(testtrees.Stop)
			t.wantEnd(bt.Succeeded, "go")
			t.wantCalls("count", 1)
		},
		"a tree that restarts goes on, and keeps its cooldowns": func(t *trial) {
			t.start(`restarts | Select => { when(signal: Go, cooldown(1h)) => act(say("go")), when(signal: Ping) => act(count), Idle }`, tree{})
			t.signal(testtrees.Go, testtrees.Go, testtrees.Go, testtrees.Ping, testtrees.Ping)
			status := t.awaitStatus(func(s durable.Status[*bot]) bool { return s.Agent.Count == 2 })
			t.wantText(status.Trace, "[cooling ")
			t.wantCalls("go", 1)
		},
		"an error ends a strict tree": func(t *trial) {
			t.start(`strict | State(Shift) => { Succeed => { act(stumble) }, Idle }`, tree{})
			t.wantEnd(bt.Failed, "enter", "exit")
			t.wantText(t.status().LastError, "a stone")
		},
		"the status": func(t *trial) {
			t.start(`Select => { when(counted >= 20, on: Ping) => Idle, Sequence => { Succeed => { act(stumble) }, WaitUntil(signal: Stop) as "rest" } }`, tree{})
			status := t.awaitStatus(func(s durable.Status[*bot]) bool { return s.LastError != "" })
			t.wantText(status.Trace, ">     rest")
			t.wantText(status.Why, "counted >= 20: no, 0")
			t.wantText(status.LastError, "test.bt:2: act(stumble)", "a stone")
			if status.Agent.ID != 3 || !status.Due.IsZero() || status.Stalled != "" {
				t.Errorf("got %+v", status)
			}
		},
		"canceling runs the hooks and cancels the jobs": func(t *trial) {
			t.start(`State(Shift) => { Commit => { task(Work{Name: "slow"}) } }`, tree{})
			t.awaitCalls("began slow", 1)
			check(t, t.client.CancelWorkflow(t.Context(), t.Name(), ""))
			result, err := t.wait()
			canceled, ok := errors.AsType[*temporal.CanceledError](err)
			if !ok {
				t.Fatal(err)
			}
			check(t, canceled.Details(&result))
			if want := []string{"enter", "slow canceled 0", "exit"}; result.Outcome != bt.Canceled || !slices.Equal(result.Agent.Log, want) {
				t.Errorf("got %v with %q", result.Outcome, result.Agent.Log)
			}
			t.awaitCalls("stopped slow", 1)
			t.wantCalls("exit", 1)
		},
		"continuing as new loses and repeats nothing": func(t *trial) {
			const pings, maxEvents = 150, 40
			t.start(`Race => { `+countPings+`, Sequence => { task(Work{Name: "slow", In: 2}), WaitUntil(signal: Stop) } }`, tree{MaxEvents: maxEvents})
			t.awaitCalls("began slow", 1)
			for n := range pings {
				if t.signal(testtrees.Ping); n%10 == 9 {
					t.awaitCalls("count", n-5)
				}
			}
			t.awaitCalls("count", pings)
			close(t.release)
			t.signal(testtrees.Stop)
			if got := t.wantEnd(bt.Succeeded, "slow succeeded 5").Count; got != pings {
				t.Errorf("it counted %d", got)
			}
			t.wantCalls("count", pings)
			t.wantCalls("began slow", 1)
			runs := histories(t, t.client, t.Name())
			if longest := len(slices.MaxFunc(runs, func(a, b []*history.HistoryEvent) int { return len(a) - len(b) })); longest > 3*maxEvents {
				t.Errorf("one of %d runs has %d events", len(runs), longest)
			}
		},
		"the last tick runs once while signals pour in": func(t *trial) {
			t.start(`WaitUntil(signal: Stop), act(say("last")), act(dawdle)`, tree{})
			t.signal(testtrees.Stop)
			var senders sync.WaitGroup
			for range 3 {
				senders.Go(func() {
					for t.client.SignalWorkflow(t.Context(), t.Name(), "", "noise", nil) == nil {
						time.Sleep(20 * time.Millisecond)
					}
				})
			}
			t.wantEnd(bt.Succeeded, "last")
			senders.Wait()
			t.wantCalls("last", 1)
		},
		"a job that began in an earlier run can be canceled": func(t *trial) {
			t.start(`Race => { `+countPings+`, task(Work{Name: "slow"}), WaitUntil(signal: Stop) }, Idle`, tree{MaxEvents: 1})
			t.awaitCalls("began slow", 1)
			t.signal(testtrees.Ping, testtrees.Stop)
			t.awaitCalls("stopped slow", 1)
			if runs := len(histories(t, t.client, t.Name())); runs < 2 {
				t.Errorf("got %d runs", runs)
			}
		},
		"large states fit into messages and histories": func(t *trial) {
			const pings = 12
			t.startWith(&bot{Load: string(slices.Repeat([]byte("x"), 1_000_000))})
			t.signal(slices.Repeat([]bt.Signal{testtrees.Ping}, pings)...)
			t.deploy(`RepeatWhile(counted < 12, on: Ping) => { WaitUntil(signal: Ping), act(count) }`, tree{})
			t.awaitCalls("count", pings)
			t.signal(testtrees.Ping)
			t.wantEnd(bt.Succeeded)
			t.wantCalls("count", pings)
			if runs := len(histories(t, t.client, t.Name())); runs < 3 {
				t.Errorf("12 MB went into %d runs", runs)
			}
		},
	})
}

func TestFaults(t *testing.T) {
	// fails checks that what follows a job and a signal ends the agent with an error, once its hooks have run.
	fails := func(rest string, parts ...string) func(*trial) {
		return func(t *trial) {
			listen := durable.Handle(func(context.Context, *testtrees.Listen) error { return nil })
			t.start(`State(Shift) => { All => { task(Work{Name: "slow"}), Sequence => { WaitUntil(signal: Go), `+rest+` } } }`,
				tree{Jobs: []durable.Job{durable.Handle(t.work), listen}})
			t.awaitCalls("began slow", 1)
			t.signal(testtrees.Go)
			_, err := t.wait()
			if fault, ok := errors.AsType[*temporal.ApplicationError](err); !ok || fault.Type() != "durable.Fault" {
				t.Fatalf("got %v", err)
			}
			t.wantText(err.Error(), parts...)
			t.wantCalls("exit", 1)
			t.awaitCalls("stopped slow", 1)
			if status := t.status(); !slices.Equal(status.Agent.Log, []string{"enter"}) || status.LastError == "" {
				t.Errorf("the last good state is not in %+v", status)
			}
		}
	}
	trials(t, map[string]func(*trial){
		"too large": fails(`act(overload)`, "cannot be saved", "bytes of agent data", "MaxBytes is 1048576"),
		"unsavable": fails(`task(Listen)`, "cannot be saved", "test.bt:2", "Listen.line holds a non-nil chan int"),
		"a panic":   fails(`act(explode)`, "test.bt:2: act(explode)", "panic: bang"),
		"no period": fails(`Forever => { act(count) }`, "give it a Period"),
		"wrong input": func(t *trial) {
			t.deploy(`Idle`, tree{})
			for want, input := range map[string]any{"cannot unmarshal string": "a string", `unknown field "Cuont"`: map[string]int{"Cuont": 1}} {
				t.startWith(input)
				_, err := t.wait()
				t.wantText(fmt.Sprint(err), "the agent's data is no *testtrees.Bot", want)
			}
		},
	})
}
