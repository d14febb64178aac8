package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"

	"github.com/btgen/btgen/bench/internal/measure"
)

// Instructions are counted for so many agents and ticks, after the warm-up.
const countedAgents, countedTicks = 20_000, 60

// instructionsTable runs this program under valgrind, whose counts do not depend on what else the machine does.
func instructionsTable(*settings) (*table, error) {
	t := newTable("Workload", "Hand-written", "One at a time", "Batch")
	for _, w := range workloads {
		row := []string{w.title}
		for _, impl := range implementations {
			each, err := perAgent(w.name, impl)
			if err != nil {
				return nil, err
			}
			row = append(row, fmt.Sprintf("%.0f (%.1f)", each.instructions, each.mispredictions))
		}
		t.add(row...)
	}
	return t, nil
}

type totals struct{ instructions, mispredictions float64 }

// perAgent counts one agent's tick, without the events.
func perAgent(workload, impl string) (totals, error) {
	all, err := cachegrind(workload, impl, "tick")
	if err != nil {
		return totals{}, err
	}
	events, err := cachegrind(workload, impl, "stir")
	const each = countedAgents * countedTicks
	return totals{(all.instructions - events.instructions) / each, max(0, all.mispredictions-events.mispredictions) / each}, err
}

var totalsLine = regexp.MustCompile(`(?s)I\s+refs:\s+([\d,]+).*Mispredicts:\s+([\d,]+)`)

func cachegrind(workload, impl, mode string) (totals, error) {
	self, err := os.Executable()
	if err != nil {
		return totals{}, err
	}
	cmd := exec.Command("valgrind", "--tool=cachegrind", "--cache-sim=no", "--branch-sim=yes", "--cachegrind-out-file="+os.DevNull,
		self, "-play", strings.Join([]string{workload, impl, mode}, ","))
	cmd.Env = append(os.Environ(), "GOMAXPROCS=1", "GOGC=off", "GODEBUG=asyncpreemptoff=1") // so that Go's runtime adds nothing
	out, err := cmd.CombinedOutput()
	found := totalsLine.FindSubmatch(out)
	if err != nil || found == nil {
		return totals{}, fmt.Errorf("%s: %w\n%s", cmd, cmp.Or(err, errors.New("no counts")), out)
	}
	number := func(text []byte) float64 {
		n, _ := strconv.ParseFloat(strings.ReplaceAll(string(text), ",", ""), 64) // the pattern allows only digits
		return n
	}
	return totals{number(found[1]), number(found[2])}, nil
}

// play runs what cachegrind has asked for: a workload, an implementation, and "tick" or, for the events alone, "stir".
func play(plan measure.Plan, what string) error {
	for _, w := range append([]workload{sleepers}, workloads...) {
		for _, c := range w.cases(countedAgents) {
			if mode, found := strings.CutPrefix(what, w.name+","+c.Name+","); found {
				return measure.Play(c, plan.Warmup, countedTicks, mode == "tick")
			}
		}
	}
	return fmt.Errorf("nothing to play for %q", what)
}
