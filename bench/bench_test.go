package main

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/btgen/btgen/bench/internal/measure"
)

const allocations = "Allocations per tick"

// TestSections measures every table at a small size, which compares the checksums.
func TestSections(t *testing.T) {
	quick := settings{plan: measure.Plan{Warmup: 300, Rounds: 2, AgentTicks: 40_000}, sizes: []int{500}}
	for _, s := range sections {
		t.Run(s.name, func(t *testing.T) {
			if s.name == "instructions" || s.name == "sleeper" {
				t.Skip("it runs the program under valgrind")
			}
			table, err := s.measure(&quick)
			if err != nil {
				t.Fatal(err)
			}
			column := slices.Index(table.rows[0], allocations)
			if column < 0 || s.name == "peers" {
				return
			}
			for _, row := range table.rows[1:] {
				if row[column] != "0" {
					t.Errorf("%s: %s allocations per tick, want 0", strings.Join(row[:2], ", "), row[column])
				}
			}
		})
	}
}

func TestGeneratedFilesAreFresh(t *testing.T) {
	if out, err := exec.CommandContext(t.Context(), "go", "tool", "btgen", "gen", "--check", "./...").CombinedOutput(); err != nil {
		t.Errorf("%v: run go generate ./...\n%s", err, out)
	}
}

func TestTheReadmeHasTheManualsFigures(t *testing.T) {
	manual, err := os.ReadFile(manualPath)
	readme, readmeErr := os.ReadFile(readmePath)
	want, summaryErr := summary(string(manual))
	if err := errors.Join(err, readmeErr, summaryErr); err != nil {
		t.Fatal(err)
	}
	if _, got, _, _ := cutAtMarkers(string(readme), "summary"); got != want {
		t.Errorf("the README has\n%s\nwant\n%s", got, want)
	}
}
