package load

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/btgen/btgen/dsl/syntax"
)

// disk reads each directory and each file once, and can tell later which have changed.
type disk struct {
	unsaved map[string][]byte // by path
	dirs    map[string]*directory
	watched map[string]stamp // other files that loading depends on
}

// directory has the .go and .bt files of one that the go command does not ignore.
type directory struct {
	names  []string
	err    error
	stamps map[string]stamp
	texts  map[string][]byte
}

// stamp tells two states of a file apart. The zero value is that of a missing one.
type stamp struct{ size, modified int64 }

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}

func isSource(name string) bool {
	return !Ignored(name) && (strings.HasSuffix(name, ".go") || strings.HasSuffix(name, SourceSuffix))
}

func scan(dir string) *directory {
	entries, err := os.ReadDir(dir)
	d := &directory{err: err, stamps: map[string]stamp{}, texts: map[string][]byte{}}
	for _, entry := range slices.DeleteFunc(entries, fs.DirEntry.IsDir) {
		if name := entry.Name(); isSource(name) {
			d.names, d.stamps[name] = append(d.names, name), stampOf(filepath.Join(dir, name))
		}
	}
	return d
}

func (d *disk) directory(dir string) *directory {
	if d.dirs[dir] == nil {
		d.dirs[dir] = scan(dir)
	}
	return d.dirs[dir]
}

// list returns the names of a directory's sources in order, with those that have never been saved.
func (d *disk) list(dir string) ([]string, error) {
	listing := d.directory(dir)
	names := listing.names
	for path := range d.unsaved {
		name := filepath.Base(path)
		if k, found := slices.BinarySearch(names, name); !found && filepath.Dir(path) == dir && isSource(name) {
			names = slices.Insert(slices.Clone(names), k, name)
		}
	}
	return names, listing.err
}

func (d *disk) hasTrees(dir string) bool {
	names, _ := d.list(dir) // the go command reports a directory that cannot be read
	return slices.ContainsFunc(names, func(name string) bool { return filepath.Ext(name) == SourceSuffix })
}

// read returns a file's unsaved text, or else what is saved.
func (d *disk) read(dir, name string) ([]byte, error) {
	if text, ok := d.unsaved[dir+string(filepath.Separator)+name]; ok {
		return text, nil
	}
	return d.saved(dir, name)
}

func (d *disk) saved(dir, name string) (text []byte, err error) {
	texts := d.directory(dir).texts
	if text, ok := texts[name]; ok {
		return text, nil
	}
	if filepath.Ext(name) == SourceSuffix {
		text, err = syntax.ReadFile(filepath.Join(dir, name))
	} else {
		text, err = os.ReadFile(filepath.Join(dir, name))
	}
	if err == nil {
		texts[name] = text
	}
	return text, err
}

// hasUnsavedGo reports whether the go command would see other Go in a directory than the user does.
func (d *disk) hasUnsavedGo(dir string) bool {
	for path, text := range d.unsaved {
		if filepath.Dir(path) == dir && filepath.Ext(path) == ".go" {
			if saved, _ := d.saved(dir, filepath.Base(path)); !bytes.Equal(Normalize(saved), Normalize(text)) {
				return true
			}
		}
	}
	return false
}

func (d *disk) watch(path string) {
	if _, ok := d.watched[path]; !ok {
		d.watched[path] = stampOf(path)
	}
}

// rescan brings a directory up to date, and reports whether it had changed and whether it has lost a .bt file.
func (d *disk) rescan(dir string) (changed, lostTrees bool) {
	old, now := d.dirs[dir], scan(dir)
	if maps.Equal(old.stamps, now.stamps) && (old.err == nil) == (now.err == nil) {
		return false, false
	}
	for name, was := range old.stamps {
		is, present := now.stamps[name]
		if text, read := old.texts[name]; read && is == was {
			now.texts[name] = text
		}
		lostTrees = lostTrees || !present && filepath.Ext(name) == SourceSuffix
	}
	d.dirs[dir] = now
	return true, lostTrees
}
