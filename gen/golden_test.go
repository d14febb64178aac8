package gen_test

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/tools/txtar"

	"github.com/btgen/btgen/gen"
	"github.com/btgen/btgen/internal/usermodule"
)

const (
	goldenOutput = "../testdata/gen/output"
	goldenErrors = "../testdata/gen/errors"
	updateHint   = "if that is meant, run: go test ./gen -run Golden -update"
)

// The golden packages have tests of their own, which must pass before an output is compared or recorded.
func TestGoldenOutput(t *testing.T) {
	t.Parallel()
	inputs, want := separate(readAll(t, goldenOutput))
	m := newModule(t, inputs)
	m.gen(gen.Config{})
	m.goCommand("vet", "./...")
	m.goCommand("test", "-vet=off", "./...")

	got := m.outputs()
	if *update {
		for name := range want {
			m.must(os.Remove(filepath.Join(goldenOutput, name)))
		}
		m.must(usermodule.Write(goldenOutput, got))
		return
	}
	if sameFiles(t, want, got); t.Failed() {
		t.Log(updateHint)
	}
}

func sameFiles(t *testing.T, want, got files) {
	t.Helper()
	both := maps.Clone(want)
	maps.Copy(both, got)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		text, wanted := want[name]
		if _, present := got[name]; present != wanted || text != got[name] {
			t.Errorf("%s differs (wanted: %t, present: %t):\n%s", name, wanted, present, udiff.Unified("want", "got", text, got[name]))
		}
	}
}

// Each archive is a module. Its last file is what btgen says about it.
func TestGoldenErrors(t *testing.T) {
	t.Parallel()
	for name, text := range readAll(t, goldenErrors) {
		t.Run(strings.TrimSuffix(name, ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive := txtar.Parse([]byte(text))
			last := len(archive.Files) - 1
			inputs, want := files{}, &archive.Files[last]
			for _, file := range archive.Files[:last] {
				inputs[file.Name] = string(file.Data)
			}
			m := newModule(t, inputs)
			result := m.generate(gen.Config{})
			if !result.Diagnostics.Failed() || len(result.Changes) > 0 {
				t.Fatalf("want errors and no changes, got %d changes and:\n%v", len(result.Changes), result.Diagnostics)
			}
			got := result.Diagnostics.Render(nil)
			if *update {
				want.Data = []byte(got)
				m.must(os.WriteFile(filepath.Join(goldenErrors, name), txtar.Format(archive), 0o666))
			} else if got != string(want.Data) {
				t.Errorf("the messages have changed; %s\n%s", updateHint, udiff.Unified("want", "got", string(want.Data), got))
			}
		})
	}
}

func TestOurGeneratedFilesAreFresh(t *testing.T) {
	t.Parallel()
	result := module{t, ".."}.generate(gen.Config{Patterns: everyModule(t)})
	if result.Diagnostics.Failed() {
		t.Error(result.Diagnostics)
	}
	for _, change := range result.Changes {
		t.Errorf("%s is out of date: run go tool btgen gen ./... in its module", change.Path)
	}
}

// everyModule returns a pattern for each module in the repository, since "..." stops at another go.mod.
func everyModule(t *testing.T) (patterns []string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(".."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "node_modules", "testdata"}, entry.Name()):
			return fs.SkipDir
		case entry.Name() == "go.mod":
			patterns = append(patterns, path.Dir(name)+"/...")
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return patterns
}
