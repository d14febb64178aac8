package gen

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/btgen/btgen/gen/internal/load"
)

// walker lists the files of a directory, or of those that the go command's "..." takes in.
type walker struct {
	deep, packagesOnly bool
	paths              []string

	workspace bool // the walk began outside any module, and go.work says which ones count
}

// within is the module that a walk is in. The zero value is none.
type within struct {
	dir     string
	ignored []*modfile.Ignore
}

func (w *walker) start(root string) error {
	if !w.deep {
		return w.walk(root, within{})
	}
	module, err := load.ModuleOf(root)
	switch {
	case err == nil:
		return w.enter(root, module.Dir)
	case !errors.Is(err, load.ErrNoModule):
		return err
	}
	var used []string
	if used, w.workspace, err = workspaceModules(root); err != nil {
		return err
	}
	for _, dir := range used {
		if below, err := filepath.Rel(root, dir); err == nil && filepath.IsLocal(below) {
			if err := w.enter(dir, dir); err != nil {
				return err
			}
		}
	}
	if w.workspace && w.packagesOnly {
		return nil
	}
	return w.walk(root, within{})
}

// enter walks a directory of a module.
func (w *walker) enter(dir, module string) error {
	name := filepath.Join(module, "go.mod")
	text, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	mod, err := modfile.ParseLax(name, text, nil)
	if err != nil {
		return err
	}
	in := within{module, mod.Ignore}
	if in.ignores(dir) { // but it was asked for by name
		in.ignored = nil
	}
	return w.walk(dir, in)
}

func (w *walker) walk(dir string, in within) error {
	entries, err := w.list(dir)
	if err != nil || !w.deep {
		return err
	}
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(dir, entry.Name())
		switch {
		case !entry.IsDir() || load.Ignored(name) || name == "testdata" || in.ignores(path):
		case isModule(path):
			if in.dir == "" && !w.workspace {
				err = w.enter(path, path)
			}
		case name == "vendor": // may be a package itself, and what is below it is vendored
			_, err = w.list(path)
		default:
			err = w.walk(path, in)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// list adds the files of one directory, and returns all its entries.
func (w *walker) list(dir string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(dir)
	wanted := !w.packagesOnly || slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return filepath.Ext(entry.Name()) == ".go" && !load.Ignored(entry.Name())
	})
	for _, entry := range entries {
		if name := entry.Name(); wanted && !entry.IsDir() && !load.Ignored(name) && (filepath.Ext(name) == load.SourceSuffix || load.MayBeOutput(name)) {
			w.paths = append(w.paths, filepath.Join(dir, name))
		}
	}
	return entries, err
}

// ignores applies go.mod's ignore lines: "./x" is x at the module's root, and "x" is any x.
func (in within) ignores(dir string) bool {
	enclosed := func(path string) string { return "/" + strings.Trim(filepath.ToSlash(path), "/") + "/" }
	path := enclosed(relative(in.dir, dir))
	return slices.ContainsFunc(in.ignored, func(line *modfile.Ignore) bool {
		if pattern, rooted := strings.CutPrefix(line.Path, "./"); rooted {
			return strings.HasPrefix(path, enclosed(pattern))
		}
		return strings.Contains(path, enclosed(line.Path))
	})
}

func isModule(dir string) bool { return isFile(filepath.Join(dir, "go.mod")) }

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// workspaceModules returns the directories that the go.work in force for dir uses, if there is one.
func workspaceModules(dir string) (used []string, found bool, err error) {
	name := os.Getenv("GOWORK")
	for ; name == "" || name == "auto"; dir = filepath.Dir(dir) {
		if candidate := filepath.Join(dir, "go.work"); isFile(candidate) {
			name = candidate
		} else if dir == filepath.Dir(dir) {
			name = "off"
		}
	}
	if name == "off" {
		return nil, false, nil
	}
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, false, err
	}
	work, err := modfile.ParseWork(name, text, nil)
	if err != nil {
		return nil, false, err
	}
	for _, use := range work.Use {
		path := filepath.Clean(use.Path)
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(name), path)
		}
		used = append(used, path)
	}
	return used, true, nil
}
