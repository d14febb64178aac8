package bt_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/testtrees/examples/farm"
)

// The tree and its job are:
//
//	tree Carter(*Road, int) { task(Drive{To: 2}), act(unload) }
//
//	type Drive struct {
//		bt.Job
//		To int
//	}
func ExampleJobs() {
	var carters farm.CarterBatch
	road := &farm.Road{X: []int{0, 1}}

	for now := time.Duration(0); now < 3*time.Second; now += time.Second {
		if err := carters.Tick(road, len(road.X), now); err != nil {
			log.Fatal(err)
		}
		for i, job := range bt.Jobs[farm.Drive](&carters) {
			if road.X[i]++; road.X[i] == job.To {
				job.Succeed()
			}
		}
	}
	// Output:
	// cart 1 unloads
	// cart 0 unloads
}

// The tree and its task are:
//
//	tree Scout(*Rider) { Timeout(1m) => { task(Plan) } }
//
//	type Plan struct{ bt.Work[[]string] }
//
// Plan's Start passes the rider's search to Go, and its Tick calls Poll.
func ExampleWork() {
	var tree farm.ScoutTree
	rider := &farm.Rider{Goal: "mill", Search: func(_ context.Context, goal string) ([]string, error) {
		time.Sleep(5 * time.Millisecond)
		return []string{"gate", "ford", goal}, nil
	}}

	for start := time.Now(); !tree.Finished(); time.Sleep(time.Millisecond) {
		if _, err := tree.Tick(rider, time.Since(start)); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(rider.Route)
	// Output: [gate ford mill]
}

// The trees are:
//
//	tree Hand(*Worker) restarts {
//		Select => { when(plugged(Tool)) => Socket(Tool), act(say("rests")) }
//	}
//	tree Scythe(*Worker) { Commit => { act(say("swings")), Wait(2s), act(say("cuts")) } }
//	tree Rake(*Worker) { act(say("rakes")) }
func ExampleBehavior() {
	var tree farm.HandTree
	worker := &farm.Worker{Name: "Tess"}
	tick := func(now time.Duration) {
		if _, err := tree.Tick(worker, now); err != nil {
			log.Fatal(err)
		}
	}

	tick(0)
	tree.Plug("Tool", farm.ScytheBehavior())
	tick(1 * time.Second)
	tree.Plug("Tool", farm.RakeBehavior())
	tick(2 * time.Second) // the swap waits for the Commit
	tick(3 * time.Second)
	// Output:
	// Tess rests
	// Tess swings
	// Tess cuts
	// Tess rakes
}

// Quorum is a custom node that succeeds once two of its children have:
//
//	Custom(Quorum{Need: 2}) => {
//		Sequence => { Wait(1s), act(say("says aye")) },
//		Fail,
//		Sequence => { Wait(2s), act(say("says aye again")) },
//		Sequence => { Wait(1h), act(say("is too late")) },
//	}
func ExampleChildren() {
	var tree farm.CouncilTree
	worker := &farm.Worker{Name: "Tess"}
	for now := time.Duration(0); !tree.Finished(); now += time.Second {
		fmt.Println(tree.Tick(worker, now))
	}
	// Output:
	// running <nil>
	// Tess says aye
	// running <nil>
	// Tess says aye again
	// success <nil>
}
