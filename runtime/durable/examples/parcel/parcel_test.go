package parcel

import (
	"strings"
	"testing"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/testsuite"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/durable"
	"github.com/btgen/btgen/runtime/durable/internal/testserver"
)

func checker(t *testing.T) func(error) {
	return func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
}

var booked = Parcel{Address: "Oslo", Number: "TRACK-Oslo"}

func TestOnAServer(t *testing.T) {
	ctx, c, check := t.Context(), testserver.Start(t).Client, checker(t)
	w, err := StartWorker(c)
	check(err)
	defer w.Stop()

	options := client.StartWorkflowOptions{ID: "parcel-7", TaskQueue: "parcels"}
	run, err := c.ExecuteWorkflow(ctx, options, "Delivery", &Parcel{Address: "Oslo"})
	check(err)

	testserver.Await(t, "the parcel is booked", func() bool {
		status, err := durable.Inspect[*Parcel](ctx, c, "parcel-7")
		check(err)
		return *status.Agent == booked && strings.Contains(status.Trace, ">       WaitUntil")
	})
	check(c.SignalWorkflow(ctx, "parcel-7", "", string(Delivered), nil))

	var result durable.Result[*Parcel]
	check(run.Get(ctx, &result))
	if result.Outcome != bt.Succeeded || *result.Agent != booked {
		t.Errorf("got %v with %+v", result.Outcome, result.Agent)
	}
}

func TestThreeDaysPassAtOnceInTemporalsTestEnvironment(t *testing.T) {
	check := checker(t)
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(testserver.Options("").Logger)
	env := suite.NewTestWorkflowEnvironment()
	began := env.Now()
	check(durable.Register(env, delivery))
	env.ExecuteWorkflow("Delivery", &Parcel{Address: "Oslo"})

	var result durable.Result[*Parcel]
	check(env.GetWorkflowResult(&result))
	if took := env.Now().Sub(began).Round(time.Minute); result.Outcome != bt.Failed || *result.Agent != booked || took != 72*time.Hour {
		t.Errorf("got %v with %+v after %v", result.Outcome, result.Agent, took)
	}
}

func TestWithNoServer(t *testing.T) {
	ctx, p := t.Context(), &Parcel{Address: "Oslo"}
	var tree DeliveryTree
	tree.Signal(Delivered)
	for now := time.Duration(0); tree.Outcome() == 0; now += time.Second {
		_, err := tree.Tick(p, now)
		checker(t)(err)
		for job := range bt.TreeJobs[Book](&tree) {
			if book(ctx, job) == nil {
				job.Succeed()
			} else {
				job.Fail()
			}
		}
	}
	if tree.Outcome() != bt.Succeeded || *p != booked {
		t.Errorf("got %v with %+v", tree.Outcome(), p)
	}
}
