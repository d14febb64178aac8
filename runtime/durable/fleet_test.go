package durable_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
	"golang.org/x/sync/errgroup"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/durable"
	"github.com/btgen/btgen/runtime/durable/internal/testserver"
	"github.com/btgen/btgen/runtime/durable/internal/testtrees"
	"github.com/btgen/btgen/runtime/dyn"
)

func TestMain(m *testing.M) { testserver.Main(m, serve) }

// editedRover is rover.bt with new nodes before and after those where agents rest.
const editedRover = `tree Rover(base *Base, bot *Bot) {
    Race => {
        Wait(24h),
        Forever => { WaitUntil(signal: Ping), act(count) },
        State(Shift) => {
            act(say("too late for those in flight")),
            WaitUntil(signal: Go),
            task(Work{Name: "survey", In: bot.ID}),
            Wait(200ms),
            All => {
                task(Work{Name: "haul", In: bot.ID}),
                Sequence => { WaitUntil(signal: Home), act(say("home")) },
            },
            act(say("edited")),
            WaitUntil(signal: Stop),
        },
    }
}`

func loadRover(text string) *dyn.Program[*testtrees.Base, *bot] {
	program, err := testtrees.Names.Trusted().Load("rover.bt", []byte(text))
	if err != nil {
		log.Fatal(err)
	}
	return program
}

// serve is a worker's process. In the first release a haul never ends, so each is in flight through all that happens.
func serve() {
	flags := flag.NewFlagSet("worker", flag.ExitOnError)
	server, edited := flags.String("server", "", ""), flags.Bool("edited", false, "")
	maxEvents, text := flags.Int("events", 0, ""), flags.String("tree", "", "in place of the generated one")
	_ = flags.Parse(os.Args[1:]) // it exits
	job := durable.Handle(func(ctx context.Context, job *work) error {
		if job.Name == "haul" && !*edited {
			<-ctx.Done()
			return ctx.Err()
		}
		job.Do()
		return nil
	}).With(workflow.ActivityOptions{HeartbeatTimeout: 10 * time.Second})
	rover := tree{Behavior: testtrees.RoverBehavior(), World: new(testtrees.Base), Jobs: []durable.Job{job}, MaxEvents: *maxEvents}
	if *edited {
		*text, rover.Version = editedRover, 1
	}
	if *text != "" {
		rover.Behavior = loadRover(*text).Behavior()
	}
	c, err := client.NewLazyClient(testserver.Options(*server))
	if err != nil {
		log.Fatal(err)
	}
	w := worker.New(c, "fleet", worker.Options{})
	if err := durable.Register(w, rover); err != nil {
		log.Fatal(err)
	}
	log.Fatal(w.Run(nil))
}

// A fleet is many rovers.
type fleet struct {
	testing.TB
	client client.Client
	size   int
}

func roverID(i int) string { return fmt.Sprint("rover-", i) }

func (f fleet) each(do func(i int) error) {
	f.Helper()
	var group errgroup.Group
	group.SetLimit(16)
	for i := range f.size {
		group.Go(func() error { return do(i) })
	}
	check(f, group.Wait())
}

func (f fleet) start() {
	f.Helper()
	f.each(func(i int) error {
		_, err := f.client.ExecuteWorkflow(f.Context(), client.StartWorkflowOptions{ID: roverID(i), TaskQueue: "fleet"}, "Rover", &bot{ID: i})
		return err
	})
}

func (f fleet) signal(signals ...bt.Signal) {
	f.Helper()
	f.each(func(i int) (err error) {
		for _, s := range signals {
			err = errors.Join(err, f.client.SignalWorkflow(f.Context(), roverID(i), "", string(s), nil))
		}
		return err
	})
}

func (f fleet) await(what string, holds func(durable.Status[*bot]) bool) {
	f.Helper()
	for i := range f.size {
		testserver.Await(f, roverID(i)+" "+what, func() bool {
			status, err := durable.Inspect[*bot](f.Context(), f.client, roverID(i))
			return err == nil && holds(status)
		})
	}
}

const pingsBeforeEdit, pingsAfterEdit = 4, 1

// plainRover runs one agent with no server, through the same signals and the same edit.
func plainRover(t *testing.T, id int) *bot {
	base, agent, now := new(testtrees.Base), &bot{ID: id}, time.Duration(0)
	var first testtrees.RoverTree
	second := dyn.NewTree(loadRover(editedRover))
	type rover interface {
		bt.Single
		Signal(bt.Signal)
		Tick(*testtrees.Base, *bot, time.Duration) (bt.Status, error)
	}
	play := func(tree rover, hauls bool, signals ...bt.Signal) {
		for _, s := range signals {
			tree.Signal(s)
			for range 4 {
				now += time.Second
				_, err := tree.Tick(base, agent, now)
				check(t, err)
				for job := range bt.TreeJobs[work](tree) {
					if job.Name != "haul" || hauls {
						job.Do()
						job.Succeed()
					}
				}
			}
		}
	}
	play(&first, false, testtrees.Ping, testtrees.Go, testtrees.Ping, testtrees.Ping, testtrees.Home, testtrees.Ping)
	snapshot, err := first.MarshalBinary()
	check(t, err)
	_, err = second.Restore(snapshot, bt.RestoreOptions{Migrate: true})
	check(t, err)
	play(&second, true, testtrees.Ping, testtrees.Stop)
	if second.Outcome() != bt.Succeeded || agent.Count != pingsBeforeEdit+pingsAfterEdit || !slices.Contains(agent.Log, "edited") {
		t.Fatalf("the plain run gave %v with %+v", second.Outcome(), agent)
	}
	return agent
}

func TestAFleetOutlastsAKillARestartAndADeploy(t *testing.T) {
	t.Parallel()
	server := testserver.Start(t)
	spawn := func(args ...string) *testserver.Process {
		return testserver.Spawn(t, append(args, "-server", server.Address, "-events=30")...)
	}
	f := fleet{t, server.Client, 200}
	killed, survivor := spawn(), spawn()
	f.start()

	// No step here waits for the agents, so the kill and the restart find them at all stages.
	f.signal(testtrees.Ping, testtrees.Go)
	killed.Kill()
	f.signal(testtrees.Ping, testtrees.Ping)
	replacement := spawn()
	f.signal(testtrees.Home)
	server.Restart(t)
	f.signal(testtrees.Ping)
	f.await("is home", func(s durable.Status[*bot]) bool {
		return s.Agent.Count >= pingsBeforeEdit && slices.Contains(s.Agent.Log, "home")
	})

	survivor.Kill()
	replacement.Kill()
	f.signal(testtrees.Ping)
	spawn("-edited")
	spawn("-edited")
	f.signal(testtrees.Stop)

	for i := range f.size {
		var got durable.Result[*bot]
		check(t, server.Client.GetWorkflow(t.Context(), roverID(i), "").Get(t.Context(), &got))
		if want := plainRover(t, i); got.Outcome != bt.Succeeded || !reflect.DeepEqual(got.Agent, want) {
			t.Errorf("got %v with %+v, want %+v", got.Outcome, got.Agent, want)
		}
		runs := histories(t, server.Client, roverID(i))
		if jobs := len(eventsOf(runs, enums.EVENT_TYPE_CHILD_WORKFLOW_EXECUTION_STARTED)); jobs != 2 || len(runs) < 2 {
			t.Errorf("rover %d started %d jobs in %d runs, want 2 jobs and several runs", i, jobs, len(runs))
		}
		for _, event := range eventsOf(runs, enums.EVENT_TYPE_WORKFLOW_TASK_FAILED) {
			if failed := event.GetWorkflowTaskFailedEventAttributes(); strings.Contains(failed.Failure.GetMessage(), "TMPRL1100") ||
				failed.Cause == enums.WORKFLOW_TASK_FAILED_CAUSE_NON_DETERMINISTIC_ERROR {
				t.Errorf("rover %d: %v", i, failed)
			}
		}
	}
}
