package main

import (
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
		_, inside, _, _ := cutAtMarkers(manual, section)
		for line := range strings.Lines(inside) {
			cells := strings.Split(line, "|")
			if len(cells) > len(speedColumns) && strings.TrimSpace(cells[1]) == summaryAgents && matches(strings.TrimSpace(cells[2])) {
				ratio, _ := strconv.ParseFloat(strings.TrimSpace(cells[4]), 64)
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
	return text.String(), err
}
