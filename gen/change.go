package gen

import (
	"crypto/rand"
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
	if err := replace(c.absolute, c.New); err != nil {
		return fmt.Errorf("writing %s: %w", c.Path, err)
	}
	return nil
}

// replace is atomic.WriteFile, but a new file gets the mode that the umask leaves, and not a private one.
func replace(path string, text []byte) error {
	file, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".btgen-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if old, missing := os.Stat(path); missing == nil {
		err = file.Chmod(old.Mode())
	}
	if err == nil {
		_, err = file.Write(text)
	}
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = atomic.ReplaceFile(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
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
