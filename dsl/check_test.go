package dsl_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/btgen/btgen/dsl"
	"github.com/btgen/btgen/dsl/diag"
	"github.com/btgen/btgen/dsl/syntax"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// checkFiles checks files as one package, and returns its sound trees by name.
func checkFiles(files ...txtar.File) (map[string]*dsl.Tree, diag.Problems) {
	sources := diag.NewSources()
	var problems diag.List
	var parsed []*syntax.File
	for _, file := range files {
		parsed = append(parsed, syntax.Parse(sources, file.Name, file.Data, &problems))
	}
	trees, found := dsl.Check(parsed, literals{})
	problems.Merge(found)
	byName := map[string]*dsl.Tree{}
	for _, tree := range trees {
		byName[tree.Name] = tree
	}
	return byName, problems.Resolve(sources)
}

func check(text string) (map[string]*dsl.Tree, diag.Problems) {
	return checkFiles(txtar.File{Name: "t.bt", Data: []byte(text)})
}

// Each archive has the .bt files of one package and, last, all that the checker says of them.
func TestGolden(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatal("no golden files:", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			last := len(archive.Files) - 1
			_, problems := checkFiles(archive.Files[:last]...)
			got, want := problems.Render(nil), &archive.Files[last].Data
			if *update {
				*want = []byte(got)
				if err := os.WriteFile(path, txtar.Format(archive), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			if diff := cmp.Diff(string(*want), got); diff != "" {
				t.Errorf("if this is meant, run go test -update (-want +got):\n%s", diff)
			}
		})
	}
}
