package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const runMain = "ECOSYSTEM_RUN_MAIN"

// TestMain lets the tests start their own binary as the program.
func TestMain(m *testing.M) {
	if os.Getenv(runMain) != "" {
		main()
		return
	}
	m.Run()
}

// ending runs the program in a new process, and returns its totals and its checksum.
func ending(t *testing.T, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0], args...)
	cmd.Env = append(os.Environ(), runMain+"=1")
	out, err := cmd.CombinedOutput()
	_, totals, _ := strings.Cut(string(out), "\n\n")
	if err != nil || !strings.Contains(totals, "checksum") {
		t.Fatalf("%v: %v\n%s", args, err, out)
	}
	return totals
}

func TestAResumedRunEndsLikeAnUnbrokenOne(t *testing.T) {
	file := filepath.Join(t.TempDir(), "game")
	ending(t, "-animals=2000", "-seed=5", "-steps=47", "-save", file)
	ending(t, "-resume", file, "-steps=90", "-save", file)
	if got, want := ending(t, "-resume", file, "-steps=150"), ending(t, "-animals=2000", "-seed=5", "-steps=150"); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestOnlyASavedGameIsResumed(t *testing.T) {
	if err := run(io.Discard, options{animals: 1, resume: "save.go"}); err == nil {
		t.Error("no error")
	}
}
