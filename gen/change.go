package gen

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"
	"github.com/natefinch/atomic"

	"github.com/btgen/btgen/gen/internal/load"
)

// Change is a generated file that is missing, stale or orphaned.
type Change struct {
	Path string // relative to Config.Dir where it can be
	Old  []byte // nil if the file is missing
	New  []byte // nil if the file is an orphan

	absolute string
}

// Diff returns the change as a unified diff.
func (c Change) Diff() string {
	label := func(side string, text []byte) string {
		if text == nil {
			return "/dev/null"
		}
		return side + filepath.ToSlash(c.Path)
	}
	return udiff.Unified(label("a/", c.Old), label("b/", c.New), string(load.Normalize(c.Old)), string(c.New))
}

// Apply replaces the file atomically, or removes it. It refuses if the file has been written by hand meanwhile.
func (c Change) Apply() error {
	current, err := os.ReadFile(c.absolute)
	missing := errors.Is(err, fs.ErrNotExist)
	switch {
	case err != nil && !missing:
		return err
	case !load.Replaceable(current):
		return fmt.Errorf("%s was not written by btgen, so it is left alone", c.Path)
	case c.New == nil:
		if err := os.Remove(c.absolute); !errors.Is(err, fs.ErrNotExist) { // another run may be ahead of us
			return err
		}
		return nil
	}
	if err := atomic.WriteFile(c.absolute, bytes.NewReader(c.New)); err != nil {
		return fmt.Errorf("writing %s: %w", c.Path, err)
	}
	if missing || c.Old == nil { // and so has the private mode of a temporary file
		return os.Chmod(c.absolute, 0o644)
	}
	return nil
}

// Write applies every change.
func (r *Result) Write() error {
	var errs []error
	for _, change := range r.Changes {
		errs = append(errs, change.Apply())
	}
	return errors.Join(errs...)
}
