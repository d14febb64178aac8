// Zones splits the ecosystem into a ring of zones, and runs them on any number of machines.
// Each zone advances a stretch of steps as a Temporal activity, and between two stretches
// the animals at its borders cross to its neighbors, with the state of their trees.
//
//	zones                                  # the whole run in this process, with no server
//	zones -server 127.0.0.1:7233 -worker   # as many of these as you like
//	zones -server 127.0.0.1:7233           # the same run on those workers, with the same checksum
//
// Workers on several machines need one -store that all of them reach.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"go.temporal.io/sdk/client"
	sdklog "go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"
)

const queue = "zones"

type options struct {
	Plan
	server, store string
	worker        bool
	slots         int
}

func main() {
	log.SetFlags(0)
	var o options
	flag.IntVar(&o.Zones, "zones", 4, "the number of zones")
	flag.IntVar(&o.Animals, "animals", 100_000, "the number of animals in each zone at the start")
	flag.IntVar(&o.Stretches, "stretches", 3, "the number of stretches")
	flag.IntVar(&o.Steps, "steps", 300, "the number of steps in a stretch")
	flag.Uint64Var(&o.Seed, "seed", 1, "the seed of the world")
	flag.StringVar(&o.server, "server", "", "the `host:port` of a Temporal server")
	flag.BoolVar(&o.worker, "worker", false, "work for the server until interrupted, and start no run")
	flag.StringVar(&o.store, "store", "zones-store", "the `folder or URL` where a worker keeps snapshots")
	flag.IntVar(&o.slots, "slots", runtime.GOMAXPROCS(0), "how many zones a worker advances at once")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, o)
	if stop(); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, o options) error {
	if err := o.check(); err != nil {
		return err
	}
	if o.worker && (o.server == "" || o.slots < 1) {
		return errors.New("-worker needs a -server, and -slots of at least 1")
	}
	simulate := runHere
	if o.server != "" {
		c, err := client.DialContext(ctx, client.Options{HostPort: o.server, Logger: sdklog.NewStructuredLogger(slog.Default())})
		if err != nil {
			return err
		}
		defer c.Close()
		if o.worker {
			return work(ctx, c, o)
		}
		simulate = func(ctx context.Context, p Plan) (Ending, error) { return runOn(ctx, c, p) }
	}
	began := time.Now()
	end, err := simulate(ctx, o.Plan)
	if err != nil {
		return err
	}
	fmt.Printf("%d animals, %d births, %d deaths, %d crossings\n", end.Animals, end.Births, end.Deaths, end.Crossings)
	fmt.Printf("took %v, and the steps of all zones %v\n", time.Since(began).Round(time.Millisecond), end.Ticking.Round(time.Millisecond))
	fmt.Printf("checksum %016x\n", end.Checksum)
	return nil
}

func work(ctx context.Context, c client.Client, o options) error {
	s, err := openStore(ctx, o.store)
	if err != nil {
		return err
	}
	defer s.Close()
	w := worker.New(c, queue, worker.Options{MaxConcurrentActivityExecutionSize: o.slots})
	w.RegisterWorkflow(Simulate)
	w.RegisterActivity(&activities{s})
	if err := w.Start(); err != nil {
		return err
	}
	<-ctx.Done()
	w.Stop()
	return nil
}

// runOn has the server's workers do a run. If ctx ends first, the run goes on without this process.
func runOn(ctx context.Context, c client.Client, p Plan) (end Ending, err error) {
	started, err := c.ExecuteWorkflow(ctx, client.StartWorkflowOptions{TaskQueue: queue}, Simulate, Progress{Plan: p})
	if err != nil {
		return end, err
	}
	if err := started.Get(ctx, &end); err != nil {
		return end, fmt.Errorf("workflow %s: %w", started.GetID(), err)
	}
	return end, nil
}
