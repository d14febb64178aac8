package main

import (
	"slices"

	"github.com/btgen/btgen/bench/boxer"
	"github.com/btgen/btgen/bench/forager"
	"github.com/btgen/btgen/bench/guard"
	"github.com/btgen/btgen/bench/internal/measure"
	"github.com/btgen/btgen/bench/interpreted"
	"github.com/btgen/btgen/bench/monster"
	"github.com/btgen/btgen/bench/peers"
	"github.com/btgen/btgen/bench/raider"
	"github.com/btgen/btgen/bench/swarm"
	"github.com/btgen/btgen/bench/trader"
	"github.com/btgen/btgen/bench/wide"
)

// A section is one table of the manual.
type section struct {
	name    string
	measure func(*settings) (*table, error)
}

// A workload is one tree, with a hand-written state machine that does the same.
type workload struct {
	name, title string
	words       string // for the README
	cases       func(n int) []measure.Case
}

var workloads = []workload{
	{"guard", "Guard", "the chart's guard, a tree of 8 nodes", guard.Cases},
	{"wide", "Wide tree", "a tree of 259 nodes", wide.Cases},
	{"monster", "Objects", "agents that are pointers, with struct tasks", monster.Cases},
	{"trader", "Handles", "agents that are handles, with a leaf that can return an error", trader.Cases},
	{"swarm", "Batch leaves", "a tree of batch leaves only", swarm.Cases},
	{"forager", "Heavy leaves", "leaves that do most of the work, such as a search of neighbours", forager.Cases},
	{"boxer", "Short tasks", "agents that go on to another task on most ticks", boxer.Cases},
	{"raider", "Variables", "a tree with variables and a library of subtrees", raider.Cases},
}

func workloadSections() (all []section) {
	for _, w := range workloads {
		all = append(all, section{w.name, workloadTable(w.cases)})
	}
	return all
}

var sections = append(workloadSections(), []section{
	{"instructions", instructionsTable},
	{"town", townTable},
	{"asleep", asleepTable},
	{"signal", signalTable},
	{"sleeper", sleeperTable},
	{"awake", awakeTable},
	{"peers", peersTable},
	{"follow", followTable},
	{"some", someTable},
	{"workers", workersTable},
	{"counts", countsTable},
	{"open", openTable},
	{"saving", savingTable},
	{"generate", generateTable},
}...)

func sectionNames() []string {
	names := make([]string, len(sections))
	for i, s := range sections {
		names[i] = s.name
	}
	return names
}

// settings holds what the flags say about how to measure.
type settings struct {
	plan  measure.Plan
	sizes []int
	impls []string
}

// agents returns the sizes to measure: those of the flag, or else the table's own.
func (s *settings) agents(own ...int) []int {
	if s.sizes != nil {
		return s.sizes
	}
	return own
}

var implementations = []string{measure.Hand, measure.Tree, measure.Batch}

// label returns the name of a case for a reader.
func label(name string) string {
	switch name {
	case measure.Hand:
		return "hand-written"
	case measure.Tree:
		return "btgen, one at a time"
	case measure.Batch:
		return "btgen, batch"
	}
	return name
}

// workloadTable compares a workload's implementations with its hand-written one.
func workloadTable(cases func(n int) []measure.Case) func(*settings) (*table, error) {
	return func(s *settings) (*table, error) {
		t := newTable(speedColumns...)
		for _, n := range s.agents(100, 1_000, 100_000, 1_000_000) {
			chosen := slices.DeleteFunc(cases(n), func(c measure.Case) bool { return !selected(s.impls, c.Name) })
			results, err := measure.Compare(s.plan, chosen...)
			if err != nil {
				return nil, err
			}
			addSpeeds(t, n, results)
		}
		return t, nil
	}
}

func peersTable(s *settings) (*table, error) {
	t := newTable(speedColumns...)
	for _, n := range s.agents(10_000, 100_000) {
		// The slowest peers take a hundred times as long, so rounds are shorter.
		plan := s.plan
		plan.AgentTicks /= 4
		results, err := measure.Compare(plan, slices.Concat(guard.Cases(n), interpreted.Cases(n), peers.Cases(n))...)
		if err != nil {
			return nil, err
		}
		addSpeeds(t, n, results)
		t.chart = &chart{agents: n, results: results}
	}
	return t, nil
}

var speedColumns = []string{"Agents", "Implementation", "ns per agent", "× hand-written", "Bytes per agent", "Allocations per tick"}

func addSpeeds(t *table, n int, results []measure.Result) {
	hand := slices.IndexFunc(results, func(r measure.Result) bool { return r.Name == measure.Hand })
	for _, r := range results {
		ratio := ""
		if hand >= 0 {
			ratio = figure(r.Nanos / results[hand].Nanos)
		}
		t.add(count(n), label(r.Name), figure(r.Nanos), ratio, rounded(r.Bytes), rounded(r.Allocs))
	}
}
