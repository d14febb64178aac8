// Ecosystem simulates 100,000 predators and prey, and charts their numbers as
// they rise and fall. It shows a tree that ticks a whole population kept in
// columns, with kinds, batch leaves, a halt hook, births and deaths. The tree is
// in wild/animal.bt, and its leaves are in wild/leaves.go.
//
// With -picture it draws the world under the overlay panel, and with -inspect it
// serves the inspector. Both are in views.go. With -save it writes a file, from
// which -resume goes on in a new process. Those are in save.go.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"strings"

	"github.com/btgen/btgen/examples/ecosystem/wild"
)

const (
	stepsPerRow = 20
	barWidth    = 28
)

type options struct {
	animals, steps int
	seed           uint64
	save, resume   string
	views
}

func main() {
	log.SetFlags(0)
	var o options
	flag.IntVar(&o.animals, "animals", 100_000, "the number of animals at the start")
	flag.IntVar(&o.steps, "steps", 600, "the number of steps to simulate")
	flag.Uint64Var(&o.seed, "seed", 1, "the seed of the world")
	flag.StringVar(&o.save, "save", "", "write the world and the state of its trees to this `file` at the end")
	flag.StringVar(&o.resume, "resume", "", "go on from this saved `file`, until it has had -steps in all")
	o.addFlags()
	flag.Parse()
	if err := run(os.Stdout, o); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer, o options) error {
	const most = 100_000_000
	if o.animals < 1 || o.animals > most {
		return fmt.Errorf("-animals must be from 1 to %d", most)
	}
	w := wild.NewWorld(o.animals, o.seed)
	var minds wild.AnimalBatch
	minds.Observe(o.picture != "")
	if o.resume != "" {
		if err := resume(o.resume, w, &minds); err != nil {
			return err
		}
	}

	fmt.Fprintf(out, "step  %7s %*s\n", "prey", barWidth+9, "predators")
	for w.Steps < o.steps {
		if err := w.Step(&minds); err != nil {
			return err
		}
		if w.Steps%stepsPerRow == 0 {
			prey, predators := w.Count(wild.SpeciesPrey), w.Count(wild.SpeciesPredator)
			fmt.Fprintf(out, "%4d  %7d %-*s  %7d %s\n", w.Steps,
				prey, barWidth, bar(prey, 2*w.Room()), predators, bar(2*predators, w.Room()))
		}
	}
	if o.save != "" {
		if err := save(o.save, w, &minds); err != nil {
			return err
		}
	}
	sum, err := w.Checksum()
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "\n%d births, %d deaths, %d nests abandoned\nchecksum %016x\n", w.Births, w.Deaths, w.Abandoned, sum)
	return o.show(context.Background(), out, w, &minds)
}

// bar draws n on a scale where full fills the width.
func bar(n, full int) string {
	return strings.Repeat("█", min(barWidth, int(math.Ceil(float64(n)/float64(full)*barWidth))))
}
