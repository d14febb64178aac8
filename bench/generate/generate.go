// Package generate times btgen gen beside go vet and the compiler, on a package that has just been changed.
package generate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/btgen/btgen/internal/usermodule"
)

// Times holds the processor time of each step, with that of the programs that it starts.
type Times struct {
	Gen, Vet, Build time.Duration
}

// Measure returns the least times of some rounds, for each tree.
func Measure(ctx context.Context, rounds int, trees ...Tree) (times []Times, err error) {
	dir, err := os.MkdirTemp("", "btgen-bench-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	btgen := filepath.Join(dir, "btgen.exe") // Windows needs the ending, and no other system minds
	if _, err := usermodule.Go(ctx, "", "build", "-o", btgen, usermodule.Btgen+"/cmd/btgen"); err != nil {
		return nil, err
	}
	if err := usermodule.Create(ctx, dir, nil); err != nil {
		return nil, err
	}

	for range trees {
		times = append(times, Times{math.MaxInt64, math.MaxInt64, math.MaxInt64})
	}
	for round := range rounds {
		for k, tree := range trees {
			if err := usermodule.Write(dir, tree.files(round)); err != nil {
				return nil, err
			}
			least := &times[k]
			if err := errors.Join(
				timed(ctx, dir, &least.Gen, btgen, "gen"),
				timed(ctx, dir, &least.Vet, "go", "vet"),
				timed(ctx, dir, &least.Build, "go", "build"),
			); err != nil {
				return nil, err
			}
		}
	}
	return times, nil
}

// timed runs a command, and lowers least to its time.
func timed(ctx context.Context, dir string, least *time.Duration, program, verb string) error {
	cmd := exec.CommandContext(ctx, program, verb)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	*least = min(*least, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	return nil
}
