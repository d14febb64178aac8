package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/btgen/btgen/examples/ecosystem/wild"
	"github.com/btgen/btgen/runtime/inspect"
)

// views are the ways to look at the world once its steps are done.
type views struct {
	picture string
	inspect bool
	port    int
}

func (v *views) addFlags() {
	flag.StringVar(&v.picture, "picture", "", "write the last step, with the counts of its tree, to this PNG `file`")
	flag.BoolVar(&v.inspect, "inspect", false, "after the steps, go on in real time and serve the inspector")
	flag.IntVar(&v.port, "port", 6060, "the inspector's port on 127.0.0.1, or 0 for any")
}

func (v views) show(ctx context.Context, out io.Writer, w *wild.World, minds *wild.AnimalBatch) error {
	if v.picture != "" {
		if err := writePicture(v.picture, w, minds.Counts()); err != nil {
			return err
		}
	}
	if v.inspect {
		return serve(ctx, out, v.port, w, minds)
	}
	return nil
}

// serve steps the world in real time under the inspector, until ctx ends.
func serve(ctx context.Context, out io.Writer, port int, w *wild.World, minds *wild.AnimalBatch) error {
	var inspector inspect.Inspector
	inspector.Watch("Animal", minds)

	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return err
	}
	server := http.Server{Handler: &inspector, ReadHeaderTimeout: time.Minute}
	defer server.Close()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	fmt.Fprintf(out, "\nThe inspector is at http://%s/ (Ctrl-C stops it)\n", listener.Addr())

	for ticks := time.Tick(wild.StepTime); err == nil; {
		select {
		case <-ticks:
			err = w.Step(minds)
		case err = <-failed:
		case <-ctx.Done():
			return nil
		}
	}
	return err
}
