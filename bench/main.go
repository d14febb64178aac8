// Bench times btgen's trees and batches beside hand-written state machines and
// other libraries, checks that all compute the same, and prints Markdown tables.
//
//	go run .                                  every table
//	go run . -only guard,wide -agents 100000  two ratios, in a few seconds
//	go run . -only wide -agents 100000 -impl batch -cpuprofile cpu.prof
//	go run . -write                           update the manual, the README and the chart
//
// To add a table, write a function that compares some measure.Cases, list it in
// sections, and put its markers in docs/performance.md.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"

	"github.com/btgen/btgen/bench/internal/measure"
)

const (
	manualPath = "../docs/performance.md"
	readmePath = "../README.md"
	chartPath  = "../docs/images/speed.svg"
)

type options struct {
	settings
	only           []string
	write          bool
	chart, profile string
	play           string
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	o := options{settings: settings{plan: measure.Plan{Warmup: 300, AgentTicks: 400_000}}}
	flag.Func("only", "measure only these `tables`: "+strings.Join(sectionNames(), ","), oneOf(&o.only, sectionNames()))
	flag.Func("impl", "run only these `implementations` of the workloads: hand,tree,batch", oneOf(&o.impls, implementations))
	flag.Func("agents", "use these `sizes`, such as 100,100000, in place of each table's own", o.parseSizes)
	flag.IntVar(&o.plan.Rounds, "rounds", 40, "the turns that each implementation gets")
	flag.StringVar(&o.profile, "cpuprofile", "", "write a CPU profile to this `file`")
	flag.StringVar(&o.chart, "chart", "", "write the chart of the peers table to this SVG `file`")
	flag.BoolVar(&o.write, "write", false, "replace the tables in "+manualPath+", the README's figures and "+chartPath)
	flag.StringVar(&o.play, "play", "", "only run one `case`, for the instructions table")
	flag.Parse()
	if err := o.check(flag.Args()); err != nil {
		log.Print(err)
		os.Exit(2)
	}
	if err := o.run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func oneOf(chosen *[]string, known []string) func(string) error {
	return func(list string) error {
		for name := range strings.SplitSeq(list, ",") {
			if !slices.Contains(known, name) {
				return fmt.Errorf("%q is none of %s", name, strings.Join(known, ", "))
			}
			*chosen = append(*chosen, name)
		}
		return nil
	}
}

func (o *options) parseSizes(list string) error {
	for field := range strings.SplitSeq(list, ",") {
		n, err := strconv.Atoi(field)
		if err != nil || n < 1 {
			return fmt.Errorf("%q is not a number of agents", field)
		}
		o.sizes = append(o.sizes, n)
	}
	return nil
}

func (o *options) check(args []string) error {
	switch {
	case len(args) > 0:
		return fmt.Errorf("unexpected argument %q: choose tables with -only", args[0])
	case o.plan.Rounds < 1:
		return errors.New("-rounds must be at least 1")
	case o.write && (o.sizes != nil || o.impls != nil):
		return errors.New("-write needs whole tables: leave out -agents and -impl")
	case o.chart != "" && !selected(o.only, "peers"):
		return errors.New("-chart needs the peers table: add it to -only")
	}
	return nil
}

func (o *options) run(out io.Writer) (err error) {
	if o.play != "" {
		return play(o.plan, o.play)
	}
	if o.profile != "" {
		f, createErr := os.Create(o.profile)
		if createErr != nil {
			return createErr
		}
		defer func() { err = errors.Join(err, f.Close()) }()
		if err := pprof.StartCPUProfile(f); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	for _, s := range sections {
		if !selected(o.only, s.name) {
			continue
		}
		t, err := s.measure(&o.settings)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "## %s\n\n%s\n", s.name, t.markdown())
		if err := o.save(s.name, t); err != nil {
			return err
		}
	}
	if o.write {
		return writeSummary()
	}
	return nil
}

func (o *options) save(name string, t *table) error {
	if t.chart != nil && o.chart != "" {
		if err := t.chart.write(o.chart); err != nil {
			return err
		}
	}
	if !o.write {
		return nil
	}
	if t.chart != nil {
		if err := t.chart.write(chartPath); err != nil {
			return err
		}
	}
	return writeInto(manualPath, name, t.markdown())
}

func writeSummary() error {
	manual, err := os.ReadFile(manualPath)
	if err != nil {
		return err
	}
	text, err := summary(string(manual))
	if err != nil {
		return err
	}
	return writeInto(readmePath, "summary", text)
}

// selected reports whether name is among those chosen. To choose none is to choose all.
func selected(chosen []string, name string) bool {
	return chosen == nil || slices.Contains(chosen, name)
}
