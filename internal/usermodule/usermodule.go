// Package usermodule makes throwaway Go modules that depend on this checkout, for tests and benchmarks.
package usermodule

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// The paths of btgen's module and of those made here.
const (
	Btgen = "github.com/btgen/btgen"
	Path  = "example.com/game"
)

// Checkout returns the directory of btgen's module, as the working directory's module sees it.
func Checkout(ctx context.Context) (string, error) {
	dir, err := Go(ctx, "", "list", "-m", "-f", "{{.Dir}}", Btgen)
	return strings.TrimSpace(dir), err
}

// Create makes dir a module that can import the runtime, and writes files into it.
func Create(ctx context.Context, dir string, files map[string]string) error {
	checkout, err := Checkout(ctx)
	if err != nil {
		return err
	}
	sums, err := os.ReadFile(filepath.Join(checkout, "go.sum"))
	if err != nil {
		return err
	}
	mod := fmt.Sprintf("module %s\n\ngo 1.26.0\n\nrequire %s v0.0.0\n\nreplace %[2]s => %q\n", Path, Btgen, checkout)
	return errors.Join(Write(dir, map[string]string{"go.mod": mod, "go.sum": string(sums)}), Write(dir, files))
}

// Write writes files, named by slash-separated paths below dir.
func Write(dir string, files map[string]string) error {
	for name, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// Go runs the go command in dir, and returns its output. An error holds all that it printed.
func Go(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return string(out), nil
}
