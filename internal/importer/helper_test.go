package importer_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/btgen/btgen/internal/importer"
)

// node and tree are the editor's.
type node struct {
	Name       string         `json:"name"`
	Category   string         `json:"category,omitempty"`
	Title      string         `json:"title,omitempty"`
	Child      string         `json:"child,omitempty"`
	Children   []string       `json:"children,omitempty"`
	Properties map[string]any `json:"properties,omitempty"`
}

type tree struct {
	ID    string          `json:"id"`
	Title string          `json:"title"`
	Root  string          `json:"root"`
	Nodes map[string]node `json:"nodes"`
}

// sequence returns a tree that runs the nodes in turn.
func sequence(id, title string, children ...node) tree {
	root, nodes := node{Name: "MemSequence"}, map[string]node{}
	for k, child := range children {
		root.Children = append(root.Children, fmt.Sprint("n", k))
		nodes[root.Children[k]] = child
	}
	nodes["root"] = root
	return tree{id, title, "root", nodes}
}

// leaf returns a node whose properties are given as names and values in turn.
func leaf(category, name string, properties ...any) node {
	n := node{Name: name, Category: category, Properties: map[string]any{}}
	for k := 0; k < len(properties); k += 2 {
		n.Properties[fmt.Sprint(properties[k])] = properties[k+1]
	}
	return n
}

func asJSON(v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func project(trees ...tree) string { return asJSON(map[string]any{"trees": trees}) }

// workspace has a directory for the editor's files, and one to import them into.
type workspace struct {
	testing.TB
	editor, dir string
}

func newWorkspace(t testing.TB) workspace {
	return workspace{t, t.TempDir(), filepath.Join(t.TempDir(), "ai")}
}

func (w workspace) must(err error) {
	if w.Helper(); err != nil {
		w.Fatal(err)
	}
}

// try imports the text, and reports as the command does.
func (w workspace) try(name, text string) (string, error) {
	path := filepath.Join(w.editor, name)
	w.must(os.WriteFile(path, []byte(text), 0o666))
	plan, err := importer.Prepare(importer.Config{File: path, Dir: w.dir, Package: "ai"})
	if err != nil {
		return "", err
	}
	var report strings.Builder
	w.must(plan.Write(func(c importer.Change) { fmt.Fprintln(&report, c.Action, c.Path) }))
	for _, note := range plan.Notes {
		fmt.Fprintf(&report, "%s:%d: %s\n", note.Path, note.Line, note.Text)
		if lines := strings.Split(w.read(filepath.Base(note.Path)), "\n"); !strings.Contains(lines[note.Line-2], "// NOTE: ") ||
			strings.HasPrefix(strings.TrimSpace(lines[note.Line-1]), "//") {
			w.Errorf("%v is not at a node with a note above it", note)
		}
	}
	for _, conflict := range plan.Conflicts {
		fmt.Fprintln(&report, conflict)
	}
	return strings.ReplaceAll(report.String(), w.dir+string(filepath.Separator), ""), nil
}

// expect imports the text, and compares the report.
func (w workspace) expect(name, text string, want ...string) {
	w.Helper()
	got, err := w.try(name, text)
	if w.must(err); strings.TrimSpace(got) != strings.Join(want, "\n") {
		w.Fatalf("the report is\n%s\nwant\n%s", got, strings.Join(want, "\n"))
	}
}

func (w workspace) read(name string) string {
	w.Helper()
	text, err := os.ReadFile(filepath.Join(w.dir, name))
	w.must(err)
	return string(text)
}

func (w workspace) write(name, text string) {
	w.Helper()
	w.must(os.MkdirAll(w.dir, 0o777))
	w.must(os.WriteFile(filepath.Join(w.dir, name), []byte(text), 0o666))
}

// edit replaces each old text with the new one after it.
func (w workspace) edit(name string, oldNew ...string) {
	w.Helper()
	for k := 0; k < len(oldNew); k += 2 {
		w.has(name, oldNew[k])
	}
	w.write(name, strings.NewReplacer(oldNew...).Replace(w.read(name)))
}

func (w workspace) has(name string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if text := w.read(name); !strings.Contains(text, part) {
			w.Fatalf("%s lacks %q:\n%s", name, part, text)
		}
	}
}
