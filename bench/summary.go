package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/btgen/btgen/bench/internal/measure"
)

// summaryAgents is the size of population that the README speaks of.
const summaryAgents = "100,000"

// summary returns the README's figures, in words. It reads them from the manual's tables, so the two always agree.
func summary(manual string) (string, error) {
	var err error
	ratios := func(section string, matches func(implementation string) bool) (found []float64) {
		for _, row := range rowsFor(manual, section) {
			if matches(row[1]) {
				ratio, _ := strconv.ParseFloat(row[3], 64)
				found = append(found, ratio)
			}
		}
		if len(found) == 0 {
			err, found = fmt.Errorf("the table %s has no row for %s agents", section, summaryAgents), []float64{0}
		}
		return found
	}
	of := func(section, implementation string) float64 {
		return ratios(section, func(name string) bool { return name == label(implementation) })[0]
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Say that a hand-written state machine takes 1 millisecond to tick %s agents. A batch does the same work in:\n\n", summaryAgents)
	least, most := math.Inf(1), 0.0
	for _, w := range workloads {
		fmt.Fprintf(&text, "- %.2f ms for %s\n", of(w.name, measure.Batch), w.words)
		least, most = min(least, of(w.name, measure.Tree)), max(most, of(w.name, measure.Tree))
	}
	fastest := math.Inf(1)
	for _, ratio := range ratios("peers", func(name string) bool { return strings.HasPrefix(name, "go-") }) {
		fastest = min(fastest, ratio)
	}
	fmt.Fprintf(&text, "\nTicking the same trees one agent at a time takes %.1f to %.1f ms. The fastest other library takes %.1f ms for the guard.\n", least, most, fastest)
	headline, townErr := townSummary(manual)
	return text.String() + "\n" + headline, errors.Join(err, townErr)
}

// townSummary returns the figures for sleep.
func townSummary(manual string) (string, error) {
	batches := map[string][]string{} // by condition
	for _, row := range rowsFor(manual, "town") {
		if row[2] == label(measure.Batch) {
			batches[row[1]] = row
		}
	}
	if batches[cheap] == nil || batches[costly] == nil {
		return "", fmt.Errorf("the table town lacks a batch of %s agents", summaryAgents)
	}
	return fmt.Sprintf("Agents that wait can [sleep](docs/sleep.md). In a town of %s where most are resting, a tick takes %s µs. That is %s times as fast as\n"+
		"a state machine that polls, or %s times if its condition costs %s, and takes %s of the time of a hand-written scheduler.\n",
		summaryAgents, batches[cheap][3], batches[cheap][4], batches[costly][4], costly, batches[cheap][5]), nil
}

// rowsFor returns the cells of a table's rows for summaryAgents.
func rowsFor(manual, section string) (rows [][]string) {
	_, inside, _, _ := cutAtMarkers(manual, section)
	for line := range strings.Lines(inside) {
		cells := strings.Split(strings.Trim(line, "|\n"), "|")
		for k := range cells {
			cells[k] = strings.TrimSpace(cells[k])
		}
		if len(cells) >= len(speedColumns) && cells[0] == summaryAgents {
			rows = append(rows, cells)
		}
	}
	return rows
}
