// Robot drives across a simulated floor. It plans anew once a second while it follows a path, gives way to a
// person, and tries one recovery after another at a shut door. It logs why it changes course.
//
// It shows package nodes, a strict tree and LogChanges. To see a broken sensor stop it:
//
//	go run ./examples/robot -fault 3s
package main

import (
	"flag"
	"io"
	"log"
	"log/slog"
	"os"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

const tick = 100 * time.Millisecond

func main() {
	f := newFloor()
	r := newRobot(f, newLogger(os.Stdout, f))
	flag.DurationVar(&r.scannerFails, "fault", 0, "break the scanner at this time")
	flag.DurationVar(&f.doorOpens, "door", f.doorOpens, "open the door at this time")
	flag.Parse()
	if status, err := navigate(r); err != nil {
		log.Fatal(err)
	} else if status != bt.Success {
		log.Fatal("the robot gave up")
	}
}

// navigate ticks the tree until it ends.
func navigate(r *robot) (bt.Status, error) {
	var tree NavigateTree
	tree.LogChanges(r.log)
	for ; ; r.floor.now += tick {
		r.scan()
		if status, err := tree.Tick(r, r.floor.now); status != bt.Running {
			return status, err
		}
	}
}

// newLogger stamps each line with the simulated time, and leaves out what then says nothing new.
func newLogger(out io.Writer, f *floor) *slog.Logger {
	return slog.New(slog.NewTextHandler(out, &slog.HandlerOptions{ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		switch a.Key {
		case slog.TimeKey:
			return slog.Duration(a.Key, f.now)
		case "now", "tree":
			return slog.Attr{}
		}
		return a
	}}))
}
