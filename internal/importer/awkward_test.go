package importer_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"github.com/btgen/btgen/dsl/format"
	"github.com/btgen/btgen/gen"
	"github.com/btgen/btgen/internal/usermodule"
)

var update = flag.Bool("update", false, "record what the awkward project becomes")

const awkwardPath = "testdata/awkward.txtar"

func awkward(t *testing.T) *txtar.Archive {
	archive, err := txtar.ParseFile(awkwardPath)
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

func TestAwkwardProjectHoweverItIsSaved(t *testing.T) {
	want := awkward(t)
	text := string(want.Files[0].Data)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), utf16} {
		w := newWorkspace(t)
		report, err := w.try("project.b3", saved)
		w.must(err)
		got := &txtar.Archive{Comment: want.Comment, Files: []txtar.File{want.Files[0], {Name: "report", Data: []byte(report)}}}
		entries, err := os.ReadDir(w.dir)
		w.must(err)
		for _, entry := range entries {
			got.Files = append(got.Files, txtar.File{Name: entry.Name(), Data: []byte(w.read(entry.Name()))})
		}
		if *update {
			w.must(os.WriteFile(awkwardPath, txtar.Format(got), 0o666))
		} else if diff := cmp.Diff(string(txtar.Format(want)), string(txtar.Format(got))); diff != "" {
			t.Fatal(diff)
		}
		if again, err := w.try("project.b3", saved); err != nil || !strings.HasSuffix(report, again) || strings.Contains(again, "wrote") {
			t.Errorf("a second import gives %v, and\n%s", err, again)
		}
	}
}

func TestWhatIsWrittenIsFormattedAndRuns(t *testing.T) {
	module := t.TempDir()
	w := workspace{t, t.TempDir(), filepath.Join(module, "ai")}
	w.must(usermodule.Create(t.Context(), module, map[string]string{"main.go": `package main

import (
	"fmt"

	"example.com/game/ai"
)

func main() {
	fmt.Println(new(ai.Xtest2Tree).Tick(&ai.Agent{}, 0))
	fmt.Println(new(ai.Sub2Tree).Tick(&ai.Agent{}, 0))
}
`}))
	_, err := w.try("project.b3", string(awkward(t).Files[0].Data))
	w.must(err)
	w.expect("long.json", asJSON(sequence("t6", "", leaf("action", "Say", "text", strings.Repeat("long ", 20_000)))), "updated agent.go", "wrote untitled.bt")

	paths, err := filepath.Glob(filepath.Join(w.dir, "*.bt"))
	w.must(err)
	for _, path := range paths {
		text := w.read(filepath.Base(path))
		if formatted, err := format.Source(path, []byte(text)); err != nil || string(formatted) != text {
			t.Errorf("fmt gives %v, and\n%s", err, cmp.Diff(text, string(formatted)))
		}
	}
	result, err := gen.Generate(t.Context(), gen.Config{Dir: w.dir})
	if w.must(err); len(result.Diagnostics) > 0 {
		t.Fatal(result.Diagnostics)
	}
	w.must(result.Write())
	_, err = usermodule.Go(t.Context(), module, "vet", "./ai")
	w.must(err)
	out, err := usermodule.Go(t.Context(), module, "run", ".")
	w.must(err)
	for _, want := range []string{"failure xtest2.bt:", "MoveTo is not written yet", "Sub2 has no root"} {
		if !strings.Contains(out, want) {
			t.Errorf("the output lacks %q:\n%s", want, out)
		}
	}
}
