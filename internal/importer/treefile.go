package importer

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/btgen/btgen/dsl/format"
	"github.com/btgen/btgen/dsl/syntax"
)

// addTree writes a tree's file, unless a person has edited it.
func (p *Plan) addTree(f *folder, source string, t *tree) error {
	w := treeWriter{path: filepath.Join(p.dir, t.file), lines: stampHeight}
	w.tree(t, f.agent)
	text, err := format.Source(t.file, w.text.Bytes())
	text, sum := stamp(text, t.stampFields(source)...)
	if err != nil || len(text) > syntax.MaxSize { // what we write parses, unless it is too large
		return fmt.Errorf("%v is too large for a .bt file, which may have %d MiB and %d tokens: move some of it to subtrees",
			t, syntax.MaxSize>>20, syntax.MaxTokens)
	}
	switch old := t.earlier; {
	case old == nil:
		p.put(t.file, nil, text)
	case old.edited:
		p.add(Keep, old.name, nil)
		if old.sum != sum {
			p.offer(f, t, text)
		}
		return nil // its lines may be anywhere
	case old.name == t.file:
		p.put(t.file, old.stamped, text)
	default:
		p.put(t.file, nil, text)
		p.add(Remove, old.name, nil)
	}
	p.Notes = append(p.Notes, w.notes...)
	return nil
}

// offer puts the editor's version of a tree beside the one that a person has edited.
func (p *Plan) offer(f *folder, t *tree, text []byte) {
	name := t.file + offerSuffix
	problem := fmt.Sprintf("%s is not updated: you have edited it, and %v has changed too", filepath.Join(p.dir, t.file), t)
	if old, exists := f.offered[name]; exists && (old == nil || old.edited) {
		p.Conflicts = append(p.Conflicts, fmt.Errorf("%s; move %s away to get the new version", problem, name))
	} else {
		p.put(name, old, text)
		p.Conflicts = append(p.Conflicts, fmt.Errorf("%s; make your edits in %s, and rename that to %s", problem, name, t.file))
	}
}

// treeWriter breaks lines where btgen fmt would, and so knows the line of each note.
type treeWriter struct {
	path  string
	text  bytes.Buffer
	lines int
	notes []Note
}

func (w *treeWriter) write(depth int, lines ...string) {
	for _, line := range lines {
		w.text.WriteString(strings.Repeat("    ", depth) + line + "\n")
		w.lines++
	}
}

// noted writes a line below its notes.
func (w *treeWriter) noted(depth int, line string, notes []string) {
	for _, note := range notes {
		w.write(depth, comment("NOTE: "+note+".")...)
	}
	w.write(depth, line)
	for _, note := range notes {
		w.notes = append(w.notes, Note{w.path, w.lines, note})
	}
}

func (w *treeWriter) tree(t *tree, agent string) {
	if t.body.needsImport() {
		w.write(0, `import "`+behavior3Path+`"`, "")
	}
	about := t.Description
	if strings.TrimSpace(t.Title) != "" && t.Title != t.name {
		about = fmt.Sprintf("%s is the tree %s.\n%s", t.name, mention(t.Title), about)
	}
	w.write(0, comment(about)...)
	for _, p := range t.Properties {
		w.write(0, comment(fmt.Sprintf("Property %s: %s", p.name, p.value))...)
	}
	// In behavior3go an error ends the tick, and the tick after the end begins at the root.
	header := fmt.Sprintf("tree %s(*%s) restarts strict {", t.name, agent)
	if t.included {
		header = fmt.Sprintf("subtree %s() {", t.name)
	}
	w.write(0, header)
	root := *t.body
	if note := t.looseNote(); note != "" {
		root.notes = append([]string{note}, root.notes...)
	}
	w.element(&root, 1)
	w.write(0, "}")
}

func (w *treeWriter) element(e *element, depth int) {
	w.write(depth, comment(e.description)...)
	if len(e.children) == 0 {
		w.noted(depth, e.head+",", e.notes)
		return
	}
	w.noted(depth, e.head+" => {", e.notes)
	for _, child := range e.children {
		w.element(child, depth+1)
	}
	w.write(depth, "},")
}

func (e *element) needsImport() bool {
	return strings.HasPrefix(e.head, "Custom(behavior3.") || slices.ContainsFunc(e.children, (*element).needsImport)
}
