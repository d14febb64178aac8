// Package profile writes how often the nodes of trees were reached as a Go cover profile of their .bt files.
//
// A running tree knows each node's file, line and name, but not its column. So the files are parsed,
// and each node is looked for among those on its line.
package profile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/internal/shape"
)

// Count is how often a node was ticked, and how often its when gave each answer.
type Count struct{ Ticks, Yes, No int64 }

// Profile has the .bt files of the main modules.
type Profile struct {
	files []*file // those of the package under test first
}

// listed is a package as the go command describes it.
type listed struct{ Dir, ImportPath, Name string }

// New returns a profile without counts, for the tests of the package in dir.
func New(dir string) (*Profile, error) {
	var stderr strings.Builder
	list := exec.Command("go", "list", "-e", "-find", "-json=Dir,ImportPath,Name", ".", "work")
	list.Dir, list.Stderr = dir, &stderr
	out, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w\n%s", err, &stderr)
	}
	p, sources := new(Profile), diag.NewSources()
	for packages, first := json.NewDecoder(bytes.NewReader(out)), true; packages.More(); first = false {
		var pkg listed
		if err := packages.Decode(&pkg); err != nil {
			return nil, fmt.Errorf("go list: %w", err)
		}
		files, err := readFiles(sources, pkg, first)
		if err != nil {
			return nil, err
		}
		p.files = append(p.files, files...)
	}
	return p, nil
}

// Add adds the counts of one tree, by row. Nodes that are not in the files as they are now, such as those of an edit, are left out.
func (p *Profile) Add(tree *shape.Tree, counts []Count) {
	turns := map[turn]int{}
	for row := range tree.Nodes {
		n := &tree.Nodes[row]
		if row == 0 || !n.Written() {
			continue
		}
		f, line := p.find(tree, n.Source, n.Text)
		if f == nil {
			continue
		}
		if b := pick(f.nodes[line], n.Name, turns); b != nil {
			b.count += counts[row].Ticks
		} else if k := slices.IndexFunc(f.nodes[line], func(b *block) bool { return b.kind == n.Kind }); k >= 0 && n.Is(shape.Named) {
			f.nodes[line][k].count += counts[row].Ticks // a subtree that it was passed to has named it
		}
		if n.When == "" {
			continue
		}
		if n.GuardSource != "" {
			f, line = p.find(tree, n.GuardSource, "")
		}
		if f == nil {
			continue
		}
		if no := pick(f.whens[line], n.When, turns); no != nil {
			no.count += counts[row].No
			no.yes.count += counts[row].Yes
		}
	}
}

// find returns the file and the line of a source such as "ailib/ailib.bt:12". text is that line, if it is known.
func (p *Profile) find(tree *shape.Tree, source, text string) (*file, int) {
	colon := strings.LastIndexByte(source, ':')
	line, _ := strconv.Atoi(source[colon+1:])
	library, name := path.Split(source[:max(colon, 0)])
	for _, f := range p.files {
		switch {
		case filepath.Base(f.Name) != name:
		case library != "" && library != f.pkg.Name+"/":
		case library == "" && tree.Package != "" && tree.Package != f.pkg.ImportPath:
		case text == "" || f.lines[line] == text:
			return f, line
		}
	}
	return nil, 0
}

// turn stands for the blocks of one line that have the same text.
type turn struct{ first *block }

// pick returns the block that has a name. Those with the same text take turns, as they do in a tree.
func pick(blocks []*block, name string, turns map[turn]int) *block {
	start, cut := strings.CutSuffix(name, "…")
	same := slices.DeleteFunc(slices.Clone(blocks), func(b *block) bool { return b.name != name && (!cut || !strings.HasPrefix(b.name, start)) })
	if len(same) == 0 {
		return nil
	}
	k := turns[turn{same[0]}]
	turns[turn{same[0]}]++
	return same[k%len(same)]
}

// Text returns the profile, and how many of its blocks were reached. It has the files of the package under test, and
// any others that were reached. A file with a build constraint may be for other builds, so it must have been reached too.
func (p *Profile) Text() (text []byte, reached, all int) {
	text = []byte("mode: atomic\n")
	for _, f := range p.files {
		if (!f.tested || f.Constraint != "") && !slices.ContainsFunc(f.blocks, func(b *block) bool { return b.count > 0 }) {
			continue
		}
		slices.SortFunc(f.blocks, func(a, b *block) int { return cmp.Compare(a.from.Offset, b.from.Offset) })
		for _, b := range f.blocks {
			text = fmt.Appendf(text, "%s/%s:%d.%d,%d.%d 1 %d\n",
				f.pkg.ImportPath, filepath.Base(f.Name), b.from.Line, b.from.Column, b.to.Line, b.to.Column, b.count)
			if all++; b.count > 0 {
				reached++
			}
		}
	}
	return text, reached, all
}
