package imported

import (
	_ "embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/btgen/btgen/gen"
	"github.com/btgen/btgen/internal/importer"
	"github.com/btgen/btgen/internal/usermodule"
)

var (
	projects = flag.Int("projects", 60, "how many random projects to import")
	first    = flag.Int("first", 0, "the seed of the first")
)

//go:embed script.go
var script string

func TestRandomTreesDoWhatTheyDidInBehavior3go(t *testing.T) {
	m := newModule(t)
	for seed := *first; seed < *first+*projects; seed++ {
		text, err := randomProject(seed)
		path := filepath.Join(m.dir, fmt.Sprintf("seed%d.json", seed))
		must(t, errors.Join(err, os.WriteFile(path, text, 0o666)))
		m.add(t, path, fmt.Sprint("random", seed/100))
	}
	tally := m.compare(t)
	for _, q := range []quirk{"", lateChild, sharedState, comesBack} {
		if tally[q] == 0 {
			t.Errorf("no game ended with the quirk %q: play more projects", q)
		}
	}
}

func TestTheExamplesOfBehavior3go(t *testing.T) {
	library, err := usermodule.Go(t.Context(), "", "list", "-m", "-f", "{{.Dir}}", "github.com/magicsea/behavior3go")
	must(t, err)
	examples := filepath.Join(strings.TrimSpace(library), "examples", "*")
	raw, rawErr := filepath.Glob(filepath.Join(examples, "*.b3"))
	exported, err := filepath.Glob(filepath.Join(examples, "*.json"))
	if must(t, errors.Join(rawErr, err)); len(raw) != 5 || len(exported) != 2 {
		t.Fatalf("found %q and %q", raw, exported)
	}
	m := newModule(t)
	for _, path := range append(raw, exported...) {
		m.add(t, path, filepath.Base(filepath.Dir(path)))
	}
	m.generate(t)
	_, err = usermodule.Go(t.Context(), m.dir, "vet", "./...")
	must(t, err)
	m.compare(t)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// module is a user's module that files are imported into.
type module struct {
	dir      string
	packages []string
	trees    []tree
}

// tree is one that the importer has made a tree, and not a subtree.
type tree struct {
	pkg, name, id string
	original      *original
	notes         []importer.Note // of its whole file
}

func newModule(t *testing.T) *module {
	m := &module{dir: t.ArtifactDir()}
	must(t, usermodule.Create(t.Context(), m.dir, map[string]string{"imported/script.go": script}))
	return m
}

var treeHead = regexp.MustCompile(`(?s) id="([^"]*)".*?\ntree ([^(]*)`)

func (m *module) add(t *testing.T, path, pkg string) {
	plan, err := importer.Prepare(importer.Config{File: path, Dir: filepath.Join(m.dir, pkg), Package: pkg})
	must(t, err)
	if !slices.Contains(m.packages, pkg) {
		m.packages = append(m.packages, pkg)
	}
	o := load(t, path)
	must(t, plan.Write(func(c importer.Change) {
		text, err := os.ReadFile(c.Path)
		must(t, err)
		if head := treeHead.FindStringSubmatch(string(text)); head != nil && c.Action == importer.Create {
			m.trees = append(m.trees, tree{pkg, head[2], head[1], o, plan.Notes})
		}
	}))
}

func (m *module) generate(t *testing.T) {
	result, err := gen.Generate(t.Context(), gen.Config{Dir: m.dir, Patterns: []string{"./..."}})
	if must(t, err); result.Diagnostics.Failed() {
		t.Fatal(result.Diagnostics)
	}
	must(t, result.Write())
}

// play writes the leaves, and returns the games of each tree as generated code plays them.
func (m *module) play(t *testing.T) (games [][Games][]Tick) {
	var imports, plays strings.Builder
	files := map[string]string{}
	for _, pkg := range m.packages {
		stubs, err := os.ReadFile(filepath.Join(m.dir, pkg, "agent.go"))
		must(t, err)
		files[pkg+"/agent.go"] = writeLeaves(string(stubs))
		fmt.Fprintf(&imports, "import %q\n", usermodule.Path+"/"+pkg)
	}
	must(t, usermodule.Write(m.dir, files))
	m.generate(t)
	for _, tree := range m.trees {
		fmt.Fprintf(&plays, "%s.Play[%[1]s.%sTree](),\n", tree.pkg, tree.name)
	}
	must(t, usermodule.Write(m.dir, map[string]string{"main.go": fmt.Sprintf(
		"package main\nimport (\"encoding/json\"; \"os\")\n%s\nfunc main() { json.NewEncoder(os.Stdout).Encode([]any{\n%s}) }\n", &imports, &plays)}))
	out, err := usermodule.Go(t.Context(), m.dir, "run", ".")
	must(t, err)
	must(t, json.Unmarshal([]byte(out), &games))
	return games
}

// compare holds each game to behavior3go's, up to the first quirk, which a note must have announced. It counts the games by that quirk.
func (m *module) compare(t *testing.T) (tally map[quirk]int) {
	games := m.play(t)
	tally, ticks, calls := map[quirk]int{}, 0, 0
	synctest.Test(t, func(t *testing.T) {
		for k, tree := range m.trees {
			for number, got := range games[k] {
				want := tree.original.play(tree.id, number)
				same, err := tree.compare(got, want)
				if err != nil {
					t.Errorf("%s.%s, game %d: %v", tree.pkg, tree.name, number, err)
					break
				}
				tally[want.quirk]++
				for _, tick := range got[:same] {
					ticks, calls = ticks+1, calls+len(tick.Calls)
				}
			}
		}
	})
	t.Logf("%d trees agree on %d ticks with %d calls; games by the quirk that ended them: %v", len(m.trees), ticks, calls, tally)
	return tally
}

// compare returns how many ticks it has found the same.
func (tree tree) compare(got []Tick, want *game) (int, error) {
	end := Ticks
	if want.quirk != "" {
		if !slices.ContainsFunc(tree.notes, func(n importer.Note) bool { return strings.Contains(n.Text, string(want.quirk)) }) {
			return 0, fmt.Errorf("no note says %q, which happens on tick %d", want.quirk, want.at)
		}
		if end = want.at; want.callsHold {
			got[end].Open, want.Ticks[end].Open = nil, nil
			end++
		}
	}
	for k := range end {
		if got[k].String() != want.Ticks[k].String() {
			return 0, fmt.Errorf("tick %d\nimported:    %v\nbehavior3go: %v", k, got[k], want.Ticks[k])
		}
	}
	return end, nil
}
