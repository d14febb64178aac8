// Package importer turns what the behavior3 editor saves into .bt files and Go stubs.
//
// [Prepare] reads the editor's file and the target directory, and touches nothing. [Plan.Write] then makes the changes.
// It works in four steps: read and link the editor's trees, give names to trees and custom nodes in view of
// what the directory has, translate each node, and compare the new files with the old.
package importer

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Config says what to import, and where to.
type Config struct {
	File    string // a tree, a project or a .b3 file
	Dir     string // need not exist
	Package string // the name of the Go package in Dir
}

// Plan is what an import would do.
type Plan struct {
	Changes []Change
	// Notes say where a tree does not do what it did in behavior3go. Each is also a comment above its line.
	Notes []Note
	// Conflicts has an error for each tree that a person has edited, and that has changed in the editor too.
	Conflicts []error

	dir string
}

// Change is a file to write or to remove, or one that stays because a person has edited it.
type Change struct {
	Action Action
	Path   string

	text []byte
}

// Action is what happens to a file. Its value is the word that reports it.
type Action string

// The actions.
const (
	Create Action = "wrote"
	Update Action = "updated"
	Remove Action = "removed"
	Keep   Action = "kept your edits to"
)

// Note is a remark on a line of a .bt file.
type Note struct {
	Path string
	Line int
	Text string
}

// Prepare works out an import.
func Prepare(config Config) (*Plan, error) {
	p, err := readProject(config.File)
	if err != nil {
		return nil, err
	}
	inFile := func(err error) error { return fmt.Errorf("%s: %w", config.File, err) }
	if err := p.link(); err != nil {
		return nil, inFile(err)
	}
	f, err := readFolder(config.Dir)
	if err != nil {
		return nil, err
	}
	gone, others := f.recognize(p)
	if err := f.provideStubs(p); err != nil {
		return nil, inFile(err)
	}
	f.nameTrees(p)
	if err := p.translate(); err != nil {
		return nil, inFile(err)
	}

	plan := &Plan{dir: config.Dir}
	if err := plan.addStubs(f, config.Package); err != nil {
		return nil, err
	}
	for _, t := range p.trees {
		if err := plan.addTree(f, p.source, t); err != nil {
			return nil, inFile(err)
		}
	}
	for _, file := range gone {
		if file.edited {
			plan.add(Keep, file.name, nil)
		} else {
			plan.add(Remove, file.name, nil)
		}
	}
	stubs := f.unedited()
	for _, file := range others {
		if !file.edited {
			plan.refit(file, stubs)
		}
	}
	return plan, nil
}

func (p *Plan) add(action Action, name string, text []byte) {
	p.Changes = append(p.Changes, Change{action, filepath.Join(p.dir, name), text})
}

// put writes a file that is missing, or replaces one that nobody has edited.
func (p *Plan) put(name string, old *stamped, text []byte) {
	if old == nil {
		p.add(Create, name, text)
	} else if !bytes.Equal(old.text, text) {
		p.add(Update, name, text)
	}
}

// Write makes the changes, and calls done after each.
func (p *Plan) Write(done func(Change)) error {
	if err := os.MkdirAll(p.dir, 0o777); err != nil {
		return err
	}
	for _, change := range p.Changes {
		if err := change.apply(); err != nil {
			return err
		}
		done(change)
	}
	return nil
}

func (c Change) apply() error {
	switch c.Action {
	case Create:
		file, err := os.OpenFile(c.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return err
		}
		_, err = file.Write(c.text)
		if err = errors.Join(err, file.Close()); err != nil {
			return errors.Join(err, os.Remove(c.Path)) // half a file would pass for an edited one
		}
	case Update:
		return atomic.WriteFile(c.Path, bytes.NewReader(c.text))
	case Remove:
		return os.Remove(c.Path)
	}
	return nil
}
