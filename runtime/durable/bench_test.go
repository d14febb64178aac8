package durable_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"

	"github.com/btgen/btgen/runtime/durable/internal/testserver"
	"github.com/btgen/btgen/runtime/durable/internal/testtrees"
)

// Each agent wants a decision as soon as a timer can fire, which is more than the server can give.
// The rate is that of a window in which all agents run. Processor times are those of whole processes.
func BenchmarkDecisions(b *testing.B) {
	const agents, window = 800, 5 * time.Second
	for workers := 1; workers <= 2; workers++ {
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) {
			server := testserver.Start(b)
			f := fleet{b, server.Client, agents}
			f.start()
			var processes []*testserver.Process
			for range workers {
				processes = append(processes, testserver.Spawn(b, "-server", server.Address,
					"-tree", `tree Rover(*Base, *Bot) { Every(1ms) => { act(count) } }`))
			}
			from := time.Now().Add(3 * time.Second)
			time.Sleep(time.Until(from.Add(window)))
			var workerTime time.Duration
			for _, p := range processes {
				workerTime += p.Kill()
			}
			serverTime := server.Restart(b)

			var all, inWindow float64
			for i := range agents {
				for _, decision := range eventsOf(histories(b, server.Client, roverID(i)), enums.EVENT_TYPE_MARKER_RECORDED) {
					if all++; decision.EventTime.AsTime().After(from) {
						inWindow++
					}
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(inWindow/window.Seconds(), "decisions/s")
			b.ReportMetric(serverTime.Seconds()*1000/all, "server-ms/decision")
			b.ReportMetric(workerTime.Seconds()*1000/all, "worker-ms/decision")
		})
	}
}

// It counts from one decision to a later one, which leaves out the start and the end of the workflow.
func BenchmarkHistory(b *testing.B) {
	const rounds = 5
	server := testserver.Start(b)
	for _, cause := range []struct{ name, node string }{
		{"timer", `Wait(200ms)`}, {"signal", `WaitUntil(signal: Ping)`}, {"job", `task(Work)`},
	} {
		b.Run(cause.name, func(b *testing.B) {
			t := newTrial(b, server)
			t.start(fmt.Sprintf(`Repeat(%d) => { %s, act(count) }, Idle`, rounds, cause.node), tree{})
			var runs [][]*history.HistoryEvent
			for n := range rounds + 1 {
				testserver.Await(b, "it has decided", func() bool {
					runs = histories(b, t.client, b.Name())
					return len(eventsOf(runs, enums.EVENT_TYPE_MARKER_RECORDED)) > n
				})
				if cause.name == "signal" {
					t.signal(testtrees.Ping)
				}
			}
			decisions := eventsOf(runs, enums.EVENT_TYPE_MARKER_RECORDED)
			events := slices.Clone(runs[0][decisions[0].EventId:decisions[rounds].EventId])
			for _, child := range eventsOf(runs, enums.EVENT_TYPE_CHILD_WORKFLOW_EXECUTION_STARTED) {
				id := child.GetChildWorkflowExecutionStartedEventAttributes().WorkflowExecution.WorkflowId
				check(b, t.client.GetWorkflow(b.Context(), id, "").Get(b.Context(), nil))
				events = append(events, histories(b, t.client, id)[0]...)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(len(events))/rounds, "events/decision")
			b.ReportMetric(float64((&history.History{Events: events}).Size())/rounds, "bytes/decision")
		})
	}
}
