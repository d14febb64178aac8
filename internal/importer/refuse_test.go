package importer_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/btgen/btgen/gen"
	"github.com/btgen/btgen/internal/importer"
	"github.com/btgen/btgen/internal/usermodule"
)

// chain returns a tree of so many levels.
func chain(levels int, decorator node) tree {
	t := tree{"t", "Deep", "1", map[string]node{fmt.Sprint(levels): {Name: "Failer"}}}
	for k := 1; k < levels; k++ {
		decorator.Child = fmt.Sprint(k + 1)
		t.Nodes[fmt.Sprint(k)] = decorator
	}
	return t
}

// doubling returns trees that each include the next twice.
func doubling(levels int) (trees []tree) {
	for k := range levels {
		next := leaf("tree", fmt.Sprint("t", k+1))
		trees = append(trees, sequence(fmt.Sprint("t", k), fmt.Sprint("T", k), next, next))
	}
	return append(trees, sequence(fmt.Sprint("t", levels), "Last"))
}

// many returns n trees with these nodes.
func many(n int, children ...node) (trees []tree) {
	for k := range n {
		trees = append(trees, sequence(fmt.Sprint("m", k), fmt.Sprint("M", k), children...))
	}
	return trees
}

func TestBadFilesAreRefused(t *testing.T) {
	one := func(nodes string) string { return `{"title": "T", "root": "a", "nodes": {` + nodes + `}}` }
	wide := leaf("action", "Wide")
	for k := range 101 {
		wide.Properties[fmt.Sprint(k)] = k
	}
	for _, test := range []struct{ text, want string }{
		{"", "line 1: not JSON"},
		{"{\n\"nodes\": {,", "line 2: not JSON"},
		{"<root/>", "not JSON"},
		{"{\"title\": \"\xd1\xb2\xc2\xdf\"}", "not UTF-8"},
		{"[1]", "not a tree or a project of the behavior3 editor: it is a JSON array"},
		{"null", "not a tree or a project"},
		{`{"name": "package", "data": {}}`, "not a tree or a project"},
		{`{"trees": [null]}`, "not a tree or a project"},
		{`{"trees": []}`, "the project has no tree"},
		{`{"nodes": [1]}`, `"nodes" is not an object`},
		{one(`"a": null`), `node "a" has no name`},
		{one(`"a": {"name": "Sequence", "children": "b"}`), `node "a": "children" cannot be a JSON string`},
		{one(`"a": {"name": "Go", "properties": [1]}`), `node "a": "properties" is not an object`},
		{one(`"b": {"name": "Go"}`), `the root of tree "T", "a", is missing`},
		{one(`"a": {"name": "Sequence", "title": "\u001b[2J", "children": ["b"]}`), `node "\x1b[2J" (id "a") of tree "T" has a child, "b", that is missing`},
		{one(`"a": {"name": "Inverter", "child": "a"}`), `node "Inverter" (id "a") of tree "T" is in a cycle`},
		{one(`"a": {"name": "Inverter", "child": "b"}, "b": {"name": "Priority", "children": ["a"]}`), `is in a cycle: it is a child of node "Priority" (id "b")`},
		{one(`"a": {"name": "Sequence", "children": ["b", "b"]}, "b": {"name": "Go"}`), `node "Go" (id "b") of tree "T" is a child twice`},
		{one(`"a": {"name": "u", "category": "tree"}`), `(id "a") of tree "T" stands for a tree, "u", that is missing`},
		{one(`"a": {"name": "Wait", "properties": {"milliseconds": "soon"}}`), `(id "a") of tree "T" needs a number for "milliseconds", and has "soon"`},
		{one(`"a": {"name": "Wait"}`), `needs a number for "milliseconds"`},
		{one(`"a": {"name": "Wait", "properties": {"milliseconds": 1e300}}`), "may be at most"},
		{project(sequence("t", "A", leaf("tree", "u")), sequence("u", "B", leaf("tree", "t"))), `(id "n0") of tree "B" is in a cycle: it stands for tree "A"`},
		{project(sequence("t", "A"), sequence("t", "B")), `tree "A" and tree "B" have the same id`},
		{project(sequence("t", "T", slices.Repeat([]node{{Name: "Go"}}, 128)...)), `(id "root") of tree "T" has 128 children`},
		{project(sequence("t", "T", wide)), `(id "n0") of tree "T": custom node "Wide" has more than 100 properties`},
		{project(chain(201, node{Name: "Inverter"})), `(id "201") of tree "Deep" is nested more than 200 deep`},
		{project(chain(101, leaf("", "RepeatUntilFailure", "maxLoop", -1))), `(id "1") of tree "Deep" has nodes nested more than 200 deep`},
		{project(doubling(60)...), `(id "root") of tree "T46" has more than 50000 nodes`},
		{project(append(doubling(13), many(16, leaf("tree", "t0"))...)...), `tree "M15" takes the project over 500000 nodes`},
		{project(many(1001)...), `tree "M1000" takes the project over 1000 trees`},
		{project(sequence("t", "T", leaf("action", "Say", "text", strings.Repeat("x", 4<<20)))), `tree "T" is too large for a .bt file`},
	} {
		w := newWorkspace(t)
		if _, err := w.try("bad.json", test.text); err == nil || !strings.Contains(err.Error(), "bad.json: ") || !strings.Contains(err.Error(), test.want) {
			t.Errorf("the error is %.300v\nwant %s", err, test.want)
		}
		if _, err := os.Stat(w.dir); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: something was written", test.want)
		}
	}
}

func TestAHugeFileIsRefused(t *testing.T) {
	w := newWorkspace(t)
	file, err := os.Create(filepath.Join(w.editor, "huge.b3"))
	w.must(err)
	w.must(errors.Join(file.Truncate(64<<20+1), file.Close()))
	if _, err := importer.Prepare(importer.Config{File: file.Name(), Dir: w.dir}); err == nil || !strings.Contains(err.Error(), "larger than 64 MiB") {
		t.Errorf("the error is %v", err)
	}
}

func TestTheDeepestAndTheWidestTreePassGen(t *testing.T) {
	module := t.TempDir()
	w := workspace{t, t.TempDir(), module}
	w.must(usermodule.Create(t.Context(), module, nil))
	w.expect("p.json", project(chain(200, node{Name: "Inverter"}), sequence("w", "Wide", slices.Repeat([]node{{Name: "Failer"}}, 127)...)),
		"wrote agent.go", "wrote deep.bt", "wrote wide.bt")
	result, err := gen.Generate(t.Context(), gen.Config{Dir: module})
	if w.must(err); result.Diagnostics.Failed() {
		t.Fatal(result.Diagnostics)
	}
}

// Each node is a custom one of its own, and all their names collide.
func BenchmarkPrepare(b *testing.B) {
	for _, size := range []int{1000, 4000, 16000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			var trees []tree
			for k := range size / 100 {
				children := make([]node, 100)
				for j := range children {
					children[j] = leaf("action", fmt.Sprint("go", strings.Repeat("-", k), strings.Repeat("_", j)), "speed", j)
				}
				trees = append(trees, sequence(fmt.Sprint(k), "Same", children...))
			}
			w := newWorkspace(b)
			config := importer.Config{File: filepath.Join(w.editor, "p.json"), Dir: w.dir, Package: "ai"}
			w.must(os.WriteFile(config.File, []byte(project(trees...)), 0o666))
			for b.Loop() {
				_, err := importer.Prepare(config)
				w.must(err)
			}
		})
	}
}
