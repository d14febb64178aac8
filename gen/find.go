package gen

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/btgen/btgen/gen/internal/load"
)

// Find lists the .bt files that patterns name, whatever their build constraints, and with or without Go files beside them.
// It reads dir and patterns as [Config] does, and returns paths relative to dir where it can.
func Find(dir string, patterns []string) ([]string, error) {
	base, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	paths, err := expand(base, patterns, false)
	paths = slices.DeleteFunc(paths, func(path string) bool { return !strings.HasSuffix(path, load.SourceSuffix) })
	for k, path := range paths {
		paths[k] = relative(base, path)
	}
	return paths, err
}

// expand returns the absolute paths, in order, of the .bt files that patterns
// name and of the files beside them that may be outputs. With packagesOnly, "..."
// passes over directories without Go files, whose trees are there to be loaded at run time.
func expand(base string, patterns []string, packagesOnly bool) ([]string, error) {
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	var paths []string
	for _, pattern := range patterns {
		root, deep := filepath.Clean(pattern), false
		if filepath.Base(root) == "..." {
			root, deep = filepath.Dir(root), true
		}
		if !filepath.IsAbs(root) {
			root = filepath.Join(base, root)
		}
		info, err := os.Stat(root)
		switch {
		case os.IsNotExist(err):
			return nil, fmt.Errorf("%s: %w", pattern, fs.ErrNotExist)
		case err != nil:
			return nil, err
		case info.IsDir():
			w := walker{deep: deep, packagesOnly: deep && packagesOnly}
			if err := w.start(root); err != nil {
				return nil, err
			}
			paths = append(paths, w.paths...)
		case deep || !strings.HasSuffix(root, load.SourceSuffix):
			return nil, fmt.Errorf("%s is neither a .bt file nor a directory", pattern)
		default:
			paths = append(paths, root)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

func relative(base, path string) string {
	if short, err := filepath.Rel(base, path); err == nil {
		return short
	}
	return path
}
